package arguments

import (
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/schema"
)

// Conjunction returns the values of the part, and the machine that spells them.
func (p part) Conjunction() (*jsonmachine.Machine, *schema.Conjunction) {
	e := p.current()
	return e.json, e.roots[p.index]
}
