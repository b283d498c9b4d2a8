package grammar

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/schema"
)

// JSONSchema returns the grammar of the JSON texts that are valid under a schema
// of draft 4, 6, 7, 2019-09 or 2020-12. By default keys come in any order,
// whitespace is flexible, and formats are enforced.
//
// The schema may be as people write it: still in its wrapper for the API of OpenAI,
// Anthropic, Gemini or MCP, with null for a keyword that is not set, with Python's names
// for types, and so on. What has one obvious meaning is given it, and [Grammar.Warnings]
// lists what is probably a slip. docs/json-schema.md has the rules.
//
// Every keyword is enforced or refused. The error for a schema that is malformed,
// that cannot be enforced, or that nothing can match is a [*SchemaError].
func JSONSchema(schema []byte, opts ...Option) (*Grammar, error) {
	return openSchema(schema, newOptions(opts))
}

// openSchema compiles a schema that is a grammar of its own, or one of a set of tools.
func openSchema[T string | []byte](source T, o options) (_ *Grammar, err error) {
	if o.Schema.Budget = o.Shared; o.Shared == nil || o.Limits != (machine.Limits{}) {
		if o.Schema.Budget, err = openBudget(o.Limits, 0); err != nil {
			return nil, err
		}
	}
	if err := o.Schema.Budget.Read(len(source)); err != nil {
		return nil, &SchemaError{Err: err}
	}
	return compileSchema(string(source), o)
}

func compileSchema(source string, o options) (*Grammar, error) {
	document, repaired, err := readDocument("", "", source, o.Schema.Budget)
	if err == nil {
		err = o.ReadKeyword(document.Root)
	}
	switch d := Draft(o.Schema.Draft); d {
	case 0, Draft4, Draft6, Draft7, Draft2019, Draft2020:
	default:
		return nil, fmt.Errorf("grammar: there is no draft %d", d)
	}
	origin := machine.Source{Language: machine.JSONSchema, Text: repaired}
	if o.Load != nil {
		o.Schema.Load = loadDocuments(o.Load, o.Schema.Budget, &origin)
	}
	var compiled *schema.Schema
	if err == nil {
		compiled, err = schema.CompileDocument(document, o.Schema)
	}
	if e, ok := errors.AsType[*schema.Error](err); ok {
		if o.Schema.Closed && errors.Is(e, ErrUnsatisfiable) {
			e.Err = fmt.Errorf("%w, with objects closed", e.Err)
		}
		return nil, (*SchemaError)(e)
	} else if err != nil {
		return nil, &SchemaError{Err: err}
	}
	return machine.Wrap[Grammar](jsonmachine.New(compiled, o.Machine), origin), nil
}

// schemas returns the grammar's schema, or those among its parts.
func (g *Grammar) schemas() (schemas []*schema.Schema) {
	machines := []machine.Machine{machine.Of(g).Machine}
	if cf, ok := machines[0].(*earley.Machine); ok {
		machines = cf.Submachines()
	}
	for _, m := range machines {
		if json, ok := m.(*jsonmachine.Machine); ok {
			schemas = append(schemas, json.Schema)
		}
	}
	return schemas
}

// Warnings lists the probable slips in the grammar's schemas, most with the likely fix: what
// looks like a constraint but is none, such as "maxlength" or an unknown format, a root
// that constrains nothing, and a property or a value that can never be written. It also
// lists x-quote, if there is no [Source]. The first call reads the schemas again.
//
// Each pointer may be as long as the schema. If they pass 16 MiB together, the list
// ends with a warning that wraps a [*LimitError].
func (g *Grammar) Warnings() (warnings []*SchemaError) {
	size := 0
	for _, s := range g.schemas() {
		for w := range s.Warnings {
			if size += len(w.Pointer); size > schema.MostWarningBytes {
				return append(warnings, &SchemaError{Err: schema.ErrManyWarnings})
			}
			warnings = append(warnings, (*SchemaError)(w))
		}
	}
	return warnings
}

// MayDeadEnd reports whether a text that the grammar calls a prefix might turn out
// to have no complete continuation. That happens only under the few schemas whose
// logic is too tangled to decide ahead; complete texts are valid even then. It also
// reports true where finding out would pass a limit.
//
// The first call builds all of a schema, which is otherwise built as texts reach it.
func (g *Grammar) MayDeadEnd() bool {
	return slices.ContainsFunc(g.schemas(), (*schema.Schema).MayDeadEnd)
}
