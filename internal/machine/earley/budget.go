package earley

import (
	"cmp"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// This file counts the tokens of patterns that have a budget. The counts are kept beside the
// set, so that the sets of such a pattern, and their masks, are the same from token to token.

// An account is how many whole tokens a thread's pattern has read.
type account struct {
	thread thread
	tokens int32
}

func compareAccounts(a account, th thread) int { return compareThreads(a.thread, th) }

// charge counts a token, which has led here from an earlier set, against each pattern that was
// under way and has read all of it.
func (s *state) charge(before *set, piece []byte) {
	earlier := s.accounts
	s.accounts = nil
	if !before.hasBudget || len(piece) == 0 {
		return
	}
	var spent []thread
	for _, th := range before.threads {
		if th.state == nil || s.machine.patternAt(th.at).budget == 0 {
			continue
		}
		tokens := int32(1)
		if i, ok := slices.BinarySearchFunc(earlier, th, compareAccounts); ok {
			tokens += earlier[i].tokens
		}
		for i := 0; i < len(piece) && th.state != nil; i++ {
			th.char, th.state = th.char.step(s.Meter, th.state, piece[i])
		}
		switch {
		case th.state == nil:
		case tokens < s.machine.patternAt(th.at).budget:
			s.accounts = append(s.accounts, account{th, tokens})
		default:
			spent = append(spent, th)
		}
	}
	// Where two threads have become one, the greater count comes first and is the one found.
	slices.SortFunc(s.accounts, func(a, b account) int { return cmp.Or(compareThreads(a.thread, b.thread), int(b.tokens-a.tokens)) })
	if spent != nil {
		s.set = s.machine.table.exhaust(s.Meter, s.set, spent)
	}
}

// exhaust leaves the threads whose budget is spent only their shortest ways to a match. If they
// match already, the threads that follow them are in the set.
//
// A model that is cut off did not mean to write the marker, and might spell it in any
// way. So where the marker is a special token, it must write that.
func (t *table) exhaust(m *machine.Meter, s *set, spent []thread) *set {
	t.begin(m, s)
	defer t.end()
	slices.SortFunc(spent, compareThreads)
	spelled := map[pc]bool{}
	for _, th := range spent {
		spelled[t.spelledMarker(t.code[th.at].next)] = true
	}
	for _, th := range s.threads {
		if _, isSpent := slices.BinarySearchFunc(spent, th, compareThreads); isSpent {
			if th.char == 0 && th.state.Matches() {
				continue
			}
			if th.state = th.state.Within(m, th.char.toMatch(m, th.state)); th.state == nil {
				continue // a limit is passed
			}
		}
		if !spelled[th.at] {
			t.kernel = append(t.kernel, th)
		}
	}
	return t.internSet(t.kernel, s.complete)
}

// toMatch returns the fewest characters that a pattern has yet to take for a match.
func (c partialChar) toMatch(m *machine.Meter, s *regex.State) int {
	if c.size() == 0 {
		return s.Distance()
	}
	return 1 + c.distance(m, s)
}

// spelledMarker returns where a [rules.Marker] starts to be spelled, if it is also a token.
// A marker is a choice of its spelling and its token, in that order.
func (p *program) spelledMarker(marker pc) pc {
	if either := p.code[marker]; either.op == opSplit && p.code[either.arg].op == opToken {
		return either.next
	}
	return failPC
}
