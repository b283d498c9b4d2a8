package constraint

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/flangeway/flangeway/internal/machine"
)

// The errors of [Matcher.Completion].
var (
	// ErrNoRoom means that the text needs more tokens than it may have.
	ErrNoRoom = errors.New("constraint: no complete text fits")
	// ErrNoCompletion means that no way to complete the text was found. That takes a
	// schema with logic that is checked only at a closing bracket, one that asks for
	// hundreds of distinct items or keys, or a vocabulary that cannot spell every byte.
	// If a limit is the cause, the error wraps that too.
	ErrNoCompletion = errors.New("constraint: found no way to complete the text")
)

// Forced returns the bytes that the grammar leaves no choice about: every complete
// text goes on with them. It returns at most 4,096 at a time.
func (m *Matcher) Forced() []byte {
	if m.ends > 0 || m.state == nil {
		return nil
	}
	defer m.state.Limit()
	return machine.Forced(m.state, 4096)
}

// Completion returns at most limit tokens that would make the text complete, and
// none if it is. They spell a shortest completion, or nearly so, in as few tokens
// as the vocabulary can. The matcher stays as it is.
func (m *Matcher) Completion(limit int) ([]int, error) {
	const attempts = 12
	if m.state == nil {
		return nil, errZero
	}
	w, err := m.finish(limit, nil)
	for seed := uint64(1); err == errRefused && seed < attempts; seed++ {
		if varied, failure := m.finish(limit, rand.New(rand.NewPCG(seed, 0))); failure == nil {
			w, err = varied, nil
		}
	}
	if err != nil {
		return nil, err
	}
	tokens, ok := m.spellAll(w)
	switch {
	case !ok:
		return nil, fmt.Errorf("%w: the vocabulary cannot spell %.1000q", ErrNoCompletion, w.Text)
	case len(tokens) > limit:
		return nil, fmt.Errorf("%w under a token limit of %d: the shortest found takes %d", ErrNoRoom, limit, len(tokens))
	}
	return tokens, nil
}

var errRefused = fmt.Errorf("%w: the grammar refuses the ones tried", ErrNoCompletion)

func (m *Matcher) spell(text []byte) ([]int, bool) {
	return m.vocabulary.lexicon.Spell(text, m.vocabulary.isEnd)
}

// spellAll spells what was written, around the tokens that the grammar names.
func (m *Matcher) spellAll(w *machine.Writer) (tokens []int, ok bool) {
	from := 0
	for _, named := range w.Named {
		before, ok := m.spell(w.Text[from:named.Offset])
		if !ok {
			return nil, false
		}
		tokens, from = append(append(tokens, before...), named.Token), named.Offset
	}
	rest, ok := m.spell(w.Text[from:])
	return append(tokens, rest...), ok
}

// finish makes one attempt at writing a completion.
func (m *Matcher) finish(limit int, random *rand.Rand) (*machine.Writer, error) {
	const bytesPerToken, mostTokens = 32, 1 << 20 // no completion averages longer tokens
	m.state.Limit()
	defer m.state.Rewind(m.state.Mark())
	w := &machine.Writer{State: m.state, Room: (min(limit, mostTokens) + 1) * bytesPerToken, Random: random}
	w.Tokens = func(text string) int {
		tokens, _ := m.spell([]byte(text))
		return len(tokens)
	}
	switch ok, passed := w.WriteOut(), m.state.Limit(); {
	case ok:
		return w, nil
	case w.IsFull():
		return nil, fmt.Errorf("%w under a token limit of %d", ErrNoRoom, limit)
	case passed != nil:
		return nil, fmt.Errorf("%w: %w", ErrNoCompletion, passed)
	case w.IsOutOfWork():
		return nil, fmt.Errorf("%w: it needs too many distinct values", ErrNoCompletion)
	}
	return nil, errRefused
}
