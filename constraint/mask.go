package constraint

import (
	"math/bits"

	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// A Mask is a set of tokens. Token t is bit t%32 of word t/32, as in llguidance,
// XGrammar and vLLM.
type Mask []uint32

// Has reports whether token is in the mask.
func (m Mask) Has(token int) bool { return bitmask.Has(m, token) }

// Apply sets the logit of every token that is not in the mask to minus infinity.
// There may be more logits than the mask has bits, or fewer.
func (m Mask) Apply(logits []float32) { bitmask.Apply(m, logits) }

// All yields the mask's tokens in ascending order.
func (m Mask) All(yield func(token int) bool) {
	for i, word := range m {
		for ; word != 0; word &= word - 1 {
			if !yield(i*32 + bits.TrailingZeros32(word)) {
				return
			}
		}
	}
}

func (m Mask) isEmpty() bool {
	for _, word := range m {
		if word != 0 {
			return false
		}
	}
	return true
}
