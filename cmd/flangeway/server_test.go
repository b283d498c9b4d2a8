package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/remote"
	"github.com/flangeway/flangeway/grammar"
)

// A scriptedServer gives its answers in turn, and then the last again.
type scriptedServer struct {
	url string
	sync.Mutex
	requests []map[string]json.RawMessage
}

func newServer(t *testing.T, answers ...string) *scriptedServer {
	t.Setenv(keyVariable, "sesame")
	s := &scriptedServer{}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if key := r.Header.Get("Authorization"); key != "Bearer sesame" {
			http.Error(w, "wrong: "+key, http.StatusUnauthorized)
			return
		}
		if r.URL.Path == "/v1/models" {
			fmt.Fprint(w, `{"data":[{"id":"big","owned_by":"sglang"}]}`)
			return
		}
		if r.URL.Path == "/server_info" {
			fmt.Fprint(w, `{"grammar_backend":"xgrammar"}`)
			return
		}
		var request map[string]json.RawMessage
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		s.Lock()
		defer s.Unlock()
		for _, char := range answers[min(len(s.requests), len(answers)-1)] {
			fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":%q}}]}`+"\n\n", string(char))
		}
		fmt.Fprint(w, `data: {"choices":[{"finish_reason":"stop"}],"usage":{"completion_tokens":9}}`+"\n\n")
		s.requests = append(s.requests, request)
	}))
	t.Cleanup(web.Close)
	s.url = web.URL
	return s
}

func (s *scriptedServer) sent(n int, field string) string {
	s.Lock()
	defer s.Unlock()
	return string(s.requests[n][field])
}

func TestServerWritesOnlyTheValidText(t *testing.T) {
	server := newServer(t, `{"name":"Tom","age":"old"}`, `{"age": 34, "name": "Maria"}`)
	s := newShell(t, nil, nil)
	assert.Equal(t, exit{stdout: maria + "\n"}, s.run("run --schema person.json Who? --server", server.url))
	assert.Equal(t, `"big"`, server.sent(0, "model"))

	e := s.run("run --regex [0-9]+ -m other --dialect vllm --attempts 2 Who? --server", server.url)
	assert.Equal(t, exitFailed, e.status)
	assert.Empty(t, e.stdout)
	assert.Contains(t, e.stderr, "flangeway: after 2 attempts: the server's text is not valid")
	assert.Equal(t, `"other"`, server.sent(2, "model"))
	assert.Equal(t, `"[0-9]+"`, server.sent(2, "guided_regex"))

	t.Setenv(keyVariable, "barley")
	e = s.run("run --schema person.json Who? --server", server.url)
	assert.Equal(t, exit{status: exitFailed, stderr: "flangeway: listing the models: the server answered 401 Unauthorized: wrong: Bearer [key]\n"}, e)
}

func TestTerminalSeesAnAttemptTakenBack(t *testing.T) {
	server, err := remote.Connect(t.Context(), newServer(t, "12x", "34").url, remote.Key("sesame"))
	require.NoError(t, err)
	digits, err := grammar.Regexp("[0-9]+")
	require.NoError(t, err)
	var out strings.Builder
	_, err = printStream(&out, stream(t.Context(), server, decode.Request{Prompt: decode.Text("N:"), Grammar: digits}, false))
	require.NoError(t, err)
	assert.Equal(t, "12 [taken back]\n34\n", out.String())
}

func TestServerBatchWithReferences(t *testing.T) {
	server := newServer(t, "["+maria+"]")
	s := newShell(t, nil, map[string]string{"people.json": `{"type":"array","items":{"$ref":"person.json"}}`})
	s.stdin = "\"Who?\"\n{\"id\":7,\"prompt\":\"And?\"}\n"
	assert.Equal(t, exit{stdout: `{"line":1,"output":[` + maria + `],"tokens":9}` + "\n" + `{"line":2,"id":7,"output":[` + maria + `],"tokens":9}` + "\n"},
		s.run("run --schema people.json --batch - --server", server.url))
	closed := strings.TrimSuffix(personSchema, "}") + `,"additionalProperties":false}`
	assert.Contains(t, server.sent(0, "response_format"), `{"type":"array","items":`+closed+`}`)
}

func TestAServerIsSentADynamicReferenceResolved(t *testing.T) {
	server := newServer(t, "[]")
	s := newShell(t, nil, map[string]string{
		"tree.json":  `{"$dynamicAnchor": "node", "type": "array", "items": {"$dynamicRef": "#node"}}`,
		"short.json": `{"$dynamicAnchor": "node", "$ref": "tree.json", "maxItems": 1}`,
	})
	assert.Equal(t, exit{stdout: "[]\n"}, s.run("run --schema short.json Which? --server", server.url))
	assert.Contains(t, server.sent(0, "response_format"), `"d1":{"type":"array","items":{"$ref":"#/$defs/d1"},"maxItems":1}`)
}

func TestWrongServerFlags(t *testing.T) {
	url := newServer(t, maria).url
	s := newShell(t, nil, map[string]string{"a.lark": `start: "a"`, "tag.json": `{"type": "any_text"}`})
	for flags, want := range map[string]string{
		"--regex a --server=":                                        "--server is empty",
		"--regex a --server " + url + "?key=sesame":                  "may not have a user, a query",
		"--regex a --dialect vllm":                                   "--dialect needs --server",
		"--regex a --dialect tgi --server " + url:                    `the dialect is "tgi"`,
		"--regex a --attempts 0 --server " + url:                     "must be at least 1",
		"--regex a --device cuda --server " + url:                    "--device does not apply with --server",
		"--regex a --dialect openai --server " + url:                 "the grammar cannot be sent",
		"--structural-tag tag.json --dialect openai --server " + url: "no field for a structural tag",
		"--lark a.lark --dialect openai --server " + url:             "the grammar cannot be sent",
	} {
		e := s.run("run Who? " + flags)
		assert.Equal(t, exitUsage, e.status, flags)
		assert.Contains(t, e.stderr, want)
		assert.NotContains(t, e.stderr, "sesame")
	}
}
