package schema

import (
	"github.com/flangeway/flangeway/internal/machine"
)

// This file bounds the work of building and of checking, and the depth of their recursion.
//
// Work is counted in steps and not in time, so that a limit does not depend on the
// computer. The numbers in the calls of spend are rough weights, where 1 is about one
// comparison of two disjuncts. They decide when a limit is passed and when a negation
// becomes a check, so changing one can change what a large schema does.

// maxChain bounds the subschemas that apply one within another, whatever the limits are
// set to. The recursion over them then stays far within Go's stack.
const maxChain = 50_000

var errLongChain = machine.Fixed(maxChain, "too many subschemas and references lie one within another")

// An abort carries an error out of deep recursion, up to [catch].
type abort struct{ err error }

// catch runs f, and returns the error with which it aborted, if it did.
func catch(f func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			a, ok := r.(abort)
			if !ok {
				panic(r)
			}
			err = a.err
		}
	}()
	f()
	return nil
}

// must aborts if there is an error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(abort{err})
	}
	return value
}

// A meter counts the work of one pass: roughly, the disjuncts made or compared.
type meter struct {
	*machine.Meter // of the text that the pass is for
	budget         *machine.Budget
	work, limit    int64
	chain          int // how many subschemas lie one within another at this point
}

// spend counts work, and aborts once it is past the limit.
func (m *meter) spend(work int) {
	m.work += int64(work)
	if m.work > m.limit {
		panic(abort{m.budget.Passed(machine.Work, "the schema's alternatives take too long to work out")})
	}
}

// check aborts if an automaton has passed its limit, since its answer may then be wrong.
func (m *meter) check() { must(0, m.Err()) }

// descend is a step into a subschema, which ascend undoes.
func (m *meter) descend() {
	m.chain++
	if m.chain > maxChain {
		panic(abort{errLongChain})
	}
	m.spend(1)
}

func (m *meter) ascend() { m.chain-- }

// build runs one pass of lazy building, under the lock and the limits. An error is the meter's too.
//
// What a pass builds is kept, and one mask may start many. So all the passes of one text
// together have a bound too: that of two. Both bounds grow by a share for each subschema, so
// that a schema that is merely long does not pass them.
func (s *Schema) build(m *machine.Meter, f func()) error {
	if m.Err() != nil {
		return m.Err()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	forOnePass := int64(s.budget.Work) + s.share/4
	automata := m.Automata
	err := s.run(m, min(forOnePass, s.mostForOneText()-m.Logic), f)
	m.Logic += s.work
	s.built.Add(s.work + (m.Automata-automata)/bytesPerStep)
	m.Fail(err)
	return err
}

// workPerNode is the share of a subschema.
const workPerNode = 16

// bytesPerStep converts what automata build into work, as their default limits compare.
const bytesPerStep = 32

func (s *Schema) mostForOneText() int64 { return 2*int64(s.budget.Work) + s.share }

// IsOvergrown reports whether texts together have made s build as much as one may. Further
// texts should then have [Schema.Renew], so that memory stays bounded.
func (s *Schema) IsOvergrown() bool { return s.built.Load() > s.mostForOneText() }

// run is a pass for a caller that holds the lock.
func (s *Schema) run(m *machine.Meter, limit int64, f func()) error {
	s.pass++
	s.Meter, s.work, s.limit, s.chain = m, 0, limit, 0 // The budget stays, since it is read without the lock.
	// An aborted pass leaves these as they were deep in its recursion.
	s.depth = 0
	s.nesting = 0
	s.counting = nil
	return catch(f)
}
