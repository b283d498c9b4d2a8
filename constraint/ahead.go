package constraint

import (
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/internal/machine"
)

// The errors of [Matcher.Completion].
var (
	// ErrNoRoom means that the text needs more tokens than it may have.
	ErrNoRoom = errors.New("constraint: no complete text fits")
	// ErrNoCompletion means that no way to complete the text was found. That takes a
	// grammar that may dead-end, or a vocabulary that cannot spell every byte.
	ErrNoCompletion = errors.New("constraint: found no way to complete the text")
)

// Forced returns the bytes that the grammar leaves no choice about: every complete
// text goes on with them. It returns at most 4,096 at a time.
func (m *Matcher) Forced() []byte {
	if m.ends > 0 {
		return nil
	}
	defer m.state.Limit()
	return machine.Forced(m.state, 4096)
}

// Completion returns at most limit tokens that would make the text complete, and
// none if it is. They spell a shortest completion, or nearly so, in as few tokens
// as the vocabulary can. The matcher stays as it is.
func (m *Matcher) Completion(limit int) ([]int, error) {
	const bytesPerToken = 32 // more than any completion averages
	defer m.state.Limit()
	defer m.state.Rewind(m.state.Mark())
	w := &machine.Writer{State: m.state, Room: min(limit, 1<<24) * bytesPerToken}
	for !w.Complete() {
		if w.IsFull() {
			return nil, fmt.Errorf("%w in %d tokens", ErrNoRoom, limit)
		}
		if !m.state.Finish(w) {
			return nil, ErrNoCompletion
		}
	}
	tokens, ok := m.vocabulary.lexicon.Spell(w.Text, m.vocabulary.isEnd)
	switch {
	case !ok:
		return nil, fmt.Errorf("%w: the vocabulary cannot spell %q", ErrNoCompletion, w.Text)
	case len(tokens) > limit:
		return nil, fmt.Errorf("%w in %d tokens: the shortest takes %d", ErrNoRoom, limit, len(tokens))
	}
	return tokens, nil
}
