// Package toolform describes the ways in which models write calls of tools. A [Form] is plain
// data, from which come the grammar of a reply, its parser, its writer and the wording that asks for it.
//
//	reply = [thought] [words] [Open call {Separator call} Close]
//
// known.go has the forms with a name, and derive.go finds one in what a chat template writes.
package toolform

import (
	"encoding/json"

	"github.com/flangeway/flangeway/internal/machine/arguments"
)

// A Form is how one family of models writes a reply. Its slices and its style never change.
type Form struct {
	Name string

	// Calls has the ways to write one call, of which the first is the usual one. Each is a text with
	// $name and $arguments in it, and perhaps $id or $index. Its whitespace may be left out or be longer.
	Calls                  []string
	Open, Separator, Close string           // around the calls, and between two
	Style                  *arguments.Style // of the arguments; nil for JSON
	Lead                   string           // a marker that may stand before calls that start as JSON
	ListOnlyIfParallel     bool             // a call that must be alone has no Open and Close
	Single                 bool             // a reply has one call at most, even under Parallel
	ShortIDs               bool             // an id is nine letters or digits

	// Words are free up to the first marker of the calls, unless an answer has markers of its own.
	// Words before a call are then a preamble.
	Answer, Preamble Block
	Thought          Thought

	Result string // a call's result as the user's words, with $result and perhaps $name

	// Ours is for a model that may know nothing of tools. Words cannot start as a call in some other
	// form would, and the model is told more: tool/instructions.go and prompts/tools.go have the wording.
	Ours     bool
	InSystem bool // the instructions may be a system message of their own, since the template takes one

	Required, Parallel bool // the rules of the set that is in this form
	Implicit           bool // the caller has named no form
	Native             bool // it is a chat template's, which can write earlier calls
	Fitted             bool // it was chosen for a model, and the caller did not name it
	Warning            error
}

// A Block is free text between markers.
type Block struct {
	Open  string
	Close string // one marker, which ends the text
	Then  string // what always follows that
}

// A Thought is the block in which a model reasons before it replies.
type Thought struct {
	Block
	State  State
	Budget int // the most tokens, or -1
}

// A State says where the prompt leaves a thought.
type State int

// The states.
const (
	Closed      State = iota // there is no thought, or the prompt has ended it
	Unopened                 // the model may open one
	Opened                   // the reply starts within one
	PerhapsOpen              // the prompt is not at hand, and may have opened one
)

// A Reply is a tool.Reply, which this package cannot import.
type Reply struct {
	Text, Reasoning string
	Calls           []Call
}

// A Call converts to and from a tool.Call.
type Call struct {
	Name      string
	Arguments json.RawMessage
	ID        string
}

// Handle is the underlying type of tool.Form. It has no exported field and no method, so only this
// module sees inside, through [Of].
type Handle struct{ form *Form }

// Wrap makes a form, as Wrap[tool.Form].
func Wrap[H ~struct{ form *Form }](f Form) H { return H{&f} }

// Of returns what a tool.Form holds. The zero one holds the form of a set that names none.
func Of[H ~struct{ form *Form }](h H) Form {
	if f := Handle(h).form; f != nil {
		return *f
	}
	f := JSON
	f.Implicit = true
	return f
}

// Fit returns the form for a set on a model that has its own. A form that the caller has named
// stays, but learns the model's way to think, and its template's spacing if the two are the same.
func Fit[H ~struct{ form *Form }](ofSet, ofModel H) H {
	f, own := Of(ofSet), Of(ofModel)
	isNamed := !f.Fitted && (!f.Implicit || f.Name != JSON.Name)
	switch {
	case !isNamed || f.Name == own.Name && own.Native:
		f = own
	case own.Thought.Close != "" && own.Answer.Open == "" && f.Answer.Open == "":
		f.Thought = own.Thought
	}
	f.Implicit, f.Fitted = false, !isNamed
	return Wrap[H](f)
}

// Under returns the form with the rules of a set.
func (f Form) Under(required, parallel bool) Form {
	f.Required, f.Parallel = required, parallel && !f.Single
	return f
}

// SortsKeys reports whether the form's models have learnt to write keys in alphabetical order.
func (f Form) SortsKeys() bool { return f.Style != nil && f.Style.ManyKeys == arguments.Sorted }

// around returns the texts before and after the calls.
func (f Form) around() (open, close string) {
	if f.ListOnlyIfParallel && !f.Parallel {
		return "", ""
	}
	return f.Open, f.Close
}
