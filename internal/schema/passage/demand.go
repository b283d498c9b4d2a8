package passage

import (
	"slices"
	"sync"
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
func (d Demand) Next(m *machine.Meter, r rune) (Demand, bool) {
	d.State = d.State.Next(m, r)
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
// What a search builds counts against a grammar's limit on automata, and so does the time of a
// long one. A search that passes the limit finds nothing. What searches remember is forgotten
// once it has grown large.
type Set struct {
	*index
	starts []int32 // those of the index, in order, but for some from which no passage will do
	budget *machine.Budget

	mu    sync.Mutex
	meter *machine.Meter // of the search that holds the lock
	runner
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
func NewSet(m *machine.Meter, source *Source, d Demand, budget *machine.Budget) *Set {
	x := source.index()
	s := &Set{index: x, starts: x.sorted, budget: budget}
	if d.State.MatchesAll() {
		return s
	}
	s.lock(m)
	defer s.unlock()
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
		s.spend(startSize * count)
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

func (s *Set) lock(m *machine.Meter) {
	s.mu.Lock()
	s.meter = m
}

// unlock forgets what searches remember if that is much, or if a passed limit has made it wrong.
func (s *Set) unlock() {
	const keptOneIn = 4
	if s.hasFailed() || s.size > s.budget.AutomatonBytes/keptOneIn {
		s.runner = runner{}
	}
	s.meter = nil
	s.mu.Unlock()
}

func (s *Set) hasFailed() bool { return s.meter.Err() != nil }

// charge accounts for bytes that are remembered.
func (s *Set) charge(bytes int) {
	s.size += bytes
	s.spend(bytes)
}

// spend counts against the limit.
func (s *Set) spend(bytes int) {
	s.meter.Automata += int64(bytes)
	if s.meter.Automata > int64(s.budget.AutomatonBytes) {
		s.fail()
	}
}

func (s *Set) fail() {
	s.meter.Fail(s.budget.Passed(machine.AutomatonBytes, "the source takes too long to search for the passages that fit the schema"))
}

// pay runs a search with all the steps that the meter has left, and counts those that it
// takes. A search counts its steps down, and gives up when they are below zero.
func (s *Set) pay(search func(steps *int)) {
	room := max(int64(s.budget.AutomatonBytes)-s.meter.Automata, 0)
	allowed := int(min(stepsPerByte*room, regex.Unbounded))
	steps := allowed
	search(&steps)
	s.spend((allowed - steps) / stepsPerByte)
	if steps < 0 {
		s.fail()
	}
}

// allows reports whether an end at a distance is near enough.
func (d Demand) allows(distance int32) bool { return distance != never && distance <= d.Max }

// Meets reports whether the string can go on to quote a passage in a way that meets d.
func (p Place) Meets(m *machine.Meter, d Demand) bool {
	if d.Min == 0 && d.Max >= p.set.longest && d.State.MatchesAll() {
		return true // The next end of any occurrence will do.
	}
	return p.Distance(m, d) != never
}

// Distance returns the characters in which the string can end and meet d, or
// [regex.Unbounded] if it cannot.
//
// They are the fewest for the first occurrence that can, and another may need fewer. That
// occurrence is still the first after its next character, so some character always leads
// to a smaller distance.
func (p Place) Distance(m *machine.Meter, d Demand) int32 {
	if m.Err() != nil {
		return never
	}
	s := p.set
	hasPattern := !d.State.MatchesAll()
	if hasPattern {
		s.lock(m)
		defer s.unlock()
	}
	steps := quickSteps
	distance := p.search(d, &steps)
	if steps >= 0 {
		return distance
	}
	if !hasPattern {
		s.lock(m)
		defer s.unlock()
	}
	distance, known := s.costly[question{p, d}]
	if !known {
		const answerSize = 96
		s.pay(func(steps *int) { distance = p.search(d, steps) })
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
