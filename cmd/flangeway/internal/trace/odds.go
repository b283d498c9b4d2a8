package trace

import (
	"math"
	"slices"

	"github.com/flangeway/flangeway/constraint"
)

// mostCandidates is the length of the lists in [Odds].
const mostCandidates = 5

// A distribution is the model's next token, split by the grammar. The nil
// distribution is an unknown one.
type distribution struct {
	probabilities []float64
	odds          Odds // without Taken
}

// newDistribution returns nil if the logits have no softmax.
func newDistribution(logits []float32, allowed constraint.Mask) *distribution {
	d := &distribution{probabilities: softmax(logits)}
	if d.probabilities == nil {
		return nil
	}
	for range allowed.All {
		d.odds.Choices++
	}
	for token, p := range d.probabilities {
		c := Candidate{token, p, allowed.Has(token)}
		if p > 0 {
			d.odds.Wanted = rank(d.odds.Wanted, c)
		}
		if c.Allowed {
			d.odds.Kept += p
			d.odds.Allowed = rank(d.odds.Allowed, c)
		} else {
			d.odds.Removed += p
		}
	}
	return d
}

// oddsOf returns the odds of a step that took the token.
func (d *distribution) oddsOf(token int) *Odds {
	if d == nil {
		return nil
	}
	odds := d.odds
	if 0 <= token && token < len(d.probabilities) {
		odds.Taken = d.probabilities[token]
	}
	return &odds
}

// softmax returns nil if a logit is NaN, or none is above minus infinity.
func softmax(logits []float32) []float64 {
	if len(logits) == 0 {
		return nil
	}
	best := float64(slices.Max(logits))
	if math.IsNaN(best) || math.IsInf(best, -1) {
		return nil
	}
	weights, sum := make([]float64, len(logits)), 0.0
	for token, logit := range logits {
		weights[token] = 1 // also where both are infinite and have no difference
		if float64(logit) < best {
			weights[token] = math.Exp(float64(logit) - best)
		}
		sum += weights[token]
	}
	for token := range weights {
		weights[token] /= sum
	}
	return weights
}

// rank adds c to a list of the likeliest, behind its equals.
func rank(best []Candidate, c Candidate) []Candidate {
	i := len(best)
	for i > 0 && best[i-1].Probability < c.Probability {
		i--
	}
	if i == mostCandidates {
		return best
	}
	return slices.Insert(best[:min(len(best), mostCandidates-1)], i, c)
}
