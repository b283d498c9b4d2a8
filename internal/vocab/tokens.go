package vocab

import (
	"slices"
	"sync"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// Tokens gathers a mask as the union of a few ready-made ones and a list of further tokens,
// with a list of exceptions to recheck. Both lists may have repeats, in any order.
type Tokens struct {
	List       []int32        // allowed
	Recheck    []int32        // to be judged one by one, whatever the rest says of them
	Err        error          // the limit that kept a filler from finding them all
	Walked     int            // the nodes of tries that patterns were run down, for the filler to account for
	Meter      *machine.Meter // the filler's
	bases      []base
	basesAdded int // with those that were there already
	words      int // of the mask
}

// A base is the tokens of a mask that are also within another, if that is not nil.
type base struct{ mask, within []uint32 }

var scratch = sync.Pool{New: func() any { return new(Tokens) }}

// release returns t to the pool.
func (t *Tokens) release() {
	clear(t.bases) // or the pool would keep their masks alive
	t.Walked = 0
	t.bases = t.bases[:0]
	t.List = t.List[:0]
	t.Recheck = t.Recheck[:0]
	t.Err = nil
	t.Meter = nil
	scratch.Put(t)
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
func (t *Tokens) NewMask(s Set) []uint32 { return s.toMask(t.words) }

// Listed is a part of the lists of a [Tokens], kept to be added again.
type Listed struct{ list, recheck []int32 }

// A Position is how much a [Tokens] had at some time.
type Position struct{ list, recheck, bases int }

// Position returns the present one.
func (t *Tokens) Position() Position { return Position{len(t.List), len(t.Recheck), t.basesAdded} }

// ListSince copies what was added since a position. It reports false if that was more than lists.
func (t *Tokens) ListSince(p Position, to *Listed) bool {
	to.list = append(to.list[:0], t.List[p.list:]...)
	to.recheck = append(to.recheck[:0], t.Recheck[p.recheck:]...)
	return t.basesAdded == p.bases
}

// AddListed adds what ListSince has copied.
func (t *Tokens) AddListed(l *Listed) {
	t.List = append(t.List, l.list...)
	t.Recheck = append(t.Recheck, l.recheck...)
}

// Apart returns as one set the sets that gather adds to tokens of its own.
func (t *Tokens) Apart(gather func(own *Tokens)) Set {
	own := scratch.Get().(*Tokens)
	defer own.release()
	own.words, own.Meter = t.words, t.Meter
	gather(own)
	switch {
	case len(own.bases) == 0:
		slices.Sort(own.List)
		return own.NewSet(slices.Compact(own.List))
	case len(own.bases) == 1 && len(own.List) == 0:
		return Set{mask: own.bases[0].mask}
	}
	mask := make([]uint32, t.words)
	own.write(mask)
	return Set{mask: mask}
}

func (t *Tokens) addBase(b base) {
	t.basesAdded++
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
