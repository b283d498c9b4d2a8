package lexicon

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"
	"sync"

	"github.com/flangeway/flangeway/internal/bitmask"
	"github.com/flangeway/flangeway/internal/cache"
)

// Tokens gathers a mask as a few ready-made ones and a list of further tokens.
type Tokens struct {
	List     []int32
	Doubtful []int32 // to be judged one by one, whatever the rest says of them
	Err      error   // the limit that kept a filler from finding them all
	Walked   int     // the nodes of tries that patterns were run down, for the filler to account for
	bases    []base
	words    int // of the mask
}

// A base is the tokens of a mask that are also within another, if that is not nil.
type base struct{ mask, within []uint32 }

var scratch = sync.Pool{New: func() any { return new(Tokens) }}

func (t *Tokens) reset() {
	clear(t.bases)
	t.Walked = 0
	t.List, t.Doubtful, t.bases, t.Err = t.List[:0], t.Doubtful[:0], t.bases[:0], nil
}

// Add adds a set.
func (t *Tokens) Add(s Set) {
	if s.mask == nil {
		t.List = append(t.List, s.list...)
	} else {
		t.AddMask(s.mask)
	}
}

// AddMask adds a mask, which must stay as it is until the filler returns.
func (t *Tokens) AddMask(mask []uint32) { t.addBase(base{mask: mask}) }

// NewMask returns a set as a mask that the caller may change.
func (t *Tokens) NewMask(s Set) []uint32 {
	mask := make([]uint32, t.words)
	copy(mask, s.mask)
	setAll(mask, s.list)
	return mask
}

func (t *Tokens) addBase(b base) {
	for _, old := range t.bases {
		if &old.mask[0] == &b.mask[0] && old.within == nil {
			return
		}
	}
	t.bases = append(t.bases, b)
}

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
	setAll(mask, t.List)
}

// SetAll puts tokens in a mask, or takes them out.
func SetAll(mask []uint32, tokens []int32, allowed bool) {
	if allowed {
		setAll(mask, tokens)
	} else {
		clearAll(mask, tokens)
	}
}

func setAll(mask []uint32, tokens []int32) {
	for _, token := range tokens {
		mask[uint32(token)/32] |= 1 << (uint32(token) % 32)
	}
}

func clearAll(mask []uint32, tokens []int32) {
	for _, token := range tokens {
		mask[uint32(token)/32] &^= 1 << (uint32(token) % 32)
	}
}

func hasToken(mask []uint32, token int32) bool { return mask[token/32]&(1<<(token%32)) != 0 }

// A Set is an immutable set of tokens: a list if it is small, and otherwise a mask.
type Set struct {
	list []int32
	mask []uint32
}

// NewSet copies tokens to a set that can be added to masks like this one.
func (t *Tokens) NewSet(tokens []int32) Set { return newSet(tokens, t.words) }

// newSet copies tokens, for masks of so many words. With no words it stays a list.
func newSet(tokens []int32, words int) Set {
	if !isWorthAMask(len(tokens), words) {
		return Set{list: slices.Clone(tokens)}
	}
	mask := make([]uint32, words)
	setAll(mask, tokens)
	return Set{mask: mask}
}

func isWorthAMask(tokens, words int) bool { return words > 0 && tokens >= words/8 }

var masks = cache.New[uint64, []uint32]()

// shared returns s with a mask that is in the cache. Many states of many patterns
// allow the same tokens, and one copy of them stays close to the CPU.
func (s Set) shared() Set {
	if s.mask == nil {
		return s
	}
	hash := uint64(0)
	for _, word := range s.mask {
		hash = bits.RotateLeft64(hash, 7) ^ uint64(word)*0x9E3779B97F4A7C15
	}
	if twin, ok := masks.Get(hash); ok && slices.Equal(twin, s.mask) {
		return Set{mask: twin}
	}
	masks.Put(hash, s.mask, s.Size())
	return s
}

// Size returns the bytes that the set holds.
func (s Set) Size() int { return 4 * (len(s.list) + len(s.mask)) }

// OwnSize is [Set.Size] without the mask, which a [Picker] leaves to the cache of masks.
func (s Set) OwnSize() int { return 4 * len(s.list) }

type measured struct{ token, length int32 }

// ByLength has, for any length, the set of the tokens that are no longer.
type ByLength struct {
	tokens  []int32 // shortest first
	lengths []int32 // that occur, ascending
	ends    []int32 // in tokens, of each length
	masks   [][]uint32
}

// newByLength makes masks of so many words, or with no words only lists.
func newByLength(tokens []measured, words int) ByLength {
	slices.SortFunc(tokens, func(a, b measured) int { return cmp.Compare(a.length, b.length) })
	b := ByLength{tokens: make([]int32, len(tokens))}
	for i, t := range tokens {
		if b.tokens[i] = t.token; i+1 == len(tokens) || tokens[i+1].length != t.length {
			b.lengths, b.ends = append(b.lengths, t.length), append(b.ends, int32(i+1))
		}
	}
	if words > 0 {
		mask, done := make([]uint32, words), int32(0)
		for _, end := range b.ends {
			setAll(mask, b.tokens[done:end])
			b.masks, done = append(b.masks, slices.Clone(mask)), end
		}
	}
	return b
}

// Longest returns the length of the longest token.
func (b *ByLength) Longest() int32 {
	if len(b.lengths) == 0 {
		return 0
	}
	return b.lengths[len(b.lengths)-1]
}

// rank returns how many of the lengths are at most length.
func (b *ByLength) rank(length int32) int {
	if length >= b.Longest() {
		return len(b.lengths)
	}
	return sort.Search(len(b.lengths), func(i int) bool { return b.lengths[i] > length })
}

func (b *ByLength) list(length int32) []int32 {
	if n := b.rank(length); n > 0 {
		return b.tokens[:b.ends[n-1]]
	}
	return nil
}

// UpTo returns the tokens of at most a length.
func (b *ByLength) UpTo(length int32) Set {
	if n := b.rank(length); n > 0 && b.masks != nil {
		return Set{mask: b.masks[n-1]}
	}
	return Set{list: b.list(length)}
}
