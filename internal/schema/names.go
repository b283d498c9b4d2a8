package schema

import (
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Names are strings that have one spelling each. They are sorted by it, so the
// names that start alike are neighbours, and a range of them is a node of a trie.
type Names struct {
	Spelled []string // without the opening quote, but with the closing one
}

// newNames drops repeats.
func (s *Schema) newNames(texts []string) Names {
	size := 0
	for _, text := range texts {
		size += len(text) + 1
	}
	s.spend(size / 32)
	var all strings.Builder
	all.Grow(size)
	spelled := make([]string, len(texts))
	for i, text := range texts {
		start := all.Len()
		all.WriteString(jsonvalue.Spell(text))
		all.WriteByte('"')
		spelled[i] = all.String()[start:]
	}
	slices.Sort(spelled)
	return Names{slices.Compact(spelled)}
}

// Len returns the number of names.
func (n *Names) Len() int32 { return int32(len(n.Spelled)) }

// Bare returns the spelling of a name without either quote.
func (n *Names) Bare(i int32) string { return n.Spelled[i][:len(n.Spelled[i])-1] }

// Narrow returns the part of the range lo to hi whose spellings have b at index
// at. All of the range must agree before that index, and reach it.
func (n *Names) Narrow(lo, hi int32, at int, b byte) (int32, int32) {
	if lo < hi && n.Spelled[lo][at] < b {
		// Some byte is below b, so b-1 does not wrap around.
		lo = n.Skip(lo, hi, at, b-1)
	}
	if lo == hi || n.Spelled[lo][at] != b {
		return lo, lo
	}
	return lo, n.Skip(lo, hi, at, b)
}

// Skip returns the first name in such a range whose byte at the index is above b,
// given that the one at lo is not.
func (n *Names) Skip(lo, hi int32, at int, b byte) int32 {
	lo++
	for lo < hi {
		if mid := (lo + hi) / 2; n.Spelled[mid][at] <= b {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// Find returns the index of the name with a bare spelling.
func (n *Names) Find(bare []byte) (int32, bool) {
	var buf [64]byte
	spelled := append(append(buf[:0], bare...), '"')
	lo, hi := int32(0), n.Len()
	for lo < hi {
		if mid := (lo + hi) / 2; n.Spelled[mid] < string(spelled) {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo, lo < n.Len() && n.Spelled[lo] == string(spelled)
}

func (n *Names) findText(text string) (int32, bool) {
	var buf [64]byte
	return n.Find(jsonvalue.AppendSpelled(buf[:0], text))
}
