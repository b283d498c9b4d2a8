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

// A tail is all that an instruction leads to without reading or calling, within one call.
type tail struct {
	inside []pc    // where it goes on; sorted
	ended  []int32 // the rules that it can end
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
	slices.Sort(found.inside)
	slices.Sort(found.ended)
	t.tails[start] = found
	t.size += kernelOverhead + 4*(len(found.inside)+len(found.ended))
	return found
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
