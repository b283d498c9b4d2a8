// Package fewshot has the prompt of examples/generate, for the programs that measure it.
package fewshot

import (
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/internal/request/prompts"
)

// Messages returns the conversation of [engines.Registry.Prompt].
func Messages(registry *engines.Registry, question string) (messages []decode.Message) {
	for _, m := range prompts.Of(registry.Prompt(question)).Messages {
		messages = append(messages, decode.Message{Role: decode.Role(m.Role), Content: m.Content})
	}
	return messages
}
