package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
)

// scripted answers the questions "station" and "joke".
func scripted(t *testing.T) *answerer {
	specs := map[string]string{
		"station": `{"sim":"satellite","op":"circular","altitude_km":420}`,
		"joke":    `{"sim":"none"}`,
	}
	a, err := newAnswerer(&decodetest.Model{Context: 5000, Script: func(prompt, written string) string {
		question := strings.TrimSpace(prompt[strings.LastIndex(prompt, "user:")+len("user:"):])
		return strings.TrimPrefix(specs[question], written)
	}}, decode.FinishWithinLimit())
	require.NoError(t, err)
	return a
}

func TestAnswersArguments(t *testing.T) {
	var out strings.Builder
	require.NoError(t, answerAll(t.Context(), scripted(t), questions([]string{"station", "joke"}, nil), &out, false))
	assert.Equal(t, `station
  {"sim":"satellite","op":"circular","altitude_km":420}
  warning: altitude_km is 420, which the question does not give
  altitude 420 km, period 92.97 min, speed 7.657 km/s
joke
  {"sim":"none"}
  no engine answers this question
`, out.String())
}

func TestOneFailureDoesNotStopTheRest(t *testing.T) {
	in := strings.NewReader("\uFEFFjoke\r\n\r\n" + strings.Repeat("long ", 20000) + "\nstation")
	var out strings.Builder
	assert.EqualError(t, answerAll(t.Context(), scripted(t), questions(nil, in), &out, true), "1 of 3 questions failed")

	var lines []map[string]any
	for line := range strings.Lines(out.String()) {
		var fields map[string]any
		require.NoError(t, json.Unmarshal([]byte(line), &fields))
		assert.Contains(t, fields, "seconds")
		delete(fields, "seconds")
		lines = append(lines, fields)
	}
	require.Len(t, lines, 3)
	assert.Equal(t, map[string]any{
		"question": "joke", "spec": map[string]any{"sim": "none"}, "result": []any{},
		"confidence": map[string]any{"/sim": 1.0}, "tokens": 14.0,
	}, lines[0])
	assert.Contains(t, lines[1]["error"], "the prompt is too long")
	assert.NotContains(t, lines[1], "result")
	assert.Len(t, lines[2]["result"], 3)
}

func TestQuestionsAsPeopleSaveThem(t *testing.T) {
	for _, saved := range []string{"\xff\xfea\x00\r\x00\n\x00\r\x00\n\x00\xe9\x00", "a\r\ré\r", "\uFEFFa\n\uFEFFé\n"} {
		var got []string
		for question, err := range questions(nil, strings.NewReader(saved)) {
			require.NoError(t, err)
			got = append(got, question)
		}
		assert.Equal(t, []string{"a", "é"}, got, "%q", saved)
	}
	assert.Contains(t, scripted(t).ask(t.Context(), "caf\xe9").Error, "column 4: this is not UTF-8")
}

func TestAnswersFromAServer(t *testing.T) {
	t.Setenv("FLANGEWAY_API_KEY", "sesame")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer sesame", r.Header.Get("Authorization"))
		if r.URL.Path == "/v1/models" {
			fmt.Fprint(w, `{"data":[{"id":"big","owned_by":"vllm"}]}`)
			return
		}
		fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":%q},"finish_reason":"stop"}],"usage":{"completion_tokens":9}}`,
			`{"sim":"satellite","op":"circular","altitude_km":420}`)
	}))
	defer server.Close()

	var got answer
	require.NoError(t, modelFlags{server: server.URL}.with(t.Context(), func(model decode.Model, opts ...decode.Option) error {
		a, err := newAnswerer(model, opts...)
		require.NoError(t, err)
		got = a.ask(t.Context(), "station")
		return nil
	}))
	assert.Contains(t, got.String(), "speed 7.657 km/s")
	assert.Equal(t, 9, got.Tokens)
	assert.ErrorContains(t, modelFlags{server: server.URL, device: "cuda"}.with(t.Context(), nil), "not both")
}

func TestFlagsMayFollowQuestions(t *testing.T) {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	asJSON := flags.Bool("json", false, "")
	assert.Equal(t, []string{"a", "b", "-5 mag?", "-x"}, parseFlags(flags, []string{"a", "--json", "b", "--", "-5 mag?", "-x"}))
	assert.True(t, *asJSON)
}
