package constraint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/vocab"
	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// A Matcher follows one sequence of tokens. It comes from [Constraint.Start], and
// is not safe for concurrent use. A call that fails leaves it as it was. The zero
// Matcher allows nothing.
type Matcher struct {
	constraint *Constraint
	vocabulary *Vocabulary
	state      machine.State
	broken     error // why it has no state, unless it is zero
	history
	ends   int                       // how many of the tokens, at the end, are end tokens
	waysOn map[uint64]vocab.Spelling // by the landmarks of the last long completion; never changed

	// Scratch space of TopK.
	mask Mask
	best []candidate
	kept []int
}

var errZero = errors.New("constraint: the matcher is zero, or its constraint is; use New and Start")

// Fill overwrites all of mask with the tokens that are allowed next. Those are
// the ordinary tokens whose bytes keep the text a prefix or complete, the end
// tokens if it is complete now, and any tokens that the grammar names at this point.
//
// The error is [ErrShortMask] if mask is shorter than [Vocabulary.NewMask]'s, and
// [ErrDeadEnd] if the text is not complete and no token is allowed. It wraps a
// [*grammar.LimitError] if a limit keeps the mask from being worked out. Tokens that
// would nest the text too deeply are only left out, as long as there are others.
func (m *Matcher) Fill(mask Mask) error {
	if m.state == nil {
		return cmp.Or(m.broken, errZero)
	}
	v := m.vocabulary
	words := v.maskWords()
	if len(mask) < words {
		return fmt.Errorf("%w: it has %d words, and %d tokens need %d", ErrShortMask, len(mask), v.Len(), words)
	}
	if m.ends > 0 {
		clear(mask)
	} else {
		clear(mask[words:])
		if err := v.lexicon.Fill(m.state, mask[:words]); err != nil {
			return fmt.Errorf("constraint: %w", cmp.Or(m.state.Limit(), err))
		}
	}
	complete, limit := m.Complete(), m.state.Limit()
	for _, token := range v.ends {
		bitmask.Set(mask, token, complete || machine.Names(m.state, token))
	}
	switch {
	// The limit on depth only bars an opening bracket, so the mask stands. Any other may have cut it short.
	case limit != nil && !machine.TextDepth.Caused(limit):
		return fmt.Errorf("constraint: %w", limit)
	case complete || !mask.isEmpty():
		return nil
	case limit != nil:
		return fmt.Errorf("constraint: %w", limit)
	}
	return fmt.Errorf("%w: expected %s", ErrDeadEnd, m.expected(nil))
}

// Accept appends a token to the sequence. If [Matcher.Fill] would not allow it,
// the error is [ErrRefused], or wraps [grammar.ErrLimit] if a limit is the cause.
// Only more end tokens can follow an end token.
func (m *Matcher) Accept(token int) error {
	if m.state == nil {
		return cmp.Or(m.broken, errZero)
	}
	if mark := m.state.Mark(); !m.take(token) {
		m.state.Rewind(mark)
		return m.refusal(token)
	}
	return m.record(token)
}

// Validate returns how many tokens of a draft [Matcher.Accept] would take, one after the other,
// and leaves the matcher as it is. It makes no mask and no message, so it suits speculative
// decoding. If a limit kept out the next token, the error wraps [grammar.ErrLimit].
func (m *Matcher) Validate(draft []int) (int, error) {
	if m.state == nil {
		return 0, cmp.Or(m.broken, errZero)
	}
	defer m.state.Rewind(m.state.Mark())
	defer func(ends int) { m.ends = ends }(m.ends)
	for i, token := range draft {
		if !m.take(token) {
			return i, m.limitAt(token)
		}
	}
	return len(draft), nil
}

// take moves past a token. If it reports false, the state may have taken a part of it.
func (m *Matcher) take(token int) bool {
	m.state.Limit() // forget any that an earlier token met on the side
	v := m.vocabulary
	if v.isEnd(token) && m.Complete() {
		m.ends++
		return true
	}
	return m.ends == 0 && v.has(token) && machine.StepToken(m.state, token, v.Piece(token))
}

// limitAt returns the limit that has just kept out a token, or nil if the grammar did.
func (m *Matcher) limitAt(token int) error {
	if limit := m.state.Limit(); limit != nil {
		return fmt.Errorf("constraint: token %d: %w", token, limit)
	}
	return nil
}

// refusal says why a token is not allowed.
func (m *Matcher) refusal(token int) error {
	v := m.vocabulary
	piece := v.Piece(token)
	switch limit := m.limitAt(token); {
	case limit != nil:
		return limit
	case v.isEnd(token):
		return fmt.Errorf("%w: %d is an end token, expected %s", ErrRefused, token, m.expected(nil))
	case !v.has(token):
		return fmt.Errorf("%w: %d is not among the vocabulary's %d tokens", ErrRefused, token, v.Len())
	case len(piece) == 0:
		return fmt.Errorf("%w: %d is a special token", ErrRefused, token)
	case m.ends > 0:
		return fmt.Errorf("%w: %d %q follows an end token", ErrRefused, token, piece)
	}
	defer m.state.Rewind(m.state.Mark())
	n := machine.Feed(m.state, piece)
	return fmt.Errorf("%w: %d %q at its byte %d, expected %s", ErrRefused, token, piece, n, m.expected(piece[n:]))
}

func (m *Matcher) expected(refused []byte) string {
	what, pointer := m.state.Expected(string(refused))
	if pointer != "" {
		what += " at " + pointer
	}
	return machine.Clip(what, machine.LongestPart)
}

// Clone returns an independent copy of m, which can be rolled back as far as m.
func (m *Matcher) Clone() *Matcher {
	if m.state == nil {
		return &Matcher{broken: m.broken}
	}
	c := &Matcher{constraint: m.constraint, vocabulary: m.vocabulary, state: m.state.Clone(), history: m.history, ends: m.ends, waysOn: m.waysOn}
	c.recent = slices.Clone(m.recent)
	return c
}

// Complete reports whether the text may end here.
func (m *Matcher) Complete() bool { return m.state != nil && m.state.Complete() }

// Done reports whether the text must end here, because nothing can be added to
// it or because an end token was accepted.
func (m *Matcher) Done() bool { return m.ends > 0 || m.state != nil && m.state.Done() }
