package constraint

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/vocab"
)

// The errors of [Matcher.Completion].
var (
	// ErrNoRoom means that a shortest completion needs more tokens than it may have, and at the
	// start of a text that no completion in long tokens was found either.
	ErrNoRoom = errors.New("constraint: no complete text fits")
	// ErrNoCompletion means that the search gave up, and there may well be a completion. That
	// takes a schema with logic that is checked only at a closing bracket, one that asks for
	// hundreds of distinct arrays or objects, or a vocabulary that cannot spell every byte. If a limit is the
	// cause, the error wraps that too.
	ErrNoCompletion = errors.New("constraint: found no way to complete the text")
)

var errRefused = fmt.Errorf("%w: the grammar refuses the ones tried", ErrNoCompletion)

// Completion returns at most limit tokens that would make the text complete, and
// none if it is. They spell a shortest completion, or nearly so, in as few tokens
// as the vocabulary can. The matcher stays as it is.
//
// A long completion is remembered, so that asking again after each token takes little time.
func (m *Matcher) Completion(limit int) ([]int, error) {
	const attempts = 12
	if m.state == nil {
		return nil, cmp.Or(m.broken, errZero)
	}
	tokens, err := m.finish(limit, nil)
	// The search is slow, and so is only for the start, where the answer decides if anything is written.
	if m.tokens == 0 && tokens != nil && errors.Is(err, ErrNoRoom) {
		if text, ok := m.completeInLongTokens(limit); ok {
			return text, nil
		}
	}
	for seed := uint64(1); err == errRefused && seed < attempts; seed++ {
		if varied, failure := m.finish(limit, rand.New(rand.NewPCG(seed, 0))); failure == nil {
			return varied, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return tokens, nil
}

// finish makes one attempt at a completion. One that merely has too many tokens comes with its error.
func (m *Matcher) finish(limit int, random *rand.Rand) ([]int, error) {
	const mostBytes = 32 << 20
	m.state.Limit()
	defer m.state.Rewind(m.state.Mark())
	l := m.vocabulary.lexicon
	longest := max(l.All.Height(), 1)
	room := min(max(limit, 0), mostBytes/longest) * longest
	w := &machine.Writer{State: m.state, Room: room, Random: random}
	w.Tokens = func(text string) int {
		tokens, _ := l.AppendTokens(nil, l.Spell([]byte(text), vocab.Spelling{}, m.vocabulary.isEnd))
		return len(tokens)
	}
	var passed []landmark
	var rest vocab.Spelling
	w.Arrive = func(key uint64) (isKnown bool) {
		if rest, isKnown = m.waysOn[key]; !isKnown {
			passed = append(passed, landmark{key, len(w.Text)})
		}
		return isKnown
	}

	// Only a search that made no guess has found that nothing shorter will do.
	tooLong := func(reason string) error {
		if w.Guesses > 0 {
			return fmt.Errorf("%w in %d tokens: the search gave up", ErrNoCompletion, limit)
		}
		return fmt.Errorf("%w under a token limit of %d%s", ErrNoRoom, limit, reason)
	}
	switch ok, limitErr := w.WriteOut(), m.state.Limit(); {
	case ok:
	case w.IsFull() && limit > mostBytes/longest:
		return nil, fmt.Errorf("%w: the search gave up after %d bytes", ErrNoCompletion, room)
	case w.IsFull():
		return nil, tooLong("")
	case limitErr != nil:
		return nil, fmt.Errorf("%w: %w", ErrNoCompletion, limitErr)
	case w.IsOutOfWork():
		return nil, fmt.Errorf("%w: it needs too many distinct values", ErrNoCompletion)
	default:
		return nil, errRefused
	}

	tokens, last, ok := m.spell(w, rest)
	if !ok {
		return nil, fmt.Errorf("%w: the vocabulary cannot spell %.1000q", ErrNoCompletion, w.Text)
	}
	const manyLandmarks = 8
	if len(passed) >= manyLandmarks && w.Guesses == 0 && w.Named == nil {
		m.waysOn = make(map[uint64]vocab.Spelling, len(passed))
		for _, l := range passed {
			m.waysOn[l.key] = last.From(l.offset)
		}
	}
	if len(tokens) > limit {
		return tokens, tooLong(fmt.Sprintf(": the shortest found takes %d", len(tokens)))
	}
	return tokens, nil
}

// A landmark is a point in a completion, which a later one may come to again.
type landmark struct {
	key    uint64
	offset int
}

// spell returns the tokens of what was written and then the rest, around those that the grammar
// names. It also returns the spelling from the last of those on.
func (m *Matcher) spell(w *machine.Writer, rest vocab.Spelling) (tokens []int, last vocab.Spelling, ok bool) {
	l, from := m.vocabulary.lexicon, 0
	for _, named := range w.Named {
		if tokens, ok = l.AppendTokens(tokens, l.Spell(w.Text[from:named.Offset], vocab.Spelling{}, m.vocabulary.isEnd)); !ok {
			return nil, last, false
		}
		tokens, from = append(tokens, named.Token), named.Offset
	}
	last = l.Spell(w.Text[from:], rest, m.vocabulary.isEnd)
	tokens, ok = l.AppendTokens(tokens, last)
	return tokens, last, ok
}
