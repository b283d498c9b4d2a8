package constraint

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

var minusInf = float32(math.Inf(-1))

// TopK keeps the k best-scoring tokens among those that are allowed next, and
// sets all other logits to minus infinity. It returns the kept tokens, best
// first and the lower id first in a tie, in a slice that the next call reuses.
//
// A token whose logit is minus infinity is never kept. There may be more logits
// than tokens, or fewer. If nothing can be kept the error is [ErrDeadEnd]. A NaN
// is an error too, wherever it stands among the tokens' logits. After an error
// the logits are unchanged.
func (m *Matcher) TopK(logits []float32, k int) ([]int, error) {
	if m.state == nil {
		return nil, cmp.Or(m.broken, errZero)
	}
	if k < 1 {
		return nil, fmt.Errorf("constraint: k is %d, and must be at least 1", k)
	}
	scored := logits[:min(len(logits), m.vocabulary.Len())]
	if token := indexNaN(scored); token >= 0 {
		return nil, fmt.Errorf("constraint: the logit of token %d is NaN", token)
	}
	if m.mask == nil {
		m.mask = m.vocabulary.NewMask()
	}
	if err := m.Fill(m.mask); err != nil {
		return nil, err
	}
	m.best = selectBest(m.best[:0], scored, m.mask, min(k, len(scored)))
	if len(m.best) == 0 {
		return nil, fmt.Errorf("%w: no allowed token has a logit above minus infinity", ErrDeadEnd)
	}
	fill(logits, minusInf)
	m.kept = m.kept[:0]
	for _, c := range m.best {
		logits[c.token] = c.logit
		m.kept = append(m.kept, c.token)
	}
	return m.kept, nil
}

type candidate struct {
	token int
	logit float32
}

// selectBest finds the k best tokens of mask in one pass. It gathers those that
// beat the k-th best known, and cuts back to k whenever it has 2k.
func selectBest(best []candidate, logits []float32, mask Mask, k int) []candidate {
	bar := minusInf
	for i, word := range mask {
		for ; word != 0; word &= word - 1 {
			token := i*32 + bits.TrailingZeros32(word)
			if token >= len(logits) || logits[token] <= bar {
				continue
			}
			if best = append(best, candidate{token, logits[token]}); len(best) == 2*k {
				best = cutTo(k, best)
				bar = best[k-1].logit
			}
		}
	}
	return cutTo(k, best)
}

func cutTo(k int, best []candidate) []candidate {
	slices.SortFunc(best, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.logit, a.logit), a.token-b.token)
	})
	return best[:min(k, len(best))]
}

// indexNaN returns the place of the first NaN, or -1. A sum is NaN if any term
// is, so a block without one costs eight additions and a single branch.
func indexNaN(logits []float32) int {
	const block = 8
	at := 0
	for ; at+block <= len(logits); at += block {
		x := (*[block]float32)(logits[at:])
		if sum := ((x[0] + x[1]) + (x[2] + x[3])) + ((x[4] + x[5]) + (x[6] + x[7])); sum != sum {
			break // or the block holds both infinities
		}
	}
	for ; at < len(logits); at++ {
		if x := logits[at]; x != x {
			return at
		}
	}
	return -1
}

// fill copies a run that stays in the fastest cache, which beats a plain loop.
func fill(logits []float32, x float32) {
	const run = 1024
	head := logits[:min(run, len(logits))]
	for i := range head {
		head[i] = x
	}
	for at := len(head); at < len(logits); at += run {
		copy(logits[at:], head)
	}
}
