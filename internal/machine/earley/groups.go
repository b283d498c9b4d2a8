package earley

import (
	"math"
	"slices"
)

// findGroups works out what each rule starts with, and sorts the rules into groups: the
// strongly connected components of "may start with a call of".
//
// The rules of a group start with each other, as left-recursive ones do, so they are
// always entered together and share one call. How they return to each other is the same
// every time and is kept in the rules, which leaves calls free of cycles. A group starts
// only with later ones.
func (p *program) findGroups() {
	seen := make([]bool, len(p.code)) // rules share no code, so one list serves all
	for id := range p.rules {
		p.findStart(&p.rules[id], seen)
	}
	p.findCycles()
	for id := range p.rules {
		r := &p.rules[id]
		outward := r.calls[:0]
		for _, at := range r.calls {
			if callee := &p.rules[p.code[at].arg]; callee.group == r.group {
				callee.groupReturns = append(callee.groupReturns, p.code[at].next)
			} else {
				outward = append(outward, at)
			}
		}
		r.calls = outward
	}
}

// findStart lists the terminals and calls that a rule reaches without reading.
func (p *program) findStart(r *rule, seen []bool) {
	for open := []pc{r.start}; len(open) > 0; {
		at := open[len(open)-1]
		open = open[:len(open)-1]
		if seen[at] {
			continue
		}
		seen[at] = true
		in := p.code[at]
		switch {
		case in.op == opSplit:
			open = append(open, in.arg)
		case in.op == opCall:
			r.calls = append(r.calls, at)
		case in.op >= opByte:
			r.terminals = append(r.terminals, at)
		}
		if p.maySkip(in) {
			open = append(open, in.next)
		}
	}
}

// maySkip reports whether a thread can go on to the next instruction without reading.
func (p *program) maySkip(in instruction) bool {
	return in.op == opSplit ||
		in.op == opCall && p.rules[in.arg].nullable ||
		in.op == opPattern && p.patterns[in.arg].start.Matches()
}

// findCycles is Tarjan's algorithm, with a stack of its own since rules may chain far.
func (p *program) findCycles() {
	const settled = math.MaxInt32 // never the least, so a finished group is ignored
	type frame struct {
		rule  int32
		order int32 // its place among the unsettled, counting from 1
		call  int32 // the next of its calls to follow
	}
	low := make([]int32, len(p.rules)) // the earliest unsettled rule in reach, counting from 1
	var path []frame
	var unsettled []int32
	enter := func(id int32) {
		unsettled = append(unsettled, id)
		low[id] = int32(len(unsettled))
		path = append(path, frame{rule: id, order: low[id]})
	}
	for root := range p.rules {
		if low[root] == 0 {
			enter(int32(root))
		}
		for len(path) > 0 {
			v := &path[len(path)-1]
			if calls := p.rules[v.rule].calls; int(v.call) < len(calls) {
				if callee := p.code[calls[v.call]].arg; low[callee] == 0 {
					enter(callee) // the call is looked at again afterwards, for the callee's low
				} else {
					low[v.rule] = min(low[v.rule], low[callee])
					v.call++
				}
				continue
			}
			path = path[:len(path)-1]
			// A rule that reaches no earlier one forms a group with all that came after it.
			if low[v.rule] == v.order {
				group := slices.Clone(unsettled[v.order-1:])
				p.groups = append(p.groups, group)
				unsettled = unsettled[:v.order-1]
				for _, id := range group {
					low[id] = settled
				}
			}
		}
	}
	slices.Reverse(p.groups) // callees were settled first
	for group, members := range p.groups {
		for _, id := range members {
			p.rules[id].group = int32(group)
		}
	}
}
