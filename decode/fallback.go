package decode

import (
	"errors"
	"maps"
	"slices"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/request/observe"
)

// This file keeps a generation able to end.
//
// Where it must finish within the limit, or the grammar may dead-end, it looks
// for a completion after every token, and keeps the latest that it found as the
// fallback. Nearly always that is at the end of the text. Only under a grammar that
// may dead-end can the text run ahead of it, and those tokens are provisional: a
// stream holds them back, and they are taken back if they lead nowhere.

// A fallback is a completion of the text from some point of it.
type fallback struct {
	at     int   // the tokens before that point
	bytes  int   // and their text's length
	tokens []int // what completes it within the limit, if known
	known  bool
}

// lookAhead moves the fallback to the end of the text if it can. Its error says that
// the text would not finish within the limit, and was asked to.
func (g *generation) lookAhead() error {
	here := fallback{at: g.count(), bytes: len(g.text)}
	switch taken := g.tokens()[g.fallback.at:]; {
	case !g.Finish && !g.mayDeadEnd:
	case g.fallback.known && len(taken) <= len(g.fallback.tokens) && slices.Equal(taken, g.fallback.tokens[:len(taken)]):
		here.tokens, here.known = g.fallback.tokens[len(taken):], true
	default:
		tokens, err := g.matcher.Completion(g.limit - g.count())
		if errors.Is(err, constraint.ErrNoCompletion) {
			return nil
		}
		if err != nil && g.Finish {
			return err
		}
		here.tokens, here.known = tokens, err == nil
	}
	g.fallback = here
	return nil
}

// settledText returns the part of the text that will not be taken back.
func (g *generation) settledText() []byte { return g.text[:g.fallback.bytes] }

// stepFallback takes one token of a fallback that starts at the end of the text.
func (g *generation) stepFallback(cause observe.Cause) {
	if len(g.fallback.tokens) == 0 {
		g.ended = true
	} else if err := g.push(g.fallback.tokens[0], cause); err != nil {
		g.fail(err)
	} else {
		g.fallback = fallback{g.count(), len(g.text), g.fallback.tokens[1:], true}
	}
}

// takeFallback drops what is provisional, and ends the text without the model.
func (g *generation) takeFallback(cause observe.Cause) {
	g.truncate(g.fallback.at, cause)
	g.cutShort = true
	for !g.isOver() {
		g.stepFallback(cause)
	}
}

// backtracking remembers the dead ends of a generation.
type backtracking struct {
	deadEnds int
	banned   map[int][]int // by position, the tokens that led to one
}

// mostDeadEnds is how many dead ends are backed out of before the fallback is taken.
const mostDeadEnds = 6

// backtrack backs out of a dead end: it takes back provisional choices, more of them
// each time, and bans the earliest. The cause is the error if there is no way back.
func (g *generation) backtrack(cause error) {
	provisional := slices.IndexFunc(g.choices, func(c choice) bool { return c.at >= g.fallback.at })
	g.deadEnds++
	if provisional < 0 || g.deadEnds > mostDeadEnds {
		if g.fallback.known && g.count() > g.fallback.at {
			g.takeFallback(observe.DeadEnd)
		} else {
			g.fail(cause)
		}
		return
	}
	at := g.choices[max(provisional, len(g.choices)-1<<(g.deadEnds-1))].at
	if g.banned == nil {
		g.banned = map[int][]int{}
	}
	maps.DeleteFunc(g.banned, func(position int, _ []int) bool { return position > at })
	g.banned[at] = append(g.banned[at], g.tokens()[at])
	g.truncate(at, observe.DeadEnd)
}
