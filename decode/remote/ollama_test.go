package remote

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/tool"
)

func TestOllamaIsKnownByItsModels(t *testing.T) {
	for card, want := range map[modelCard]Dialect{
		{"qwen3:8b", "library"}: Ollama, {"hf.co/ann/tiny:Q8_0", "ann"}: Ollama,
		{"ann/tiny", "ann"}: OpenAI, {"ann/tiny:free", ""}: OpenAI, {"ft:gpt-4o:acme", "acme"}: OpenAI,
	} {
		assert.Equal(t, want, card.dialect(), card)
	}
	for about, want := range map[string]bool{`{"version":"0.24.0"}`: true, "<html>": false} {
		mux := http.NewServeMux()
		mux.Handle("GET /llm/v1/models", raw(`{"data":[{"id":"qwen3:8b","owned_by":"library"}]}`))
		mux.Handle("GET /llm/api/version", raw(about))
		web := httptest.NewServer(mux)
		defer web.Close()
		s, err := Connect(t.Context(), web.URL+"/llm")
		require.NoError(t, err)
		assert.Equal(t, want, s.ollamaAPI)
	}
}

func TestOllamasOwnAPI(t *testing.T) {
	const done = `{"message":{"content":""},"done":true,"done_reason":"stop","prompt_eval_count":11,"eval_count":7}`
	f := serve(t, Ollama,
		raw(`{"error":"the runner has stopped"}`),
		raw(`{"response":"7"}`+"\n"+done),
		raw(`{"message":{"thinking":"Hm."}}`+"\n"+`{"message":{"tool_calls":[{"id":"a","function":{"index":0,"name":"book","arguments":`+twoSeats+`}}]}}`+"\n"+done+"\n"))
	f.ollamaAPI = true
	result, err := decode.Generate(t.Context(), f.Server, decode.Text("N:"), schema(`{"type":"integer"}`), decode.Seed(3), decode.Temperature(1), decode.TopK(5))
	require.NoError(t, err)
	assert.Equal(t, "7 11 7 2", fmt.Sprint(result.Text, " ", result.PromptTokens, result.OutputTokens, result.Steps))
	assert.JSONEq(t, `{"model":"m", "prompt":"N:", "raw":true, "format":{"type":"integer"}, "stream":true, "truncate":false, "shift":false,
		"options":{"num_predict":1024, "seed":3, "temperature":1, "top_k":5, "top_p":1, "min_p":0,
			"repeat_penalty":1, "presence_penalty":0, "frequency_penalty":0}}`, f.bodies[0])

	past := tool.Reply{Calls: []tool.Call{{Name: "book", Arguments: []byte(twoSeats)}}}
	reply, err := decode.CallTools(t.Context(), f.Server, question.WithReply(past, "full").WithVariable("enable_thinking", false), offer())
	require.NoError(t, err)
	assert.Equal(t, "Hm. book"+twoSeats, reply.Reasoning+" "+summary(reply))
	assert.Equal(t, []string{"/api/generate", "/api/generate", "/api/chat"}, f.paths)
	assert.Equal(t, "false", f.field(t, 2, "think"))
	assert.Contains(t, f.field(t, 2, "messages"), `"arguments":`+twoSeats)
	assert.Contains(t, f.field(t, 2, "messages"), `"tool_name":"book"`)
}

func TestWhatOllamaCannotDoBehindAGateway(t *testing.T) {
	f := serve(t, Ollama)
	for want, prompt := range map[string]decode.Prompt{
		"give a Chat": decode.Text("N:"), "Tokens": decode.Tokens(1), "variable persona": question.WithVariable("persona", "pirate"),
	} {
		_, err := decode.Generate(t.Context(), f.Server, prompt, atLeast)
		assert.ErrorIs(t, err, errors.ErrUnsupported)
		assert.ErrorContains(t, err, want)
	}
	assert.Zero(t, f.requests())
}
