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
// exit. Nearly always that is at the end of the text. Only under a grammar that
// may dead-end can the text run ahead of it, and those tokens are provisional: a
// stream holds them back, and they are taken back if they lead nowhere.

// An exit is a way to complete the text from some point of it.
type exit struct {
	at     int   // the tokens before that point
	bytes  int   // and their text's length
	tokens []int // what completes it within the limit, if known
	known  bool
}

// lookAhead moves the exit to the end of the text if it can. Its error says that
// the text would not finish within the limit, and was asked to.
func (g *generation) lookAhead() error {
	here := exit{at: g.count(), bytes: len(g.text)}
	switch taken := g.tokens()[g.exit.at:]; {
	case !g.Finish && !g.mayDeadEnd:
	case g.exit.known && len(taken) <= len(g.exit.tokens) && slices.Equal(taken, g.exit.tokens[:len(taken)]):
		here.tokens, here.known = g.exit.tokens[len(taken):], true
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
	g.exit = here
	return nil
}

// settledText returns the part of the text that will not be taken back.
func (g *generation) settledText() []byte { return g.text[:g.exit.bytes] }

// stepToExit takes one token of an exit that starts at the end of the text.
func (g *generation) stepToExit(cause observe.Cause) {
	if len(g.exit.tokens) == 0 {
		g.ended = true
	} else if err := g.push(g.exit.tokens[0], cause); err != nil {
		g.fail(err)
	} else {
		g.exit = exit{g.count(), len(g.text), g.exit.tokens[1:], true}
	}
}

// takeExit drops what is provisional, and ends the text without the model.
func (g *generation) takeExit(cause observe.Cause) {
	g.truncate(g.exit.at, cause)
	for g.cutShort = true; !g.isOver(); {
		g.stepToExit(cause)
	}
}

// retreats remembers the dead ends of a generation.
type retreats struct {
	deadEnds int
	banned   map[int][]int // by position, the tokens that led to one
}

// mostDeadEnds is how many dead ends are backed out of before the exit is taken.
const mostDeadEnds = 6

// retreat backs out of a dead end: it takes back provisional choices, more of them
// each time, and bans the earliest. The cause is the error if there is no way back.
func (g *generation) retreat(cause error) {
	provisional := slices.IndexFunc(g.choices, func(c choice) bool { return c.at >= g.exit.at })
	if g.deadEnds++; provisional < 0 || g.deadEnds > mostDeadEnds {
		if g.exit.known && g.count() > g.exit.at {
			g.takeExit(observe.DeadEnd)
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
