// Package prompts holds the insides of a decode.Prompt, so that a server and the command
// line can read one without decode exporting its workings.
package prompts

import (
	"encoding/json"

	"github.com/flangeway/flangeway/tool"
)

// Prompt is the underlying type of decode.Prompt. It has no exported field and no method,
// so only this module sees inside, through [Of].
type Prompt struct{ content Content }

// Content is what a prompt holds. Its form says which field counts.
type Content struct {
	Form     Form
	Text     string
	Tokens   []int
	Messages []Message
	Err      error // why the prompt could not be made

	// These are for a chat's template, or for a server that has it.
	Tools     *tool.Set                  // those on offer, or nil; no message shows them yet
	Variables map[string]json.RawMessage // such as enable_thinking

	Told *tool.Set // those whose instructions a message has already, so that calls are written in their form
}

// A Message is a decode.Message, or a turn that calls tools, or the result of a call.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`

	Reasoning string      `json:"-"` // the assistant's thoughts
	Calls     []tool.Call `json:"-"` // the assistant's calls, each with an ID; their results follow in order
	Answers   *tool.Call  `json:"-"` // under the role Tool, the call whose result Content is
}

// The roles that decode names, and that of a call's result.
const System, User, Assistant, Tool = "system", "user", "assistant", "tool"

// A Form is a way to give a prompt.
type Form int

// The forms.
const (
	Tokens Form = iota
	Text
	Chat
)

// New wraps a prompt's content.
func New(c Content) Prompt { return Prompt{c} }

// Of returns what a decode.Prompt holds. Its slices must not be changed.
func Of[P ~struct{ content Content }](p P) Content { return Prompt(p).content }
