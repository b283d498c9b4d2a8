package regex

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// Search parses a schema's pattern and returns the strings in which it finds a match. The error
// is an [*Error].
func (pool *Pool) Search(source string) (*Pattern, error) {
	parsed, err := Parse(source, ECMAScript, "", pool.budget)
	if err != nil {
		return nil, err
	}
	// A match may start anywhere, and end anywhere.
	root := parsed.root
	if !root.anchored() {
		root = sequence(anyText, root)
	}
	pattern := splitLookaheads(root, anyText)
	pattern.key = digest("S" + source)
	pattern.name = abridge("/" + source + "/")
	pattern.pool = pool
	return pattern, nil
}

// Search is [Pool.Search] in a new pool with the default limits.
func Search(source string) (*Pattern, error) { return NewPool(machine.DefaultBudget()).Search(source) }

// Whole parses an expression in Go's dialect and returns the strings that it matches from end to
// end. The error is an [*Error].
func Whole(source string, budget *machine.Budget) (*Pattern, error) {
	parsed, err := Parse(source, Go, "", budget)
	if err != nil {
		return nil, err
	}
	pattern := splitLookaheads(parsed.Unanchored().root)
	pattern.key = digest("W" + source)
	pattern.name = abridge("/" + source + "/")
	return pattern, nil
}

// splitLookaheads returns the pattern of root and then some more nodes. The lookaheads at its start
// become patterns of their own, whose product has far smaller states than they would have inside one.
func splitLookaheads(root *node, more ...*node) *Pattern {
	parts := []*node{root}
	if root.kind == isSequence {
		parts = root.parts
	}
	var factors []*Pattern
	for ; len(parts) > 0 && (parts[0].kind == isStart || parts[0].kind.isLookahead()); parts = parts[1:] {
		if parts[0].kind != isStart {
			factors = append(factors, parts[0].condition())
		}
	}
	return And(append(factors, Tree{sequence(slices.Concat(parts, more)...)}.Pattern())...)
}

// condition returns the texts that may come after a lookahead or $, or before a lookbehind or ^.
func (n *node) condition() *Pattern {
	var root *node
	switch {
	case n.kind.isLookahead():
		root = sequence(n.parts[0], anyText)
	case n.kind.isLookbehind():
		root = sequence(anyText, n.parts[0])
	default:
		return Literal("")
	}
	if n.kind == isNegativeLookahead || n.kind == isNegativeLookbehind {
		return Not(Tree{root}.Pattern())
	}
	return Tree{root}.Pattern()
}
