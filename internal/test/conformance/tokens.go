package conformance

import (
	"math/bits"
	"math/rand/v2"

	"github.com/flangeway/flangeway/constraint"
)

// A speller finds tokens by their text.
type speller struct {
	*constraint.Vocabulary
	tokens map[string]int
	// joints holds, by first byte, the tokens of JSON's punctuation, such as `"},{"`.
	// They cross from one value to the next, which is where masks are hardest.
	joints [256][]int
}

func newSpeller(v *constraint.Vocabulary) *speller {
	s := &speller{Vocabulary: v, tokens: make(map[string]int, v.Len())}
	for token := range v.Len() {
		piece := v.Piece(token)
		s.tokens[string(piece)] = token
		if len(piece) > 1 && isJoint(piece) {
			s.joints[piece[0]] = append(s.joints[piece[0]], token)
		}
	}
	return s
}

func isJoint(piece []byte) bool {
	for _, b := range piece {
		switch b {
		case '"', ',', ':', '{', '}', '[', ']', ' ', '\n', '\r', '\t', '-':
		default:
			return false
		}
	}
	return true
}

// longest returns the longest token in mask that text starts with.
func (s *speller) longest(text string, mask constraint.Mask) (token int, ok bool) {
	for n := min(len(text), 24); n > 0; n-- {
		if token, ok := s.tokens[text[:n]]; ok && mask.Has(token) {
			return token, true
		}
	}
	return 0, false
}

// drawToken returns any token of a mask that is not empty, each as likely as another.
func drawToken(mask constraint.Mask, random *rand.Rand) int {
	// Most masks are nearly full or nearly empty, and counting is slow for the full ones.
	for range 4 {
		if token := random.IntN(32 * len(mask)); mask.Has(token) {
			return token
		}
	}
	size := 0
	for _, word := range mask {
		size += bits.OnesCount32(word)
	}
	skip, i := random.IntN(size), 0
	for ; skip >= bits.OnesCount32(mask[i]); i++ {
		skip -= bits.OnesCount32(mask[i])
	}
	word := mask[i]
	for range skip {
		word &= word - 1
	}
	return 32*i + bits.TrailingZeros32(word)
}
