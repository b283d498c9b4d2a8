package vocab

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// A Picker gathers the tokens of a table by the nodes of its trie. Neighbours merge, so a subtree
// costs no more than a token.
type Picker struct {
	*StringTable
	OnlyLong bool // see [Picker.Skips]
	found    []tokenRange
}

// A tokenRange is a range of indexes in the trie's tokens.
type tokenRange struct{ lo, hi int32 }

var pickers = sync.Pool{New: func() any { return new(Picker) }}

// NewPicker returns a picker with no tokens, which the caller must release.
func (st *StringTable) NewPicker() *Picker {
	p := pickers.Get().(*Picker)
	*p = Picker{StringTable: st, found: p.found[:0]}
	return p
}

// Release ends the use of p.
func (p *Picker) Release() {
	p.StringTable = nil
	pickers.Put(p)
}

// Pick adds the tokens whose key ends at n.
func (p *Picker) Pick(n Node) { p.add(p.nodes[n].token, p.nodes[n].tokenEnd) }

// PickBelow adds the tokens whose key starts with that of n.
func (p *Picker) PickBelow(n Node) { p.add(p.nodes[n].token, p.nodes[n].belowEnd) }

func (p *Picker) add(lo, hi int32) {
	if last := len(p.found) - 1; last >= 0 && p.found[last].hi == lo {
		p.found[last].hi = hi
	} else if lo < hi {
		p.found = append(p.found, tokenRange{lo, hi})
	}
}

// sort makes the ranges ascend, and returns how many tokens they have.
func (p *Picker) sort() (count int) {
	slices.SortFunc(p.found, func(a, b tokenRange) int { return int(a.lo - b.lo) })
	merged := p.found[:0]
	for _, r := range p.found {
		if last := len(merged) - 1; last >= 0 && r.lo <= merged[last].hi {
			merged[last].hi = max(merged[last].hi, r.hi)
		} else {
			merged = append(merged, r)
		}
	}
	p.found = merged
	for _, r := range merged {
		count += int(r.hi - r.lo)
	}
	return count
}

func (p *Picker) appendTo(list []int32) []int32 {
	for _, r := range p.found {
		list = append(list, p.tokens[r.lo:r.hi]...)
	}
	return list
}

// Set returns the tokens found. If they are most, it starts from all and removes the rest.
func (p *Picker) Set() Set {
	count := p.sort()
	if !isWorthAMask(count, p.words) {
		return Set{list: p.appendTo(make([]int32, 0, count))}
	}
	mask := make([]uint32, p.words)
	if count < len(p.tokens)/2 {
		for _, r := range p.found {
			bitmask.AddAll(mask, p.tokens[r.lo:r.hi])
		}
		return Set{mask: mask}
	}
	copy(mask, p.every)
	done := int32(0)
	for _, r := range p.found {
		bitmask.RemoveAll(mask, p.tokens[done:r.lo])
		done = r.hi
	}
	bitmask.RemoveAll(mask, p.tokens[done:])
	return Set{mask: mask}
}

// A Cover is the greatest subtree that a pattern surely reads all of. The zero Cover has none.
type Cover struct {
	ascii  [2]uint64
	height int32
}

// printable is the bits of ascii[0] that are not control bytes. A string cannot hold those
// unescaped, and leaving them out also keeps irregularBit out of every cover.
const printable = ^uint64(1<<' ' - 1)

// CoverOf returns the cover of a pattern's run.
func CoverOf(run *regex.Run) Cover {
	c := Cover{[2]uint64{run.ASCII[0] & printable, run.ASCII[1]}, int32(run.Length)}
	if run.Wide {
		c.ascii[0] |= wideBit
	}
	return c
}

// Worth ranks covers by how much of a vocabulary they hold.
func (c *Cover) Worth() int {
	// Most tokens are a few lower-case letters, so those weigh more, and more height adds little.
	const (
		lowerCase       = (1<<26 - 1) << ('a' - 64)
		lowerCaseWeight = 20
		usefulHeight    = 8
	)
	chars := bits.OnesCount64(c.ascii[0]) + bits.OnesCount64(c.ascii[1]) + lowerCaseWeight*bits.OnesCount64(c.ascii[1]&lowerCase)
	return chars * int(min(c.height, usefulHeight))
}

// Covers reports whether the byte that leads to n, and all below it, lie within c.
func (st *StringTable) Covers(c *Cover, n Node) bool {
	sum := &st.subtrees[n]
	uncovered := sum.ascii[0]&^c.ascii[0] | sum.ascii[1]&^c.ascii[1]
	return uncovered == 0 && sum.height <= c.height
}
