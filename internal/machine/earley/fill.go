package earley

import (
	"cmp"
	"slices"

	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/vocab"
)

// Fill implements [vocab.Filler]. A token is allowed if one of four takes it: the set's
// own threads, an activation, a submachine that would start here, or a terminal that
// names it. The set's tokens are found once and kept. Submachines find their own, and
// only the tokens that cross into or out of one are tried byte by byte.
func (s *state) Fill(l *vocab.Lexicon, tokens *vocab.Tokens) {
	if s.holdsTooMuch(s.kept) {
		tokens.Err = s.machine.budget.TooMuchKept()
		return
	}
	tokens.Meter = s.Meter
	if !s.set.first.IsEmpty() {
		crossings, err := s.machine.addTokensOf(s.set, l, tokens)
		if err != nil {
			tokens.Err = err
			return
		}
		for _, n := range crossings {
			tokens.List = l.WalkFrom(n, s, tokens.List)
		}
	}
	for i := s.lo; i < s.hi; i++ {
		s.fillSubmachine(s.activations[i], l, tokens)
	}
	for i := range s.set.entries {
		e := &s.set.entries[i]
		after, err := s.machine.table.afterEntry(s.Meter, s.set, e)
		if err := cmp.Or(err, s.machine.checkActivations(len(s.set.entries))); err != nil {
			tokens.Err = err
			return
		}
		if e.threads[0].guard != nil { // The submachine's own mask would have tokens that are barred.
			s.fillBelow(e.first, l, tokens)
			continue
		}
		s.fillSubmachine(activation{s.adopt(e.submachine.Start()), after}, l, tokens)
	}
	for _, m := range s.machine.markerTokens {
		if s.takesMarker(m) {
			tokens.List = append(tokens.List, int32(m.token))
		}
	}
	if s.set.namesTokens {
		for _, th := range s.set.threads {
			if in := s.machine.code[th.at]; in.op == opToken && s.machine.tokens[in.arg].mask != nil {
				tokens.AddMask(s.machine.tokens[in.arg].mask)
			}
		}
		// A named token is allowed whatever its bytes, so trying those must not take it out.
		tokens.Recheck = slices.DeleteFunc(tokens.Recheck, func(token int32) bool { return s.Names(int(token)) })
	}
}

// fillSubmachine finds the tokens whose first byte a submachine reads.
func (s *state) fillSubmachine(a activation, l *vocab.Lexicon, tokens *vocab.Tokens) {
	if s.isOutOfWork() || tokens.Err != nil {
		return
	}
	if json, ok := a.State.(vocab.Nested); ok {
		if nesting, ok := json.Nesting(); ok {
			json.BeginMask()
			json.Fill(l, tokens)
			work, err := json.EndMask()
			s.spend(work)
			tokens.Err = cmp.Or(tokens.Err, err)
			s.Refuse(a.Limit())
			// The submachine's mask lacks the tokens that go on beyond its text. There are
			// such tokens only if something may follow it.
			if !a.after.isEnd() {
				tokens.List = s.overruns(l, nesting, a.after).Walk(vocab.Root, s, tokens.List)
			}
			return
		}
	}
	var first machine.ByteSet
	for b := range a.Next().All {
		if machine.Takes(a.State, []byte{b}) {
			first.Add(b)
		}
	}
	s.fillBelow(first, l, tokens)
}

// fillBelow has the whole state walk the trie below some first bytes, for want of a quicker way.
func (s *state) fillBelow(first machine.ByteSet, l *vocab.Lexicon, tokens *vocab.Tokens) {
	for b := range first.All {
		if n, ok := l.All.Child(vocab.Root, b); ok {
			tokens.List = l.WalkFrom(vocab.Branch{Node: n, Depth: 1}, s, tokens.List)
		}
	}
}

type overrunsKey struct {
	lexicon vocab.TrieID
	nesting vocab.Nesting
	after   uint64
}

var overrunTries cache.Map[overrunsKey, vocab.Trie]

// overruns returns the tokens that might end a JSON text, and go on as a set allows.
func (s *state) overruns(l *vocab.Lexicon, nesting vocab.Nesting, after *set) *vocab.Trie {
	key := overrunsKey{l.All.ID(), nesting, after.id}
	trie := overrunTries.Get(key)
	if trie == nil {
		var entries []vocab.Entry
		for _, o := range l.Overruns(nesting) {
			if !after.mayRead.Has(o.Next) {
				continue
			}
			if piece := l.Pieces[o.Token]; s.machine.mayTake(s.Meter, after, piece[o.End:]) {
				entries = append(entries, vocab.Entry{Key: piece, Token: o.Token})
			}
		}
		trie = vocab.NewTrie(entries)
		const trieBytes, bytesPerToken = 200, 100
		overrunTries.Put(s.Meter.Owner, key, trie, trieBytes+bytesPerToken*len(entries))
	}
	return trie
}

// mayTake is false only if a set surely refuses a text.
func (m *Machine) mayTake(meter *machine.Meter, s *set, text []byte) bool {
	for _, b := range text {
		if s.startsSubmachine(b) {
			return true // sets alone cannot follow the text from here
		}
		if !s.first.Has(b) {
			return false
		}
		s, _, _ = m.table.step(meter, s, b)
		if s == nil {
			return true // a limit was passed, which trying the token will report
		}
	}
	return true
}

// startsSubmachine reports whether b may be the first byte at one of the entries of s.
func (s *set) startsSubmachine(b byte) bool {
	for i := range s.entries {
		if s.entries[i].first.Has(b) {
			return true
		}
	}
	return false
}
