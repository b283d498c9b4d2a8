package regex

import (
	"slices"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file finds runs. They are a shortcut for masks, so a run may be smaller than it
// could be, but all that it promises must hold.

// A Run is a set of characters that a state can read many of, in any order.
// Knowing one, a caller can accept whole families of strings without reading them.
type Run struct {
	ASCII    [2]uint64
	Wide     bool // it has every character beyond ASCII that is not [IsRare]
	All      bool // it has every character
	Length   int  // how many can be read; may be Unbounded
	Distance int  // after any of them, a match is no further than this
	Loops    bool // and can be put off for any number of characters
}

// IsRare reports whether r is one of the few characters beyond ASCII that "." or
// \S leave out. A [Run] says nothing of them, so that it can be wide for those too.
func IsRare(r rune) bool { return r >= utf8.RuneSelf && spaces.has(r) }

// commonWide has the characters that [Run.Wide] asks for.
var commonWide = normalize(append(append(charSet{{0, utf8.RuneSelf - 1}}, spaces...), surrogates...)).negate()

// Run returns a run of s that has as many letters as it can find.
func (s *State) Run(m *machine.Meter) *Run {
	run := s.run.Load()
	if run != nil {
		return run
	}
	s.a.pool.build(m, func() { run = s.repeatRun() })
	if run == nil {
		run = s.searchRun(m)
	}
	if m.Err() != nil {
		return new(Run)
	}
	s.run.Store(run)
	return run
}

// KnownRun is [State.Run] if that has been called, and otherwise nil.
func (s *State) KnownRun() *Run { return s.run.Load() }

// weightOf ranks characters by how much of a vocabulary they spell.
func weightOf(char rune) int {
	if 'a' <= char && char <= 'z' || char == ' ' {
		return 20
	}
	return 1
}

// repeatRun looks for an alternative of s that starts with a repeated class, as
// [a-z]{1,64} does, and as every pattern does that is not anchored.
func (s *State) repeatRun() *Run {
	a := s.a
	if a.hasBoundary && !s.expr.simple || s.expr.looksBehind {
		return nil // what holds after the repeat would depend on its last characters
	}
	var best *Run
	most := 0
	for _, e := range members(s.expr, or, nil) {
		if !e.startsWithRun() {
			continue
		}
		chars := e.node.parts[0].chars
		total := 0
		run := Run{Length: int(e.max), Loops: e.max == Unbounded, All: chars.covers(allChars), Wide: chars.covers(commonWide)}
		for _, r := range chars {
			for char := r.Lo; char <= r.Hi && char < utf8.RuneSelf; char++ {
				run.ASCII[char/64] |= 1 << (char % 64)
				total += weightOf(char)
			}
		}
		const fewLonger = 8 // length beyond this adds few tokens
		total *= min(run.Length, fewLonger)
		if total <= most {
			continue
		}
		if rest := a.state(e.rest, afterOther); a.isLive(rest) {
			// A match is furthest after one character, with the other required rounds to go.
			run.Distance = int(clamp(int64(max(e.min-1, 0)) + int64(rest.distance)))
			best, most = new(run), total
		}
	}
	return best
}

// searchRun follows the characters that keep together from state to state. At each step
// it keeps the classes that lead to the heaviest successor, so that every string of those
// that remain takes the same path.
func (s *State) searchRun(m *machine.Meter) *Run {
	const farthest = 24 // few tokens are longer
	a := s.a
	run := new(Run)
	weights := slices.Repeat([]int{1}, len(a.representatives)) // 0 for the classes that are not in the run
	for char := ' '; char < utf8.RuneSelf; char++ {
		weights[a.ascii[char]] += weightOf(char)
	}
	for at, kept := s, 0; run.Length < farthest; {
		next, weight := at.heaviestSuccessor(m, weights)
		// One more character of length is not worth losing over a quarter of the weight.
		if next == nil || weight < kept*3/4 {
			break
		}
		for class := range weights {
			if weights[class] > 0 && at.follow(m, int32(class)) != next {
				weights[class] = 0
			}
		}
		run.Length++
		run.Distance = max(run.Distance, next.Distance())
		kept = max(kept, weight)
		if next.key == at.key {
			run.Length = Unbounded
			run.Loops = at.key == s.key // a loop further on does not let the text come back to s
		}
		at = next
	}
	for char, class := range a.ascii {
		if weights[class] > 0 {
			run.ASCII[char/64] |= 1 << (char % 64)
		}
	}
	run.Wide = true
	for _, chars := range commonWide {
		for i := a.interval(chars.Lo); run.Wide && i < len(a.starts) && a.starts[i] <= chars.Hi; i++ {
			run.Wide = weights[a.classes[i]] > 0
		}
	}
	return run
}

// heaviestSuccessor returns the state that the greatest weight of classes leads to.
func (s *State) heaviestSuccessor(m *machine.Meter, weights []int) (best *State, most int) {
	totals := map[*State]int{}
	for class, weight := range weights {
		if weight == 0 {
			continue
		}
		if next := s.follow(m, int32(class)); next != nil {
			totals[next] += weight
			if totals[next] > most {
				best, most = next, totals[next]
			}
		}
	}
	return best, most
}
