package cfmachine

import (
	"cmp"
	"fmt"
	"math"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/rules"
)

// ways has the shortest way from each instruction to the end of its rule.
type ways struct {
	lengths []int32 // in characters, roughly
	turns   []pc    // where that way goes on after a split
}

// A length is endless if there is no way, and stops growing at vast.
const (
	endless = math.MaxInt32
	vast    = endless / 2
)

func sum(a, b int32) int32 {
	if a == endless || b == endless {
		return endless
	}
	return min(a+b, vast)
}

// shortestWays is Knuth's extension of Dijkstra's algorithm to grammars. It works back
// from the returns, and settles an instruction once those that it needs are settled.
func (p *program) shortestWays(guestLength func(*guest) int32) *ways {
	// Instruction i needs at most two others, and so has two links in lists of users.
	firstUser, links := make([]int32, len(p.code)), make([]int32, 2*len(p.code))
	use := func(needed pc, link int32) { links[link], firstUser[needed] = firstUser[needed], link }
	w := &ways{make([]int32, len(p.code)), make([]pc, len(p.code))}
	var open queue
	for i, in := range p.code {
		switch w.lengths[i] = endless; in.op {
		case opFail:
			continue
		case opAccept, opReturn:
			open.push(0, pc(i))
			continue
		case opSplit:
			use(in.arg, int32(2*i+1))
		case opCall:
			use(p.rules[in.arg].start, int32(2*i+1))
		}
		use(in.next, int32(2*i))
	}
	for len(open) > 0 {
		length, at := open.pop()
		if w.lengths[at] != endless {
			continue
		}
		if in := p.code[at]; in.op == opSplit && w.lengths[in.next] == length {
			w.turns[at] = in.next
		} else {
			w.turns[at] = in.arg
		}
		w.lengths[at] = length
		for link := firstUser[at]; link != 0; link = links[link] {
			user, total := link/2, length
			if in := p.code[user]; in.op != opSplit {
				total = sum(p.length(in, w, guestLength), w.lengths[in.next])
			}
			if total != endless {
				open.push(total, user)
			}
		}
	}
	return w
}

// length returns that of the shortest text which one instruction reads.
func (p *program) length(in instruction, w *ways, guestLength func(*guest) int32) int32 {
	switch in.op {
	case opCall:
		return w.lengths[p.rules[in.arg].start]
	case opPattern:
		return int32(min(p.patterns[in.arg].start.Distance(), vast))
	case opGuest:
		return guestLength(p.guests[in.arg])
	}
	return 1
}

// prune turns what cannot reach its rule's end into failures, so that every thread can
// be finished. It also finds the rules that match the empty text.
func (p *program) prune() error {
	lengths := p.shortestWays(func(*guest) int32 { return 1 }).lengths
	for id := range p.rules {
		r := &p.rules[id]
		if r.nullable = lengths[r.start] == 0; lengths[r.start] == endless && r.source.Name != "" {
			return p.blame(r.source, lengths)
		}
	}
	if root := p.rules[0]; lengths[root.start] == endless {
		return p.blame(root.source, lengths)
	}
	for i, length := range lengths {
		if length == endless {
			p.code[i].op = opFail
		}
	}
	return nil
}

// blame names the rule that is the reason why nothing matches another. It goes by the
// source, because small rules leave no trace in the code.
func (p *program) blame(rule *rules.Rule, lengths []int32) error {
	known := barren{map[*rules.Rule]bool{}, p.automata}
	for _, r := range p.rules {
		known.rules[r.source] = lengths[r.start] == endless
	}
	var culprit *rules.Rule
	for seen := map[*rules.Rule]bool{}; rule != nil && !seen[rule]; rule, _ = known.cause(rule.Body) {
		if seen[rule] = true; rule.Name != "" {
			culprit = rule
		}
	}
	switch {
	case culprit == nil:
		return fmt.Errorf("%w the grammar", machine.ErrEmpty)
	case rule == nil:
		return &rules.Error{Offset: culprit.Offset, Err: fmt.Errorf("%w the rule %s", machine.ErrEmpty, culprit.Name)}
	}
	return &rules.Error{Offset: culprit.Offset, Err: fmt.Errorf("the rule %s can never end, so %w it", culprit.Name, machine.ErrEmpty)}
}

// barren tells of each rule that has code whether nothing matches it. The other rules
// were inlined or folded, and so are small and not recursive.
type barren struct {
	rules    map[*rules.Rule]bool
	automata *regex.Pool
}

// cause reports whether nothing matches e, and which of the rules that it uses is a
// reason for that, if any is.
func (b barren) cause(e rules.Expr) (rule *rules.Rule, empty bool) {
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
		start, err := b.automata.Start(e.Pattern)
		return nil, start == nil && err == nil
	}
	return nil, false
}
