// Package grammarfile compiles a grammar as a user saved it, and works out what a model
// must be shown of it. Its errors and warnings are [*files.Error]s.
package grammarfile

import (
	"slices"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/tool"
)

// A Format is a grammar, with what a model must read to write well under it.
type Format struct {
	Grammar   *grammar.Grammar
	Warnings  []error
	Unquoted  []error         // further warnings, that quotations are not enforced for want of a source
	PlainText bool            // its texts need not be JSON
	Catalog   grammar.Catalog // of a spec
	Tools     *tool.Set       // those that the grammar is for, if it is
	Referred  []string        // the paths of the files that a schema refers to
	Lesson
}

// A Lesson is what a model is shown of a grammar.
type Lesson struct {
	Schema       []byte // nil unless the grammar is one
	Instructions string // what the schema leaves unsaid
	Examples     []Example
}

// An Example is a question with its answer.
type Example struct{ Question, Answer string }

// A Compiler reads one language: [Schema], [Spec], [Regexp], [GBNF], [Lark], [StructuralTag] or [ToolRules.Compile].
type Compiler func(files.File, ...grammar.Option) (*Format, error)

// A Source is a grammar that is not compiled yet. The zero Source is no grammar.
type Source struct {
	files.File
	Compiler Compiler
}

// Compile returns nil for the zero Source.
func (s Source) Compile(opts ...grammar.Option) (*Format, error) {
	if s.Compiler == nil {
		return nil, nil
	}
	return s.Compiler(s.File, opts...)
}

// HasSchema reports whether the grammar is a schema or holds one, and so whether the
// options for schemas bear on it.
func (f *Format) HasSchema() bool {
	if f.Tools != nil {
		return true
	}
	m := machine.Of(f.Grammar).Machine
	if host, ok := m.(*earley.Machine); ok {
		return slices.ContainsFunc(host.Submachines(), isSchema)
	}
	return isSchema(m)
}

func isSchema(m machine.Machine) bool {
	_, ok := m.(*jsonmachine.Machine)
	return ok
}
