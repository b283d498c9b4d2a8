// Package engines runs specs. Declare sims, ops and parameters once, with a Go
// function for each op, and a [Registry] gives the catalog, the grammar, the
// prompt's text, validation and results. [Registry.Ask] takes a question all the way.
package engines

import (
	"context"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/grammar"
)

// A Sim is a simulation: a group of operations. Its names follow the rules of a [grammar.Catalog].
type Sim struct {
	Name string
	Ops  []Op

	// A meta sim has no ops. It lets the model say something about the question
	// instead, such as "none" for one that no engine answers.
	Meta        bool
	Description string // what a meta sim means, for the model

	// Examples show the model how to use the sim. The first for each op is in every
	// prompt, and the others where the question resembles them. Give a few for each
	// set of parameters that questions will name.
	Examples []Example
}

// An Op is one computation.
type Op struct {
	Name        string
	Description string // which questions it answers, in the words that they use
	Params      []grammar.Param

	// Run computes the result from arguments that have passed validation.
	Run func(ctx context.Context, args Args) (Result, error)
}

// Args are the numbers of a spec, by the names of their parameters.
type Args map[string]float64

// An Example is a question with the spec that answers it.
type Example struct {
	Question string
	Spec     string
}

// A Registry holds the sims that specs can name. It is safe for concurrent use
// if their functions are.
type Registry struct {
	sims   []Sim
	topics []topic
}

// New checks the sims, their examples included, and returns their registry.
func New(sims ...Sim) (*Registry, error) {
	r := &Registry{sims: slices.Clone(sims)}
	for i := range r.sims {
		sim := &r.sims[i]
		if sim.Meta && len(sim.Ops) > 0 {
			return nil, fmt.Errorf("engines: meta sim %q has ops", sim.Name)
		}
		sim.Ops, sim.Examples = slices.Clone(sim.Ops), slices.Clone(sim.Examples)
		for j, op := range sim.Ops {
			if op.Run == nil {
				return nil, fmt.Errorf("engines: op %q of sim %q has no Run function", op.Name, sim.Name)
			}
			sim.Ops[j].Params = cloneParams(op.Params)
		}
	}
	g, err := r.Grammar()
	if err != nil {
		return nil, err
	}
	for _, sim := range r.sims {
		for _, e := range sim.Examples {
			spec, op, err := r.resolve(e.Spec)
			if err == nil {
				err = g.Check(e.Spec)
			}
			if err == nil {
				err = r.topicOf(spec, op).add(e)
			}
			if err != nil {
				return nil, fmt.Errorf("engines: example %q: %w", e.Question, err)
			}
		}
	}
	return r, nil
}

// Catalog returns the sims' names and parameters, in the order of declaration.
func (r *Registry) Catalog() grammar.Catalog {
	var c grammar.Catalog
	for _, sim := range r.sims {
		if sim.Meta {
			c.Meta = append(c.Meta, sim.Name)
			continue
		}
		entry := grammar.Sim{Name: sim.Name}
		for _, op := range sim.Ops {
			entry.Ops = append(entry.Ops, grammar.Op{Name: op.Name, Params: cloneParams(op.Params)})
		}
		c.Sims = append(c.Sims, entry)
	}
	return c
}

// Grammar returns the grammar of the registry's specs.
func (r *Registry) Grammar(opts ...grammar.Option) (*grammar.Grammar, error) {
	return grammar.Spec(r.Catalog(), opts...)
}

// cloneParams copies deeply, so that no caller can change a checked bound.
func cloneParams(params []grammar.Param) []grammar.Param {
	params = slices.Clone(params)
	for i := range params {
		p := &params[i]
		for _, x := range []**float64{&p.Min, &p.Max, &p.Default} {
			if *x != nil {
				*x = new(**x)
			}
		}
	}
	return params
}
