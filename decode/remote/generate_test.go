package remote

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
)

func TestGenerate(t *testing.T) {
	f := serve(t, VLLM, says("\n\n", `{"n": `, `101}`, "\n", " "))
	result, err := Generate(t.Context(), f.Server, question, atLeast)
	require.NoError(t, err)
	result.Duration = 0
	assert.Equal(t, decode.Result{Text: `{"n": 101}`, Stop: decode.StopDone, PromptTokens: 11, OutputTokens: 7, Steps: 1}, result)

	result, err = Generate(t.Context(), serve(t, VLLM, says("1", "2")).Server, question, digits)
	require.NoError(t, err)
	assert.Equal(t, decode.StopEndToken, result.Stop)
}

func TestAResultHasItsCaptures(t *testing.T) {
	g, err := grammar.GBNF("root ::= n \"!\"\nn[capture] ::= [0-9]+")
	require.NoError(t, err)
	result, err := Generate(t.Context(), serve(t, LlamaCpp, says("12", "!")).Server, question, g)
	require.NoError(t, err)
	assert.Equal(t, map[string][]string{"n": {"12"}}, result.Captures)
}

func TestInvalidTextIsCancelledAndAskedForAgainWithTheReason(t *testing.T) {
	f := serve(t, LlamaCpp, hangs(deltas(`{"n": 10`, `}`)), says(`{"n": 200}`))
	result, err := Generate(t.Context(), f.Server, question, atLeast, decode.Seed(1))
	require.NoError(t, err)
	assert.Equal(t, `{"n": 200}`, result.Text)
	assert.Equal(t, 2, result.Steps)
	assert.Contains(t, f.field(t, 1, "messages"), `{"role":"assistant","content":"{\"n\": 10}"},{"role":"user","content":"That answer is not valid: found \"}\" at byte 8 (/n)`)
	assert.Contains(t, f.field(t, 1, "messages"), "100.5")
	assert.NotEqual(t, f.field(t, 0, "seed"), f.field(t, 1, "seed"))
	assert.Empty(t, f.pauses)

	f = serve(t, LlamaCpp, says("x"), says("1"))
	_, err = Generate(t.Context(), f.Server, decode.Text("Count: "), digits)
	require.NoError(t, err)
	assert.Regexp(t, `^"An earlier answer was not valid: .*found \\"x\\".*\\n\\nCount: "$`, f.field(t, 1, "prompt"))
}

func TestInvalidTextIsNeverAResult(t *testing.T) {
	for _, c := range []struct {
		g     *grammar.Grammar
		parts []string
	}{
		{atLeast, []string{`{"n": 10}`}},
		{atLeast, []string{`{"n": 200`}},
		{atLeast, []string{`{"n": 200}`, "\n", "or so"}},
		{atLeast, []string{`{"n": 2 00}`}},
		{atLeast, nil},
		{schema(`{"type":"integer"}`), []string{"1", " ", "2"}},
		{must(grammar.Regexp(`[0-9]{3}`)), []string{"123", "4"}},
		{digits, []string{"12", "\n"}},
	} {
		f := serve(t, VLLM, says(c.parts...))
		result, err := Generate(t.Context(), f.Server, question, c.g)
		assert.ErrorIs(t, err, ErrInvalid, c.parts)
		assert.ErrorAs(t, err, new(*grammar.TextError), c.parts)
		assert.ErrorContains(t, err, "after 3 attempts")
		assert.Zero(t, result)
		assert.Equal(t, 3, f.requests())
	}
}

func TestTokenLimit(t *testing.T) {
	f := serve(t, VLLM, raw(deltas("12")+finish("length")))
	_, err := Generate(t.Context(), f.Server, question, digits)
	assert.Equal(t, &decode.UnfinishedError{Text: "12", Limit: 7}, err, "complete, but not done")
	assert.Equal(t, 1, f.requests())

	for _, f := range []*fake{
		serve(t, VLLM, raw(deltas(`{"n":200}`, "\n")+finish("length"))),
		serve(t, VLLM, hangs(deltas(`{"n":200}`, strings.Repeat("\n", 100)))),
	} {
		result, err := Generate(t.Context(), f.Server, question, atLeast)
		require.NoError(t, err)
		assert.Equal(t, `{"n":200}`, result.Text, "only whitespace was cut off")
	}
}

func TestStream(t *testing.T) {
	for name, c := range map[string]struct {
		f    *fake
		want []string
	}{
		"plain":     {serve(t, VLLM, says(`{"n"`, `:200`, `}`)), []string{`{"n"`, `:200`, `}`}},
		"corrected": {serve(t, VLLM, says(`{"n":`, `5`, `}`), says(`{"n":`, `200}`)), []string{`{"n":`, `5`, "<restart>", `{"n":200}`}},
		"resumed":   {serve(t, VLLM, breaks(deltas(`{"n":2`)), says(`{"n"`, `:20`, `0}`)), []string{`{"n":2`, `0`, `0}`}},
	} {
		chunks, result, err := transcript(t, c.f.Server, atLeast)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, chunks, name)
		assert.Equal(t, `{"n":200}`, result.Text, name)
	}

	chunks, _, err := transcript(t, serve(t, VLLM, says("123", "x"), says("12")).Server, digits)
	require.NoError(t, err)
	assert.Equal(t, []string{"123", "<restart>", "12"}, chunks)

	chunks, _, err = transcript(t, serve(t, VLLM, says("1", "x")).Server, digits)
	assert.ErrorIs(t, err, ErrInvalid)
	assert.Equal(t, []string{"1"}, chunks)
}

func TestLeavingAStreamHangsUp(t *testing.T) {
	f := serve(t, VLLM, hangs(deltas("1", "2")))
	var first string
	for chunk := range Stream(t.Context(), f.Server, question, digits) {
		first = chunk.Text
		break
	}
	assert.Equal(t, "1", first)
	assert.Equal(t, 1, f.requests())
}

func TestAStreamThatIsCancelledAndLeftYieldsNoMore(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	yields := 0
	Stream(ctx, serve(t, VLLM, hangs(deltas("1", "2"))).Server, question, digits)(func(decode.Chunk, error) bool {
		yields++
		cancel()
		return false
	})
	assert.Equal(t, 1, yields)
}

func TestSpellingCostsNoAttempt(t *testing.T) {
	const source = `{"properties":{"a":{},"b":{"items":{"properties":{"x":{},"y":{}}}},"c":{}},"required":["b"]}`
	chunks, _, err := transcript(t, serve(t, VLLM, says("{\n ", `"b": "a b"`, " }")).Server, schema(source, grammar.Compact()))
	require.NoError(t, err)
	assert.Equal(t, []string{"{", `"b":"a b"`, "}"}, chunks)

	f := serve(t, VLLM, says(`{"b": [{"y": 1.50, `, `"x": "é"}], "z": 0, "c": 3, "a": 4}`))
	chunks, result, err := transcript(t, f.Server, schema(source, grammar.DeclaredOrder()))
	require.NoError(t, err)
	assert.Equal(t, `{"a":4,"b":[{"x":"é","y":1.50}],"c":3,"z":0}`, result.Text)
	assert.Equal(t, []string{"<restart>", result.Text}, chunks[len(chunks)-2:])
	assert.Equal(t, 1, f.requests())
}

// randomObject returns a schema, one of its values with the keys in order, and the same with them shuffled.
func randomObject(r *rand.Rand, depth int) (source, ordered, shuffled string) {
	if depth == 0 {
		return "{}", "1", "1"
	}
	var properties, required, members, mixed []string
	for _, i := range r.Perm(5)[:r.IntN(6)] {
		key := fmt.Sprintf(`"k%d"`, i)
		source, ordered, shuffled := randomObject(r, r.IntN(depth))
		if r.IntN(3) == 0 {
			source, ordered, shuffled = `{"items":`+source+"}", "["+ordered+"]", "["+shuffled+"]"
		}
		properties = append(properties, key+":"+source)
		if r.IntN(4) > 0 {
			members, mixed = append(members, key+":"+ordered), slices.Insert(mixed, r.IntN(len(mixed)+1), key+": "+shuffled)
			if r.IntN(3) == 0 {
				required = append(required, key)
			}
		}
	}
	source = fmt.Sprintf(`{"properties":{%s},"required":[%s]}`, strings.Join(properties, ","), strings.Join(required, ","))
	return source, "{" + strings.Join(members, ",") + "}", "{" + strings.Join(mixed, ", ") + "}"
}

func TestRespellFindsTheOrder(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(1, 1))
	reordered := 0
	for range 300 {
		source, ordered, shuffled := randomObject(r, 4)
		respelled, ok := respell(shuffled, schema(source, grammar.DeclaredOrder()))
		require.True(t, ok, "%s under %s", shuffled, source)
		require.Equal(t, ordered, respelled)
		if strings.ReplaceAll(shuffled, " ", "") != ordered {
			reordered++
		}
	}
	assert.Greater(t, reordered, 100)

	either := schema(`{"anyOf":[
		{"properties":{"kind":{"const":1},"a":{},"b":{}},"required":["kind"]},
		{"properties":{"kind":{"const":2},"b":{},"a":{}},"required":["kind"]}]}`, grammar.DeclaredOrder())
	respelled, _ := respell(`{"a":0,"b":0,"kind":2}`, either)
	assert.Equal(t, `{"kind":2,"b":0,"a":0}`, respelled)
}

func TestInto(t *testing.T) {
	type person struct {
		Name string `json:"name"`
		Age  int    `json:"age" jsonschema:"maximum=150"`
	}
	f := serve(t, SGLang, says(`{"name": "Ana", "age": 340}`), says(`{"age": 34, "name": "Ana"}`))
	value, err := Into[person](t.Context(), f.Server, question)
	require.NoError(t, err)
	assert.Equal(t, person{"Ana", 34}, value)
	assert.Contains(t, f.field(t, 0, "messages"), "follows this schema")

	_, err = Into[chan int](t.Context(), f.Server, question)
	assert.ErrorContains(t, err, "chan int")
}

func TestBatch(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	requests := slices.Repeat([]decode.Request{{Prompt: question, Grammar: digits}}, 40)
	requests[3].Grammar, requests[20].Context = atLeast, cancelled
	outcomes := map[int]decode.Outcome{}
	for i, outcome := range Batch(t.Context(), serve(t, VLLM, says("7")).Server, requests) {
		outcomes[i] = outcome
	}
	require.Len(t, outcomes, len(requests))
	for i, outcome := range outcomes {
		switch i {
		case 3:
			assert.ErrorIs(t, outcome.Err, ErrInvalid)
		case 20:
			assert.ErrorIs(t, outcome.Err, context.Canceled)
		default:
			assert.Equal(t, "7", outcome.Text)
		}
	}

	var first string
	for _, outcome := range Batch(t.Context(), serve(t, VLLM, says("7"), hangs("")).Server, requests[4:8]) {
		first = outcome.Text
		break // and the others are hung up on
	}
	assert.Equal(t, "7", first)
}

func TestDroppingWhitespaceLeavesStringsAlone(t *testing.T) {
	f := serve(t, VLLM, says(`{"a": "\u00e9\" \\", `, `"b": 1}`))
	chunks, _, err := transcript(t, f.Server, schema(`{"type":"object"}`, grammar.Compact()))
	require.NoError(t, err)
	assert.Equal(t, []string{`{"a":"\u00e9\" \\",`, `"b":1}`}, chunks)

	f = serve(t, VLLM, says(`{"a b":1,"ab":2}`))
	chunks, _, err = transcript(t, f.Server, schema(`{"properties":{"ab":{},"a b":{}},"required":["ab"]}`, grammar.DeclaredOrder()))
	require.NoError(t, err)
	assert.Equal(t, []string{`{"a`, `b":2,"a b":1}`}, chunks)
}

func TestReorderingUnderAlternativesWithDifferentOrders(t *testing.T) {
	g := schema(`{"anyOf":[{"properties":{"a":{},"b":{},"c":{"const":0}}},{"properties":{"c":{},"b":{},"a":{}}}]}`, grammar.DeclaredOrder())
	result, err := Generate(t.Context(), serve(t, VLLM, says(`{"a":1,"b":2,"c":3}`)).Server, question, g)
	require.NoError(t, err)
	assert.Equal(t, `{"c":3,"b":2,"a":1}`, result.Text)
}
