package prompts

import (
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// WithMistake returns the prompt for another attempt, which tells the model why its answer
// was refused. Tokens have no way to tell it, and stay as they are.
func (c Content) WithMistake(answer, reason string) Content {
	switch c.Form {
	case Chat:
		c.Messages = append(slices.Clip(c.Messages),
			Message{Role: Assistant, Content: answer},
			Message{Role: User, Content: "That answer is not valid: " + reason + ". Write the whole answer again, without that fault."})
	case Text:
		// The model continues the prompt's end, so that must stay as it is.
		c.Text = fmt.Sprintf("An earlier answer was not valid: in %#q, %s. Avoid that fault.\n\n", machine.Ending(answer), reason) + c.Text
	}
	return c
}
