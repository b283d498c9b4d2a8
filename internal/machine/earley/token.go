package earley

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// This file has the terminals that are tokens.

// A tokenClass is a set of tokens as a terminal. Without a vocabulary it is empty.
type tokenClass struct {
	name      string
	exclusive bool // see [rules.Token]
	mask      []uint32
	sample    int // one of its tokens, for completions
}

type tokenKey struct {
	name      string
	exclusive bool
}

func (c *compiler) emitToken(e rules.Token, next pc) pc {
	c.namesTokens = true
	name := describeToken(e)
	start := failPC
	// Without a vocabulary there is only text; see [rules.Token]. Ids still get a terminal,
	// which nothing matches, so that the grammar is not taken for an empty one.
	if c.vocabulary == nil {
		if e.Except {
			anyChar := regex.Class(nil, true) // the negation of no characters
			return c.emitPattern(rules.Pattern{Pattern: regex.Repeat(anyChar, 1, regex.Unbounded)}, next)
		}
		for _, spelling := range e.Names {
			if !e.Optional {
				start = c.either(c.emit(rules.Literal(spelling), next), start)
			}
		}
		if len(e.IDs) == 0 {
			return start
		}
	}
	key := tokenKey{name, e.Exclusive}
	id, ok := c.tokenIDs[key]
	if !ok {
		if !c.spend(classCost(e, c.vocabulary)) {
			return failPC
		}
		class, err := newTokenClass(name, e, c.vocabulary)
		if class == nil {
			return c.fail(err)
		}
		id = int32(len(c.tokens))
		c.tokenIDs[key] = id
		c.tokens = append(c.tokens, class)
	}
	return c.either(c.add(opToken, next, id), start)
}

func describeToken(e rules.Token) string {
	names := slices.Clone(e.Names)
	for _, r := range e.IDs {
		if r.Lo == r.Hi {
			names = append(names, fmt.Sprint(r.Lo))
		} else {
			names = append(names, fmt.Sprint(r.Lo, " to ", r.Hi))
		}
	}
	switch list := strings.Join(names, ", "); {
	case e.Except && list == "":
		return "any token"
	case e.Except:
		return "any token but " + list
	case e.Optional:
		return "the special token " + list
	default:
		return "the token " + list
	}
}

// classCost is what the mask of a class, and the searches that fill it, count for among
// the elements.
func classCost(e rules.Token, v machine.Vocabulary) int {
	if v == nil {
		return 1
	}
	const searchCost, tokensPerElement = 4, 128 // a search looks at each token's bytes
	tokens := int64(v.Len())
	for _, r := range e.IDs {
		tokens += int64(min(r.Hi-r.Lo, v.Len()))
	}
	for _, name := range e.Names {
		if _, special := v.Special(name); !special && !e.Optional {
			tokens += searchCost * int64(v.Len())
		}
	}
	if e.Except {
		tokens += searchCost * int64(v.Len())
	}
	return int(min(tokens/tokensPerElement, rules.Unbounded))
}

// newTokenClass returns nil and no error for a class that the vocabulary leaves empty.
func newTokenClass(name string, e rules.Token, v machine.Vocabulary) (*tokenClass, error) {
	class := &tokenClass{name: name, exclusive: e.Exclusive}
	if v == nil {
		return class, nil
	}
	ranges := slices.Clone(e.IDs)
	for _, spelling := range e.Names {
		token, ok := v.Special(spelling)
		// A name that is no special token may spell an ordinary one, unless it is optional.
		for id := 0; !ok && !e.Optional && id < v.Len(); id++ {
			token = id
			ok = string(v.Piece(id)) == spelling
		}
		if ok {
			ranges = append(ranges, rules.IDRange{Lo: token, Hi: token})
		} else if !e.Optional {
			return nil, fmt.Errorf("the grammar names the token %s, which the vocabulary does not have", spelling)
		}
	}
	if len(ranges) == 0 && !e.Except {
		return nil, nil
	}
	class.mask = make([]uint32, (v.Len()+31)/32)
	for _, r := range ranges {
		if r.Lo < 0 || r.Hi >= v.Len() {
			return nil, fmt.Errorf("the grammar names token %d, and the vocabulary has %d tokens", r.Hi, v.Len())
		}
		for token := r.Lo; token <= r.Hi; token++ {
			bitmask.Set(class.mask, token, true)
		}
	}
	// Except takes the other ordinary tokens. Special ones have no piece, and stay out.
	for token := 0; e.Except && token < v.Len(); token++ {
		bitmask.Set(class.mask, token, !bitmask.Has(class.mask, token) && len(v.Piece(token)) > 0)
	}
	for i, word := range class.mask {
		if word != 0 {
			class.sample = 32*i + bits.TrailingZeros32(word)
			return class, nil
		}
	}
	return nil, nil
}

// NamesTokens implements [machine.TokenState].
func (s *state) NamesTokens() bool {
	return s.set.namesTokens || slices.ContainsFunc(s.machine.markerTokens, s.takesMarker)
}

// Names implements [machine.TokenState].
func (s *state) Names(token int) bool {
	_, isMarker := s.markerOf(token)
	return isMarker || s.awaits(token)
}

// awaits reports whether a terminal names a token.
func (s *state) awaits(token int) bool {
	return s.set.namesTokens && slices.ContainsFunc(s.set.threads, func(th thread) bool { return s.machine.waitsFor(th, token) })
}

func (p *program) waitsFor(th thread, token int) bool {
	in := p.code[th.at]
	return in.op == opToken && bitmask.Has(p.tokens[in.arg].mask, token)
}

// StepToken implements [machine.TokenState].
func (s *state) StepToken(token int, piece []byte) bool {
	if s.holdsTooMuch(s.kept) {
		return s.Refuse(s.machine.budget.TooMuchKept())
	}
	t := &s.machine.table
	before, newest := s.set, s.newest
	if spelling, ok := s.markerOf(token); ok {
		machine.Feed(s, spelling)
	} else if s.awaits(token) {
		next, exclusive, err := t.stepToken(s.Meter, s.set, token)
		if err != nil {
			return s.Refuse(err)
		}
		// An ordinary token may also be read as its bytes, and then both readings go on.
		alsoAsBytes := len(piece) > 0 && !exclusive && machine.Takes(s, piece)
		if alsoAsBytes {
			machine.Feed(s, piece)
			next = t.union(s.Meter, next, s.set)
		} else {
			s.lo = s.hi // submachines read only bytes, so all activations end
		}
		s.set = next
	} else {
		if len(piece) == 0 {
			return false // a special token is taken only by name
		}
		if machine.Feed(s, piece) < len(piece) {
			return false
		}
	}
	s.charge(before, piece)
	s.accountToken(newest, len(piece))
	return s.Meter.Err() == nil
}

// stepToken returns the set after a token that s names, and whether some terminal that
// takes it forbids reading it as bytes too.
func (t *table) stepToken(m *machine.Meter, s *set, token int) (next *set, exclusive bool, err error) {
	t.begin(m, s)
	defer t.end()
	for _, th := range s.threads {
		if t.waitsFor(th, token) {
			t.kernel = append(t.kernel, thread{at: t.code[th.at].next, call: th.call})
			exclusive = exclusive || t.tokens[t.code[th.at].arg].exclusive
		}
	}
	next, err = t.close()
	return next, exclusive, err
}
