package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"net"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/engines/astro"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/converted"
)

var (
	llamaServer = flag.String("llama-server", "", "the `program` that make test-server installs")
	python      = flag.String("python", "", "an `interpreter` that has the package gguf")
)

// startLlama runs a server until the test ends.
func startLlama(t *testing.T) (url string) {
	model, err := converted.GGUF(t.Context(), *python, "HuggingFaceTB/SmolLM2-135M-Instruct", "Q8_0")
	require.NoError(t, err)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	url = "http://" + free.Addr().String()

	// A test that times out cleans nothing up, so the server must be gone by then.
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	t.Cleanup(cancel)

	// With more threads than idle cores, llama.cpp's spin on each other and take many times as long.
	cmd := exec.CommandContext(ctx, *llamaServer, "--model", model, "--api-key", testKey, "--threads", "1",
		"--host", "127.0.0.1", "--port", strconv.Itoa(free.Addr().(*net.TCPAddr).Port), "--ctx-size", "1024", "--parallel", "1")
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &log, &log
	require.NoError(t, cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it is killed
		close(ended)
	}()
	t.Cleanup(func() {
		if <-ended; t.Failed() {
			t.Logf("the end of llama-server's log:\n%s", log.Bytes()[max(0, log.Len()-4000):])
		}
	})

	for giveUp := time.After(2 * time.Minute); ; {
		select {
		case <-ended:
			t.Fatal("llama-server has exited")
		case <-giveUp:
			t.Fatal("llama-server did not start")
		case <-time.After(100 * time.Millisecond):
		}
		if health, err := http.Get(url + "/health"); err == nil {
			if health.Body.Close(); health.StatusCode == http.StatusOK {
				return url
			}
		}
	}
}

func user(text string) decode.Prompt {
	return decode.Chat(decode.Message{Role: decode.User, Content: text})
}

func TestLlamaServer(t *testing.T) {
	if *llamaServer == "" {
		t.Skip("make test-server runs this")
	}
	url := startLlama(t)
	s, err := Connect(t.Context(), url, Key(testKey))
	require.NoError(t, err)
	require.Equal(t, LlamaCpp, s.dialect)

	t.Run("a dropped minimum", func(t *testing.T) {
		sum := user("What is 5 + 5?")
		once, err := Connect(t.Context(), url+"/v1", Key(testKey), Attempts(1))
		require.NoError(t, err)
		result, err := Generate(t.Context(), once, sum, atLeast)
		require.ErrorIs(t, err, ErrInvalid, "the server kept to the minimum, so this shows nothing")
		assert.ErrorContains(t, err, "100.5")
		assert.Zero(t, result)
		t.Log(err)

		if result, err = Generate(t.Context(), s, sum, atLeast); err != nil {
			require.ErrorIs(t, err, ErrInvalid)
			assert.Zero(t, result)
			t.Log(err)
		} else {
			var value struct{ N float64 }
			require.NoError(t, json.Unmarshal([]byte(result.Text), &value))
			assert.GreaterOrEqual(t, value.N, 100.5)
			t.Logf("attempt %d: %q", result.Steps, result.Text)
		}
	})

	t.Run("a Go value", func(t *testing.T) {
		type person struct {
			Name string `json:"name"`
			Age  int    `json:"age"`
		}
		value, err := Into[person](t.Context(), s, user("Maria Silva is 34."))
		require.NoError(t, err)
		assert.Equal(t, person{"Maria Silva", 34}, value)
	})

	t.Run("each kind of grammar and prompt", func(t *testing.T) {
		registry, err := engines.New(astro.Sims()...)
		require.NoError(t, err)
		sizes := schema(`{"type":"array","items":{"enum":["S","M"]},"minItems":2,"maxItems":2}`, grammar.Compact())
		for i, r := range []decode.Request{
			{Prompt: user("How old is the universe?"), Grammar: must(registry.Grammar())},
			{Prompt: user("When did Apollo 11 land?"), Grammar: must(grammar.Regexp(`^\d{4}-\d\d (?i:ok|fine)[^\x00-"$-\x{10FFFF}]$`))},
			{Prompt: user("A code?"), Grammar: schema(`{"type":"string","pattern":"^(?:\\d{2}|\\w)[\\-\\.]$"}`)},
			{Prompt: user("A list?"), Grammar: schema(`{"const":[],"$defs":{"list":{"items":{"$ref":"#"}}}}`)},
			{Prompt: user("A size?"), Grammar: schema(`{"$ref":"#/$defs/a","$defs":{"a":{"anyOf":[{"$ref":"#/$defs/a/$defs/b"}],"$defs":{"b":{"const":"S"}}}}}`)},
			{Prompt: decode.Text("Two sizes:"), Grammar: sizes},
			{Prompt: decode.Tokens(100, 200), Grammar: sizes, Options: []decode.Option{decode.Temperature(1), decode.Seed(1<<64 - 1)}},
		} {
			result, err := Generate(t.Context(), s, r.Prompt, r.Grammar, r.Options...)
			require.NoError(t, err, i)
			assert.NoError(t, r.Grammar.Check(result.Text))
			assert.Equal(t, 1, result.Steps, "the server did not keep to grammar %d", i)
			assert.Positive(t, result.OutputTokens)
			t.Log(result.Text)
		}
	})

	t.Run("a stream of characters that span tokens", func(t *testing.T) {
		chunks, _, err := transcript(t, s, must(grammar.GBNF(`root ::= "a 🦩 中"`)))
		require.NoError(t, err)
		assert.Equal(t, "a 🦩 中", strings.Join(chunks, ""))
		assert.Greater(t, len(chunks), 1)
	})

	t.Run("faults", func(t *testing.T) {
		_, err := Generate(t.Context(), s, question, digits, decode.MaxTokens(1))
		assert.ErrorIs(t, err, decode.ErrUnfinished)

		_, err = Generate(t.Context(), s, user(strings.Repeat("long ", 2000)), digits)
		assert.ErrorIs(t, err, decode.ErrPromptTooLong)

		stranger, err := Connect(t.Context(), url, Model("m"), Speaks(LlamaCpp), Key("wrong"))
		require.NoError(t, err)
		_, err = Generate(t.Context(), stranger, question, digits)
		assert.ErrorContains(t, err, "401 Unauthorized")
	})
}
