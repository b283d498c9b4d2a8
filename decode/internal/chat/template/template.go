// Package template renders Jinja templates as transformers does: with
// trim_blocks and lstrip_blocks, and with a sandbox's limits.
package template

import (
	"errors"
	"fmt"

	"github.com/ardanlabs/jinja"
)

// The limits are far above what chat templates need. They keep a broken one
// from overflowing the stack or filling the memory, which no caller survives.
const (
	maxSource = 128 << 10
	maxDepth  = 100     // of macro calls, and of brackets
	maxRange  = 100_000 // as in Jinja's sandbox
)

// A Template may be rendered by several goroutines at once.
type Template struct {
	compiled *jinja.Template
	texts    []any
}

// Compile parses a template.
func Compile(source string) (_ *Template, err error) {
	defer catch(&err)
	if len(source) > maxSource {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(source), maxSource)
	}
	rewritten, texts, err := rewrite(source)
	if err != nil {
		return nil, err
	}
	compiled, err := jinja.Compile(rewritten)
	if err != nil {
		return nil, err
	}
	return &Template{compiled, texts}, nil
}

// Render runs the template. Variables hold what encoding/json would decode to,
// or ints. The message of a raise_exception comes back as the error.
func (t *Template) Render(variables map[string]any) (_ string, err error) {
	defer catch(&err)
	values := builtins()
	values[textsVariable] = jinja.FromGoValue(t.texts)
	for name, value := range variables {
		values[name] = jinja.FromGoValue(value)
	}
	return t.compiled.RenderValues(values)
}

// catch turns a panic into an error: the library's values panic when a template
// uses one as the wrong type.
func catch(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("the template engine failed: %v", r)
	}
}

// builtins returns the functions that enforce the limits for one rendering.
func builtins() map[string]jinja.Value {
	depth := 0
	step := func(by int) jinja.Value {
		return jinja.NewCallable("macro", func([]jinja.Value, map[string]jinja.Value) (jinja.Value, error) {
			if depth += by; depth > maxDepth {
				return jinja.Undefined(), fmt.Errorf("macros call each other more than %d deep", maxDepth)
			}
			return jinja.NewString(""), nil
		})
	}
	return map[string]jinja.Value{
		enterFunction: step(+1),
		leaveFunction: step(-1),
		"range":       jinja.NewCallable("range", boundedRange),
	}
}

func boundedRange(args []jinja.Value, _ map[string]jinja.Value) (jinja.Value, error) {
	errUsage := errors.New("range takes one to three integers, and a step that is not 0")
	if len(args) < 1 || len(args) > 3 {
		return jinja.Undefined(), errUsage
	}
	if len(args) == 1 {
		args = []jinja.Value{jinja.NewInt(0), args[0]}
	}
	bounds := [3]int64{2: 1}
	for i, arg := range args {
		if !arg.IsInt() {
			return jinja.Undefined(), errUsage
		}
		bounds[i] = arg.AsInt()
	}
	start, stop, step := bounds[0], bounds[1], bounds[2]
	if step == 0 {
		return jinja.Undefined(), errUsage
	}
	var items []jinja.Value
	for i := start; step > 0 && i < stop || step < 0 && i > stop; i += step {
		if len(items) == maxRange {
			return jinja.Undefined(), fmt.Errorf("a range has more than %d items", maxRange)
		}
		items = append(items, jinja.NewInt(i))
	}
	return jinja.NewList(items), nil
}
