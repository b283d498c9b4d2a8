package earley

import (
	"math"
)

// paths has the shortest path from each instruction to the end of its rule.
type paths struct {
	lengths  []int32 // in characters, roughly
	branches []pc    // where that path goes on after a split
}

// A length is noPath if there is none, and stops growing at maxLength, so that the sum of
// two cannot overflow.
const (
	noPath    = math.MaxInt32
	maxLength = noPath / 2
)

func addLengths(a, b int32) int32 {
	if a == noPath || b == noPath {
		return noPath
	}
	return min(a+b, maxLength)
}

// shortestPaths is Knuth's extension of Dijkstra's algorithm to grammars. It works back
// from the returns, and settles an instruction once those that it needs are settled.
func (p *program) shortestPaths(submachineLength func(*submachine) int32) *paths {
	// Instruction i needs at most two others, and so has two links, 2i and 2i+1, in their
	// lists of users. Instruction 0 needs none, which leaves link 0 to end a list.
	firstUser, links := make([]int32, len(p.code)), make([]int32, 2*len(p.code))
	use := func(needed pc, link int32) {
		links[link] = firstUser[needed]
		firstUser[needed] = link
	}
	w := &paths{make([]int32, len(p.code)), make([]pc, len(p.code))}
	var open queue
	for i, in := range p.code {
		w.lengths[i] = noPath
		switch in.op {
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
		if w.lengths[at] != noPath {
			continue // a path no longer than this one settled it
		}
		// The branch is chosen now, among what is settled, so that following branches
		// cannot go round a loop that reads nothing.
		if in := p.code[at]; in.op == opSplit && w.lengths[in.next] == length {
			w.branches[at] = in.next
		} else {
			w.branches[at] = in.arg
		}
		w.lengths[at] = length
		for link := firstUser[at]; link != 0; link = links[link] {
			user := link / 2
			total := length
			// A split needs either branch. Any other instruction needs all that it uses, and
			// has noPath until the last of those is settled.
			if in := p.code[user]; in.op != opSplit {
				total = addLengths(p.length(in, w, submachineLength), w.lengths[in.next])
			}
			if total != noPath {
				open.push(total, user)
			}
		}
	}
	return w
}

// length returns that of the shortest text which one instruction reads.
func (p *program) length(in instruction, w *paths, submachineLength func(*submachine) int32) int32 {
	switch in.op {
	case opCall:
		return w.lengths[p.rules[in.arg].start]
	case opPattern:
		return int32(min(p.patterns[in.arg].start.Distance(), maxLength))
	case opSubmachine:
		return submachineLength(p.submachines[in.arg])
	}
	return 1
}
