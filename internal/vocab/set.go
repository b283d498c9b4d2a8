package vocab

import (
	"cmp"
	"slices"
	"sort"

	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// A Set is an immutable set of tokens: a list if it is small, and otherwise a mask.
type Set struct {
	list []int32
	mask []uint32
}

// int32Size is the bytes of a token in a list, and of a word of a mask.
const int32Size = 4

// onlyLists, as the number of words of a mask, asks for sets that are lists however large.
const onlyLists = 0

// NewSet copies tokens to a set that can be added to masks like this one.
func (t *Tokens) NewSet(tokens []int32) Set { return newSet(tokens, t.words) }

// newSet copies tokens, for masks of so many words.
func newSet(tokens []int32, words int) Set {
	if !isWorthAMask(len(tokens), words) {
		return Set{list: slices.Clone(tokens)}
	}
	mask := make([]uint32, words)
	bitmask.AddAll(mask, tokens)
	return Set{mask: mask}
}

// isWorthAMask weighs setting a bit for each token against merging a whole mask, which
// handles eight words in one instruction.
func isWorthAMask(tokens, words int) bool { return words > 0 && tokens >= words/8 }

// toMask returns a new mask of so many words.
func (s Set) toMask(words int) []uint32 {
	mask := make([]uint32, words)
	copy(mask, s.mask)
	bitmask.AddAll(mask, s.list)
	return mask
}

// Size returns the bytes that the set holds.
func (s Set) Size() int { return int32Size * (len(s.list) + len(s.mask)) }

// A measured is a token with its length.
type measured struct{ token, length int32 }

// ByLength has, for any length, the set of the tokens that are no longer.
type ByLength struct {
	tokens  []int32    // shortest first
	lengths []int32    // that occur, ascending
	ends    []int32    // in tokens, of each length
	masks   [][]uint32 // for each length, of the tokens up to it; nil if there are only lists
}

// newByLength makes masks of so many words.
func newByLength(tokens []measured, words int) ByLength {
	slices.SortFunc(tokens, func(a, b measured) int { return cmp.Compare(a.length, b.length) })
	b := ByLength{tokens: make([]int32, len(tokens))}
	for i, t := range tokens {
		b.tokens[i] = t.token
		if isLastOfLength := i+1 == len(tokens) || tokens[i+1].length != t.length; isLastOfLength {
			b.lengths = append(b.lengths, t.length)
			b.ends = append(b.ends, int32(i+1))
		}
	}
	if words > 0 {
		mask, done := make([]uint32, words), int32(0)
		for _, end := range b.ends {
			bitmask.AddAll(mask, b.tokens[done:end])
			b.masks = append(b.masks, slices.Clone(mask))
			done = end
		}
	}
	return b
}

// without returns the same for all but some tokens, which it sorts.
func (b *ByLength) without(dropped []int32, words int) *ByLength {
	slices.Sort(dropped)
	kept := make([]measured, 0, len(b.tokens))
	start := int32(0)
	for i, end := range b.ends {
		for _, token := range b.tokens[start:end] {
			if _, isDropped := slices.BinarySearch(dropped, token); !isDropped {
				kept = append(kept, measured{token, b.lengths[i]})
			}
		}
		start = end
	}
	return new(newByLength(kept, words))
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

// list returns the tokens of at most a length, shortest first.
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
