package grammar

import (
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/grammar/internal/gbnf"
	"github.com/flangeway/flangeway/grammar/internal/structag"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// StructuralTag returns the grammar of one of XGrammar's structural tags, which is JSON such as
// {"type": "structural_tag", "format": {...}}, or the older form with "structures" and
// "triggers". The options apply to each schema in it. As in XGrammar, those have
// [ClosedObjects], and [DeclaredOrder] unless a format says "any_order".
//
// The error for a fault at some place of the source is a [*SyntaxError]. It wraps
// [errors.ErrUnsupported] for what cannot be enforced, and a [*SchemaError] for a fault in a schema.
func StructuralTag(source []byte, opts ...Option) (*Grammar, error) {
	o := newOptions(opts)
	budget, err := openBudget(o.Limits, len(source))
	if err != nil {
		return nil, err
	}
	origin := machine.Source{Language: machine.StructuralTag, Text: string(source), HasOptions: o.HasSchemaOptions()}
	o.Schema.Budget = budget
	root, err := structag.Parse(origin.Text, o, structag.Notations{
		Schema: taggedSchema,
		EBNF: func(text string) (rules.Expr, error) {
			root, err := gbnf.Parse(text, budget)
			return root, withLine(text, err)
		},
		Lark: func(text string) (rules.Expr, error) {
			root, err := parseLark(text, o, budget)
			return root, withLine(text, err)
		},
	})
	if err != nil {
		return nil, locate(origin, err)
	}
	m, err := earley.Compile(root, budget)
	if err != nil {
		// A rule's place is in the grammar that has it, and not in the source.
		return nil, fmt.Errorf("grammar: %w", err)
	}
	return machine.Wrap[Grammar](m, origin), nil
}

func taggedSchema(source string, o options) (_ *jsonmachine.Machine, pointer string, _ error) {
	g, err := compileSchema(source, o)
	if err == nil {
		return machine.Of(g).Machine.(*jsonmachine.Machine), "", nil
	}
	if e, ok := errors.AsType[*SchemaError](err); ok && e.Document == "" {
		pointer = e.Pointer
	}
	return nil, pointer, innerError{err}
}

// withLine words the place of a fault in a grammar that is a string of another.
func withLine(text string, err error) error {
	if e, ok := errors.AsType[*rules.Error](err); ok {
		line, column := jsonvalue.Position(text, min(e.Offset, len(text)))
		return fmt.Errorf("line %d, column %d: %w", line, column, e.Err)
	}
	return err
}
