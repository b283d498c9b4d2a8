//go:build unix

package remote

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/engines/astro"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/tool"
)

func connect(t *testing.T, url string, want Dialect, opts ...Option) *Server {
	s, err := Connect(t.Context(), url, append(opts, Key(testKey))...)
	require.NoError(t, err)
	require.Equal(t, want, s.dialect)
	return s
}

func TestLlamaServer(t *testing.T) {
	if *llamaServer == "" {
		t.Skip("make test-server runs this")
	}
	t.Run("with the model's template", func(t *testing.T) {
		url := startLlama(t)
		s := connect(t, url, LlamaCpp)
		testAllButTools(t, s, url)
		testDroppedMinimum(t, s, connect(t, url+"/v1", LlamaCpp, Attempts(1)))
		testTools(t, s, false)
	})
	t.Run("with a template that has tools", func(t *testing.T) {
		s := connect(t, startLlama(t, "--chat-template-file", "testdata/tools.jinja"), LlamaCpp)
		testTools(t, s, true)
		testLoop(t, s)
	})
}

func TestSGLangServer(t *testing.T) {
	if *sglang == "" {
		t.Skip("make test-sglang runs this")
	}
	for _, backend := range []string{"xgrammar", "flangeway"} {
		t.Run(backend, func(t *testing.T) {
			url := startSGLang(t, backend)
			s := connect(t, url, SGLang)
			require.Equal(t, backend == "flangeway", s.hasOurMasks)
			testAllButTools(t, s, url)
			testTools(t, s, true)
			testLoop(t, s)

			plain := connect(t, url, SGLang)
			plain.known.refused.Store("tools", true) // a second server would take minutes to start
			testTools(t, plain, false)
			if s.hasOurMasks {
				testOurMasks(t, connect(t, url, SGLang, Attempts(1)))
			}
		})
	}
}

func TestVLLMServer(t *testing.T) {
	if *vllm == "" {
		t.Skip("make test-vllm runs this")
	}
	url := startVLLM(t)
	s := connect(t, url, VLLM)
	testAllButTools(t, s, url)
	testTools(t, s, true)
	testLoop(t, s)
}

func TestOllamaServer(t *testing.T) {
	if *ollama == "" {
		t.Skip("make test-ollama runs this")
	}
	url := startOllama(t)
	s := connect(t, url, Ollama, Model("plain"))
	testChats(t, s)
	testTexts(t, s)

	testTools(t, s, false)
	s = connect(t, url, Ollama, Model("tools"))
	testTools(t, s, true)
	testLoop(t, s)

	t.Run("under /v1", func(t *testing.T) {
		gateway := connect(t, url, Ollama, Model("plain"), Speaks(Ollama))
		result, err := decode.Generate(t.Context(), gateway, question, schema(`{"enum":["a","b"]}`))
		require.NoError(t, err)
		assert.Equal(t, 1, result.Steps)
	})
}

// testAllButTools is for the servers that take any grammar and ask for a key, which Ollama does not.
func testAllButTools(t *testing.T, s *Server, url string) {
	testChats(t, s)
	testTexts(t, s)
	testGrammars(t, s)
	testWrongKey(t, s, url)
}

// testChats has what every dialect can do.
func testChats(t *testing.T, s *Server) {
	t.Run("a Go value", func(t *testing.T) {
		type person struct {
			Name string `json:"name"`
			Age  int    `json:"age"`
		}
		answer, err := decode.Ask[person](t.Context(), s, user("Maria Silva is 34."))
		require.NoError(t, err)
		assert.Equal(t, person{"Maria Silva", 34}, answer.Value)
	})

	t.Run("a pattern that holds only the start", func(t *testing.T) {
		const person = `{"type":"object","properties":{"name":{"type":"string","pattern":"^[A-Z]"}},"required":["name"]}`
		answer, err := decode.Ask[map[string]string](t.Context(), s, user("Maria Silva is 34."), decode.Schema([]byte(person)))
		require.NoError(t, err)
		assert.Contains(t, answer.Value["name"], "Maria")
	})

	t.Run("keywords that an engine lacks", func(t *testing.T) {
		for _, source := range []string{
			`{"type":"array","items":{"enum":["S","M"]},"minItems":1,"maxItems":1,"uniqueItems":true,"contains":{"type":"string"}}`,
			`{"type":"integer","minimum":2,"maximum":3,"multipleOf":2,"not":{"const":3}}`,
			`{"type":"string","format":"colour","pattern":"^[a-z]{3}$","minLength":3}`,
			`{"type":"array","prefixItems":[{"type":"boolean"}],"items":false,"if":{"minItems":1},"then":{"maxItems":1}}`,
		} {
			result, err := decode.Generate(t.Context(), s, question, schema(source))
			assert.NoError(t, err, source)
			t.Log(result.Text)
		}
	})

	t.Run("a choice", func(t *testing.T) {
		labels, err := decode.Classify(t.Context(), s, user("What is the capital of France?"), []string{"Rome", "Paris", "Parma", "London"})
		require.NoError(t, err)
		t.Log(labels)
		assert.Equal(t, "Paris", labels[0].Name)
		assert.Positive(t, labels[1].Probability)
		assert.InDelta(t, 1, labels[0].Probability+labels[1].Probability+labels[2].Probability+labels[3].Probability, 1e-9)
	})

	t.Run("a chat that ends with the assistant", func(t *testing.T) {
		count := func(p decode.Prompt) int {
			result, err := decode.Generate(t.Context(), s, p, schema(`{"const":7}`))
			require.NoError(t, err)
			return result.PromptTokens
		}
		// <|im_start|>, "ass", "istant", a line break, "Yes", <|im_end|> and a line break. As the user's it would have one less.
		turn := 7
		if s.dialect == Ollama {
			turn += 5 // the user's empty turn
		}
		assert.Equal(t, count(question)+turn, count(question.WithMessages(decode.Message{Role: decode.Assistant, Content: "Yes"})))
	})

	t.Run("the token limit", func(t *testing.T) {
		_, err := decode.Generate(t.Context(), s, question, atLeast, decode.MaxTokens(1))
		assert.ErrorIs(t, err, decode.ErrUnfinished)
	})

	t.Run("a prompt that is too long", func(t *testing.T) {
		_, err := decode.Generate(t.Context(), s, user(strings.Repeat("long ", 3000)), atLeast)
		assert.ErrorIs(t, err, decode.ErrPromptTooLong)
	})
}

func testTexts(t *testing.T, s *Server) {
	t.Run("a text as it stands", func(t *testing.T) {
		result, err := decode.Generate(t.Context(), s, decode.Text("One two three"), schema(`{"const":7}`))
		require.NoError(t, err)
		assert.Equal(t, [2]int{1, 3}, [2]int{result.Steps, result.PromptTokens})

		labels, err := decode.Classify(t.Context(), s, decode.Text("The capital of France?"), []string{"Rome", "Paris"})
		require.NoError(t, err)
		assert.Positive(t, labels[1].Probability)
	})
}

// testGrammars is for the dialects that take more than a schema.
func testGrammars(t *testing.T, s *Server) {
	t.Run("each kind of grammar and prompt", func(t *testing.T) {
		registry, err := engines.New(astro.Sims()...)
		require.NoError(t, err)
		sampling := []decode.Option{decode.Temperature(1), decode.Seed(1<<64 - 1)}
		if s.dialect == SGLang {
			sampling = nil // a seeded draw needs one of the kernels that it is installed without
		}
		sizes := schema(`{"type":"array","items":{"enum":["S","M"]},"minItems":2,"maxItems":2}`, grammar.Compact())
		for i, r := range []decode.Request{
			{Prompt: user("How old is the universe?"), Grammar: must(registry.Grammar())},
			{Prompt: user("When did Apollo 11 land?"), Grammar: must(grammar.Regexp(`^\d{4}-\d\d (?i:ok|fine)[^\x00-"$-\x{10FFFF}]$`))},
			{Prompt: user("A number?"), Grammar: must(grammar.Regexp(`\A[[:digit:]]{3}(?P<n>\p{Lu})`))},
			{Prompt: user("A value?"), Grammar: must(grammar.GBNF("root ::= \"\\x41B\" . [0-9]{,3} tail\ntail ::=\n  \"\\\"\" (\n [^\"\\\\\\x7F\\x00-\\x1F] | # a comment\n \"\\\\\" [\"\\\\bfnrt]\n) (| \" \")"))},
			{Prompt: user("A sum?"), Grammar: must(grammar.Lark("start: N \"+\" N\nN: /[0-9]/"))},
			{Prompt: user("A code?"), Grammar: schema(`{"type":"string","pattern":"^(?:\\d{2}|\\w)[\\-\\.]$"}`)},
			{Prompt: user("A list?"), Grammar: schema(`{"const":[],"$defs":{"list":{"items":{"$ref":"#"}}}}`)},
			{Prompt: user("A size?"), Grammar: schema(`{"$ref":"#/$defs/a","$defs":{"a":{"anyOf":[{"$ref":"#/$defs/a/$defs/b"}],"$defs":{"b":{"const":"S"}}}}}`)},
			{Prompt: decode.Text("Two sizes:"), Grammar: sizes},
			{Prompt: decode.Tokens(100, 200), Grammar: sizes, Options: sampling},
		} {
			result, err := Generate(t.Context(), s, r.Prompt, r.Grammar, r.Options...)
			require.NoError(t, err, i)
			assert.NoError(t, r.Grammar.Check(result.Text))
			assert.Equal(t, 1, result.Steps, "the server did not keep to grammar %d", i)
			assert.Positive(t, result.OutputTokens)
			t.Log(result.Text)
		}
	})

	t.Run("a long repeat", func(t *testing.T) {
		text := ""
		for chunk, err := range decode.Stream(t.Context(), s, question, must(grammar.Regexp(`(ab|cd|ef){1,500}`))) {
			require.NoError(t, err)
			if text += chunk.Text; len(text) >= 8 {
				break
			}
		}
		assert.Regexp(t, `^(ab|cd|ef)`, text)
	})

	t.Run("a stream of characters that span tokens", func(t *testing.T) {
		chunks, _, err := transcript(t, s, must(grammar.GBNF(`root ::= "a 🦩 中"`)))
		require.NoError(t, err)
		assert.Equal(t, "a 🦩 中", strings.Join(chunks, ""))
		assert.Greater(t, len(chunks), 1)
	})

}

func testWrongKey(t *testing.T, s *Server, url string) {
	t.Run("a wrong key", func(t *testing.T) {
		stranger, err := Connect(t.Context(), url, Model("m"), Speaks(s.dialect), Key("wrong"))
		require.NoError(t, err)
		_, err = Generate(t.Context(), stranger, question, digits)
		assert.ErrorContains(t, err, "401 Unauthorized")
	})
}

func testDroppedMinimum(t *testing.T, s, once *Server) {
	t.Run("a dropped minimum", func(t *testing.T) {
		sum := user("What is 5 + 5?")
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

}

type place struct {
	City string `json:"city" jsonschema:"enum=Oslo,enum=Rome"`
}

// weatherChat has earlier calls, from which the model copies the form.
func weatherChat() decode.Prompt {
	chat := decode.Chat()
	for _, city := range []string{"Rome", "Oslo", "Rome"} {
		past := tool.Reply{Calls: []tool.Call{{Name: "get_weather", Arguments: []byte(`{"city": "` + city + `"}`)}}}
		chat = chat.WithMessages(decode.Message{Role: decode.User, Content: "Get the weather in " + city + "."}).WithReply(past, "Done.")
	}
	return chat.WithMessages(decode.Message{Role: decode.User, Content: "Get the weather in Oslo."})
}

// testTools shows that calls get through, and not that so small a model chooses well.
func testTools(t *testing.T, s *Server, inItsAPI bool) {
	tools := []tool.Tool{tool.For[place]("get_weather", "The weather in a city."), tool.New("clock.now", "The time.", nil)}
	set := func(opts ...tool.Option) *tool.Set {
		set, err := tool.NewSet(tools, opts...)
		require.NoError(t, err)
		return set
	}
	for name, opts := range map[string][]tool.Option{
		"a named call": {tool.Named("get_weather")}, "required calls": {tool.Required(), tool.Parallel()}, "a call or words": nil,
	} {
		t.Run(name, func(t *testing.T) {
			events := 0
			reply, result, err := backend{s}.CallTools(t.Context(), weatherChat(), set(opts...), []decode.Option{decode.MaxTokens(60)}, func(tool.Reply, error) bool {
				events++
				return true
			})
			require.NoError(t, err)
			t.Logf("attempt %d, in %d events: %q", result.Steps, events, reply.Raw)
			assert.Equal(t, inItsAPI, s.takesTools(t.Context()))
			assert.Positive(t, events)
			if opts != nil {
				require.NotEmpty(t, reply.Calls)
			}
			assert.NotEmpty(t, summary(reply))
			for _, call := range reply.Calls {
				assert.Equal(t, inItsAPI, call.ID != "", "only the server gives ids")
				assert.Regexp(t, `^get_weather\{\s*"city":\s*"(Oslo|Rome)"\s*\}$|^clock.now\{\s*\}$`, call.Name+string(call.Arguments))
			}
		})
	}

}

func testLoop(t *testing.T, s *Server) {
	t.Run("a loop", func(t *testing.T) {
		weather, err := tool.NewSet([]tool.Tool{tool.Func("get_weather", "The weather in a city.", func(_ context.Context, p place) (string, error) {
			return "It is 17 degrees in " + p.City + ".", nil
		})}, tool.Required())
		require.NoError(t, err)
		run, err := decode.RunTools[struct {
			Degrees int `json:"degrees"`
		}](t.Context(), s, weatherChat(), weather, decode.MaxTokens(60), decode.MaxTurns(2))
		if !errors.Is(err, decode.ErrTooManyTurns) { // the model may copy its call for ever
			require.NoError(t, err)
		}
		t.Log(run.Value, err)
		require.NotEmpty(t, run.Calls)
		assert.Contains(t, run.Calls[0].Output, "17 degrees")
	})

	t.Run("a schema that is hard to send", func(t *testing.T) {
		odd, err := tool.NewSet([]tool.Tool{tool.For[place]("get_weather", "The weather in a city."), tool.New("odd", "", []byte(`{"type":["object","null"],"$defs":{"n":{"type":"integer","multipleOf":3}},
			"properties":{"any":true,"none":false,"n":{"$ref":"#/$defs/n"},"set":{"type":"array","uniqueItems":true,"items":{"$ref":"#"}}}}`))})
		require.NoError(t, err)
		_, err = decode.CallTools(t.Context(), s, weatherChat(), odd, decode.MaxTokens(60))
		assert.NoError(t, err)
	})
}
