package grammar_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

// A notation is a function that compiles a source, such as [grammar.GBNF].
type notation func(string, ...grammar.Option) (*grammar.Grammar, error)

// A meaning is a source, with texts that are complete under it and texts that are not.
type meaning struct {
	source         string
	accept, reject []string
}

func (read notation) checkMeanings(t *testing.T, cases map[string]meaning) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			g, err := read(c.source)
			require.NoError(t, err)
			for _, text := range c.accept {
				assert.NoError(t, g.Check(text), "%q", text)
			}
			for _, text := range c.reject {
				assert.False(t, g.IsComplete(text), "%q", text)
			}
		})
	}
}

// checkFaults takes sources in which ‸ marks the fault, each with a part of its message.
// The errors must wrap kind, which is nil for plain mistakes.
func (read notation) checkFaults(t *testing.T, kind error, cases map[string]string) {
	for marked, message := range cases {
		before, after, _ := strings.Cut(marked, "‸")
		_, err := read(before + after)
		e, ok := errors.AsType[*grammar.SyntaxError](err)
		if !assert.True(t, ok, "%s: %v", marked, err) {
			continue
		}
		lines := strings.Split(before, "\n")
		want := fmt.Sprintf("%d:%d", len(lines), len([]rune(lines[len(lines)-1]))+1)
		assert.Equal(t, want, fmt.Sprintf("%d:%d", e.Line, e.Column), "%s: %v", marked, err)
		assert.ErrorContains(t, e.Err, message, marked)
		for _, known := range []error{errors.ErrUnsupported, grammar.ErrLimit} {
			assert.Equal(t, known == kind, errors.Is(err, known), "%s: %v", marked, err)
		}
	}
}

func (read notation) checkLimits(t *testing.T, sources map[string]string) {
	for name, source := range sources {
		_, err := read(source)
		assert.True(t, errors.Is(err, grammar.ErrLimit), "%s: %.200v", name, err)
	}
}

// fuzz checks that a fault lies within the source, and that a grammar judges a text alike
// whole and in two parts.
func (read notation) fuzz(f *testing.F, seeds map[string]meaning) {
	for _, seed := range seeds {
		f.Add(seed.source, seed.accept[0])
	}
	f.Fuzz(func(t *testing.T, source, text string) {
		g, err := read(source)
		if e, ok := errors.AsType[*grammar.SyntaxError](err); ok {
			require.Positive(t, e.Column)
			require.LessOrEqual(t, e.Line, 1+strings.Count(source, "\n"))
		}
		if err != nil {
			return
		}
		state, half, want := g.Start(), len(text)/2, grammar.Invalid
		if state.Feed(text[:half]) == half && state.Feed(text[half:]) == len(text)-half {
			want = state.Status()
		}
		require.Equal(t, want, g.Status(text))
	})
}
