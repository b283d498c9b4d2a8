// Package template renders Jinja templates as transformers does, byte for byte.
//
// The library runs a template's blocks, scopes and macros. Its expressions only resemble Python's:
// it prints None as nothing, knows no "%" on strings, and its filters and methods pass over
// arguments that they do not know. A model notices each such byte. So the library gets a
// translation, in which every operator, filter, test and method is a function that we put in its scope:
//
//	{{ m.content | trim }}    becomes, in short,    {{ print(filter(attribute(m, 'content'), 'trim')) }}
//
// rewrite.go, tokens.go, expression.go and statement.go translate. sandbox.go lists the functions,
// and the other files give them Python's meanings.
package template

import (
	"fmt"

	"github.com/ardanlabs/jinja"
)

// A Template may be rendered by several goroutines at once.
type Template struct {
	compiled  *jinja.Template
	constants value
}

// An Object is a dict whose keys keep their order, which shows when a template prints it.
type Object []Member

// A Member is one key of an [Object].
type Member struct {
	Key   string
	Value any
}

// Compile parses a template.
func Compile(source string) (_ *Template, err error) {
	if len(source) > maxSource {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(source), maxSource)
	}
	var w writer
	defer catch(&err, &w.line)
	compiled, err := jinja.Compile(w.rewrite(source))
	if err != nil {
		return nil, err
	}
	return &Template{compiled, jinja.NewList(w.constants)}, nil
}

// Render runs the template. Variables hold what encoding/json would decode to, ints, Objects, or
// a json.RawMessage, which is read by [ParseJSON]. The message of a raise_exception comes back as the error.
func (t *Template) Render(variables map[string]any) (_ string, err error) {
	s := sandbox{steps: baseSteps}
	defer catch(&err, &s.line)
	scope := s.scope()
	scope[constantsVariable] = t.constants
	for name, variable := range variables {
		scope[name] = s.admit(variable)
	}
	return t.compiled.RenderValues(scope)
}

// A fault is a mistake in a template, and an exception is its own refusal. Each travels as
// a panic, as it does in Python, and ends in catch.
type (
	fault     string
	exception string
)

func (e exception) Error() string { return string(e) }

// faultf makes the fault to panic with.
func faultf(format string, args ...any) fault { return fault(fmt.Sprintf(format, args...)) }

func catch(err *error, line *int) {
	switch r := recover().(type) {
	case nil:
	case exception:
		*err = r
	case fault:
		*err = fmt.Errorf("line %d: %s", *line, r)
	default:
		*err = fmt.Errorf("line %d: the template engine failed: %v", *line, r)
	}
}
