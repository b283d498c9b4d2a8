package search

import (
	"math"
	"slices"

	"github.com/flangeway/flangeway/constraint"
)

// A Fork is a place where a text goes one of a few ways. Unlike a label, a branch has many
// spellings, as an answer in words has, and all that the grammar allows count towards it.
type Fork struct {
	Start    // without a lead
	Branches int

	// BranchOf says which way the text has gone after some more of it, or after its end there, if that is certain.
	BranchOf func(more string, ends bool) (branch int, ok bool)

	// Rows has the logits at the start, by the [Key] of its sequence, and gains all that are asked for.
	Rows map[string][]float32
}

// Astray is in the place of a branch for a text that has gone off, and will come to the fork much later.
const Astray = -1

// A Branch is one way to go at a [Fork].
type Branch struct {
	Probability float64 // each token's is that among those which the grammar allows
	Token       int     // the first of its most probable spelling

	spelling float64 // the probability of that
}

// A lead is a way into a fork that has yet to take a branch.
type lead struct {
	tokens      []int
	text        string
	matcher     *constraint.Matcher
	probability float64
}

const (
	leastCounted  = 1e-5 // the probability below which a token is not worth parsing
	leastFollowed = 0.02 // that below which a lead is not worth a row, so that a pass has at most 50
	longestLead   = 64   // tokens
)

// Weigh returns a fork's branches. It returns nil, without asking the model, if the next token
// is too early to take one: the grammar's forced tokens and drafts are a quicker way to get there.
func (s *Searcher) Weigh(f Fork) ([]Branch, error) {
	branches := make([]Branch, f.Branches)
	leads := s.branchOut(f, lead{matcher: f.Matcher.Clone(), probability: 1}, branches)
	taken := func() (sum float64) {
		for _, b := range branches {
			sum += b.Probability
		}
		return sum
	}
	if taken() < 1e-3 {
		return nil, nil
	}
	for length := 1; len(leads) > 0 && length < min(f.Room, longestLead); length++ {
		if err := s.fetch(f, leads); err != nil {
			return nil, err
		}
		var longer []lead
		for _, l := range leads {
			longer = append(longer, s.branchOut(f, l, branches)...)
		}
		leads = longer
	}
	if taken() < 0.5 { // the model would rather do something else first
		return nil, nil
	}
	return branches, nil
}

// fetch gets the rows that some leads lack, in one pass.
func (s *Searcher) fetch(f Fork, leads []lead) error {
	var sequences [][]int
	for _, l := range leads {
		if sequence := slices.Concat(f.Sequence, l.tokens); f.Rows[Key(sequence)] == nil {
			sequences = append(sequences, sequence)
		}
	}
	if sequences == nil {
		return nil
	}
	rows, err := s.score(sequences)
	for i, row := range rows {
		f.Rows[Key(sequences[i])] = row
	}
	return err
}

// branchOut adds each token after a lead to its branch, and returns the leads that still have none.
func (s *Searcher) branchOut(f Fork, from lead, branches []Branch) (leads []lead) {
	if from.matcher.Fill(s.mask) != nil {
		return nil
	}
	for token, share := range allowedShares(f.Rows[Key(slices.Concat(f.Sequence, from.tokens))], s.mask) {
		l := lead{tokens: append(slices.Clip(from.tokens), token), text: from.text, probability: from.probability * share}
		if l.probability < leastCounted {
			continue
		}
		ends := slices.Contains(s.ends, token) && from.matcher.Complete()
		if !ends {
			l.text += string(s.vocabulary.Piece(token)) + s.vocabulary.Spelling(token)
		}
		i, ok := f.BranchOf(l.text, ends)
		if !ok && !ends {
			if l.matcher = from.matcher.Clone(); l.matcher.Accept(token) != nil {
				continue
			}
			i, ok = f.BranchOf(l.text+string(l.matcher.Forced()), false)
		}
		switch {
		case ok && i != Astray:
			b := &branches[i]
			if b.Probability += l.probability; l.probability > b.spelling {
				b.Token, b.spelling = l.tokens[0], l.probability
			}
		case !ok && !ends && l.probability >= leastFollowed:
			leads = append(leads, l)
		}
	}
	return leads
}

// allowedShares yields the softmax of the tokens of a mask, but for those that are negligible. It yields
// nothing for logits that have none, which the generation then reports.
func allowedShares(logits []float32, mask constraint.Mask) func(yield func(int, float64) bool) {
	return func(yield func(int, float64) bool) {
		best, sum := impossible, 0.0
		for token := range mask.All {
			if token < len(logits) {
				best = max(best, float64(logits[token]))
			}
		}
		var tokens []int
		var weights []float64
		for token := range mask.All {
			if token < len(logits) && float64(logits[token])-best > negligible {
				weight := math.Exp(float64(logits[token]) - best)
				tokens, weights, sum = append(tokens, token), append(weights, weight), sum+weight
			}
		}
		for i, token := range tokens {
			if !yield(token, weights[i]/sum) {
				return
			}
		}
	}
}
