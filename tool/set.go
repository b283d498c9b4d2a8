package tool

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
	"github.com/flangeway/flangeway/internal/machine/settings"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/toolform"
)

// A Set is the tools that a model is offered, and the rules for calling them. Make one
// with [NewSet]. It is safe for concurrent use.
type Set struct {
	given   []Tool
	options options
	form    toolform.Form // under the options
	tools   []compiled    // those that can be called
	grammar *grammar.Grammar
	parser  *toolform.Parser

	variants *variants
}

// NewSet compiles tools and joins them. That is quick enough for a single request, but a
// set that is kept also keeps what it has built for earlier texts.
//
// There must be a tool, and each needs a name of its own. An error names the tool at
// fault, and wraps the [*grammar.SchemaError] of a bad schema.
func NewSet(tools []Tool, opts ...Option) (*Set, error) {
	return newSet(slices.Clone(tools), options{}.with(opts), new(variants))
}

func newSet(tools []Tool, o options, v *variants) (*Set, error) {
	s := &Set{given: tools, options: o, form: o.resolveForm(), variants: v}
	if err := s.compile(tools); err != nil {
		return nil, fmt.Errorf("tool: %w", err)
	}
	return s, nil
}

func (s *Set) compile(tools []Tool) error {
	o := s.options
	budget, err := machine.NewBudget(machine.Limits(o.limits))
	if err != nil {
		return err
	}
	var ofForm []grammar.Option
	if s.form.SortsKeys() {
		// Under a declared order, such a model would lose each optional key that is declared before one that it writes first.
		ofForm = append(ofForm, settings.AnyOrder())
	}
	if s.tools, err = compileEach(tools, budget, ofForm); err != nil {
		return err
	}
	if o.named != nil {
		if s.tools = slices.DeleteFunc(s.tools, func(t compiled) bool { return t.name != *o.named }); len(s.tools) == 0 {
			return fmt.Errorf("no tool is named %q", *o.named)
		}
	}
	callable := make([]toolform.Tool, len(s.tools))
	for i, t := range s.tools {
		callable[i] = toolform.Tool{Name: t.name, Arguments: t.arguments}
	}
	root, err := s.form.Rules(callable)
	if err != nil {
		return err
	}
	s.parser = s.form.Parser(callable)
	m, err := earley.Compile(root, budget)
	if err == nil {
		s.grammar = machine.Wrap[grammar.Grammar](m, machine.Source{Offer: s.offer()})
	}
	return err
}

func compileEach(tools []Tool, budget *machine.Budget, opts []grammar.Option) (all []compiled, err error) {
	if len(tools) == 0 {
		return nil, errors.New("a set needs at least one tool")
	}
	seen := map[string]bool{}
	for i, t := range tools {
		if t.name == "" {
			return nil, fmt.Errorf("tools[%d] has no name", i)
		}
		if seen[t.name] {
			return nil, fmt.Errorf("two tools are named %q", t.name)
		}
		if err := cmp.Or(budget.Read(len(t.name)+len(t.description)), budget.Count(machine.SchemaCost)); err != nil {
			return nil, fmt.Errorf("tools[%d]: %w", i, err)
		}
		c, err := t.within(budget, opts)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", t.name, err)
		}
		all, seen[t.name] = append(all, c), true
	}
	return all, nil
}

// Grammar returns the grammar of the texts that the set allows. Like any other, it can
// be a part of a larger one. It is nil for a nil or zero Set.
func (s *Set) Grammar() *grammar.Grammar {
	if s == nil {
		return nil
	}
	return s.grammar
}

// Warnings lists the probable slips in the schemas of the tools that can be called. Each
// names its tool, and wraps one of [grammar.Grammar.Warnings]. The list is bounded as that one is.
// Before them stands a warning if the set was given our form for want of the model's.
func (s *Set) Warnings() (warnings []error) {
	if s == nil {
		return nil
	}
	if s.form.Warning != nil {
		warnings = append(warnings, fmt.Errorf("tool: %w", s.form.Warning))
	}
	size := 0
	for _, t := range s.tools {
		for _, w := range t.grammar.Warnings() {
			if size += len(t.name) + len(w.Pointer); size > schema.MostWarningBytes {
				return append(warnings, fmt.Errorf("tool: %w", schema.ErrManyWarnings))
			}
			warnings = append(warnings, fmt.Errorf("tool: %q: %w", t.name, w))
		}
	}
	return warnings
}
