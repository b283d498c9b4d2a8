package vocab

import (
	"slices"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// This file finds the tokens of a state that counts from those of its relaxed state, which many
// share. The two agree on all but the few long tokens, which have more characters than
// [regex.Horizon]. So only the way to those is walked again.

// findLongTokens marks the nodes below n, whose key has so many characters.
func (st *StringTable) findLongTokens(n Node, chars int) {
	node, sum := &st.nodes[n], &st.subtrees[n]
	if chars > regex.Horizon {
		sum.isLong, sum.hasLong = true, true
		for i := node.token; i < node.tokenEnd; i++ {
			st.long = append(st.long, i)
		}
	}
	for child := node.child; child < node.childEnd; child++ {
		// The first byte counts even if it goes on with a character.
		if n == Root || utf8.RuneStart(st.labels[child]) {
			st.findLongTokens(child, chars+1)
		} else {
			st.findLongTokens(child, chars)
		}
		sum.hasLong = sum.hasLong || st.subtrees[child].hasLong
	}
}

// IsLong reports whether the key of n goes beyond the horizon.
func (st *StringTable) IsLong(n Node) bool { return st.subtrees[n].isLong }

// Skips reports whether a walk may leave out n and all below it.
func (p *Picker) Skips(n Node) bool { return p.OnlyLong && !p.subtrees[n].hasLong }

// Tighten returns the tokens of a relaxed state, with just those long ones that p has found.
func (p *Picker) Tighten(relaxed Set) Set {
	p.sort()
	mask, isCopy := relaxed.mask, relaxed.mask == nil
	if isCopy {
		mask = relaxed.toMask(p.words)
	}
	found, isChanged := p.found, false
	for _, i := range p.long {
		for len(found) > 0 && found[0].hi <= i {
			found = found[1:]
		}
		token, isFound := int(p.tokens[i]), len(found) > 0 && found[0].lo <= i
		if bitmask.Has(mask, token) != isFound {
			if !isCopy {
				mask, isCopy = slices.Clone(mask), true
			}
			bitmask.Set(mask, token, isFound)
			isChanged = true
		}
	}
	if !isChanged {
		return relaxed
	}
	return Set{mask: mask}
}
