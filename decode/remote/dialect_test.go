package remote

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
)

func TestRequest(t *testing.T) {
	f := serve(t, OpenAI, says("7"))
	_, err := Generate(t.Context(), f.Server, question, schema("\uFEFF{\"type\": \"integer\"}"), decode.Seed(1<<63+5), decode.NoForcedTokens())
	require.NoError(t, err)
	assert.JSONEq(t, `{"model":"m", "messages":[{"role":"user","content":"How many?"}],
		"stream":true, "stream_options":{"include_usage":true}, "max_tokens":1024, "temperature":0, "top_p":1, "seed":5,
		"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":
			{"type":"object","properties":{"value":{"type":"integer"}},"required":["value"],"additionalProperties":false}}}}`, f.bodies[0])

	f = serve(t, SGLang, says("7"))
	_, err = Generate(t.Context(), f.Server, decode.Tokens(1, 2), digits,
		decode.Seed(3), decode.Temperature(0.5), decode.TopP(0.9), decode.MinP(0.1), decode.MaxTokens(8))
	require.NoError(t, err)
	assert.Equal(t, []string{"/v1/completions"}, f.paths)
	assert.JSONEq(t, `{"model":"m", "prompt":[1,2], "regex":"[0-9]+", "stream":true, "stream_options":{"include_usage":true},
		"max_tokens":8, "repetition_penalty":1, "temperature":0.5, "top_k":50, "top_p":0.9, "min_p":0.1, "seed":3}`, f.bodies[0])
}

func TestGrammarFields(t *testing.T) {
	const seven, asSchema = `root ::= "7"` + "\n", `{"type":"integer"}`
	gbnf, integer := must(grammar.GBNF(seven)), schema(asSchema)
	for _, c := range []struct {
		d           Dialect
		g           *grammar.Grammar
		field, want string
	}{
		{VLLM, integer, "structured_outputs", `{"json":` + asSchema + `}`},
		{VLLM, digits, "structured_outputs", `{"regex":"[0-9]+"}`},
		{VLLM, digits, "guided_regex", `"[0-9]+"`},
		{VLLM, gbnf, "structured_outputs", `{"grammar":` + quote(seven) + `}`},
		{VLLM, gbnf, "guided_grammar", quote(seven)},
		{SGLang, integer, "json_schema", quote(asSchema)},
		{SGLang, gbnf, "ebnf", quote(seven)},
		{LlamaCpp, integer, "json_schema", asSchema},
		{LlamaCpp, must(grammar.For[int]()), "json_schema", asSchema},
		{LlamaCpp, gbnf, "grammar", quote(seven)},
		{LlamaCpp, digits, "grammar", quote("root ::= [0-9]+\n")},
	} {
		f := serve(t, c.d, says("7"))
		_, err := Generate(t.Context(), f.Server, decode.Text("Seven:"), c.g)
		require.NoError(t, err)
		assert.Equal(t, c.want, f.field(t, 0, c.field), c.d)
	}

	f := serve(t, LlamaCpp, says(`{"sim":"none"}`, "\n"))
	_, err := Generate(t.Context(), f.Server, question, must(grammar.Spec(grammar.Catalog{Meta: []string{"none"}})))
	require.NoError(t, err)
	assert.Equal(t, quote(`root ::= "{\"sim\":\"none\"" "}"`+"\n"), f.field(t, 0, "grammar"))
	assert.Equal(t, "96", f.field(t, 0, "max_tokens"))
}

func TestTheServerIsToldOfClosedObjects(t *testing.T) {
	f := serve(t, LlamaCpp, says("{}"))
	_, err := Generate(t.Context(), f.Server, decode.Text("Go:"), schema(`{"type":"object","properties":{"z":{"type":"null"}}}`, grammar.ClosedObjects()))
	require.NoError(t, err)
	assert.Equal(t, `{"type":"object","properties":{"z":{"type":"null"}},"additionalProperties":false}`, f.field(t, 0, "json_schema"))
}

func TestLoadedDocumentsAreSent(t *testing.T) {
	documents := map[string]string{
		"n.json":    `{"const":1}`,
		"../n.json": `{"const":2}`,
		"sub/a.json": `{"anyOf":[{"$ref":"b.json#three"},{"$ref":"inner"},{"$ref":"loose"}],"$defs":{"n":{"const":5},
			"i":{"$id":"inner","$ref":"#/$defs/n","$defs":{"n":{"const":4}}},"l":{"$id":"loose","$ref":"#/$defs/n"}}}`,
		"sub/b.json": `{"$defs":{"a/100%":{"$anchor":"three","const":3}}}`,
	}
	g := schema(`{"prefixItems":[{"$ref":"n.json"},{"$ref":"../n.json"}],"items":{"$ref":"sub/a.json"}}`,
		grammar.Loader(func(uri string) ([]byte, error) { return []byte(documents[uri]), nil }))
	f := serve(t, VLLM, says("[1,2,3,4,5]"))
	_, err := Generate(t.Context(), f.Server, decode.Text("Count:"), g)
	require.NoError(t, err)
	sent := schema(f.field(t, 0, "guided_json"))
	assert.NoError(t, sent.Check("[1,2,3,4,5]"))
	for _, text := range []string{"[2]", "[1,1]", "[1,2,6]"} {
		assert.False(t, sent.IsComplete(text), text)
	}
}

func TestWhatCannotBeSent(t *testing.T) {
	for want, c := range map[string]struct {
		d    Dialect
		g    *grammar.Grammar
		opts []decode.Option
	}{
		"names tokens":           {LlamaCpp, must(grammar.GBNF(`root ::= <think>`)), nil},
		"it names tokens":        {LlamaCpp, must(grammar.GBNF(`root ::= "a" !<[5]>`)), nil},
		"a regular expression":   {OpenAI, digits, nil},
		"within the token limit": {VLLM, digits, []decode.Option{decode.FinishWithinLimit()}},
		"top-k":                  {OpenAI, atLeast, []decode.Option{decode.Temperature(1), decode.TopK(5)}},
	} {
		f := serve(t, c.d, says("7"))
		_, err := Generate(t.Context(), f.Server, question, c.g, c.opts...)
		assert.ErrorIs(t, err, errors.ErrUnsupported, want)
		assert.ErrorContains(t, err, want)
		assert.Zero(t, f.requests())
	}
}

func TestWrongInput(t *testing.T) {
	f := serve(t, VLLM, says("7"))
	for want, prompt := range map[string]decode.Prompt{
		"is empty": {}, "not UTF-8": decode.Text("\xff"), "token 1 of the prompt is -1": decode.Tokens(0, -1),
		"the prompt's schema": question.WithSchema([]byte("{")),
	} {
		_, err := Generate(t.Context(), f.Server, prompt, digits)
		assert.ErrorContains(t, err, want)
	}
	_, err := Generate(t.Context(), f.Server, question, &grammar.Grammar{})
	assert.ErrorContains(t, err, "it is zero")
	_, err = Generate(t.Context(), f.Server, question, digits, decode.TopP(2))
	assert.ErrorContains(t, err, "top-p is 2")
	assert.Zero(t, f.requests())
}
