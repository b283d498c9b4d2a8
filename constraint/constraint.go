// Package constraint says which tokens may come next under a grammar. It knows
// nothing of models and needs no cgo, so it fits into any inference loop.
//
// A [Vocabulary] is made once for a model, a [Constraint] once for a grammar,
// and a [Matcher] for each sequence. At each step, either [Matcher.Fill] a mask
// or filter the logits with [Matcher.TopK]; choose a token; and [Matcher.Accept]
// it. Stop when the matcher is done.
package constraint

import (
	"errors"
	"fmt"
	"math"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
)

// The errors of a [Matcher], for use with [errors.Is]. A passed limit is
// a [*grammar.LimitError].
var (
	// ErrDeadEnd means that no token can continue the text.
	ErrDeadEnd = errors.New("constraint: no token can continue the text")
	// ErrRefused means that a token is not allowed next.
	ErrRefused = errors.New("constraint: token refused")
	// ErrShortMask means that a mask has no room for the whole vocabulary.
	ErrShortMask = errors.New("constraint: the mask is too short")
)

// A Constraint is a grammar seen through a vocabulary. Make one with [New]. It is
// safe for concurrent use.
type Constraint struct {
	machine     machine.Machine
	vocabulary  *Vocabulary
	maxRollback int
}

// An Option changes how a [Constraint] works.
type Option interface{ apply(*Constraint) }

// New joins a grammar and a vocabulary. It is cheap: the work is in those two. It
// fails if the grammar names a token that the vocabulary does not have.
func New(g *grammar.Grammar, v *Vocabulary, opts ...Option) (*Constraint, error) {
	c := &Constraint{machine: machine.Of(g).Machine, vocabulary: v, maxRollback: math.MaxInt}
	if c.machine == nil {
		return nil, errors.New("constraint: the grammar is nil or zero")
	}
	if v == nil || v.lexicon == nil {
		return nil, errors.New("constraint: the vocabulary is nil or zero")
	}
	if binder, ok := c.machine.(machine.Binder); ok {
		var err error
		if c.machine, err = binder.Bind(v); err != nil {
			return nil, fmt.Errorf("constraint: %w", err)
		}
	}
	for _, opt := range opts {
		if opt != nil {
			opt.apply(c)
		}
	}
	if c.maxRollback < 0 {
		return nil, fmt.Errorf("constraint: MaxRollback is %d, and must not be negative", c.maxRollback)
	}
	return c, nil
}

// Start returns a matcher for a new, empty sequence. That of a nil or zero Constraint is zero.
func (c *Constraint) Start() *Matcher {
	if c == nil || c.machine == nil {
		return &Matcher{}
	}
	return &Matcher{constraint: c, vocabulary: c.vocabulary, state: c.machine.Start()}
}
