package tool_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/toolform"
	"github.com/flangeway/flangeway/tool"
)

const shipSchema = `{"type": "object", "additionalProperties": false, "required": ["to", "kilos"],
	"properties": {"to": {"type": "string", "minLength": 3}, "kilos": {"type": "integer", "maximum": 30}}}`

// shipCalls has one call as each form's models write it.
var shipCalls = map[string]string{
	"flangeway":    `<tool_call>[{"name": "ship", "arguments": {"to": "Bergen", "kilos": 12}}]</tool_call>`,
	"json":         `{"name": "ship", "arguments": {"to": "Bergen", "kilos": 12}}`,
	"hermes":       "<tool_call>\n" + `{"name": "ship", "arguments": {"to": "Bergen", "kilos": 12}}` + "\n</tool_call>",
	"qwen3-coder":  "<tool_call>\n<function=ship>\n<parameter=to>\nBergen\n</parameter>\n<parameter=kilos>\n12\n</parameter>\n</function>\n</tool_call>",
	"llama3":       `{"name": "ship", "parameters": {"to": "Bergen", "kilos": 12}}`,
	"mistral":      `[TOOL_CALLS]ship[ARGS]{"to": "Bergen", "kilos": 12}`,
	"mistral-nemo": `[TOOL_CALLS][{"name": "ship", "arguments": {"to": "Bergen", "kilos": 12}, "id": "call00000"}]`,
	"harmony":      `<|channel|>commentary to=functions.ship <|constrain|>json<|message|>{"to": "Bergen", "kilos": 12}`,
	"deepseek":     `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>ship<｜tool▁sep｜>{"to": "Bergen", "kilos": 12}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
	"glm":          "<tool_call>ship\n<arg_key>to</arg_key>\n<arg_value>Bergen</arg_value>\n<arg_key>kilos</arg_key>\n<arg_value>12</arg_value>\n</tool_call>",
	"gemma4":       `<|tool_call>call:ship{to:<|"|>Bergen<|"|>,kilos:12}<tool_call|>`,
}

func setIn(t testing.TB, name string, tools []tool.Tool, opts ...tool.Option) *tool.Set {
	t.Helper()
	form, err := tool.FormNamed(name)
	require.NoError(t, err)
	set, err := tool.NewSet(tools, append(opts, tool.InForm(form))...)
	require.NoError(t, err, name)
	return set
}

func only(name, schema string, opts ...grammar.Option) []tool.Tool {
	return []tool.Tool{tool.New(name, "", []byte(schema), opts...)}
}

func write(t testing.TB, set *tool.Set, name, arguments string) string {
	t.Helper()
	text, err := toolform.Of(set.Form()).Write(toolform.Reply{Calls: []toolform.Call{{Name: name, Arguments: []byte(arguments)}}})
	require.NoError(t, err)
	return text
}

func TestEachFormTakesItsOwnCallsOnly(t *testing.T) {
	require.Len(t, shipCalls, len(toolform.Names()))
	for name, text := range shipCalls {
		set := setIn(t, name, only("ship", shipSchema), tool.Required())
		reply, err := set.Parse(text)
		require.NoError(t, err, name)
		require.Len(t, reply.Calls, 1, name)
		assert.JSONEq(t, `{"to": "Bergen", "kilos": 12}`, string(reply.Calls[0].Arguments), name)
		assert.Equal(t, text, write(t, set, "ship", `{"to":"Bergen","kilos":12}`))
		assert.True(t, strings.HasPrefix(text, toolform.Of(set.Form()).Openings("ship")[0]), name)
		for other, text := range shipCalls {
			assert.Equal(t, other == name, set.Grammar().IsComplete(text), "%s in %s", other, name)
		}
		auto := setIn(t, name, only("ship", shipSchema))
		for _, fault := range [][2]string{{"12", "31"}, {"12", "1.5"}, {"Bergen", "Be"}, {"kilos", "tons"}, {"ship", "shop"}} {
			assert.Equal(t, grammar.Invalid, auto.Grammar().Status(strings.Replace(text, fault[0], fault[1], 1)), "%s %s", name, fault)
		}
	}
}

func TestRepliesAsModelsWriteThem(t *testing.T) {
	const arguments, next = `{"to": "Bergen", "kilos": 12}`, "<|end|><|start|>assistant"
	for _, c := range []struct {
		form, text, words, thought string
		calls                      int
	}{
		{"harmony", "<|channel|>analysis<|message|>Hm." + next + shipCalls["harmony"], "", "Hm.", 1},
		{"harmony", "<|channel|>analysis<|message|>Hm." + next + "<|channel|>final<|message|>No.", "No.", "Hm.", 0},
		{"harmony", "<|channel|>commentary<|message|>On it." + next + shipCalls["harmony"], "On it.", "", 1},
		{"harmony", " to=functions.ship<|channel|>commentary json<|message|>" + arguments, "", "", 1},
		{"llama3", "<|python_tag|>" + shipCalls["llama3"], "", "", 1},
		{"llama3", "<b>No</b> {}", "<b>No</b> {}", "", 0},
		{"mistral", "Both." + shipCalls["mistral"] + "[TOOL_CALLS]ship[CALL_ID]a1b2c3d4e[ARGS]" + arguments, "Both.", "", 2},
		{"mistral-nemo", `[TOOL_CALLS] [{"name":"ship","arguments":` + arguments + `}]`, "", "", 1},
		{"gemma4", "<|channel>thought\nUse <|tool_call>.\n<channel|>" + shipCalls["gemma4"], "", "Use <|tool_call>.", 1},
		{"glm", strings.ReplaceAll(shipCalls["glm"], "\n", ""), "", "", 1},
	} {
		set := setIn(t, c.form, only("ship", shipSchema), tool.Parallel())
		reply, err := set.Parse(c.text)
		require.NoError(t, err, c.text)
		assert.Equal(t, []any{c.words, c.thought, c.calls}, []any{reply.Text, reply.Reasoning, len(reply.Calls)}, c.text)
		assertPrefixesOnlyGrow(t, set, reply)
	}
	for _, name := range []string{"llama3", "harmony"} {
		assert.False(t, setIn(t, name, only("ship", shipSchema), tool.Parallel()).Grammar().IsComplete(shipCalls[name]+shipCalls[name]))
	}
}

func TestTheSchemaSaysWhatStandsBetweenTags(t *testing.T) {
	const either = `{"oneOf": [
		{"properties": {"a": {"type": "integer"}, "b": {"const": "x"}}, "required": ["a", "b"]},
		{"properties": {"a": {"type": "string"}, "b": {"const": "y"}}, "required": ["a", "b"]}]}`
	for _, c := range []struct{ schema, members, want string }{
		{`{"properties": {"a": {"type": "string"}}}`, "a=007", `{"a":"007"}`},
		{`{"properties": {"a": {"type": "string"}}}`, "a=[1]", `{"a":"[1]"}`},
		{`{"properties": {"a": {"type": "string"}}}`, "a=  x\n", `{"a":"  x\n"}`},
		{`{"properties": {"a": {"type": "string"}}}`, "a=x</parameter>y", `{"a":"x</parameter>y"}`},
		{`{"properties": {"a": {"type": ["string", "number"], "minimum": 10}}}`, "a=7", `{"a":"7"}`},
		{`{"properties": {"a": {"type": "boolean"}, "b": {"type": "null"}}}`, "a=True;b=None", `{"a":true,"b":null}`},
		{`{}`, "a=1;a=2;b=z", `{"a":1,"b":"z"}`},
		{either, "a=3;b=x", `{"a":3,"b":"x"}`},
		{either, "a=3;b=y", `{"a":"3","b":"y"}`},
	} {
		text := "<tool_call>\n<function=f>\n"
		for member := range strings.SplitSeq(c.members, ";") {
			text += "<parameter=" + strings.Replace(member, "=", ">\n", 1) + "\n</parameter>\n"
		}
		set := setIn(t, "qwen3-coder", only("f", c.schema, grammar.Compact()))
		reply, err := set.Parse(text + "</function>\n</tool_call>")
		require.NoError(t, err, c.members)
		assert.Equal(t, c.want, string(reply.Calls[0].Arguments))
		assertPrefixesOnlyGrow(t, set, reply)
	}
}

func TestManyRequiredKeysComeInOneOrder(t *testing.T) {
	var keys, properties, members []string
	for c := 'a'; c < 'm'; c++ {
		keys = append(keys, fmt.Sprintf(`"%c"`, c))
		properties, members = append(properties, keys[len(keys)-1]+`: {"type": "integer"}`), append(members, keys[len(keys)-1]+": 1")
	}
	schema := fmt.Sprintf(`{"properties": {%s}, "required": [%s]}`, strings.Join(properties, ","), strings.Join(keys, ","))
	for _, name := range []string{"glm", "gemma4"} {
		set := setIn(t, name, only("f", schema))
		assert.True(t, set.Grammar().IsComplete(write(t, set, "f", "{"+strings.Join(members, ",")+"}")), name)
		assert.False(t, set.Grammar().IsComplete(write(t, set, "f", "{"+strings.Join(members[1:], ",")+"}")), name)
	}
}

func TestWhatAFormCannotSpellIsRefused(t *testing.T) {
	_, err := tool.FormNamed("hermez")
	assert.ErrorContains(t, err, "hermes, qwen3-coder")

	form, err := tool.FormNamed("mistral")
	require.NoError(t, err)
	_, err = tool.NewSet(only("a[ARGS]", ""), tool.InForm(form))
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	assert.ErrorContains(t, err, `"a[ARGS]", in the form mistral`)
}

func TestWithRemembersItsSets(t *testing.T) {
	set := setIn(t, "glm", only("ship", shipSchema))
	required, err := set.With(tool.Required())
	require.NoError(t, err)
	assert.True(t, set.Grammar().IsComplete("No."))
	assert.False(t, required.Grammar().IsComplete("No."))
	again, err := set.With(tool.Required())
	require.NoError(t, err)
	assert.Same(t, required, again)
	_, err = set.With(tool.Named("shop"))
	assert.ErrorContains(t, err, `no tool is named "shop"`)
}

// awkward are parts of strings that could be taken for a form's own.
var awkward = []string{
	"<tool_call>", "</tool_call>", "<function=f>", "</function>", "<parameter=text>", "</parameter>", "[TOOL_CALLS]", "[ARGS]",
	"<|channel|>", "<|message|>", "<|end|>", "<｜tool▁call▁end｜>", "<｜tool▁calls▁end｜>", "<arg_key>", "</arg_value>", `<|"|>`, `<|"|`,
	"<tool_call|>", "</think>", "$name", "$arguments", `"`, `\`, "{", "}", "]", ",", ":", " ", "\n", "\t", "3", "true", "None", "é", "a",
}

const richSchema = `{"type": "object", "required": ["text"], "properties": {
	"text": {"type": "string"}, "dc:count": {"type": "number"}, "flag": {"type": ["boolean", "null"]},
	"list": {"type": "array", "items": {"type": "string"}}, "inner": {"$ref": "#"}}}`

func randomArguments(r *rand.Rand) map[string]any {
	text := func() (s string) {
		for range r.IntN(4) {
			s += awkward[r.IntN(len(awkward))]
		}
		return s
	}
	arguments := map[string]any{"text": text()}
	for key, value := range []any{float64(r.IntN(99)) / -4, []any{true, false, nil}[r.IntN(3)], []string{text(), text()}[:r.IntN(3)]} {
		if r.IntN(2) == 0 {
			arguments[[]string{"dc:count", "flag", "list"}[key]] = value
		}
	}
	if r.IntN(4) == 0 {
		arguments["inner"] = randomArguments(r)
	}
	return arguments
}

// richTools have names that start each other.
var richTools = []tool.Tool{tool.New("f", "", []byte(richSchema)), tool.New("f.2", "", []byte(richSchema)), tool.New("f_é", "", nil)}

func TestParsingInvertsWriting(t *testing.T) {
	for _, name := range toolform.Names() {
		set, r := setIn(t, name, richTools, tool.Parallel()), rand.New(rand.NewPCG(19, 1))
		form, written := toolform.Of(set.Form()), 0
		for round := range 150 {
			var want toolform.Reply
			for len(want.Calls) == 0 || form.Parallel && r.IntN(3) == 0 {
				call := toolform.Call{Name: richTools[r.IntN(3)].Name(), Arguments: []byte("{}")}
				if call.Name != "f_é" {
					call.Arguments, _ = json.Marshal(randomArguments(r))
				}
				want.Calls = append(want.Calls, call)
			}
			text, err := form.Write(want)
			if err != nil {
				require.ErrorContains(t, err, "which would end it", name)
				continue
			}
			written++
			got, err := set.Parse(text)
			require.NoError(t, err, text)
			require.Len(t, got.Calls, len(want.Calls), text)
			for i, call := range got.Calls {
				require.Equal(t, want.Calls[i].Name, call.Name, text)
				require.JSONEq(t, string(want.Calls[i].Arguments), string(call.Arguments), text)
			}
			if round%5 == 0 {
				assertPrefixesOnlyGrow(t, set, got)
			}
		}
		assert.Greater(t, written, 120, name)
	}
}

// assertPrefixesOnlyGrow holds each start of a reply to be the start of the next, and of the whole.
func assertPrefixesOnlyGrow(t testing.TB, set *tool.Set, whole tool.Reply) {
	t.Helper()
	flat := func(reply tool.Reply, underWay tool.Call) (parts [3]string) {
		for _, call := range append(reply.Calls, underWay) {
			if call.Name != "" {
				parts[2] += call.Name + "\x00" + string(call.Arguments)
			}
		}
		parts[0], parts[1] = reply.Reasoning, reply.Text
		return parts
	}
	var before [3]string
	grow := func(now [3]string, text string) {
		for i := range now {
			if !strings.HasPrefix(now[i], before[i]) {
				require.Failf(t, "a part was taken back", "%q became %q at %q", before[i], now[i], text)
			}
		}
		before = now
	}
	for end := range whole.Raw + " " {
		grow(flat(set.ParsePrefix(whole.Raw[:end])), whole.Raw[:end])
	}
	grow(flat(whole, tool.Call{}), whole.Raw)
}

func TestArgumentsStream(t *testing.T) {
	for name, text := range shipCalls {
		set := setIn(t, name, only("ship", shipSchema))
		_, underWay := set.ParsePrefix(text[:strings.Index(text, "gen")])
		assert.Equal(t, "ship", underWay.Name, name)
		assert.Equal(t, `{"to":"Ber`, strings.ReplaceAll(string(underWay.Arguments), " ", ""), name)
		reply, underWay := set.ParsePrefix(text)
		assert.Len(t, reply.Calls, 1, name)
		assert.Zero(t, underWay, name)
	}
}

// FuzzForms holds the parser to the grammar: what is complete has calls that are valid.
func FuzzForms(f *testing.F) {
	valid, err := grammar.JSONSchema([]byte(richSchema))
	require.NoError(f, err)
	var sets []*tool.Set
	for i, name := range toolform.Names() {
		sets = append(sets, setIn(f, name, richTools[:2], tool.Parallel()))
		f.Add(uint8(i), write(f, sets[i], "f", `{"text": "a", "list": ["b"], "x": 1, "inner": {"text": "", "flag": null}}`))
	}
	f.Fuzz(func(t *testing.T, form uint8, text string) {
		set := sets[int(form)%len(sets)]
		set.ParsePrefix(text)
		if !set.Grammar().IsComplete(text) {
			return
		}
		reply, err := set.Parse(text)
		require.NoError(t, err)
		for _, call := range reply.Calls {
			require.NoError(t, valid.Check(string(call.Arguments)))
		}
		assertPrefixesOnlyGrow(t, set, reply)
	})
}
