package constraint

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// The text with the fewest bytes need not have the fewest tokens: "information" has one, and
// "xqzj" four. So before a matcher says that no text at all fits, it tries long tokens.

// completeInLongTokens looks for a complete text of at most limit tokens. Of the longest tokens
// that are allowed, it takes each time the one that leaves the shortest completion.
func (m *Matcher) completeInLongTokens(limit int) (text []int, ok bool) {
	const tried, mostWork, workPerMask = 32, 1 << 18, 4096 // work is in bytes of completions
	m = m.Clone()
	mask, work := m.vocabulary.NewMask(), 0
	for len(text) < limit && m.Fill(mask) == nil {
		// The usual completion's first token leads on where all the long ones are whitespace.
		usual, _ := m.finish(limit, nil)
		if len(usual) == 0 {
			break
		}
		work += workPerMask
		best, bestRest := usual[0], usual[1:]
		for _, token := range m.vocabulary.longest(mask, tried) {
			rest, err := m.finishAfter(token, limit)
			if work += m.vocabulary.size(rest); work > mostWork {
				return nil, false
			}
			if (err == nil || rest != nil) && len(rest) < len(bestRest) {
				best, bestRest = token, rest
			}
		}
		if text = append(text, best); len(text)+len(bestRest) <= limit {
			return append(text, bestRest...), true
		}
		if m.Accept(best) != nil {
			break
		}
	}
	return nil, false
}

func (m *Matcher) finishAfter(token, limit int) ([]int, error) {
	defer m.state.Rewind(m.state.Mark())
	if !machine.StepToken(m.state, token, m.vocabulary.Piece(token)) {
		return nil, errRefused
	}
	return m.finish(limit, nil)
}

// longest returns the n tokens of a mask that have the most bytes, the longest first.
func (v *Vocabulary) longest(mask Mask, n int) (tokens []int) {
	for token := range mask.All {
		at := len(tokens)
		for at > 0 && len(v.Piece(tokens[at-1])) < len(v.Piece(token)) {
			at--
		}
		if at < n && !v.isEnd(token) {
			tokens = slices.Insert(tokens[:min(len(tokens), n-1)], at, token)
		}
	}
	return tokens
}

func (v *Vocabulary) size(tokens []int) (bytes int) {
	for _, token := range tokens {
		bytes += len(v.Piece(token))
	}
	return bytes
}
