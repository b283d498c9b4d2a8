// Package settings holds what the options of package grammar set, so that other packages
// of this module can make options that users cannot.
package settings

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/schema"
)

// Grammar says how to compile a grammar.
type Grammar struct {
	Strict  bool
	Limits  machine.Limits
	Shared  *machine.Budget // that a schema without limits of its own draws on, or nil
	Schema  schema.Options
	Machine jsonmachine.Options
}
