package grammar_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

func built(g *grammar.Grammar, err error) *grammar.Grammar {
	if err != nil {
		panic(err)
	}
	return g
}

func TestCompose(t *testing.T) {
	number := built(grammar.JSONSchema([]byte(`{"type":"integer","maximum":20,"minimum":1}`)))
	nested := built(grammar.GBNF(`root ::= "(" root* ")"`))
	for name, c := range map[string]struct {
		part                      grammar.Part
		complete, prefix, invalid []string
	}{
		"nothing": {grammar.Sequence(), []string{""}, nil, []string{"a"}},
		"a list of schemas": {
			grammar.Sequence(number, grammar.Repeat(grammar.Sequence(grammar.Literal(","), number), 1, 2)),
			[]string{"1,20", "1, 2,3"}, []string{"", "1", "1,"}, []string{"21", "1,2,3,"},
		},
		"schemas that meet": {grammar.Repeat(number, 2, 2), []string{"11", "201", "2020"}, []string{"20"}, []string{"30", "11111"}},
		"a choice of kinds": {grammar.Choice(number, nested, grammar.Literal("1x")), []string{"1", "1x", "(()())"}, []string{"(("}, []string{"2x", "())"}},
		"the first marker": {
			grammar.Sequence(grammar.Until("</a>"), grammar.Literal("!")),
			[]string{"</a>!", "<</é</a>!"}, []string{"x", "</a", "</a>"}, []string{"</a></a>!", "\xff"},
		},
		"a marker that overlaps itself": {grammar.Until("```"), []string{"```", "` ``x```"}, []string{"``"}, []string{"````", "x````"}},
		"a marker that nearly does":     {grammar.Until("aab"), []string{"aab", "aaab", "abaaaab"}, []string{"aa"}, []string{"aabaab"}},
	} {
		g := built(grammar.Compose(c.part))
		for status, texts := range [][]string{grammar.Invalid: c.invalid, grammar.Prefix: c.prefix, grammar.Complete: c.complete} {
			for _, text := range texts {
				assert.Equal(t, grammar.Status(status), g.Status(text), "%s: %q", name, text)
			}
		}
	}
}

func TestComposeNamesTheWrongPart(t *testing.T) {
	a := grammar.Literal("a")
	for want, part := range map[string]grammar.Part{
		"it is nil": nil,
		"Choice, part 2: the grammar is nil or zero":              grammar.Choice(a, (*grammar.Grammar)(nil)),
		"Choice: it has no parts, so nothing can match it":        grammar.Choice(),
		"Repeat: no count lies from 3 to 2":                       grammar.Repeat(a, 3, 2),
		`Literal: "\xff" is not valid UTF-8`:                      grammar.Literal("\xff"),
		`Until: the marker "" is empty or not valid UTF-8`:        grammar.Until(""),
		`Repeat, part 1: Special: "" is empty or not valid UTF-8`: grammar.Repeat(grammar.Special(""), 0, 1),
	} {
		_, err := grammar.Compose(a, part)
		assert.EqualError(t, err, "grammar: Compose, part 2: "+want)
	}
	_, err := grammar.Reasoning("</think>", -2, a)
	assert.ErrorContains(t, err, "the budget is -2")
	_, err = grammar.Reasoning("</think>", grammar.Unbounded, nil)
	assert.EqualError(t, err, "grammar: Reasoning: the answer: it is nil")
}

func TestASchemaKeepsItsVoiceInAComposition(t *testing.T) {
	schema := built(grammar.JSONSchema([]byte(`{"properties":{"n":{"type":"integer","format":"odd"}}}`)))
	g := built(grammar.Reasoning("</think>", grammar.Unbounded, schema))
	var text *grammar.TextError
	require.ErrorAs(t, g.Check(`hm</think>{"n":"`), &text)
	assert.Equal(t, "/n", text.Pointer)
	assert.Equal(t, schema.Warnings(), g.Warnings())
	assert.Len(t, g.Warnings(), 1)
}

func TestLargeGrammarsAndLongTextsStayCheap(t *testing.T) {
	t.Parallel()
	doubled, deep := grammar.Choice(grammar.Literal("a"), grammar.Literal("b")), grammar.Literal("a")
	for range 100 {
		doubled = grammar.Sequence(doubled, doubled)
	}
	for range 50_000 {
		deep = grammar.Choice(deep, grammar.Literal("b"))
	}
	assert.Equal(t, grammar.Prefix, built(grammar.Compose(doubled)).Status("abba"))
	assert.Equal(t, grammar.Complete, built(grammar.Compose(deep)).Status("a"))

	const n = 100_000
	for source, text := range map[string]string{
		`root ::= "a" "," root | "a"`:               strings.Repeat("a,", n) + "a",
		"root ::= \"a\" more?\nmore ::= \",\" root": strings.Repeat("a,", n) + "a",
		`root ::= root "," "a" | "a"`:               strings.Repeat("a,", n) + "a",
		`root ::= "(" root ")" | ""`:                strings.Repeat("(", n) + strings.Repeat(")", n),
	} {
		assert.NoError(t, built(grammar.GBNF(source)).Check(text), source)
	}
}

func TestTooMuchAmbiguityIsAnError(t *testing.T) {
	t.Parallel()
	g := built(grammar.GBNF(`root ::= root root root | "a"`))
	assert.NoError(t, g.Check(strings.Repeat("a", 101)))
	assert.ErrorIs(t, g.Check(strings.Repeat("a", 10_000)), grammar.ErrLimit)

	g = built(grammar.Compose(built(grammar.Regexp(`.*`)), built(grammar.JSONSchema([]byte(`{}`)))))
	assert.ErrorIs(t, g.Check(strings.Repeat("[", 10_000)), grammar.ErrLimit)

	_, err := grammar.Compose(grammar.Repeat(g, 0, 1<<30))
	assert.ErrorIs(t, err, grammar.ErrLimit)
}

func TestTheLongestMarkerWorks(t *testing.T) {
	marker := strings.Repeat("a", 256)
	g := built(grammar.Compose(grammar.Until(marker)))
	assert.NoError(t, g.Check("ab"+marker))
}

func TestFreeTextNeedNotReachItsMarker(t *testing.T) {
	call := grammar.Sequence(grammar.Until("<call>"), grammar.Literal("1"))
	g := built(grammar.Compose(grammar.Repeat(call, 0, grammar.Unbounded), grammar.FreeText("<call>", "<end>")))
	for _, text := range []string{"", "no <call", "a<call>1b<call>1", "<call>1 é\n"} {
		assert.NoError(t, g.Check(text))
	}
	for _, text := range []string{"a<call>", "a<call>2", "a<end>", "\xff"} {
		assert.False(t, g.IsComplete(text), text)
	}
	assert.NoError(t, built(grammar.Compose(grammar.FreeText())).Check("<call>"))

	_, err := grammar.Compose(grammar.FreeText("a", ""))
	assert.ErrorContains(t, err, "FreeText: the marker")
}
