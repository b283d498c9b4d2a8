package search

import (
	"cmp"
	"math"
	"slices"
)

// A Field is a quoted member of an object, with the passages that the model would give it.
type Field struct {
	Claims   []Claim
	Optional bool
}

// A Claim is a value for a field, with the places at which it stands in the source.
type Claim struct {
	LogProb float64
	Spans   []Span
}

// A Span is a range of bytes.
type Span struct{ Start, End int }

// Overlaps reports whether two spans have a byte in common.
func (s Span) Overlaps(t Span) bool { return s.Start < t.End && t.Start < s.End }

// An Award is what a field gets.
type Award struct {
	Claim int     // its index, or -1 for none
	Share float64 // the probability of that outcome, over all the ways to share out the source
}

// Absent is the probability that a passage must have to be better than leaving its field out.
const Absent = 0.01

// overlapping is the factor by which it is less likely that a required field repeats another's
// passage. It may have to, as an address for billing and one for delivery do.
const overlapping = 0.1

// An outcome gives each of the first fields a claim, or none.
type outcome struct {
	logWeight float64
	claims    []int
	spans     []Span
}

// Assign shares out a source. Asked for a field that the text does not state, a model offers
// a passage that belongs to another. That other field usually wants it more, so each passage
// goes to one field, in the way that is most probable over all of them.
func Assign(fields []Field) []Award {
	const mostOutcomes = 256 // which are all of them, for a few fields
	outcomes := []outcome{{}}
	// Required fields come first, so that an optional one is the one to give way.
	order := make([]int, 0, len(fields))
	for _, optional := range []bool{false, true} {
		for i, f := range fields {
			if f.Optional == optional {
				order = append(order, i)
			}
		}
	}
	for _, i := range order {
		var next []outcome
		for _, o := range outcomes {
			next = o.branch(next, fields[i])
		}
		slices.SortStableFunc(next, func(a, b outcome) int { return cmp.Compare(b.logWeight, a.logWeight) })
		outcomes = next[:min(len(next), mostOutcomes)]
	}

	weights := make([]float64, len(outcomes))
	for i, o := range outcomes {
		weights[i] = o.logWeight
	}
	awards := make([]Award, len(fields))
	for i, share := range Softmax(weights) {
		for n, claim := range outcomes[i].claims {
			if claim == outcomes[0].claims[n] {
				awards[order[n]] = Award{claim, min(awards[order[n]].Share+share, 1)}
			}
		}
	}
	return awards
}

// branch appends the outcomes that give one more field something, or nothing.
func (o outcome) branch(all []outcome, f Field) []outcome {
	add := func(claim int, logWeight float64, spans ...Span) {
		all = append(all, outcome{o.logWeight + logWeight, append(slices.Clip(o.claims), claim), append(slices.Clip(o.spans), spans...)})
	}
	if f.Optional || len(f.Claims) == 0 {
		add(-1, math.Log(Absent))
	}
	for i, c := range f.Claims {
		if free := slices.IndexFunc(c.Spans, o.isFree); free >= 0 {
			add(i, c.LogProb, c.Spans[free])
		} else if !f.Optional {
			add(i, c.LogProb+math.Log(overlapping))
		}
	}
	return all
}

func (o outcome) isFree(s Span) bool { return !slices.ContainsFunc(o.spans, s.Overlaps) }
