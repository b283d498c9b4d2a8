package tokenizer

import (
	"fmt"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/chat"
	"github.com/flangeway/flangeway/internal/toolform"
	"github.com/flangeway/flangeway/tool"
)

// ToolForm returns the form in which the model calls tools after a chat. [decode.FitTools] asks for it.
func (t *Tokenizer) ToolForm(prompt decode.Prompt) (tool.Form, error) {
	form, err := t.chat.ToolForm(prompt)
	if err != nil {
		return tool.Form{}, fmt.Errorf("tokenizer: %w", err)
	}
	return form, nil
}

// FitTools is [decode.FitTools] for the text of a chat template, with no model and no prompt. It needs no
// build tag. If the template's prompts open a thought, a text may start within one, or have none.
func FitTools(template string, tools *tool.Set) (*tool.Set, error) {
	own, err := chat.FormOf(template)
	if err != nil {
		return nil, fmt.Errorf("tokenizer: the chat template: %w", err)
	}
	return tools.With(tool.InForm(toolform.Fit(tools.Form(), own)))
}
