// Package fewshot has the prompt of examples/generate, for the programs that measure it.
package fewshot

import (
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/engines"
)

// Messages returns the conversation with which the example asks a question.
func Messages(registry *engines.Registry, question string) []decode.Message {
	messages := []decode.Message{{Role: decode.System, Content: registry.Instructions()}}
	for _, e := range registry.ExamplesFor(question) {
		messages = append(messages,
			decode.Message{Role: decode.User, Content: e.Question},
			decode.Message{Role: decode.Assistant, Content: e.Spec})
	}
	return append(messages, decode.Message{Role: decode.User, Content: question})
}
