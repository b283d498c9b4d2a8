package schema

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file is how a machine runs the checks, at a container's closing bracket.

// Checks are what a container must still pass when it ends.
type Checks struct{ list *check }

// Exist reports whether there is anything to pass.
func (c Checks) Exist() bool { return c.list != nil }

// WorkPerByte is the share that each byte of a text has in the work of checking it, so
// that a text which is merely long passes no limit.
const WorkPerByte = 64

// A Checker runs the checks of any number of alternatives on one container's text.
type Checker struct {
	Text   []byte
	Budget *machine.Budget

	meter    *meter
	value    *jsonvalue.Value
	err      error             // of parsing
	verdicts map[*node]verdict // alternatives often share checks
}

// Passes reports whether the text passes. The error is a passed limit.
func (c *Checker) Passes(checks Checks) (ok bool, err error) {
	if c.meter == nil {
		// The automata get a meter of their own, since a long text has a share that its last byte has not.
		automata := &machine.Meter{Automata: -c.share()}
		// The work starts at 1, so that [Checker.Work] shows that a check was run.
		c.meter = &meter{Meter: automata, budget: c.Budget, work: 1, limit: int64(c.Budget.Work) + WorkPerByte*int64(len(c.Text))}
		c.value, c.err = ParseText(c.Text, c.Budget)
	}
	err = catch(func() {
		x := validator{c.meter}
		value := must(c.value, c.err)
		ok = true
		for next := checks.list; next != nil && ok; next = next.next {
			x.spend(1)
			if _, known := c.verdicts[next.node]; !known {
				put(&c.verdicts, next.node, x.node(next.node, value, nil))
			}
			// A "maybe" fails, since a complete text must surely be valid.
			ok = c.verdicts[next.node] == yes
		}
	})
	return ok && err == nil, err
}

// Work returns the steps that the checks took, which is 0 only if none was run.
func (c *Checker) Work() int64 {
	if c.meter == nil {
		return 0
	}
	return c.meter.work + (c.meter.Automata+c.share())/bytesPerStep
}

// share is what automata may build for the text beyond their limit: as much as its free work is worth.
func (c *Checker) share() int64 { return WorkPerByte * bytesPerStep * int64(len(c.Text)) }

// ParseText parses a part of a text that a machine has taken. A tree takes far more memory
// than its text, so it is held to the limit on elements, which is the only error.
func ParseText(text []byte, budget *machine.Budget) (*jsonvalue.Value, error) {
	own := machine.Budget{Limits: machine.Limits{Elements: budget.Elements, Depth: machine.MaxDepth}}
	v, err := jsonvalue.ParseWithin(string(text), &own)
	if err != nil {
		return nil, budget.Passed(machine.Elements, "an array or an object that is judged as a whole has too many values")
	}
	return v, nil
}
