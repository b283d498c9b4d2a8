package earley

import (
	"slices"
	"unicode"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// This file writes a shortest completion of the text. shortest.go knows the best way from
// each instruction to the end of its rule. What is left to choose is a thread, and a
// return address each time that a rule ends.

// A route is a way to the end of the text: the rest of a terminal under way, and then
// the rests of the rules that it stands in.
type route struct {
	length int32
	text   []byte // what a submachine has left to read
	thread thread // or else the first terminal
	rests  []pc   // where each of those rules goes on, innermost first
}

// Finish implements [machine.State].
func (s *state) Finish(w *machine.Writer) bool {
	best := s.machine.shortestRoute(s.set)
	for _, a := range s.live() {
		text, ok := finishSubmachine(a.State, w)
		// If an activation is complete already, the threads after it are in the set.
		if !ok || len(text) == 0 {
			continue
		}
		if length := addLengths(int32(min(len(text), maxLength)), s.machine.shortestRoute(a.after).length); length < best.length {
			best = route{length: length, text: text}
		}
	}
	if best.length == noPath {
		return false
	}
	if best.text != nil {
		return w.Try(string(best.text))
	}
	written := len(w.Text) + len(w.Named)
	(&finisher{Machine: s.machine, w: w, meter: s.Meter}).follow(best)
	return len(w.Text)+len(w.Named) > written
}

// finishSubmachine returns what completes a submachine's text, or the start of it if that is
// more than w has room for.
func finishSubmachine(s machine.State, w *machine.Writer) ([]byte, bool) {
	defer s.Rewind(s.Mark())
	own := machine.Writer{State: s, Room: w.Room, Tokens: w.Tokens, Random: w.Random, Search: w.Search}
	ok := own.WriteOut()
	w.Search = own.Search
	return own.Text, ok || own.IsFull()
}

// submachineLengths returns the length of each submachine's shortest text. They share a
// number of bytes that are worth writing to find out, and one that needs more counts as
// only as long as its share. One that cannot be finished counts as long.
func (p *program) submachineLengths() map[*submachine]int32 {
	const long, inAll, least = 1 << 16, 1 << 17, 16
	lengths := make(map[*submachine]int32, len(p.submachines))
	for _, sub := range p.submachines {
		w := machine.Writer{Room: max(min(inAll/len(p.submachines), long), least), Tokens: func(text string) int { return len(text) }}
		lengths[sub] = long
		if text, ok := finishSubmachine(sub.Start(), &w); ok {
			lengths[sub] = int32(len(text))
		}
	}
	return lengths
}

// shortestRoute is Dijkstra's algorithm over the returns that lie ahead of a set.
func (m *Machine) shortestRoute(s *set) route {
	if s.complete {
		return route{}
	}
	type leg struct {
		position       // from here to the end of its rule
		from     int32 // the leg before, or for a first leg the bitwise complement of its thread's index
	}
	paths := m.paths()
	done := map[position]bool{}
	var legs []leg
	var open queue
	add := func(length int32, l leg) {
		open.push(addLengths(length, paths.lengths[l.at]), int32(len(legs)))
		legs = append(legs, l)
	}
	for i, th := range s.threads {
		if th.state == nil {
			add(0, leg{position{th.at, th.call}, ^int32(i)})
		} else {
			// A pattern counts for a character at least. It may be within one, and if it
			// could end here, the threads after it are in the set themselves.
			rest := int32(max(min(th.state.Distance(), maxLength), 1))
			add(rest, leg{position{m.code[th.at].next, th.call}, ^int32(i)})
		}
	}
	for len(open) > 0 {
		length, i := open.pop()
		if legs[i].at == acceptPC {
			r := route{length: length}
			for ; i >= 0; i = legs[i].from {
				r.rests = append(r.rests, legs[i].at)
			}
			slices.Reverse(r.rests)
			r.thread = s.threads[^i]
			return r
		}
		rule := m.ruleAt(legs[i].at)
		// The first leg to end a rule in a call is the shortest. The key holds the rule's
		// number where a position has an instruction.
		if end := (position{rule, legs[i].call}); !done[end] {
			done[end] = true
			for e := range m.returnsOf(rule, end.call) {
				add(length, leg{e, i})
			}
		}
	}
	return route{length: noPath}
}

// ruleAt returns the rule that an instruction belongs to.
func (p *program) ruleAt(at pc) int32 {
	after, _ := slices.BinarySearchFunc(p.rules, at+1, func(r rule, at pc) int { return int(r.end - at) })
	return int32(after - 1)
}

// A finisher writes a route, for as long as there is room.
type finisher struct {
	*Machine
	w     *machine.Writer
	meter *machine.Meter
	guard *guard // of the word that was written last, if nothing has been since
}

func (f *finisher) follow(r route) {
	if th := r.thread; th.state != nil {
		// The way on from a pattern that could end here is the shortest only if a word bars
		// what follows.
		separated := th.char == 0 && th.state.Matches() && f.w.TryAny(f.separators)
		if !separated && !f.endPattern(th.at, th.char, th.state) {
			return
		}
	}
	paths := f.paths()
	stack := r.rests
	slices.Reverse(stack)
	for ok := true; ok && len(stack) > 0 && !f.w.IsFull(); {
		top := &stack[len(stack)-1]
		at, in := *top, f.code[*top]
		// The rest of this rule can be empty, so its caller goes on.
		if paths.lengths[at] == 0 {
			stack = stack[:len(stack)-1]
			continue
		}
		*top = in.next
		switch in.op {
		case opSplit:
			*top = paths.branches[at]
		case opCall:
			stack = append(stack, f.rules[in.arg].start)
		case opByte:
			ok = f.prepare(f.charAt(at)) && f.w.TryByte(byte(in.arg))
		case opPattern:
			ok = f.endPattern(at, 0, f.patterns[in.arg].start)
		case opToken:
			f.guard = nil
			ok = f.w.TryToken(f.tokens[in.arg].sample)
		case opSubmachine:
			text, _ := finishSubmachine(f.submachines[in.arg].Start(), f.w)
			ok = len(text) > 0 && f.prepare(rune(text[0])) && f.w.Try(string(text))
		}
	}
}

// prepare writes a separator if the next character would run into the last word.
func (f *finisher) prepare(next rune) bool {
	g := f.guard
	f.guard = nil
	return !g.bars(next) || f.w.Try(g.separator)
}

// endPattern writes the rest of a character under way, and then the rest of a match.
func (f *finisher) endPattern(at pc, char partialChar, s *regex.State) bool {
	written := len(f.w.Text)
	for char != 0 {
		var best byte
		var rest partialChar
		var next *regex.State
		for b := byte(firstContinuation); b <= lastContinuation; b++ {
			c, after := char.step(f.meter, s, b)
			if after != nil && (next == nil || c.distance(f.meter, after) < rest.distance(f.meter, next)) {
				best, rest, next = b, c, after
			}
		}
		if next == nil {
			return false
		}
		if !f.w.TryByte(best) {
			return false
		}
		char, s = rest, next
	}
	for !s.Matches() {
		r, next := towardMatch(f.meter, s)
		if next == nil || f.w.IsFull() {
			return false
		}
		if !f.prepare(r) || !f.w.Try(string(r)) {
			return false
		}
		s = next
	}
	if len(f.w.Text) > written {
		f.guard = f.table.guardOf(f.meter, thread{at: at, state: s})
	}
	return true
}

// distance returns the fewest characters after this one that lead to a match.
func (c partialChar) distance(m *machine.Meter, s *regex.State) int {
	if c.size() == 0 {
		return s.Distance()
	}
	chars, _ := c.span()
	least := regex.Unbounded
	for _, next := range s.Edges(m, chars) {
		least = min(least, next.Distance())
	}
	return least
}

// plainFirst has all characters, those that suit a text best first.
var plainFirst = []regex.Range{{Lo: ' ', Hi: ' '}, {Lo: 'a', Hi: 'z'}, {Lo: '0', Hi: '~'}, {Lo: '\n', Hi: '\n'}, {Lo: ' ', Hi: '/'},
	{Lo: 0xA1, Hi: unicode.MaxRune}, {Lo: 0, Hi: 0xA0}}

// towardMatch returns a character that brings a pattern closer to a match.
func towardMatch(m *machine.Meter, s *regex.State) (rune, *regex.State) {
	for _, span := range plainFirst {
		for chars, next := range s.Edges(m, span) {
			if next.Distance() < s.Distance() {
				return chars.Lo, next
			}
		}
	}
	return 0, nil
}
