package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/textfile"
)

// textKind returns the way to compile a notation whose texts need not be JSON. The
// model is shown the source, under a description of what it is.
func textKind(description string, compile func(string, ...grammar.Option) (*grammar.Grammar, error)) compileFunc {
	return func(source file, opts []grammar.Option) (*format, error) {
		g, err := compile(source.text, opts...)
		if e, ok := errors.AsType[*grammar.SyntaxError](err); ok {
			excerpt := textfile.Excerpt(e.Text, textfile.Place{Line: 1, Column: e.Column})
			return nil, inputError{fmt.Sprintf("%s:%d:%d", source.name, e.Line, e.Column), fmt.Errorf("%w\n%s", e.Err, excerpt)}
		} else if err != nil {
			return nil, inputError{source.name, err}
		}
		instructions := "Answer with a text that matches this " + description + ":\n" + strings.TrimRight(source.text, "\n")
		f := &format{grammar: g, plainText: true, instructions: instructions}
		for _, warning := range g.Warnings() {
			f.warnings = append(f.warnings, inputError{source.name, fmt.Errorf("in %%json, %s: %w", warning.Pointer, warning.Err)})
		}
		return f, nil
	}
}
