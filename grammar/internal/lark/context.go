package lark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// This file follows demands through terminals, for neighbours.go.

// A context is what demands need to know at a point of the text. Equal ones are the same.
type context struct {
	cursors []cursor // one for each lookbehind, and one for each lookahead that is still open; sorted
	stop    string
}

// A cursor is how far the text has come in the automaton of a demand. That of a lookbehind reads all
// the text, and is asked where the demand stands. That of a lookahead starts there, and is asked at the end.
type cursor struct {
	*watcher
	vertex int
}

type watcher struct {
	regex.Graph
	id      int
	isAhead bool
}

func (c cursor) accepts() bool { return c.Graph[c.vertex].Accepts }

func compareCursors(a, b cursor) int { return cmp.Or(a.id-b.id, a.vertex-b.vertex) }

type watcherKey struct {
	pattern string
	isAhead bool
}

type readingKey struct {
	pattern rules.Pattern
	start   *context
}

// contexts has those of one file.
type contexts struct {
	*file
	first    *context
	interned map[string]*context
	watchers map[watcherKey]*watcher
	readings map[readingKey]outcomes
	automata *regex.Pool
}

func (f *file) newContexts() *contexts {
	c := &contexts{
		file: f, interned: map[string]*context{}, watchers: map[watcherKey]*watcher{},
		readings: map[readingKey]outcomes{}, automata: regex.NewPool(f.Budget),
	}
	var lookbehinds []cursor
	for _, rule := range f.demands {
		d := f.demanded[rule]
		pattern := cmp.Or(d.behind, d.ahead)
		if pattern == nil || c.watcherOf(d) != nil {
			continue
		}
		graph, err := pattern.Graph(f.Budget)
		if !f.check(rule.Offset, err) {
			break
		}
		w := &watcher{graph, len(c.watchers), d.ahead != nil}
		if c.watchers[watcherKey{pattern.Key(), w.isAhead}] = w; !w.isAhead {
			lookbehinds = append(lookbehinds, cursor{w, 0})
		}
	}
	c.first = c.intern(lookbehinds, "")
	return c
}

func (c *contexts) watcherOf(d demand) *watcher {
	return c.watchers[watcherKey{cmp.Or(d.behind, d.ahead).Key(), d.ahead != nil}]
}

// intern returns nil if a lookahead has failed, and forgets those that have succeeded.
func (c *contexts) intern(cursors []cursor, stop string) *context {
	var open []cursor
	for _, cur := range cursors {
		if !cur.isAhead || !cur.IsSettled(cur.vertex) {
			open = append(open, cur)
		} else if !cur.accepts() {
			return nil
		}
	}
	slices.SortFunc(open, compareCursors)
	open = slices.Compact(open)
	key := fmt.Appendf(nil, "%q", stop)
	for _, cur := range open {
		key = fmt.Appendf(key, " %d:%d", cur.id, cur.vertex)
	}
	if c.Spend(c.demands[0].Offset, len(key)); c.interned[string(key)] == nil {
		c.interned[string(key)] = &context{open, stop}
	}
	return c.interned[string(key)]
}

// only returns the one outcome of an expression, or none if it ends in no context.
func only(end *context, e rules.Expr) outcomes {
	if end == nil {
		return nil
	}
	return outcomes{{end, e}}
}

// mayEnd reports whether the open lookaheads are content with the end of the text.
func (c *contexts) mayEnd(at *context) bool {
	return !slices.ContainsFunc(at.cursors, func(cur cursor) bool { return cur.isAhead && !cur.accepts() })
}

// meet returns the outcome of a demand.
func (c *contexts) meet(d demand, at *context) outcomes {
	switch {
	case d.stop != "":
		at = c.intern(at.cursors, d.stop)
	case d.ahead != nil:
		at = c.intern(append(slices.Clone(at.cursors), cursor{c.watcherOf(d), 0}), at.stop)
	case !slices.ContainsFunc(at.cursors, func(cur cursor) bool { return cur.watcher == c.watcherOf(d) && cur.accepts() }):
		return nil
	}
	return only(at, rules.Sequence{})
}

// read returns the outcomes of a terminal.
func (c *contexts) read(terminal rules.Expr, start *context, offset int) outcomes {
	switch terminal := terminal.(type) {
	case rules.Literal:
		text := strings.TrimPrefix(string(terminal), start.stop)
		c.Spend(offset, len(text)*len(start.cursors))
		return only(c.after(start, text), rules.Literal(text))
	case rules.Pattern:
		key := readingKey{terminal, start}
		if _, ok := c.readings[key]; !ok {
			c.readings[key] = c.readPattern(terminal, start, offset)
		}
		return c.readings[key]
	case rules.Token: // It is no text, so to a demand the text ends before it and starts after it.
		if !c.mayEnd(start) {
			return nil
		}
		return only(c.first, terminal)
	}
	if len(start.cursors) > 0 {
		c.refuse(offset, "%json where a terminal's lookahead or any lookbehind may see it")
	}
	return only(c.first, terminal)
}

// after returns the context after a text, or nil.
func (c *contexts) after(start *context, text string) *context {
	if c.Err() != nil {
		return nil
	}
	cursors := slices.Clone(start.cursors)
	for i := range cursors {
		for _, r := range text {
			cursors[i].vertex = cursors[i].Step(cursors[i].vertex, r)
		}
	}
	return c.intern(cursors, "")
}

// A share is the texts of a pattern that take some cursors to the same places.
type share struct {
	pattern *regex.Pattern
	cursors []cursor
}

func (c *contexts) readPattern(terminal rules.Pattern, start *context, offset int) (all outcomes) {
	name := terminal.String()
	shares := []share{{pattern: terminal.Pattern}}
	// Only a text that is not empty comes between a stop and the string that shares it.
	if start.stop != "" && c.matchesEmpty(terminal.Pattern, offset) {
		all.add(start, rules.Sequence{})
		shares[0].pattern = regex.And(terminal.Pattern, regex.Not(regex.Literal("")))
	}
	for _, cur := range start.cursors {
		var finer []share
		for _, s := range shares {
			finer = append(finer, c.divide(s, cur, offset)...)
		}
		shares = finer
	}
	for _, s := range shares {
		if end := c.intern(s.cursors, ""); end != nil {
			part := terminal
			if part.Pattern = s.pattern.Named(name); part.Word != nil && !c.isFreedBy(part.Word.Separators[:1], end) {
				part.Word = nil
			}
			all.add(end, part)
		}
	}
	return all
}

// divide splits a share by where it takes one more cursor.
func (c *contexts) divide(whole share, cur cursor, offset int) (shares []share) {
	for to := range cur.Graph {
		if c.Spend(offset, 4*notation.PartCost*len(cur.Graph)); c.Err() != nil {
			return nil
		}
		part := regex.And(whole.pattern, cur.Between(cur.vertex, to))
		if c.start(part, offset) != nil {
			shares = append(shares, share{part, append(slices.Clone(whole.cursors), cursor{cur.watcher, to})})
		}
	}
	if len(shares) == 1 {
		shares[0].pattern = whole.pattern // which is the same texts, and is quicker
	}
	return shares
}

func (c *contexts) start(pattern *regex.Pattern, offset int) *regex.State {
	start := c.automata.Start(&c.Budget.Compiling, pattern)
	c.check(offset, c.Budget.Compiling.Err())
	return start
}

func (c *contexts) matchesEmpty(pattern *regex.Pattern, offset int) bool {
	start := c.start(pattern, offset)
	return start != nil && start.Matches()
}

// isFreedBy reports whether a separator meets every demand, so that any word may follow it. Where it
// does not, keeping words apart might leave no way on.
func (c *contexts) isFreedBy(separator string, at *context) bool {
	free := c.after(c.first, separator)
	return free != nil && c.after(at, separator) == free && !slices.ContainsFunc(free.cursors, func(cur cursor) bool { return !cur.accepts() })
}
