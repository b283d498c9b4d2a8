package tool

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/cfmachine"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/rules"
)

// A Set is the tools that a model is offered, and the rules for calling them. Make one
// with [NewSet]. It is safe for concurrent use.
type Set struct {
	options options
	tools   []Tool // those that can be called
	grammar *grammar.Grammar
}

// NewSet checks tools and joins them. It compiles no schema again, so a set can be made
// for a single request.
//
// There must be a tool, and each needs a name of its own. An error names the tool at
// fault, and wraps the [*grammar.SchemaError] of a bad schema.
func NewSet(tools []Tool, opts ...Option) (*Set, error) {
	if err := checkAll(tools); err != nil {
		return nil, err
	}
	o := newOptions(opts)
	if o.named != nil {
		i := slices.IndexFunc(tools, func(t Tool) bool { return t.name == *o.named })
		if i < 0 {
			return nil, fmt.Errorf("tool: no tool is named %q", *o.named)
		}
		tools = tools[i : i+1]
	}
	g, err := o.compile(tools)
	if err != nil {
		return nil, fmt.Errorf("tool: %w", err)
	}
	return &Set{o, slices.Clone(tools), g}, nil
}

func (o options) compile(tools []Tool) (*grammar.Grammar, error) {
	budget, err := machine.NewBudget(machine.Limits(o.limits))
	if err != nil {
		return nil, err
	}
	root := o.reply(anyCall(tools))
	if t := o.thought; t != nil {
		thinking, err := rules.Thought(t.marker, t.budget)
		if err != nil {
			return nil, fmt.Errorf("under Reasoning, %w", err)
		}
		root = rules.Sequence{thinking, root}
	}
	m, err := cfmachine.Compile(root, budget)
	if err != nil {
		return nil, err
	}
	return (*grammar.Grammar)(machine.NewGrammar(m, machine.Source{})), nil
}

func checkAll(tools []Tool) error {
	if len(tools) == 0 {
		return errors.New("tool: a set needs at least one tool")
	}
	seen := make(map[string]bool, len(tools))
	for i, t := range tools {
		if t.name == "" {
			return fmt.Errorf("tool: tools[%d] has no name", i)
		}
		if seen[t.name] {
			return fmt.Errorf("tool: two tools are named %q", t.name)
		}
		seen[t.name] = true
		if err := t.check(); err != nil {
			return fmt.Errorf("tool: %q: %w", t.name, err)
		}
	}
	return nil
}

// Grammar returns the grammar of the texts that the set allows. Like any other, it can
// be a part of a larger one. It is nil for a nil or zero Set.
func (s *Set) Grammar() *grammar.Grammar {
	if s == nil {
		return nil
	}
	return s.grammar
}
