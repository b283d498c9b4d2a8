package decode

import (
	"math"
	"math/rand/v2"
)

// A sampler draws tokens from the softmax of their logits.
type sampler struct {
	temperature float64
	random      *rand.Rand
}

func newSampler(o options) sampler {
	return sampler{o.temperature, rand.New(rand.NewPCG(o.seed, 0))}
}

// draw chooses one of tokens, whose first is the best.
func (s sampler) draw(tokens []int, logits []float32) int {
	if len(tokens) == 1 {
		return tokens[0]
	}
	best := logits[tokens[0]]
	weight := func(token int) float64 {
		if logits[token] == best {
			return 1 // also where both are infinite and have no difference
		}
		return math.Exp((float64(logits[token]) - float64(best)) / s.temperature)
	}
	total := 0.0
	for _, token := range tokens {
		total += weight(token)
	}
	left := s.random.Float64() * total
	for _, token := range tokens {
		if left -= weight(token); left < 0 {
			return token
		}
	}
	return tokens[0] // only rounding leads here
}
