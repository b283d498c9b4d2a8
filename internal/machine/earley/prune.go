package earley

import (
	"cmp"
	"fmt"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// prune turns what cannot reach its rule's end into failures, so that every thread can
// be finished. It also finds the rules that match the empty text.
func (p *program) prune() error {
	// Only none, some and no path at all matter here, and no submachine's text is empty.
	lengths := p.shortestPaths(func(*submachine) int32 { return 1 }).lengths
	for id := range p.rules {
		r := &p.rules[id]
		r.nullable = lengths[r.start] == 0
		// A named rule that matches nothing is its author's mistake, even if the grammar has
		// other ways to go.
		if lengths[r.start] == noPath && r.source.Name != "" {
			return p.blame(r.source, lengths)
		}
	}
	if root := p.rules[0]; lengths[root.start] == noPath {
		return p.blame(root.source, lengths)
	}
	for i, length := range lengths {
		if length == noPath {
			p.code[i].op = opFail
		}
	}
	return nil
}

// blame names the rule that is the reason why nothing matches another. It goes by the
// source, because small rules leave no trace in the code.
func (p *program) blame(rule *rules.Rule, lengths []int32) error {
	known := emptiness{map[*rules.Rule]bool{}, p.automata}
	for _, r := range p.rules {
		known.rules[r.source] = lengths[r.start] == noPath
	}
	// Follow the causes until they end or come round. The last named rule is to blame.
	var culprit *rules.Rule
	seen := map[*rules.Rule]bool{}
	for rule != nil && !seen[rule] {
		seen[rule] = true
		if rule.Name != "" {
			culprit = rule
		}
		rule, _ = known.cause(rule.Body)
	}
	switch {
	case culprit == nil:
		return fmt.Errorf("%w the grammar", machine.ErrEmpty)
	case rule == nil: // the causes ended, so recursion is not the reason
		return &rules.Error{Offset: culprit.Offset, Err: fmt.Errorf("%w the rule %s", machine.ErrEmpty, culprit.Name)}
	}
	return &rules.Error{Offset: culprit.Offset, Err: fmt.Errorf("the rule %s can never end, so %w it", culprit.Name, machine.ErrEmpty)}
}

// An emptiness tells of each rule that has code whether nothing matches it. The other
// rules were inlined or folded, and so are small and not recursive.
type emptiness struct {
	rules    map[*rules.Rule]bool
	automata *regex.Pool
}

// cause reports whether nothing matches e, and which of the rules that it uses is a
// reason for that, if any is.
func (b emptiness) cause(e rules.Expr) (rule *rules.Rule, empty bool) {
	switch e := e.(type) {
	case *rules.Rule:
		empty, known := b.rules[e]
		if !known {
			_, empty = b.cause(e.Body)
		}
		if empty {
			return e, true
		}
	case rules.Sequence:
		for _, part := range e {
			if rule, empty := b.cause(part); empty {
				return rule, true
			}
		}
	case rules.Choice:
		for _, part := range e {
			reason, empty := b.cause(part)
			if !empty {
				return nil, false
			}
			rule = cmp.Or(rule, reason)
		}
		return rule, true
	case rules.Repeat:
		if e.Min > 0 {
			return b.cause(e.Part)
		}
	case rules.Pattern:
		var m machine.Meter
		return nil, b.automata.Start(&m, e.Pattern) == nil && m.Err() == nil
	}
	return nil, false
}
