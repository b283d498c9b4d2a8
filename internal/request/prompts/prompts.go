// Package prompts holds the insides of a decode.Prompt, so that a server and the command
// line can read one without decode exporting its workings.
package prompts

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
}

// A Message is a decode.Message, which this package cannot import.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// The roles that decode names.
const System, User, Assistant = "system", "user", "assistant"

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
