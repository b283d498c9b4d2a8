package regex

import "slices"

// Confined returns p for a terminal whose assertions [Pattern.Ways] cannot all take off its edges.
// Those that stand at an edge still see beyond it. To all others, the terminal's text is all there is.
func (p *Pattern) Confined() *Pattern { return Tree{confine(p.root)}.Pattern().Named(p.name) }

func confine(n *node) *node {
	if n.kind == isChoice {
		branches := slices.Clone(n.parts)
		for i, branch := range branches {
			branches[i] = confine(branch)
		}
		return choice(branches...)
	}
	parts := n.flatten(nil)
	isEdge := func(i int, at side) bool { return parts[i].maxLength == 0 && parts[i].sees[at] > 0 }
	lo, hi := 0, len(parts)
	for lo < hi && isEdge(lo, behind) {
		lo++
	}
	for lo < hi && isEdge(hi-1, ahead) {
		hi--
	}
	inside := *sequence(parts[lo:hi]...)
	inside.sees = sight{}
	return sequence(slices.Concat(parts[:lo], []*node{&inside}, parts[hi:])...)
}

// flatten appends the parts of a sequence, however it nests, or else n itself.
func (n *node) flatten(to []*node) []*node {
	if n.kind != isSequence {
		return append(to, n)
	}
	for _, part := range n.parts {
		to = part.flatten(to)
	}
	return to
}
