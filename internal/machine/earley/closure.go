package earley

import (
	"cmp"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file makes a set from its kernel, the threads that have just read something. It
// runs them on to their next terminals, in two phases. First come the returns from calls
// that were made earlier in the text, which is Earley's completion. Then the rules that
// start here are entered, which is prediction. Callers go first, so that a call has all
// its return addresses when it is interned. A rule that matches the empty text is also
// stepped over, so no call is ever returned from where it was made. What follows a word
// goes through the phases apart, once for each guard.

// A closure is the scratch space for that.
type closure struct {
	open       []position // reached, and not yet run
	seen       positionSet
	waiting    []thread // at terminals: the threads of the new set
	complete   bool
	guarded    []thread       // where words have ended, to be run on under their guards
	guard      *guard         // that holds for what is being run
	returns    [][]returnAddr // for each group that is still to be entered
	entering   queue          // those groups, callers first
	work       int            // in threads and return addresses handled
	ambiguity  int            // see [set]
	newReturns int            // the return addresses of the calls that were made
	pending    int            // the greatest [call.pending] of the groups that were entered
}

// A position is an instruction within a call.
type position struct {
	at   pc
	call *call
}

func (c *closure) init(p *program) {
	c.returns = make([][]returnAddr, len(p.groups))
	c.seen.first = make([]stamp, len(p.code))
	c.seen.reset()
}

// close returns the set of the table's kernel.
func (t *table) close() (*set, error) {
	kernel := t.keyOf(t.kernel)
	if s := t.kernels[string(t.key)]; s != nil {
		return s, nil
	}
	key := string(t.key) // interning overwrites t.key
	t.waiting = t.waiting[:0]
	t.complete = false
	t.pending = 0
	t.guarded, t.guard = t.guarded[:0], nil
	for _, th := range kernel {
		// A pattern may both read on and end here, but none ends within a character.
		if th.state != nil {
			if t.wait(th); th.char != 0 || !th.state.Matches() {
				continue
			}
			th = thread{at: t.code[th.at].next, call: th.call, guard: t.guardAfter(th)}
		}
		if th.guard == nil {
			t.reach(th.at, th.call)
		} else {
			t.guarded = append(t.guarded, th)
		}
	}
	t.runAll()
	slices.SortFunc(t.guarded, func(a, b thread) int { return cmp.Compare(a.guard.id, b.guard.id) })
	for i, th := range t.guarded {
		t.guard = th.guard
		if t.reach(th.at, th.call); i+1 == len(t.guarded) || t.guarded[i+1].guard != th.guard {
			t.runAll()
		}
	}
	switch {
	case t.work > t.budget.Work:
		return nil, t.tooAmbiguous()
	case len(t.waiting) > t.budget.Alternatives || t.pending/pendingPerAlternative > t.budget.Alternatives:
		return nil, t.budget.Passed(machine.Alternatives, "the text can go on in too many ways")
	}
	s := t.internSet(t.waiting, t.complete)
	if err := t.meter.Err(); err != nil {
		return nil, err
	}
	t.kernels[key] = s
	t.size += kernelOverhead + len(key)
	return s, nil
}

// runAll takes all that has been reached through both phases, and leaves the scratch space
// clean even when out of work.
func (t *table) runAll() {
	budget := t.budget.Work
	for len(t.open) > 0 && t.work <= budget {
		p := t.open[len(t.open)-1]
		t.open = t.open[:len(t.open)-1]
		t.run(p)
	}
	for len(t.entering) > 0 {
		group, _ := t.entering.pop()
		if t.work <= budget {
			t.enterGroup(group)
		}
		t.returns[group] = t.returns[group][:0]
	}
	t.ambiguity += overlapCost * t.seen.overlaps
	t.seen.reset()
	t.open = t.open[:0]
}

// reach has a position run, unless it was reached before.
func (t *table) reach(at pc, c *call) {
	overlaps := t.seen.overlaps
	if t.seen.add(position{at, c}) {
		t.open = append(t.open, position{at, c})
	}
	t.work += 1 + overlapCost*(t.seen.overlaps-overlaps)
}

// run carries out one instruction.
func (t *table) run(p position) {
	in := t.code[p.at]
	switch {
	case in.op == opAccept:
		t.complete = true
	case in.op == opSplit:
		t.reach(in.arg, p.call)
	case in.op == opCall:
		t.callFrom(in, p.call)
	case in.op == opReturn && p.call == outermost:
		t.wait(thread{at: p.at, call: p.call}) // the exit of a local set
	case in.op == opReturn:
		t.work += len(p.call.returns) / scansPerStep
		for e := range t.returnsOf(in.arg, p.call) {
			t.reach(e.at, e.call)
		}
	case in.op >= opByte:
		t.wait(thread{at: p.at, call: p.call})
	}
	if t.maySkip(in) {
		t.reach(in.next, p.call)
	}
}

// wait keeps a thread at a terminal, unless the guard or its pattern lets it read no more.
func (t *table) wait(th thread) {
	t.work++
	if t.guard != nil {
		var ok bool
		if th, ok = t.narrow(th, t.guard); !ok {
			return
		}
	}
	if in := t.code[th.at]; in.op == opPattern && th.state == nil {
		th.state = t.patterns[in.arg].start
	}
	betweenChars := th.state != nil && th.char == 0
	if betweenChars && th.state.First(t.meter).IsEmpty() {
		return
	}
	t.waiting = append(t.waiting, th)
}

// returnsOf yields where the text goes on when a rule of a call ends.
func (p *program) returnsOf(rule int32, c *call) func(yield func(position) bool) {
	return func(yield func(position) bool) {
		for _, e := range c.returns {
			if e.rule == rule && !yield(position{e.at, e.call}) {
				return
			}
		}
		// Callers in the rule's own group were entered with it, and so are in the same call.
		for _, at := range p.rules[rule].groupReturns {
			if !yield(position{at, c}) {
				return
			}
		}
	}
}

// callFrom has an instruction's rule entered. If that is the last thing that the caller
// does, it is a tail call: the rule returns straight to where the caller would.
func (t *table) callFrom(in instruction, caller *call) {
	if t.callOperand(in, caller) {
		return
	}
	after := t.code[in.next]
	if after.op != opReturn {
		t.enter(returnAddr{in.arg, in.next, caller})
		return
	}
	t.work += len(caller.returns) / scansPerStep
	for e := range t.returnsOf(after.arg, caller) {
		t.enter(returnAddr{in.arg, e.at, e.call})
	}
}

// enter notes a return address for a rule, whose group is entered in the second phase.
func (t *table) enter(addr returnAddr) {
	group := t.rules[addr.rule].group
	t.work += returnAddrCost
	if len(t.returns[group]) == 0 {
		t.entering.push(group, 0) // only the priority matters
	}
	t.returns[group] = append(t.returns[group], addr)
}

// enterGroup makes a group's call, and starts all its rules in it. They call only later
// groups, so no return address can join this one afterwards.
func (t *table) enterGroup(group int32) {
	c := t.internCall(t.returns[group])
	t.pending = max(t.pending, c.pending)
	for _, id := range t.groups[group] {
		for _, at := range t.rules[id].terminals {
			t.wait(thread{at: at, call: c})
		}
		for _, at := range t.rules[id].calls {
			if t.work <= t.budget.Work {
				t.callFrom(t.code[at], c)
			}
		}
	}
}
