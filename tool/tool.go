// Package tool holds a model to valid calls of the functions that it is offered.
//
// A [Tool] is a name, a description and a schema for the arguments. A [Set] joins
// tools with the rules of one turn: whether a call is required, whether there may be
// several, and how one is written. It gives the instructions for the prompt, the
// grammar for the model's text, and the calls in that text.
//
// decode.CallTools does all three with a model. This package needs none, so it serves
// other inference loops too.
package tool

import (
	"cmp"
	"errors"
	"unicode/utf8"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/jsonmachine"
	"github.com/flangeway/flangeway/internal/machine"
)

// A Tool is a function that a model may call. Make one with [New] or [For]. These
// compile its schema, so keep the Tool and use it in any number of sets. They leave
// it to [NewSet] to report a fault, so that tools can be listed in one literal.
type Tool struct {
	name, description string

	schema    string
	arguments machine.Machine
	err       error
}

const noArguments = `{"type":"object","properties":{},"additionalProperties":false}`

// New returns a tool whose arguments are an object valid under a JSON Schema, which is
// read as by [grammar.JSONSchema]. With an empty schema the arguments are always {}.
func New(name, description string, schema []byte, opts ...grammar.Option) Tool {
	if len(schema) == 0 {
		schema = []byte(noArguments)
	}
	return Tool{name: name, description: description}.taking(grammar.JSONSchema(schema, opts...))
}

// For returns a tool whose arguments unmarshal into a T, by the rules of [grammar.For].
func For[T any](name, description string, opts ...grammar.Option) Tool {
	return Tool{name: name, description: description}.taking(grammar.For[T](opts...))
}

// taking returns t with the outcome of compiling its schema.
func (t Tool) taking(arguments *grammar.Grammar, err error) Tool {
	if t.err = err; err != nil {
		return t
	}
	g := (*machine.Grammar)(arguments)
	m := g.Machine().(*jsonmachine.Machine)
	if ok, err := m.Schema.NarrowToObjects(); !ok {
		t.err = cmp.Or(err, errors.New("arguments are a JSON object, and its schema allows none"))
	}
	t.schema, t.arguments = g.Source().Text, m.Bare()
	return t
}

// Name returns the name by which the tool is called.
func (t Tool) Name() string { return t.name }

// check returns what is wrong with a tool that has a name.
func (t Tool) check() error {
	if !utf8.ValidString(t.name) || !utf8.ValidString(t.description) {
		return errors.New("its name and description must be valid UTF-8")
	}
	return t.err
}
