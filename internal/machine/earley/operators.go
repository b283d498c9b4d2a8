package earley

import "slices"

// This file keeps ambiguous operators cheap. Under
//
//	sum ::= sum "+" sum | number
//
// each "+" calls sum again, and the new call returns both to where the old one does and to the
// "+" in the old one. After n terms there would be n calls, each with up to n return addresses.
//
// But the new call has that "+" too, in its own group, and from there returns to all that the
// old one does. So the address in the old call allows no further text, and is dropped. That
// leaves the new call equal to the old one, and the text goes round in a circle.
//
// Under
//
//	sum ::= number ("+" sum)*
//
// the calls do differ, and a "+" could be read in any of them. But the rest of each caller may be
// empty, so a call returns to all that its caller does: it includes the caller. Of two threads or
// return addresses that differ only in that, the caller's allows no further text, and is dropped.

// A tail is all that an instruction leads to without reading or calling, within one call.
type tail struct {
	inside []pc    // where it goes on; sorted
	ended  []int32 // the rules that it can end

	mayEnd bool // it can end its own rule, if that skips what may be empty
}

// tailAt returns the tail of an instruction.
func (t *table) tailAt(start pc) *tail {
	found := t.tails[start]
	if found != nil {
		return found
	}
	found = new(tail)
	seen := map[pc]bool{}
	for open := []pc{start}; len(open) > 0; {
		at := open[len(open)-1]
		open = open[:len(open)-1]
		t.work++
		if seen[at] {
			continue
		}
		seen[at] = true
		switch in := t.code[at]; in.op {
		case opFail:
		case opSplit:
			open = append(open, in.next, in.arg)
		case opReturn:
			found.ended = append(found.ended, in.arg)
			open = append(open, t.rules[in.arg].groupReturns...)
		default:
			found.inside = append(found.inside, at)
		}
	}
	found.mayEnd = t.mayEnd(start)
	slices.Sort(found.inside)
	slices.Sort(found.ended)
	t.tails[start] = found
	t.size += kernelOverhead + 4*(len(found.inside)+len(found.ended))
	return found
}

func (t *table) mayEnd(start pc) bool {
	seen := map[pc]bool{}
	for open := []pc{start}; len(open) > 0; t.work++ {
		at := open[len(open)-1]
		open = open[:len(open)-1]
		in := t.code[at]
		if in.op == opReturn {
			return true
		}
		if seen[at] || !t.maySkip(in) {
			continue
		}
		seen[at] = true
		if open = append(open, in.next); in.op == opSplit {
			open = append(open, in.arg)
		}
	}
	return false
}

// included returns a caller that a call with these sorted addresses includes, or nil.
func (t *table) included(returns []returnAddr) *call {
	for _, e := range slices.Backward(returns) {
		old := e.call.returns
		returnsOnlyFromRule := len(old) > 0 && old[0].rule == e.rule && old[len(old)-1].rule == e.rule
		if returnsOnlyFromRule && t.ruleAt(e.at) == e.rule && t.tailAt(e.at).mayEnd {
			return e.call
		}
	}
	return nil
}

// includes reports whether c is known to lead to all the return addresses of a call that is no newer.
func (c *call) includes(old *call) bool {
	const farthest = 16
	for n := 0; n < farthest && c != nil && c.id > old.id; n++ {
		c = c.included
	}
	return c == old
}

// dropIncluded drops duplicates among sorted addresses, and each whose call the next one's includes.
func dropIncluded(returns []returnAddr) []returnAddr {
	kept := returns[:0]
	for _, e := range returns {
		if n := len(kept); n > 0 && kept[n-1].rule == e.rule && kept[n-1].at == e.at && e.call.includes(kept[n-1].call) {
			kept = kept[:n-1]
		}
		kept = append(kept, e)
	}
	return kept
}

// callOperand is callFrom for a left-recursive rule that is called from its own group, as the last
// thing that its caller must do. It reports false for any other call.
func (t *table) callOperand(in instruction, caller *call) bool {
	callee := &t.rules[in.arg]
	if callee.groupReturns == nil || t.rules[t.ruleAt(in.next)].group != callee.group {
		return false
	}
	rest := t.tailAt(in.next)
	if rest.ended == nil {
		return false
	}
	for _, at := range rest.inside {
		t.enter(returnAddr{in.arg, at, caller})
	}
	t.work += len(caller.returns) / scansPerStep
	for _, e := range caller.returns {
		if _, isEnded := slices.BinarySearch(rest.ended, e.rule); isEnded {
			t.enter(returnAddr{in.arg, e.at, e.call})
		}
	}
	return true
}

// dropCovered drops the addresses that a call with these sorted ones has through its own group.
func (t *table) dropCovered(returns []returnAddr) []returnAddr {
	var covers map[*call]bool // whether the new call returns to all that an old one does
	isCovered := func(e returnAddr) bool {
		r := &t.rules[e.rule]
		if r.groupReturns == nil {
			return false
		}
		if _, isInGroup := slices.BinarySearch(t.tailAt(r.end).inside, e.at); !isInGroup {
			return false
		}
		if _, known := covers[e.call]; !known {
			if covers == nil {
				covers = map[*call]bool{}
			}
			t.work += len(e.call.returns)
			covers[e.call] = !slices.ContainsFunc(e.call.returns, func(old returnAddr) bool {
				_, has := slices.BinarySearchFunc(returns, old, compareReturnAddrs)
				return !has
			})
		}
		return covers[e.call]
	}
	if !slices.ContainsFunc(returns, isCovered) {
		return returns
	}
	return slices.DeleteFunc(slices.Clone(returns), isCovered)
}
