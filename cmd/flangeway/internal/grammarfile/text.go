package grammarfile

import (
	"cmp"
	"errors"
	"strings"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
)

// The languages whose texts need not be JSON.
var (
	Regexp = textCompiler("regular expression", grammar.Regexp)
	GBNF   = textCompiler("GBNF grammar", grammar.GBNF)
	Lark   = textCompiler("Lark grammar", grammar.Lark)

	StructuralTag = textCompiler("structural tag", func(source string, opts ...grammar.Option) (*grammar.Grammar, error) {
		return grammar.StructuralTag([]byte(source), opts...)
	})
)

// textCompiler shows the model the source, under a description of what it is.
func textCompiler(description string, compile func(string, ...grammar.Option) (*grammar.Grammar, error)) Compiler {
	return func(source files.File, opts ...grammar.Option) (*Format, error) {
		g, err := compile(source.Text, opts...)
		if e, ok := errors.AsType[*grammar.SyntaxError](err); ok {
			// The error's own caret does not know how wide characters are in a terminal.
			excerpt := files.Excerpt(e.Text, files.Position{Line: 1, Column: e.Column})
			return nil, files.At(source.Name, e.Line, e.Column).Errorf("%w\n%s", e.Err, excerpt)
		} else if err != nil {
			return nil, files.At(source.Name).Wrap(err)
		}
		f := &Format{Grammar: g, PlainText: true}
		f.Instructions = "Answer with a text that matches this " + description + ":\n" + strings.TrimRight(source.Text, "\n")
		holder := "a schema"
		if machine.Of(g).Source.Language == machine.Lark {
			holder = "%json"
		}
		for _, warning := range g.Warnings() {
			f.Warnings = append(f.Warnings, files.At(source.Name).Errorf("in %s, %s: %w", holder, cmp.Or(warning.Pointer, "at the root"), warning.Err))
		}
		return f, nil
	}
}
