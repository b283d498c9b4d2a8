package ebnf

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// That the texts stay the same is tested in package translate, which reads the grammars back.
func TestNoLeftRecursionAndNoEmptyRoundIsLeft(t *testing.T) {
	r, recursive := rand.New(rand.NewPCG(1, 1)), 0
	hasCycle := func(root *Rule) bool {
		rules := reachable(root)
		s := solver{nullable: nullable(rules)}
		for _, group := range components(rules, s.starts) {
			if isCycle(group, s.starts) {
				return true
			}
		}
		return false
	}
	for range 500 {
		rules := []*Rule{{}, {}, {}, {}}
		var expr func(depth int) Expr
		expr = func(depth int) Expr {
			if depth == 0 {
				return []Expr{rules[r.IntN(4)], rules[r.IntN(4)], Literal("a"), Empty}[r.IntN(4)]
			}
			a, b := expr(depth-1), expr(r.IntN(depth))
			return []Expr{Sequence(a, b), Choice(a, b), Choice(a, Literal("b")), Repeat(a, r.IntN(2), Unbounded)}[r.IntN(4)]
		}
		for _, rule := range rules {
			rule.Body = expr(3)
		}
		root := &Rule{rules[0]}
		if prune(root); hasCycle(root) {
			recursive++
		}
		require.NoError(t, removeLeftRecursion(root))
		require.False(t, hasCycle(root))
		all := reachable(root)
		mayBeEmpty := nullable(all)
		for _, rule := range all {
			walk(rule.Body, func(e Expr) {
				if rounds, ok := e.(repeat); ok && rounds.max > 1 {
					require.False(t, mayBeEmpty.holds(rounds.part))
				}
			})
		}
	}
	assert.Greater(t, recursive, 200)
}
