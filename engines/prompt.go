package engines

import (
	"fmt"
	"strings"
)

// Instructions returns a system prompt that tells a general chat model what a
// spec is and lists every op. Follow it with the [Registry.Examples] as turns.
func (r *Registry) Instructions() string {
	var b strings.Builder
	b.WriteString("Turn each question into one line of JSON that names a sim, an op and the numbers given in the question. " +
		"Copy the numbers; never calculate.\n")
	for _, sim := range r.sims {
		if sim.Meta {
			fmt.Fprintf(&b, "\n%s: %s", sim.Name, sim.Description)
		}
		for _, op := range sim.Ops {
			names := make([]string, len(op.Params))
			for i, p := range op.Params {
				names[i] = p.Name
			}
			fmt.Fprintf(&b, "\n%s %s(%s): %s", sim.Name, op.Name, strings.Join(names, ", "), op.Description)
		}
	}
	return b.String()
}

// Examples returns the examples of all sims. They take turns, since a small
// model leans towards whatever it has just seen several times.
func (r *Registry) Examples() []Example {
	var examples []Example
	for round, more := 0, true; more; round++ {
		more = false
		for _, sim := range r.sims {
			if round < len(sim.Examples) {
				examples, more = append(examples, sim.Examples[round]), true
			}
		}
	}
	return examples
}
