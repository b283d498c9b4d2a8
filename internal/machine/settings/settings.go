// Package settings holds what the options of package grammar set, and the options that
// only this module may give.
package settings

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/goschema"
)

// Grammar says how to compile a grammar.
type Grammar struct {
	Strict  bool
	Limits  machine.Limits
	Shared  *machine.Budget                  // that a schema without limits of its own draws on, or nil
	Load    func(uri string) ([]byte, error) // the texts of a schema's other documents, or nil
	Schema  schema.Options
	Machine jsonmachine.Options
	Types   goschema.Options
}

// HasSchemaOptions reports whether anything is set that changes what a schema allows.
func (g Grammar) HasSchemaOptions() bool {
	s := g.Schema
	return g.Machine != jsonmachine.Options{} || g.Load != nil || s.Draft != 0 || s.FormatsAnnotate || s.Closed || s.Source != nil
}

// ShareBudget is the option that compiles a schema on the budget of a larger grammar,
// unless it was given limits of its own.
func ShareBudget(budget *machine.Budget) func(*Grammar) {
	return func(g *Grammar) { g.Shared = budget }
}

// ObjectsOnly is the option that leaves a schema only its objects. If it has none, the
// error wraps [schema.ErrNoObject].
func ObjectsOnly() func(*Grammar) { return func(g *Grammar) { g.Schema.ObjectsOnly = true } }

// NoLeadingSpace is the option that allows no whitespace before a JSON value, for a
// larger grammar that has its own say about that.
func NoLeadingSpace() func(*Grammar) { return func(g *Grammar) { g.Machine.NoLeadingSpace = true } }

// AnyOrder is the option that allows keys in any order, whatever a schema, a struct or another option asks for.
func AnyOrder() func(*Grammar) { return func(g *Grammar) { g.Machine.Unordered = true } }
