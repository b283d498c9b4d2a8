package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
)

// Part returns the machine of one of the conjunctions of m's schema. All parts share m's caches.
func (m *Machine) Part(root *schema.Conjunction) machine.Machine { return part{m, root} }

type part struct {
	whole *Machine
	root  *schema.Conjunction
}

func (p part) Start() machine.State { return p.whole.start(p.root) }
