package translate_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/remote/internal/translate"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine/settings"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

var spelling = settings.Written{MinimalEscapes: new(true), PlainIntegers: new(true)}.Apply

// asThePlugin compiles what is sent as the SGLang plug-in would, under its defaults.
func asThePlugin(t *testing.T, g *grammar.Grammar) *grammar.Grammar {
	c, err := translate.Unchanged(g)
	require.NoError(t, err)
	var read *grammar.Grammar
	switch {
	case c.Kind == translate.Schema:
		read, err = grammar.JSONSchema([]byte(c.Text), grammar.DeclaredOrder(), grammar.ClosedObjects(), spelling)
	case strings.HasPrefix(c.Text, "{"):
		read, err = grammar.StructuralTag([]byte(c.Text), spelling)
	default:
		read, err = readBack(c)
	}
	require.NoError(t, err, c.Text)
	return read
}

func TestOurMasksAllowTheSameTextsInTheirSpelling(t *testing.T) {
	t.Parallel()
	valid := 0
	for seed := range uint64(150) {
		r := fixture.NewRandom(seed)
		source := r.Schema(3)
		opts := []grammar.Option{spelling, grammar.DeclaredOrder(), grammar.Loader(func(string) ([]byte, error) { return []byte(source), nil })}
		for _, opt := range []grammar.Option{grammar.ClosedObjects(), grammar.Compact(), grammar.DefaultDraft(grammar.Draft7)} {
			if r.IntN(3) == 0 {
				opts = append(opts, opt)
			}
		}
		alone, err := grammar.JSONSchema([]byte(r.Pick([]string{source, `{"$ref":"other.json"}`})), opts...)
		if err != nil {
			continue
		}
		marked := must(grammar.Compose(grammar.Until("="), grammar.Repeat(grammar.Choice(alone, grammar.Literal("-")), 1, 2), grammar.Literal(";")))
		inLark := must(grammar.Lark(`start: "x=" %json {"$ref":"other.json"} ";"`, opts...))
		for g, around := range map[*grammar.Grammar][2]string{alone: {}, marked: {"x= ", "-;"}, inLark: {"x=", ";"}} {
			read := asThePlugin(t, g)
			for range 40 {
				text := around[0] + r.Value(3) + around[1]
				require.Equal(t, g.Status(text), read.Status(text), "seed %d: %s under %s", seed, text, source)
				if g.IsComplete(text) {
					valid++
				}
			}
		}
	}
	assert.Greater(t, valid, 2000)
}

func TestOurMasksGetASourceToQuote(t *testing.T) {
	read := asThePlugin(t, schema(`{"type":"string","x-quote":true}`, grammar.Source("New York")))
	assert.True(t, read.IsComplete(`"York"`))
	assert.False(t, read.IsComplete(`"Paris"`))
}

func TestRecursionAroundASchemaGoesAsRules(t *testing.T) {
	read := asThePlugin(t, must(grammar.Lark(`start: "(" start ")" | %json {"type":"integer","multipleOf":7}`, grammar.Compact())))
	assert.True(t, read.IsComplete("((14))"))
	assert.False(t, read.IsComplete("15"))
}

func TestOurMasksAreNotSentWhatATextCannotShow(t *testing.T) {
	for _, g := range []*grammar.Grammar{
		must(grammar.Lark(`start: <|end|>`)),
		must(grammar.Reasoning("</think>", 5, schema(`{}`))),
	} {
		_, err := translate.Unchanged(g)
		assert.ErrorIs(t, err, errors.ErrUnsupported)
	}
}
