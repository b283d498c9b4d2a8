package constraint

import (
	"cmp"
	"fmt"
	"math"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file lets a matcher go back, and bounds what it keeps for that.
//
// A state keeps all that lies behind its first mark, and frees what it can while it has none.
// So to forget its oldest tokens, the matcher goes back to that mark and takes them again
// unmarked. It does so for many at a time, so that each token is taken at most three times.

// MaxRollback says that a [Matcher] need never take back more than so many tokens, counted from
// the furthest that it has come. Its memory then does not grow with the text, but for what the
// grammar itself must remember, such as the keys of an open object. Without it, a matcher can go
// back to its start.
func MaxRollback(tokens int) Option { return maxRollback(tokens) }

type maxRollback int

func (n maxRollback) apply(c *Constraint) { c.maxRollback = int(n) }

// A history counts a matcher's tokens. Its state has a mark from before each that is not forgotten.
type history struct {
	tokens    int   // accepted so far
	forgotten int   // how many of them have no mark
	settled   int   // how many of them cannot be taken back; no fewer than are forgotten
	recent    []int // those that have a mark, under MaxRollback
}

// Rollback takes back the last n tokens that were accepted.
func (m *Matcher) Rollback(n int) error {
	switch {
	case n < 0 || n > m.tokens:
		return fmt.Errorf("constraint: cannot roll back %d of %d tokens", n, m.tokens)
	case n > m.tokens-m.settled:
		return fmt.Errorf("constraint: cannot roll back %d tokens, since MaxRollback(%d) leaves %d", n, m.constraint.maxRollback, m.tokens-m.settled)
	case n == 0:
		return nil
	}
	m.tokens -= n
	m.ends = max(0, m.ends-n)
	m.recent = m.recent[:max(len(m.recent)-n, 0)]
	m.state.Rewind(m.tokens - m.forgotten)
	// A matcher that is used again has a new text, which must not inherit the last one's account.
	if s, ok := m.state.(interface{ HasBuilt() bool }); ok && m.tokens == 0 && s.HasBuilt() {
		m.state = m.constraint.machine.Start()
	}
	return nil
}

// record notes a token that the state has taken after a mark.
func (m *Matcher) record(token int) error {
	const leastAtOnce = 32
	m.tokens++
	kept := m.constraint.maxRollback
	if kept == math.MaxInt {
		return nil
	}
	m.recent = append(m.recent, token)
	m.settled = max(m.settled, m.tokens-kept)
	if old := m.settled - m.forgotten; old >= max(kept, leastAtOnce) {
		return m.forget(old)
	}
	return nil
}

// forget drops the marks of the oldest tokens.
func (m *Matcher) forget(old int) error {
	m.state.Rewind(0)
	for i, token := range m.recent {
		if i >= old {
			m.state.Mark()
		}
		m.state.Limit()
		isEnd := i >= len(m.recent)-m.ends
		if !isEnd && !machine.StepToken(m.state, token, m.vocabulary.Piece(token)) {
			// What the grammar had built for the token was forgotten since, and is too much for one step.
			*m = Matcher{broken: fmt.Errorf("constraint: token %d: %w", token, cmp.Or(m.state.Limit(), machine.ErrLimit))}
			return m.broken
		}
	}
	m.forgotten += old
	m.recent = append(m.recent[:0], m.recent[old:]...)
	return nil
}
