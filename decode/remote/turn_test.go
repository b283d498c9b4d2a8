package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine/arguments"
	"github.com/flangeway/flangeway/internal/toolform"
	"github.com/flangeway/flangeway/tool"
)

const seats = `{"type":"object","properties":{"row":{"type":"string"},"n":{"type":"integer","multipleOf":2}},"required":["row","n"]}`

func offer(opts ...tool.Option) *tool.Set {
	set, err := tool.NewSet([]tool.Tool{
		tool.New("book", "Books seats.", []byte(seats), grammar.DeclaredOrder(), grammar.ClosedObjects()),
		tool.New("clock.now", "The time.", nil),
	}, opts...)
	if err != nil {
		panic(err)
	}
	return set
}

// callParts are the events for some parts of calls, each given as its JSON.
func callParts(parts ...string) (events string) {
	for _, part := range parts {
		events += `data: {"choices":[{"delta":{"content":null,"tool_calls":[` + part + `]}}]}` + "\n\n"
	}
	return events
}

func opens(index int, id, name, arguments string) string {
	return fmt.Sprintf(`{"index":%d,"id":%q,"type":"function","function":{"name":%q,"arguments":%s}}`, index, id, name, quote(arguments))
}

func goesOn(index int, arguments string) string {
	return fmt.Sprintf(`{"index":%d,"function":{"arguments":%s}}`, index, quote(arguments))
}

func calls(parts ...string) http.HandlerFunc { return raw(callParts(parts...) + finish("tool_calls")) }

const twoSeats = `{"row":"A","n":2}`

var booksTwo = calls(opens(0, "a", "book", twoSeats))

func summary(reply tool.Reply) string {
	parts := []string{reply.Text}
	for _, c := range reply.Calls {
		parts = append(parts, c.Name+string(c.Arguments))
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

func TestToolsGoInTheServersOwnAPI(t *testing.T) {
	const named = `{"function":{"name":"book"},"type":"function"}`
	for _, c := range []struct {
		d                Dialect
		opt              tool.Option
		choice, parallel string
		tools            int
	}{
		{OpenAI, nil, `"auto"`, "false", 2},
		{VLLM, tool.Parallel(), `"auto"`, "true", 2},
		{SGLang, tool.Required(), `"required"`, "false", 2},
		{OpenAI, tool.Named("book"), named, "false", 1},
		{LlamaCpp, tool.Named("book"), `"required"`, "false", 1},
		{Ollama, tool.Required(), "", "", 2},
	} {
		f := serve(t, c.d, booksTwo)
		reply, err := decode.CallTools(t.Context(), f.Server, question, offer(c.opt))
		require.NoError(t, err)
		assert.Equal(t, []tool.Call{{Name: "book", Arguments: []byte(twoSeats), ID: "a"}}, reply.Calls)
		assert.Equal(t, [2]string{c.choice, c.parallel}, [2]string{f.field(t, 0, "tool_choice"), f.field(t, 0, "parallel_tool_calls")}, c.d)
		assert.JSONEq(t, `[{"role":"user","content":"How many?"}]`, f.field(t, 0, "messages"))
		var sent []struct {
			Function struct {
				Name, Description string
				Parameters        json.RawMessage
			}
		}
		require.NoError(t, json.Unmarshal([]byte(f.field(t, 0, "tools")), &sent))
		require.Len(t, sent, c.tools)
		assert.Equal(t, "book: Books seats.", sent[0].Function.Name+": "+sent[0].Function.Description)
		assert.NoError(t, schema(string(sent[0].Function.Parameters)).Check(twoSeats))
	}
}

func TestCallsAsServersStreamThem(t *testing.T) {
	const both = "book" + twoSeats + " clock.now{}"
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    string
	}{
		"in parts":    {calls(opens(0, "a", "book", ""), goesOn(0, `{"row":"A",`), goesOn(0, `"n":2}`), opens(1, "b", "clock.now", "{}")), both},
		"interleaved": {calls(opens(0, "a", "book", `{"row":`), opens(1, "b", "clock.now", "{"), goesOn(0, `"A","n":2}`), goesOn(1, "}")), both},
		"one index":   {calls(opens(0, "a", "book", twoSeats), opens(0, "b", "clock.now", "")), both},
		"no index and no id": {calls(`{"function":{"name":"book","arguments":`+twoSeats+`}}`,
			`{"function":{"name":"clock.now","arguments":null}}`), both},
		"the name again":  {calls(opens(0, "a", "book", `{"row":"A",`), opens(0, "a", "book", `"n":2}`)), "book" + twoSeats},
		"a name in parts": {calls(opens(0, "a", "bo", ""), `{"index":0,"function":{"name":"ok"}}`, goesOn(0, twoSeats)), "book" + twoSeats},
		"keys reordered":  {calls(opens(0, "a", "book", ` {"n": 2, "row": "A"}`+"\n")), "book" + twoSeats},
		"half a character": {calls(`{"index":0,"function":{"name":"book","arguments":"{\"row\":\"\ud83e"}}`,
			`{"index":0,"function":{"arguments":"\udda9\",\"n\":2}"}}`), `book{"row":"🦩","n":2}`},
		"after words": {raw(deltas(" I will ", "book.\n") + callParts(opens(0, "a", "book", twoSeats)) + finish("stop")), "I will book. book" + twoSeats},
		"not streamed": {raw(`{"choices":[{"message":{"content":null,"tool_calls":[{"id":"a","function":{"name":"book","arguments":` + quote(twoSeats) +
			`}},{"id":"b","function":{"name":"clock.now","arguments":"{}"}}]},"finish_reason":"tool_calls"}]}`), both},
		"only words": {says("Two ", `{"name": "x"}`), `Two {"name": "x"}`},
	} {
		f := serve(t, VLLM, c.handler)
		reply, err := decode.CallTools(t.Context(), f.Server, question, offer(tool.Parallel()))
		require.NoError(t, err, name)
		assert.Equal(t, c.want, summary(reply), name)
		assert.Equal(t, 1, f.requests(), name)
	}
}

func TestAReplyEndsWithItsFirstCallUnlessParallel(t *testing.T) {
	f := serve(t, Ollama, hangs(deltas("Sure.")+callParts(opens(0, "a", "book", twoSeats), opens(1, "b", "nothing", "{"))))
	reply, err := decode.CallTools(t.Context(), f.Server, question, offer(tool.Required()))
	require.NoError(t, err)
	assert.Equal(t, "book"+twoSeats, summary(reply))
}

func TestAFaultyCallIsAskedForAgain(t *testing.T) {
	for want, first := range map[string]http.HandlerFunc{
		"a multiple of 2":            hangs(callParts(opens(0, "a", "book", `{"row":"A","n":3}`))),
		"the arguments of":           calls(opens(0, "a", "book", `{"row":"A"`)),
		"expected book or clock.now": hangs(callParts(opens(0, "a", "cancel", "{"))),
		"row":                        calls(opens(0, "a", "book", "")),
		"a call is required":         says("No."),
		"calls no tool":              raw(deltas("Well, well,") + finish("length")),
		"a call as plain text":       says(`{"name": "book", "parameters": {}}`),
		"where the server found":     says("I will.\n<tool_call>\n<function=book>"),
	} {
		f := serve(t, VLLM, first, booksTwo)
		reply, err := decode.CallTools(t.Context(), f.Server, question, offer(tool.Required()))
		require.NoError(t, err, want)
		assert.Equal(t, "book"+twoSeats, summary(reply))
		assert.Contains(t, f.field(t, 1, "messages"), want)
		assert.Empty(t, f.pauses)
	}

	f := serve(t, VLLM, calls(opens(0, "a", "book", `{"row":"`+testKey+`","n":3}`)))
	reply, err := decode.CallTools(t.Context(), f.Server, question, offer())
	require.ErrorIs(t, err, ErrInvalid)
	cause, ok := errors.AsType[*grammar.TextError](err)
	require.True(t, ok)
	assert.Equal(t, "/n", cause.Pointer)
	assert.NotContains(t, err.Error(), "secret")
	assert.Zero(t, reply)
	assert.Equal(t, 3, f.requests())
	assert.Equal(t, 1, strings.Count(f.field(t, 2, "messages"), `"role":"tool"`), "only the last mistake is told")
}

func TestTooManyCalls(t *testing.T) {
	f := serve(t, VLLM, hangs(strings.Repeat(callParts(`{"function":{"name":"clock.now","arguments":"{}"}}`), mostCalls+1)))
	_, err := decode.CallTools(t.Context(), f.Server, question, offer(tool.Parallel()))
	assert.ErrorContains(t, err, "more than 1024 calls")
}

func TestACallThatIsCutOff(t *testing.T) {
	f := serve(t, VLLM, raw(callParts(opens(0, "a", "book", `{"row":`))+finish("length")))
	_, err := decode.CallTools(t.Context(), f.Server, question, offer())
	assert.ErrorIs(t, err, decode.ErrUnfinished)

	// Another call may have been on its way.
	f = serve(t, VLLM, raw(callParts(opens(0, "a", "book", twoSeats))), booksTwo)
	_, err = decode.CallTools(t.Context(), f.Server, question, offer(tool.Parallel()))
	require.NoError(t, err)
	assert.Equal(t, 2, f.requests())
}

func TestAStreamedReplyOnlyGrowsUntilItRestarts(t *testing.T) {
	f := serve(t, VLLM,
		calls(opens(0, "a", "book", `{"row":"A",`), goesOn(0, `"n":3}`)),
		calls(opens(0, "a", "book", `{"row":`), goesOn(0, `"B","n":4}`)))
	var seen []string
	_, _, err := backend{f.Server}.CallTools(t.Context(), question, offer(), nil, func(reply tool.Reply, err error) bool {
		seen = append(seen, fmt.Sprint(summary(reply), " ", err == ErrRestart))
		return true
	})
	require.NoError(t, err)
	assert.Equal(t, []string{`book{"row":"A", false`, " true", `book{"row":"B","n":4} false`}, seen)
}

func TestOpenAIIsGivenPlainNames(t *testing.T) {
	plain := OpenAI.toolName("clock.now")
	assert.Regexp(t, `^clock_now_[0-9a-f]{8}$`, plain)
	assert.NotEqual(t, plain, OpenAI.toolName("clock/now"))
	assert.Len(t, OpenAI.toolName(strings.Repeat("é", 70)), 64)

	f := serve(t, OpenAI, calls(opens(0, "a", plain, "{}")))
	reply, err := decode.CallTools(t.Context(), f.Server, question, offer())
	require.NoError(t, err)
	assert.Equal(t, "clock.now{}", summary(reply))
	_, err = decode.CallTools(t.Context(), f.Server, question.WithReply(reply, "noon"), offer())
	require.NoError(t, err)
	assert.NotContains(t, f.bodies[1], "clock.now")
	assert.JSONEq(t, `[{"role":"user","content":"How many?"},
		{"role":"assistant","content":"","tool_calls":[{"id":"a","type":"function","function":{"name":"`+plain+`","arguments":"{}"}}]},
		{"role":"tool","content":"noon","tool_call_id":"a"}]`, f.field(t, 1, "messages"))
}

func TestAServerWithoutToolsGetsOurForm(t *testing.T) {
	const call = `{"name": "book", "arguments": {"n": 2, "row": "A"}}`
	f := serve(t, Ollama, fails(400, `{"error":{"message":"smol does not support tools"}}`), says(`{"name": "book"`), says(call), says("Done."))
	reply, err := decode.CallTools(t.Context(), f.Server, question, offer())
	require.NoError(t, err)
	assert.Equal(t, "book"+twoSeats, summary(reply))
	assert.Empty(t, f.field(t, 1, "tools"))
	assert.Contains(t, f.field(t, 1, "messages"), "Books seats.")

	reply, err = decode.CallTools(t.Context(), f.Server, question.WithReply(reply, "booked"), offer())
	require.NoError(t, err)
	assert.Equal(t, "Done.", summary(reply))
	assert.Contains(t, f.field(t, 3, "messages"), "booked")
	assert.NotContains(t, f.bodies[3], "tool_call")
}

func TestTheLastAttemptAtARequiredCallHasASchema(t *testing.T) {
	f := serve(t, Ollama, says("No."), says("No!"), says(`{"name":"clock.now","arguments":{}}`))
	reply, err := decode.CallTools(t.Context(), f.Server, question, offer(tool.Required()))
	require.NoError(t, err)
	assert.Equal(t, "clock.now{}", summary(reply))
	var format struct {
		Inner struct{ Schema json.RawMessage } `json:"json_schema"`
	}
	require.NoError(t, json.Unmarshal([]byte(f.field(t, 2, "response_format")), &format))
	sent := schema(string(format.Inner.Schema))
	assert.NoError(t, sent.Check(`{"name":"book","arguments":`+twoSeats+`}`))
	assert.Error(t, sent.Check(`{"name":"clock.now","arguments":`+twoSeats+`}`))
}

func TestAServerIsAskedOnceWhetherItTakesTools(t *testing.T) {
	for _, c := range []struct {
		d           Dialect
		path, about string
		takes       bool
	}{
		{LlamaCpp, "/props", `{"chat_template_caps":{"supports_tools":false}}`, false},
		{LlamaCpp, "/props", `{}`, true},
		{SGLang, "/model_info", `{"tool_call_parser":null}`, false},
		{SGLang, "/model_info", `{"tool_call_parser":"qwen"}`, true},
	} {
		f := serve(t, c.d, raw(c.about), says("Two."))
		f.isDirect = true
		for range 2 {
			_, err := decode.CallTools(t.Context(), f.Server, question, offer())
			require.NoError(t, err)
		}
		assert.Equal(t, []string{c.path, "/v1/chat/completions", "/v1/chat/completions"}, f.paths)
		assert.Equal(t, c.takes, f.field(t, 2, "tools") != "", c.about)
	}
}

func TestToolsThatCannotBeSent(t *testing.T) {
	f := serve(t, OpenAI)
	_, err := decode.CallTools(t.Context(), f.Server, question, offer(tool.Reasoning("</think>", 9)))
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	assert.ErrorContains(t, err, "tool.Reasoning")

	var many []tool.Tool
	for i := range mostTools + 1 {
		many = append(many, tool.New(fmt.Sprint("f", i), "", nil))
	}
	set, err := tool.NewSet(many)
	require.NoError(t, err)
	f.model = "gpt-4o"
	_, err = decode.CallTools(t.Context(), f.Server, question, set)
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	assert.Zero(t, f.requests())
}

func FuzzCalls(f *testing.F) {
	f.Add(callParts(opens(0, "a", "book", `{"n":2,`), goesOn(0, `"row":"A"}`), opens(1, "b", "clock.now", "")))
	f.Add(`{"message":{"content":"","tool_calls":[{"function":{"name":"book","arguments":{"row":"A","n":2}}}]}}`)
	set := offer(tool.Parallel())
	f.Fuzz(func(t *testing.T, body string) {
		s, err := Connect(t.Context(), "http://server.invalid", Model("m"), Speaks(VLLM))
		require.NoError(t, err)
		for _, read := range []func(io.Reader) iter.Seq2[event, error]{events, ollamaEvents} {
			turn, err := newTurn(s, question, set, nil)
			require.NoError(t, err)
			r, reader := reply{server: s}, &callReader{turn: turn}
			for e := range read(strings.NewReader(body)) {
				var d delta
				if d, err = r.take(e); err == nil {
					err = reader.add(d)
				}
				if err != nil {
					break
				}
			}
			if err != nil {
				continue
			}
			if reply, err := reader.final(); err == nil {
				for _, c := range reply.Calls {
					require.NoError(t, turn.find(c.Name).judge.exact.Check(string(c.Arguments)))
				}
			}
		}
	})
}

func TestACallInAnyFormIsNoAnswerInWords(t *testing.T) {
	texts := []string{`<|python_tag|>{"name": "book", "parameters": {}}`}
	for _, name := range toolform.Names() {
		form, err := toolform.Named(name)
		require.NoError(t, err)
		for _, opening := range form.Openings("book") {
			spelled, err := arguments.Write(form.Style, twoSeats)
			require.NoError(t, err)
			texts = append(texts, opening+spelled)
		}
	}
	for _, text := range texts {
		f := serve(t, VLLM, says(text), booksTwo)
		reply, err := decode.CallTools(t.Context(), f.Server, question, offer())
		require.NoError(t, err, text)
		assert.Equal(t, "book"+twoSeats, summary(reply), text)
	}

	const words = "Just call:desk{2} to book."
	reply, err := decode.CallTools(t.Context(), serve(t, VLLM, says(words)).Server, question, offer())
	require.NoError(t, err)
	assert.Equal(t, words, reply.Text)
}

func TestACallThatTheServerHasLostIsAskedForAgain(t *testing.T) {
	f := serve(t, VLLM, raw(finish("tool_calls")), booksTwo)
	reply, err := decode.CallTools(t.Context(), f.Server, question, offer())
	require.NoError(t, err)
	assert.Equal(t, "book"+twoSeats, summary(reply))
}
