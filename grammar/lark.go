package grammar

import (
	"errors"
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/grammar/internal/lark"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Lark returns the grammar of the texts that match the rule "start", in the notation of
// Lark with llguidance's additions. The options apply to each %json. There is no lexer:
// a text is allowed if any way to cut it into terminals fits. But under %ignore, no cut
// falls before a letter or a digit that would make a terminal's match longer.
//
// The error for a fault at some place of the source is a [*SyntaxError]. It wraps
// [errors.ErrUnsupported] for a feature that is refused, and a [*SchemaError] for a
// fault in a schema.
func Lark(source string, opts ...Option) (*Grammar, error) {
	o := newOptions(opts)
	origin := machine.Source{Language: machine.Lark, Text: source, HasOptions: o.HasSchemaOptions()}
	budget, err := openBudget(o.Limits, len(source))
	if err != nil {
		return nil, err
	}
	root, err := parseLark(source, o, budget)
	if err != nil {
		return nil, locate(origin, err)
	}
	return compileRules(root, origin, budget)
}

func parseLark(source string, o options, budget *machine.Budget) (rules.Expr, error) {
	o.Schema.Budget, o.Schema.Foreign = budget, guidance
	o.Machine.NoLeadingSpace = true // that is for the Lark grammar to allow
	return lark.Parse(source, budget, func(schema string) (rules.Expr, error) {
		g, err := compileGuided(schema, o)
		if err != nil {
			return nil, &rules.Error{Offset: offsetInSchema(o, schema, err), Err: innerError{err}}
		}
		return rules.Submachine{Machine: machine.Of(g).Machine}, nil
	})
}

// guidance is llguidance's keyword for its settings.
const guidance = "x-guidance"

// reparse reads a schema that is also read to be compiled, and is paid for then.
func reparse(o options, schema string) (*jsonvalue.Value, error) {
	budget, err := openBudget(o.Limits, len(schema))
	if err != nil {
		return nil, err
	}
	return jsonvalue.ParseWithin(schema, budget)
}

// compileGuided compiles a schema under the settings in its "x-guidance".
// They can narrow the options, and never widen them.
func compileGuided(schema string, o options) (*Grammar, error) {
	root, err := reparse(o, schema)
	if err != nil || root.Get(guidance) == nil {
		return compileSchema(schema, o)
	}
	settings := root.Get(guidance)
	if settings.Kind != jsonvalue.Object {
		return nil, &SchemaError{Pointer: "/" + guidance, Keyword: guidance, Err: errors.New("expected an object")}
	}
	for _, setting := range settings.Items {
		fault := &SchemaError{Pointer: "/" + guidance + "/" + jsonvalue.PointerToken(setting.Key), Keyword: guidance}
		switch {
		case setting.Key == "lenient", setting.Key == "coerce_one_of":
			// They let llguidance pass over what it cannot enforce. Here all of the schema holds.
		case setting.Key == "item_separator" && setting.Text == ",", setting.Key == "key_separator" && setting.Text == ":",
			setting.Key == "whitespace_pattern" && setting.Kind == jsonvalue.Null:
			// These are the defaults, which programs write out.
		case setting.Key != "whitespace_flexible":
			fault.Err = fmt.Errorf("%w: the setting %q", errors.ErrUnsupported, setting.Key)
		case setting.Kind != jsonvalue.Bool:
			fault.Err = errors.New("expected true or false")
		case !setting.IsTrue():
			o.Machine.Compact = true
		}
		if fault.Err != nil {
			return nil, fault
		}
	}
	return compileSchema(schema, o)
}

// offsetInSchema returns the start of the value that an error is about, or else 0.
func offsetInSchema(o options, schema string, err error) int {
	if e, ok := errors.AsType[*SchemaError](err); ok && e.Document == "" {
		if root, err := reparse(o, schema); err == nil {
			return int(root.Follow(e.Pointer).Offset)
		}
	}
	return 0
}

// An innerError is one of this package's errors inside another, which names the package already.
type innerError struct{ error }

func (e innerError) Error() string { return strings.TrimPrefix(e.error.Error(), "grammar: ") }
func (e innerError) Unwrap() error { return e.error }
