package earley

import "github.com/flangeway/flangeway/internal/machine"

// This file makes a set from its kernel, the threads that have just read something. It
// runs them on to their next terminals, in two phases. First come the returns from calls
// that were made earlier in the text. Then the rules that start here are entered, callers
// first, so that a call has all its exits when it is interned. A rule that matches the
// empty text is also stepped over, so no call is ever returned from where it was made.

// A closure is the scratch space for that.
type closure struct {
	open      []position
	seen      positions
	waiting   []thread // at terminals
	complete  bool
	exits     [][]exit // of the groups to enter
	entering  queue
	work      int // in threads and exits handled
	ambiguity int // see [set]
	newExits  int // of the calls that were made
	pending   int // the most of any call that was made
}

type position struct {
	at   pc
	call *call
}

func (c *closure) init(p *program) {
	c.exits = make([][]exit, len(p.groups))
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
		if th.in == nil {
			t.reach(th.at, th.call)
			continue
		}
		if th.char != 0 || !th.last {
			t.wait(th)
		}
		if th.char == 0 && th.in.Matches() {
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
		t.exits[group] = t.exits[group][:0]
	}
	switch {
	case t.work > budget:
		return nil, t.tooAmbiguous()
	case len(t.waiting) > t.budget.Alternatives || t.pending/pendingPerAlternative > t.budget.Alternatives:
		return nil, t.budget.Passed(machine.Alternatives, "the text can go on in too many ways")
	}
	t.ambiguity += rivalCost * t.seen.rivals
	s := t.internSet(t.waiting, t.complete)
	for _, th := range s.threads {
		if th.in != nil && th.in.Err() != nil {
			return nil, th.in.Err() // the set may lack some of its first bytes
		}
	}
	t.kernels[key] = s
	t.size += 64 + len(key)
	return s, nil
}

func (t *table) reach(at pc, c *call) {
	rivals := t.seen.rivals
	if t.seen.add(position{at, c}) {
		t.open = append(t.open, position{at, c})
	}
	t.work += 1 + rivalCost*(t.seen.rivals-rivals)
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
		for e := range t.exitsOf(in.arg, p.call) {
			t.reach(e.at, e.call)
		}
	case in.op >= opByte:
		t.wait(thread{at: p.at, call: p.call})
	}
	if t.mayPass(in) {
		t.reach(in.next, p.call)
	}
}

// wait keeps a thread at a terminal, unless that is a pattern which can read no more.
func (t *table) wait(th thread) {
	if in := t.code[th.at]; in.op == opPattern && th.in == nil {
		th.in = t.patterns[in.arg].start
	}
	if t.work++; th.in == nil || th.char != 0 || !th.in.First().IsEmpty() || th.in.Err() != nil {
		t.waiting = append(t.waiting, th)
	}
}

// exitsOf yields where the text goes on when a rule of a call ends.
func (p *program) exitsOf(rule int32, c *call) func(yield func(position) bool) {
	return func(yield func(position) bool) {
		for _, e := range c.returns {
			if e.rule == rule && !yield(position{e.at, e.call}) {
				return
			}
		}
		for _, at := range p.rules[rule].loops {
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
		t.enter(exit{in.arg, in.next, caller})
		return
	}
	t.work += len(caller.returns) / scansPerStep
	for e := range t.exitsOf(after.arg, caller) {
		t.enter(exit{in.arg, e.at, e.call})
	}
}

func (t *table) enter(e exit) {
	group := t.rules[e.rule].group
	if t.work += 2; len(t.exits[group]) == 0 {
		t.entering.push(group, 0)
	}
	t.exits[group] = append(t.exits[group], e)
}

func (t *table) enterGroup(group int32) {
	c := t.internCall(t.exits[group])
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
