package tool_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
	"github.com/flangeway/flangeway/internal/toolform"
	"github.com/flangeway/flangeway/tool"
)

// memorySchema needs what rules do not have.
const memorySchema = `{"type": "object", "required": ["tags"], "additionalProperties": false, "properties": {
	"tags": {"type": "array", "uniqueItems": true, "minItems": 2, "maxItems": 3, "items": {"type": ["string", "null"], "maxLength": 4}},
	"rows": {"type": "array", "uniqueItems": true, "maxItems": 2, "items": {"type": "object", "properties": {"k": {"enum": ["<", "a\"\n"]}, "n": {"type": "integer"}}, "additionalProperties": false}},
	"pair": {"type": "object", "minProperties": 2, "maxProperties": 2, "additionalProperties": {"type": "boolean"}}}}`

func TestEveryFormHoldsWhatNeedsMemory(t *testing.T) {
	for _, name := range toolform.Names() {
		set := setIn(t, name, only("f", memorySchema), tool.Required())
		for arguments, valid := range map[string]bool{
			`{"tags": ["a", "<|\"", null]}`: true,
			`{"tags": ["a", "a"]}`:          false,
			`{"tags": ["a", "b"], "rows": [{"k": "<"}, {"k": "a\"\n"}], "pair": {"x": true, "y": false}}`: true,
			`{"tags": ["a", "b"], "rows": [{"k": "<"}, {"k": "<"}]}`:                                      false,
			`{"tags": ["a", "b"], "pair": {"x": true}}`:                                                   false,
		} {
			reply, err := set.Parse(write(t, set, "f", arguments))
			if !valid {
				assert.Error(t, err, "%s %s", name, arguments)
			} else if assert.NoError(t, err, "%s %s", name, arguments) {
				assert.JSONEq(t, arguments, string(reply.Calls[0].Arguments))
			}
		}
	}
	gemma := setIn(t, "gemma4", only("f", memorySchema)).Grammar()
	assert.True(t, gemma.IsComplete(`<|tool_call>call:f{tags:[None,<|"|><|"|>]}<tool_call|>`))
	assert.Equal(t, grammar.Invalid, gemma.Status(`<|tool_call>call:f{tags:["`))
}

var markers = []string{
	`<|"|>`, "<tool_call>", "</tool_call>", "<arg_key>", "</arg_key>", "<arg_value>", "</arg_value>", "[TOOL_CALLS]", "[ARGS]", "<|tool_call>",
	"<tool_call|>", "<|channel|>", "<|message|>", "<|end|>", "<|start|>", "<｜tool▁calls▁begin｜>", "<｜tool▁call▁end｜>", "<|python_tag|>",
}

func TestRandomTextsInEveryFormHaveExactMasksAndValidCalls(t *testing.T) {
	t.Parallel()
	w := walkerWith(t, markers, []string{"\n</parameter>\n", "<parameter=", "tags", "rows", "pair", "None", `|>,<`, `>]`, "memory"})
	tools := []tool.Tool{tool.New("memory", "", []byte(memorySchema))}
	validators := map[string]*jsonschema.Schema{"memory": validator(t, memorySchema)}
	for _, name := range []string{"add_note", "tree"} {
		tools, validators[name] = append(tools, tool.New(name, "", []byte(walkSchemas[name]))), validator(t, walkSchemas[name])
	}
	for _, name := range toolform.Names() {
		set, called := setIn(t, name, tools, tool.Required(), tool.Parallel()), map[string]bool{}
		for seed := range uint64(40) {
			text := w.walk(t, set, seed, func(text string, mask constraint.Mask) {
				if seed < 3 {
					isMarker := func(token int) bool { return 1 <= token && token <= len(markers) }
					want := slices.DeleteFunc(fixture.NaiveMask(set.Grammar(), w.vocabulary, text), isMarker)
					// Where there is no vocabulary a marker is only its bytes, which makes no difference to ordinary tokens.
					require.Equal(t, want, slices.DeleteFunc(slices.Collect(mask.All), isMarker), text)
				}
			})
			reply, err := set.Parse(text)
			require.NoError(t, err, text)
			for _, call := range reply.Calls {
				called[call.Name] = true
				value, err := jsonschema.UnmarshalJSON(bytes.NewReader(call.Arguments))
				require.NoError(t, err, text)
				require.NoError(t, validators[call.Name].Validate(value), text)
			}
			assertPrefixesOnlyGrow(t, set, reply)
		}
		assert.Len(t, called, len(tools), name)
	}
}

func TestGemmasQuoteIsATokenInEveryString(t *testing.T) {
	const quote = 1
	w := walkerWith(t, markers, nil)
	c, err := constraint.New(setIn(t, "gemma4", only("f", memorySchema)).Grammar(), w.vocabulary)
	require.NoError(t, err)
	matcher, mask := c.Start(), w.vocabulary.NewMask()
	quoteMayFollow := func(text string) bool {
		for _, b := range []byte(text) {
			require.NoError(t, matcher.Accept(len(w.spellings)-256+int(b)))
		}
		require.NoError(t, matcher.Fill(mask))
		may := slices.Contains(slices.Collect(mask.All), quote)
		require.Equal(t, may, matcher.Accept(quote) == nil)
		return may
	}
	assert.True(t, quoteMayFollow("<|tool_call>call:f{tags:["))
	assert.True(t, quoteMayFollow("a"))
	assert.False(t, quoteMayFollow(""))
	assert.True(t, quoteMayFollow(","))
	assert.False(t, quoteMayFollow("a"), "it would end a duplicate")
	assert.True(t, quoteMayFollow("b"))
}
