package decode

import (
	"math"
	"math/rand/v2"

	"github.com/flangeway/flangeway/constraint"
)

// A sampler draws tokens from the softmax of the allowed tokens' logits.
type sampler struct {
	options
	random *rand.Rand
}

func newSampler(o options) sampler { return sampler{o, rand.New(rand.NewPCG(o.Seed, 0))} }

// A distribution is the model's at one step, over the tokens that are allowed.
type distribution struct {
	sampler
	logits []float32
	best   float32
	mass   float64 // the sum of the weights at temperature 1
	heated float64 // and at the sampler's, if top-p needs it
}

func (s sampler) distribution(logits []float32, mask constraint.Mask) distribution {
	d := distribution{sampler: s, logits: logits, best: float32(math.Inf(-1))}
	for token := range mask.All {
		if token < len(logits) && logits[token] > d.best {
			d.best = logits[token]
		}
	}
	for token := range mask.All {
		if token >= len(logits) {
			break
		}
		if d.mass += weight(logits[token], d.best, 1); s.TopP < 1 && s.Temperature > 0 {
			d.heated += weight(logits[token], d.best, s.Temperature)
		}
	}
	return d
}

// weight is a token's probability as a share of that of the best.
func weight(logit, best float32, temperature float64) float64 {
	const negligible = -25 // a million such tokens add up to 1e-5
	if logit == best {
		return 1 // also where both are infinite and have no difference
	}
	if exponent := (float64(logit) - float64(best)) / temperature; exponent > negligible {
		return math.Exp(exponent)
	}
	return 0
}

func (d distribution) logProb(token int) float64 {
	if d.logits[token] == d.best {
		return -math.Log(d.mass)
	}
	return float64(d.logits[token]) - float64(d.best) - math.Log(d.mass)
}

// draw returns an index into ranked, whose tokens go from best to worst.
func (d distribution) draw(ranked []int) int {
	if d.TopK == 1 {
		return 0
	}
	first := d.logits[ranked[0]]
	share := weight(first, d.best, d.Temperature) // 1, unless better tokens were refused
	count, total := 0, 0.0
	for ; count < min(d.TopK, len(ranked)); count++ {
		w := weight(d.logits[ranked[count]], first, d.Temperature)
		if count > 0 && (w < d.MinP || d.TopP < 1 && total*share >= d.TopP*d.heated) {
			break
		}
		total += w
	}
	left := d.random.Float64() * total
	for i, token := range ranked[:count] {
		if left -= weight(d.logits[token], first, d.Temperature); left < 0 {
			return i
		}
	}
	return 0 // only rounding leads here
}
