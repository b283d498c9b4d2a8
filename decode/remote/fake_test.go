package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
)

const testKey = "sk-top/secret+1"

func user(text string) decode.Prompt {
	return decode.Chat(decode.Message{Role: decode.User, Content: text})
}

var question = user("How many?")

// A fake is a server that answers each request with the next of its handlers, and then with the last.
type fake struct {
	*Server
	mu     sync.Mutex
	paths  []string
	bodies []string
	pauses []time.Duration
}

func serve(t *testing.T, d Dialect, handlers ...http.HandlerFunc) *fake {
	f := &fake{}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer "+testKey, r.Header.Get("Authorization"))
		body, _ := io.ReadAll(r.Body)
		f.mu.Lock()
		handler := handlers[min(len(f.bodies), len(handlers)-1)]
		f.paths, f.bodies = append(f.paths, r.URL.Path), append(f.bodies, string(body))
		f.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(web.Close)
	var err error
	f.Server, err = Connect(t.Context(), web.URL, Model("m"), Speaks(d), Key(testKey+"\n"))
	require.NoError(t, err)
	f.sleep = func(_ context.Context, d time.Duration) { f.pauses = append(f.pauses, d) }
	return f
}

// field returns a member of the nth request's body, as JSON.
func (f *fake) field(t *testing.T, n int, name string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	var body map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(f.bodies[n]), &body))
	return string(body[name])
}

func (f *fake) requests() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.bodies)
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// deltas are the events for some parts of a text.
func deltas(parts ...string) (events string) {
	for _, part := range parts {
		events += `data: {"choices":[{"delta":{"content":` + quote(part) + `},"finish_reason":null}]}` + "\n\n"
	}
	return events
}

func finish(reason string) string {
	return `data: {"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}` + "\n\n" +
		`data: {"choices":[],"usage":{"prompt_tokens":11,"completion_tokens":7}}` + "\n\ndata: [DONE]\n\n"
}

func raw(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
}

func says(parts ...string) http.HandlerFunc { return raw(deltas(parts...) + finish("stop")) }

func fails(code int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(code)
		fmt.Fprint(w, body)
	}
}

// hangs writes body and waits for the client to hang up. A test whose client does not never ends.
func hangs(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if body != "" {
			fmt.Fprint(w, body)
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	}
}

// breaks writes body and drops the connection.
func breaks(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, body)
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}
}

func must(g *grammar.Grammar, err error) *grammar.Grammar {
	if err != nil {
		panic(err)
	}
	return g
}

func schema(source string, opts ...grammar.Option) *grammar.Grammar {
	return must(grammar.JSONSchema([]byte(source), opts...))
}

var (
	atLeast = schema(`{"type":"object","properties":{"n":{"type":"number","minimum":100.5}},"required":["n"]}`)
	digits  = must(grammar.Regexp(`[0-9]+`))
	anyText = must(grammar.Regexp(`(?s).*`))
)

// transcript returns a stream's chunks, with "<restart>" for each restart.
func transcript(t *testing.T, s *Server, g *grammar.Grammar) (chunks []string, result *decode.Result, err error) {
	for chunk, e := range Stream(t.Context(), s, question, g) {
		require.True(t, result == nil && err == nil, "the stream goes on after its end")
		switch result = chunk.Result; {
		case e == ErrRestart:
			chunks = append(chunks, "<restart>")
		case e != nil:
			err = e
		case chunk.Text != "":
			chunks = append(chunks, chunk.Text)
		}
	}
	return chunks, result, err
}
