// Package prompts holds the insides of a decode.Prompt, so that a server and the command
// line can read one without decode exporting its workings.
package prompts

// Prompt is the underlying type of decode.Prompt, whose messages are of type M. It has no
// exported field and no method, so only this module sees inside, through [Of].
type Prompt[M any] struct{ content Content[M] }

// Content is what a prompt holds. Its form says which field counts.
type Content[M any] struct {
	Form     Form
	Text     string
	Tokens   []int
	Messages []M
	Err      error // why the prompt could not be made
}

// A Form is a way to give a prompt.
type Form int

// The forms.
const (
	Tokens Form = iota
	Text
	Chat
)

// New wraps a prompt's content.
func New[M any](c Content[M]) Prompt[M] { return Prompt[M]{c} }

// Of returns what a decode.Prompt holds. Its slices must not be changed.
func Of[P ~struct{ content Content[M] }, M any](p P) Content[M] { return Prompt[M](p).content }
