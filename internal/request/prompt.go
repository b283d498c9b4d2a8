// Package request holds the insides of package decode's prompts and options, so that
// package remote can take the same ones without either exporting their workings.
// What else the two have in common is here too.
package request

// Prompt is the representation of decode.Prompt, whose messages are of type M. The two
// convert to each other, and since a conversion drops methods, only this module sees inside.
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

// NewPrompt wraps a prompt's content.
func NewPrompt[M any](c Content[M]) Prompt[M] { return Prompt[M]{c} }

// Content returns what the prompt holds. Its slices must not be changed.
func (p Prompt[M]) Content() Content[M] { return p.content }
