// Package tool holds a model to valid calls of the functions that it is offered.
//
// A [Tool] is a name, a description and a schema for the arguments. A [Set] joins
// tools with the rules of one turn: whether a call is required, whether there may be
// several, and how one is written. It gives the instructions for the prompt, the
// grammar for the model's text, and the calls in that text.
//
// decode.AskTools does all three with a model, and decode.RunTools also runs the tools'
// functions. This package needs no model, so it serves other inference loops too.
package tool

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/settings"
	"github.com/flangeway/flangeway/internal/schema"
)

// A Tool is a function that a model may call. Make one with [Func], [For] or [New]. Its schema is
// compiled by [NewSet], which reports any fault, so tools can be listed in one literal.
type Tool struct {
	name, description string

	compile func(...grammar.Option) (*grammar.Grammar, error)
	options []grammar.Option

	function function // may be nil
}

const noArguments = `{"type":"object","properties":{},"additionalProperties":false}`

// New returns a tool whose arguments are an object valid under a JSON Schema, which is
// read as by [grammar.JSONSchema]. With a schema that is empty, null or [], the arguments are always {}.
func New(name, description string, schema []byte, opts ...grammar.Option) Tool {
	source := string(schema)
	if slices.Contains([]string{"", "null", "[]"}, strings.TrimSpace(source)) {
		source = noArguments
	}
	compile := func(opts ...grammar.Option) (*grammar.Grammar, error) {
		return grammar.JSONSchema([]byte(source), opts...)
	}
	return Tool{name: name, description: description, compile: compile, options: slices.Clone(opts)}
}

// For returns a tool whose arguments unmarshal into a T, by the rules of [grammar.For].
func For[T any](name, description string, opts ...grammar.Option) Tool {
	return Tool{name: name, description: description, compile: grammar.For[T], options: slices.Clone(opts)}
}

// Name returns the name by which the tool is called.
func (t Tool) Name() string { return t.name }

// A compiled is a tool in a set.
type compiled struct {
	name, description string

	schema    string
	arguments machine.Machine
	grammar   *grammar.Grammar // of the arguments
	function  function
}

// within compiles a tool that has a name, on the budget of its set.
func (t Tool) within(budget *machine.Budget, opts []grammar.Option) (compiled, error) {
	if !utf8.ValidString(t.name) || !utf8.ValidString(t.description) {
		return compiled{}, errors.New("its name and description must be valid UTF-8")
	}
	asArguments := []grammar.Option{settings.ShareBudget(budget), settings.ObjectsOnly(), settings.NoLeadingSpace()}
	g, err := t.compile(slices.Concat(t.options, asArguments, opts)...)
	if errors.Is(err, schema.ErrNoObject) {
		return compiled{}, errors.New("arguments are a JSON object, and its schema allows none")
	} else if err != nil {
		return compiled{}, err
	}
	arguments := machine.Of(g)
	return compiled{t.name, t.description, arguments.Source.Text, arguments.Machine, g, t.function}, nil
}
