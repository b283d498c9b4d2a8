package passage

import (
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// A Demand is what the rest of a string must meet, besides quoting a passage.
type Demand struct {
	State    *regex.State // never nil
	Min, Max int32        // in characters
}

// Next returns what is left of the demand after r, or false if it plainly cannot be met.
func (d Demand) Next(r rune) (Demand, bool) {
	d.State = d.State.Next(r)
	d.Min = max(d.Min-1, 0)
	if d.Max != regex.Unbounded {
		d.Max--
	}
	return d, d.State != nil && d.State.Distance() <= int(d.Max)
}

// never is the distance to an end that cannot be reached.
const never = regex.Unbounded

// A Set is the passages of a source that meet one demand. It is safe for concurrent use.
//
// What it builds and remembers counts against a grammar's limit on automata, and so does the
// time of long searches. Past that limit it takes no wrong string, but may refuse right ones.
type Set struct {
	*index
	starts []int32 // those of the index, in order, but for some from which no passage will do
	budget *machine.Budget
	failed atomic.Bool

	mu sync.Mutex
	runner
	costly map[question]int32 // the distances that were paid for, and so are kept
}

type question struct {
	place  Place
	demand Demand
}

// A step is the reading of one character of the source.
const (
	stepsPerByte = 4       // of the limit on automata
	quickSteps   = 1 << 10 // a search of no more is free, and is not remembered
)

// NewSet returns the passages that meet a demand, whose Min must be at least 1.
func NewSet(source *Source, d Demand, budget *machine.Budget) *Set {
	x := source.index()
	s := &Set{index: x, starts: x.sorted, budget: budget}
	if d.State.MatchesAll() {
		return s
	}
	// Going through the starts in the order of the text lets each use the notes of the last.
	kept, count := newPositions(len(x.text)), 0
	s.pay(func(steps *int) {
		first := s.threadsOf(d, false)
		for at := 0; at < len(x.text) && *steps >= 0; at++ {
			if !x.isStart(at) {
				continue
			}
			if distance, _ := s.run(first, at, steps); d.allows(distance) {
				kept.add(at)
				count++
			}
		}
	})
	if count < len(x.sorted) {
		const startSize = 4
		s.charge(startSize * count)
		s.starts = slices.Grow([]int32(nil), count)
		for _, at := range x.sorted {
			if kept.has(int(at)) {
				s.starts = append(s.starts, at)
			}
		}
	}
	return s
}

// Start returns the place of the empty string.
func (s *Set) Start() Place { return Place{set: s, hi: int32(len(s.starts))} }

// Err returns the limit, if any, that makes the place refuse strings that it has.
func (p Place) Err() error {
	if p.set.failed.Load() {
		return p.set.budget.Passed(machine.AutomatonBytes, "the source takes too long to search for the passages that fit the schema")
	}
	return nil
}

// charge accounts for bytes.
func (s *Set) charge(bytes int) {
	if s.budget.Automata.Add(int64(bytes)) > int64(s.budget.AutomatonBytes) {
		s.failed.Store(true)
	}
}

// pay runs a search with all the steps that the budget has left, and charges those that it
// takes. A search counts its steps down, and gives up when they are below zero.
func (s *Set) pay(search func(steps *int)) {
	room := max(int64(s.budget.AutomatonBytes)-s.budget.Automata.Load(), 0)
	allowed := int(min(stepsPerByte*room, regex.Unbounded))
	steps := allowed
	search(&steps)
	s.charge((allowed - steps) / stepsPerByte)
	if steps < 0 {
		s.failed.Store(true)
	}
}

// allows reports whether an end at a distance is near enough.
func (d Demand) allows(distance int32) bool { return distance != never && distance <= d.Max }

// Meets reports whether the string can go on to quote a passage in a way that meets d.
func (p Place) Meets(d Demand) bool {
	if d.Min == 0 && d.Max >= p.set.longest && d.State.MatchesAll() {
		return true // The next end of any occurrence will do.
	}
	return p.Distance(d) != never
}

// Distance returns the characters in which the string can end and meet d, or
// [regex.Unbounded] if it cannot.
//
// They are the fewest for the first occurrence that can, and another may need fewer. That
// occurrence is still the first after its next character, so some character always leads
// to a smaller distance.
func (p Place) Distance(d Demand) int32 {
	s := p.set
	hasPattern := !d.State.MatchesAll()
	if hasPattern {
		s.mu.Lock()
		defer s.mu.Unlock()
	}
	steps := quickSteps
	distance := p.search(d, &steps)
	if steps >= 0 {
		return distance
	}
	if !hasPattern {
		s.mu.Lock()
		defer s.mu.Unlock()
	}
	distance, known := s.costly[question{p, d}]
	if known {
		return distance
	}
	s.pay(func(steps *int) { distance = p.search(d, steps) })
	if !s.failed.Load() {
		const answerSize = 96
		s.charge(answerSize)
		if s.costly == nil {
			s.costly = map[question]int32{}
		}
		s.costly[question{p, d}] = distance
	}
	return distance
}

// search is Distance within some steps. If d has a pattern, the caller must hold the lock.
func (p Place) search(d Demand, steps *int) int32 {
	const stepsPerOccurrence = 8
	if d.Min > d.Max {
		return never
	}
	inSpace := p.inSpace()
	var first *threads
	if !d.State.MatchesAll() {
		first = p.set.threadsOf(d, inSpace)
	}
	for i := p.lo; i < p.hi && *steps >= 0; {
		var distance int32
		var readTo int
		if first == nil {
			distance, readTo = p.set.nextEnd(p.at(i), d, inSpace, steps)
		} else {
			distance, readTo = p.set.run(first, p.at(i), steps)
		}
		if d.allows(distance) {
			return max(distance, d.Min)
		}
		*steps -= stepsPerOccurrence
		i = p.skipAlike(i, readTo)
	}
	return never
}

// nextEnd returns the characters from a position to the first end that gives a string one
// of d's lengths, and how far it has read. A string with whitespace can be stretched to any
// greater length, so for it an end may come before Min.
func (x *index) nextEnd(at int, d Demand, stretches bool, steps *int) (distance int32, readTo int) {
	for ; *steps >= 0; *steps-- {
		if x.isEnd(at) && (distance >= d.Min || stretches) {
			return distance, at
		}
		if at == len(x.text) || distance == d.Max {
			break
		}
		r, size := utf8.DecodeRuneInString(x.text[at:])
		stretches = stretches || r == ' '
		at += size
		distance++
	}
	return never, at
}
