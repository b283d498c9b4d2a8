package vocab

import (
	"sync"

	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// Tokens gathers a mask as the union of a few ready-made ones and a list of further tokens,
// with a list of exceptions to recheck. Both lists may have repeats, in any order.
type Tokens struct {
	List    []int32 // allowed
	Recheck []int32 // to be judged one by one, whatever the rest says of them
	Err     error   // the limit that kept a filler from finding them all
	Walked  int     // the nodes of tries that patterns were run down, for the filler to account for
	bases   []base
	words   int // of the mask
}

// A base is the tokens of a mask that are also within another, if that is not nil.
type base struct{ mask, within []uint32 }

var scratch = sync.Pool{New: func() any { return new(Tokens) }}

func (t *Tokens) reset() {
	clear(t.bases) // or the pool would keep their masks alive
	t.Walked = 0
	t.bases = t.bases[:0]
	t.List = t.List[:0]
	t.Recheck = t.Recheck[:0]
	t.Err = nil
}

// Add adds a set.
func (t *Tokens) Add(s Set) {
	if s.mask == nil {
		t.List = append(t.List, s.list...)
	} else {
		t.AddMask(s.mask)
	}
}

// AddMask adds a mask, which must stay as it is until [Lexicon.Fill] returns.
func (t *Tokens) AddMask(mask []uint32) { t.addBase(base{mask: mask}) }

// NewMask returns a set as a mask that the caller may change.
func (t *Tokens) NewMask(s Set) []uint32 {
	mask := make([]uint32, t.words)
	copy(mask, s.mask)
	bitmask.AddAll(mask, s.list)
	return mask
}

func (t *Tokens) addBase(b base) {
	for _, old := range t.bases {
		// Several alternatives often ask for the very same mask.
		if &old.mask[0] == &b.mask[0] && old.within == nil {
			return
		}
	}
	t.bases = append(t.bases, b)
}

// write overwrites mask with the bases and the list. It leaves the rechecks to the caller.
func (t *Tokens) write(mask []uint32) {
	bases := t.bases
	if len(bases) > 0 && bases[0].within == nil {
		copy(mask, bases[0].mask)
		bases = bases[1:]
	} else {
		clear(mask)
	}
	for _, b := range bases {
		if b.within == nil {
			b.within = b.mask
		}
		bitmask.AddCommon(mask, b.mask, b.within)
	}
	bitmask.AddAll(mask, t.List)
}
