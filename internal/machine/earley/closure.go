package earley

import "github.com/flangeway/flangeway/internal/machine"

// This file makes a set from its kernel, the threads that have just read something. It
// runs them on to their next terminals, in two phases. First come the returns from calls
// that were made earlier in the text. Then the rules that start here are entered, callers
// first, so that a call has all its exits when it is interned. A rule that matches the
// empty text is also stepped over, so no call is ever returned from where it was made.

// A closure is the scratch space for that.
type closure struct {
	open       []position
	seen       positionSet
	waiting    []thread // at terminals
	complete   bool
	returns    [][]returnAddr // of the groups to enter
	entering   queue
	work       int // in threads and exits handled
	ambiguity  int // see [set]
	newReturns int // of the calls that were made
	pending    int // the most of any call that was made
}

type position struct {
	at   pc
	call *call
}

func (c *closure) init(p *program) {
	c.returns = make([][]returnAddr, len(p.groups))
	c.seen.first = make([]stamp, len(p.code))
}

// close returns the set of the table's kernel.
func (t *table) close() (*set, error) {
	kernel := t.keyOf(t.kernel)
	if s := t.kernels[string(t.key)]; s != nil {
		return s, nil
	}
	key := string(t.key)
	t.seen.reset()
	t.open, t.waiting, t.complete, t.pending = t.open[:0], t.waiting[:0], false, 0
	for _, th := range kernel {
		if th.state == nil {
			t.reach(th.at, th.call)
			continue
		}
		if th.char != 0 || !th.exhausted {
			t.wait(th)
		}
		if th.char == 0 && th.state.Matches() {
			t.reach(t.code[th.at].next, th.call)
		}
	}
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
	switch {
	case t.work > budget:
		return nil, t.tooAmbiguous()
	case len(t.waiting) > t.budget.Alternatives || t.pending/pendingPerAlternative > t.budget.Alternatives:
		return nil, t.budget.Passed(machine.Alternatives, "the text can go on in too many ways")
	}
	t.ambiguity += overlapCost * t.seen.overlaps
	s := t.internSet(t.waiting, t.complete)
	for _, th := range s.threads {
		if th.state != nil && th.state.Err() != nil {
			return nil, th.state.Err() // the set may lack some of its first bytes
		}
	}
	t.kernels[key] = s
	t.size += 64 + len(key)
	return s, nil
}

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

// wait keeps a thread at a terminal, unless that is a pattern which can read no more.
func (t *table) wait(th thread) {
	if in := t.code[th.at]; in.op == opPattern && th.state == nil {
		th.state = t.patterns[in.arg].start
	}
	if t.work++; th.state == nil || th.char != 0 || !th.state.First().IsEmpty() || th.state.Err() != nil {
		t.waiting = append(t.waiting, th)
	}
}

// returnsOf yields where the text goes on when a rule of a call ends.
func (p *program) returnsOf(rule int32, c *call) func(yield func(position) bool) {
	return func(yield func(position) bool) {
		for _, e := range c.returns {
			if e.rule == rule && !yield(position{e.at, e.call}) {
				return
			}
		}
		for _, at := range p.rules[rule].groupReturns {
			if !yield(position{at, c}) {
				return
			}
		}
	}
}

// callFrom has an instruction's rule entered. If that is the last thing that the caller
// does, the rule returns straight to where the caller would.
func (t *table) callFrom(in instruction, caller *call) {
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

func (t *table) enter(e returnAddr) {
	group := t.rules[e.rule].group
	if t.work += 2; len(t.returns[group]) == 0 {
		t.entering.push(group, 0)
	}
	t.returns[group] = append(t.returns[group], e)
}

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
