// Package template renders Jinja templates as transformers does: with
// trim_blocks and lstrip_blocks, and with a sandbox's limits.
package template

import (
	"cmp"
	"fmt"

	"github.com/ardanlabs/jinja"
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
	var limits sandbox
	values := limits.functions()
	values[textsVariable] = jinja.FromGoValue(t.texts)
	for name, value := range variables {
		values[name] = jinja.FromGoValue(value)
	}
	text, err := t.compiled.RenderValues(values)
	if err = cmp.Or(limits.err, err); err != nil {
		return "", err
	}
	return text, nil
}

// catch turns a panic into an error: the library's values panic when a template
// uses one as the wrong type.
func catch(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("the template engine failed: %v", r)
	}
}
