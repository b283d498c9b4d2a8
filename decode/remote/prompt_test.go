package remote

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
)

func TestAFinalAssistantMessageIsNotContinued(t *testing.T) {
	const turns, empty = `[{"role":"user","content":"How many?"},{"role":"assistant","content":"Two"`, `},{"role":"user","content":""}]`
	for d, want := range map[Dialect]string{VLLM: `}]`, OpenAI: `}]`, SGLang: `,"reasoning_content":""}]`, Ollama: empty, LlamaCpp: empty} {
		f := serve(t, d, says("Yes."))
		_, err := decode.Generate(t.Context(), f.Server, question.WithMessages(decode.Message{Role: decode.Assistant, Content: "Two"}), nil)
		require.NoError(t, err)
		assert.JSONEq(t, turns+want, f.field(t, 0, "messages"), d)
		if d == LlamaCpp {
			assert.JSONEq(t, `{"messages":`+turns+`}]}`, f.field(t, 0, "chat_template_kwargs"))
		}
	}
}

func TestTemplateVariables(t *testing.T) {
	for _, c := range []struct {
		d           Dialect
		name        string
		value       any
		field, want string
	}{
		{SGLang, "enable_thinking", false, "chat_template_kwargs", `{"enable_thinking":false}`},
		{LlamaCpp, "reasoning_effort", "low", "chat_template_kwargs", `{"reasoning_effort":"low"}`},
		{VLLM, "reasoning_effort", "low", "reasoning_effort", `"low"`},
		{OpenAI, "reasoning_effort", "low", "reasoning_effort", `"low"`},
		{Ollama, "enable_thinking", false, "reasoning_effort", `"none"`},
	} {
		f := serve(t, c.d, says("Two."))
		_, err := decode.Generate(t.Context(), f.Server, question.WithVariable(c.name, c.value), nil)
		require.NoError(t, err)
		assert.Equal(t, c.want, f.field(t, 0, c.field), c.d)
	}
}
