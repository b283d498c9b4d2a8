package regex

import "unicode/utf8"

// A Run is a set of characters that a state can read many of, in any order.
// Knowing one, a caller can accept whole families of strings without reading them.
type Run struct {
	ASCII    [2]uint64
	Wide     bool // it has every character beyond ASCII that is not [IsRare]
	Length   int  // how many can be read; Unbounded if the run comes to a loop
	Distance int  // the greatest of the states on the way
	Loops    bool // every one of them leads back to the state itself
}

// IsRare reports whether r is one of the few characters beyond ASCII that "." or
// \S leave out. A [Run] says nothing of them, so that it can be wide for those too.
func IsRare(r rune) bool { return r >= utf8.RuneSelf && spaces.has(r) }

var commonWide = normalize(append(append(charSet{{0, utf8.RuneSelf - 1}}, spaces...), surrogates...)).negate()

// Run returns a run of s that has as many letters as it can find.
func (s *State) Run() *Run {
	run := s.run.Load()
	if run == nil {
		run = s.findRun()
		s.run.Store(run)
	}
	return run
}

// KnownRun is [State.Run] if that has been called, and otherwise nil.
func (s *State) KnownRun() *Run { return s.run.Load() }

func (s *State) findRun() *Run {
	const longest = 24 // few tokens are longer
	a, run := s.a, new(Run)
	weights := make([]int, len(a.samples)) // 0 for the classes that are not in the run
	for class := range weights {
		weights[class] = 1
	}
	for char := byte(' '); char < utf8.RuneSelf; char++ {
		if weights[a.ascii[char]]++; 'a' <= char && char <= 'z' || char == ' ' {
			weights[a.ascii[char]] += 20
		}
	}
	for at, kept := s, 0; run.Length < longest; {
		next, weight := at.likeliest(weights)
		if next == nil || weight < kept*3/4 {
			break
		}
		for class := range weights {
			if weights[class] > 0 && at.follow(int32(class)) != next {
				weights[class] = 0
			}
		}
		run.Length, run.Distance, kept = run.Length+1, max(run.Distance, next.Distance()), max(kept, weight)
		if next == at {
			run.Length, run.Loops = Unbounded, at == s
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
		for i := a.run(chars.Lo); run.Wide && i < len(a.starts) && a.starts[i] <= chars.Hi; i++ {
			run.Wide = weights[a.classes[i]] > 0
		}
	}
	return run
}

// likeliest returns the state that the greatest weight of classes leads to.
func (s *State) likeliest(weights []int) (best *State, most int) {
	totals := map[*State]int{}
	for class, weight := range weights {
		if weight == 0 {
			continue
		}
		if next := s.follow(int32(class)); next != nil {
			if totals[next] += weight; totals[next] > most {
				best, most = next, totals[next]
			}
		}
	}
	return best, most
}
