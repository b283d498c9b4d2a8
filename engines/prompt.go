package engines

import (
	"fmt"
	"strings"
)

// Instructions returns a system prompt that tells a general chat model what a
// spec is and lists every op. Follow it with [Registry.ExamplesFor] as turns.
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

// Examples returns the first example of each op and meta sim. They suit any
// question, but [Registry.ExamplesFor] gets far better specs from a small model.
func (r *Registry) Examples() []Example {
	var examples []Example
	for _, t := range r.topics {
		examples = append(examples, t.forms[0].examples[0])
	}
	return examples
}

// ExamplesFor returns the [Registry.Examples], followed by more examples of the op or meta
// sim that has most in common with the question: one for each set of parameters that its
// examples give, and last all those whose numbers and units are most like the question's.
//
// A small model copies the examples that it saw last, and confuses the ops if it is
// shown several of each. Since there are only a few lists for each op, a model with
// a cache computes each of them once.
func (r *Registry) ExamplesFor(question string) []Example {
	if len(r.topics) == 0 {
		return nil
	}
	asked := terms(question)
	t := closestTopic(r.topics, asked)
	examples := r.Examples()
	for _, f := range t.forms[1:] {
		examples = append(examples, f.examples[0])
	}
	return append(examples, t.closestForm(asked).examples[1:]...)
}
