package grammar

import (
	"errors"
	"strings"

	"github.com/flangeway/flangeway/internal/jsonmachine"
	"github.com/flangeway/flangeway/internal/jsonvalue"
	"github.com/flangeway/flangeway/internal/lark"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/rules"
)

// Lark returns the grammar of the texts that match the rule "start", in the notation of
// Lark with llguidance's %json and special tokens. The options apply to each %json.
// There is no lexer: a text is allowed if any way to cut it into terminals fits.
//
// The error for a fault at some place of the source is a [*SyntaxError]. It wraps
// [errors.ErrUnsupported] for a feature that is refused, and a [*SchemaError] for a
// fault in a schema.
func Lark(source string, opts ...Option) (*Grammar, error) {
	origin, o := machine.Source{Language: machine.Lark, Text: source}, newOptions(opts)
	root, err := lark.Parse(source, func(schema string) (rules.Expr, error) {
		g, err := compileSchema(schema, o)
		if err != nil {
			return nil, &rules.Error{Offset: offsetInSchema(schema, err), Err: innerError{err}}
		}
		// Whether whitespace may come first is for the Lark grammar to say.
		return rules.Guest{Machine: (*machine.Grammar)(g).Machine().(*jsonmachine.Machine).Bare()}, nil
	})
	if err != nil {
		return nil, locate(origin, err)
	}
	return compileRules(root, origin)
}

// offsetInSchema returns the start of the value that an error is about, or else 0.
func offsetInSchema(schema string, err error) int {
	if e, ok := errors.AsType[*SchemaError](err); ok && e.Document == "" {
		if root, err := jsonvalue.Parse(schema); err == nil {
			return int(root.Follow(e.Pointer).Offset)
		}
	}
	return 0
}

// An innerError is one of this package's errors inside another, which names the package already.
type innerError struct{ error }

func (e innerError) Error() string { return strings.TrimPrefix(e.error.Error(), "grammar: ") }
func (e innerError) Unwrap() error { return e.error }
