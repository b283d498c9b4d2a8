package constraint_test

import (
	"cmp"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

// An outcome is what became of an attack.
type outcome struct {
	limit string // the first that was passed
	where string // the call that reported it
}

// A stopwatch runs one of the calls of an attack.
type stopwatch func(call string, f func())

// mount runs an attack through every call. The limits that bound amounts, and the attack
// with them, are divided by shrink.
func (a attack) mount(t testing.TB, shrink int, timed stopwatch) (o outcome) {
	limits, n := grammar.Limits{}, max(a.n/shrink, -a.n)
	if shrink > 1 && a.limit != none && a.limit != fixed {
		limits = grammar.Limits{
			Size: 16 << 20 / shrink, Elements: 4 << 20 / shrink, AutomatonBytes: 128 << 20 / shrink,
			Alternatives: 1 << 18 / shrink, Work: 4_000_000 / shrink,
		}
	}
	try := func(call string, f func() error) (ok bool) {
		var err error
		timed(call, func() { err = f() })
		if passed, is := errors.AsType[*grammar.LimitError](err); !is {
			require.NoError(t, err, call)
		} else if assert.ErrorIs(t, err, grammar.ErrLimit); o.limit == "" {
			o = outcome{cmp.Or(passed.Limit, fixed), call}
		}
		return err == nil
	}
	compile, text := a.make(n)
	var g *grammar.Grammar
	fresh := func() (err error) {
		g, err = compile(grammar.WithLimits(limits), limits)
		return err
	}
	if !try("compile", fresh) {
		return o
	}
	if !try("Check", func() error { return g.Check(text) }) {
		try("compile", fresh) // what has failed might spare the other calls their work
	}
	v, err := fixture.Llama3()
	require.NoError(t, err)
	var c *constraint.Constraint
	if try("New", func() (err error) { c, err = constraint.New(g, v); return err }) {
		follow(c.Start(), v, text, try)
	}
	timed("MayDeadEnd", func() { g.MayDeadEnd() })
	return cmp.Or(o, outcome{limit: none})
}

// follow takes the start of a text byte by byte, and asks for all that a decoder would.
func follow(m *constraint.Matcher, v *constraint.Vocabulary, text string, try func(string, func() error) bool) {
	const bytes, room = 24, 256
	var tokens [256]int
	for token := range v.Len() {
		if piece := v.Piece(token); len(piece) == 1 {
			tokens[piece[0]] = token
		}
	}
	mask, logits := v.NewMask(), make([]float32, v.Len())
	for i, b := range []byte(text[:min(len(text), bytes)]) {
		filled := try("Fill", func() error { return m.Fill(mask) })
		if i == 0 || i == 2 {
			try("TopK", func() error { clear(logits); _, err := m.TopK(logits, 5); return err })
			try("Completion", func() error {
				_, err := m.Completion(room)
				if errors.Is(err, constraint.ErrNoRoom) || errors.Is(err, constraint.ErrNoCompletion) && !errors.Is(err, grammar.ErrLimit) {
					return nil
				}
				return err
			})
		}
		if !try("Accept", func() error { return m.Accept(tokens[b]) }) || !filled {
			return
		}
	}
}

func untimed(_ string, f func()) { f() }

func TestAttacks(t *testing.T) {
	t.Parallel()
	const shrink = 16
	for _, a := range slices.Concat(large, attacks) {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, a.limit, a.mount(t, shrink, untimed).limit)
		})
	}
}

// BenchmarkGrowth compiles each large grammar and checks its text, at a tenth of the size and in full.
func BenchmarkGrowth(b *testing.B) {
	for _, a := range large {
		for i, size := range []string{"1x", "10x"} {
			compile, text := a.make(a.n / []int{10, 1}[i])
			b.Run(a.name+"/"+size, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					g, err := compile(nil, grammar.Limits{})
					require.NoError(b, err)
					require.NoError(b, g.Check(text))
				}
			})
		}
	}
}
