package decode_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/grammar"
)

func built(g *grammar.Grammar, err error) *grammar.Grammar {
	if err != nil {
		panic(err)
	}
	return g
}

func endless(text string, specials ...string) *decodetest.Model {
	return &decodetest.Model{Script: func(string, string) string { return text }, Specials: specials}
}

func TestEveryKindOfGrammarFinishesWithinTheLimit(t *testing.T) {
	object := built(grammar.JSONSchema([]byte(`{"type":"object","required":["a"]}`)))
	for name, c := range map[string]struct {
		g        *grammar.Grammar
		wish     string
		shortest int
	}{
		"regexp":    {built(grammar.Regexp(`[é(]+-\d{3}`)), "é", 5},
		"GBNF":      {built(grammar.GBNF(`root ::= "(" root ")" | "leaf"`)), "(", 4},
		"Lark":      {built(grammar.Lark("start: start \"+\" WORD | \"[\" start \"]\" | WORD\nWORD: /[a-z]{2}/\n%ignore \" \"")), "[", 2},
		"words":     {built(grammar.Lark("start: W \"a\" W\nW: /[a-z]+/\n%ignore \" \"")), "b", 4},
		"reasoning": {built(grammar.Reasoning("</think>", grammar.Unbounded, object)), "é", 8},
		"special":   {built(grammar.Compose(grammar.Repeat(object, 1, grammar.Unbounded), grammar.Special("</think>"))), "[", 8},
	} {
		for limit := 1; limit < 24; limit++ {
			result, err := decode.Generate(t.Context(), endless(c.wish, "</think>"), decode.Text("?"), c.g, decode.MaxTokens(limit), decode.FinishWithinLimit())
			if limit < c.shortest {
				assert.ErrorIs(t, err, decode.ErrNoRoom, "%s in %d", name, limit)
				continue
			}
			require.NoError(t, err, "%s in %d", name, limit)
			assert.NoError(t, c.g.Check(result.Text), "%s in %d", name, limit)
			assert.LessOrEqual(t, len(result.Tokens), limit, name)
		}
	}
}

func TestAResultHasItsCaptures(t *testing.T) {
	g := built(grammar.Lark(`
		start: why answer
		why[capture, suffix=":", max_tokens=3]: /.*/
		answer[capture="said"]: "yes"`))
	result, err := decode.Generate(t.Context(), endless("m"), decode.Text("?"), g)
	require.NoError(t, err)
	assert.Equal(t, "mmm:yes", result.Text)
	assert.Equal(t, map[string][]string{"why": {"mmm"}, "said": {"yes"}}, result.Captures)
}

func TestCapturesTellASpecialTokenFromText(t *testing.T) {
	g := built(grammar.Lark(`
		start: a </think> a </think>?
		a[capture]: /.*/`))
	model := &decodetest.Model{Specials: []string{"</think>"}, Script: decodetest.Say("x</think>y</think>").Script}
	result, err := decode.Generate(t.Context(), model, decode.Text("?"), g)
	require.NoError(t, err)
	assert.Equal(t, map[string][]string{"a": {"x", "y"}}, result.Captures)
}

func TestABudgetEndsTheReasoningWithForcedTokens(t *testing.T) {
	g := built(grammar.Reasoning("</think>", 5, grammar.Literal("yes")))
	result, err := decode.Generate(t.Context(), endless("m"), decode.Text("?"), g)
	require.NoError(t, err)
	assert.Equal(t, "mmmmm</think>yes", result.Text)
	assert.Equal(t, 5, result.Steps)
	assert.Equal(t, decode.StopDone, result.Stop)
}

func TestASpecialTokenStandsInTheTextAsItsSpelling(t *testing.T) {
	const text = "hm</think>yes<|bye|>"
	model := decodetest.Say(text)
	model.Specials = []string{"</think>", "<|bye|>"}
	g := built(grammar.Reasoning("</think>", grammar.Unbounded, grammar.Sequence(grammar.Literal("yes"), grammar.Special("<|bye|>"))))
	var streamed strings.Builder
	var result *decode.Result
	for chunk, err := range decode.Stream(t.Context(), model, decode.Text("?"), g) {
		require.NoError(t, err)
		streamed.WriteString(chunk.Text)
		result = chunk.Result
	}
	assert.Equal(t, text, streamed.String())
	assert.Len(t, result.Tokens, 7)
	assert.Equal(t, 4, result.ForcedTokens)
	assert.Equal(t, decode.StopDone, result.Stop)
}
