package earley

import (
	"errors"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// This file finds what the rules with a capture have matched in a complete text.
//
// Sets forget where their rules began, which is what makes them few. So the text is parsed once
// more, by Earley's algorithm as it is in the books, and each item carries its captures along.
// Items are kept in the order of preference, and of two that meet the first is kept: so an earlier
// alternative wins, and an earlier pattern takes as much as it can.

// HasCaptures reports whether any rule has one.
func (m *Machine) HasCaptures() bool {
	return slices.ContainsFunc(m.rules, func(r rule) bool { return r.source.Capture != nil })
}

// ErrIncomplete is the error of [Machine.Captures] for a text that is not complete.
var ErrIncomplete = errors.New("the text is not complete")

// Captures returns the texts of each capture, in the order in which they end. A machine that is
// bound to a vocabulary needs all the text's tokens. The error is [ErrIncomplete] or a passed limit.
func (m *Machine) Captures(text string, tokens []machine.NamedToken) (map[string][]string, error) {
	const workPerByte = 1024
	own, err := m.capturing()
	if err != nil {
		return nil, err
	}
	c := &chart{Machine: own, text: text, tokens: tokens, later: map[int][]item{}, workLeft: int64(m.budget.Work) + workPerByte*int64(len(text))}
	c.Init(m.budget)
	whole, ok := c.parse()
	if err := c.Limit(); err != nil {
		return nil, err
	} else if !ok {
		return nil, ErrIncomplete
	}
	found := c.collect(whole.trail)
	return found, c.Limit()
}

// An item is a thread of that parser.
type item struct {
	itemKey
	state *regex.State
	span  span // of its rule so far, without the ignored text at its ends
	trail *trail
}

type itemKey struct {
	at    pc
	frame *frame
	char  partialChar
	key   regex.Key // of the state
}

// A span is some bytes of the text. The zero one has none.
type span struct{ lo, hi int }

func (s span) then(next span) span {
	if s.lo == s.hi || next.lo == next.hi {
		return span{s.lo + next.lo, s.hi + next.hi}
	}
	return span{s.lo, next.hi}
}

// A frame is a rule that was entered at one offset.
type frame struct {
	offset  int
	callers []item // at their return addresses
	empty   *item  // that has ended the rule without reading, if any has
}

// A trail is the captures of an earlier trail, then those within a rule, and then that rule's own.
type trail struct {
	earlier, within *trail
	capture         *rules.Capture
	span            span
}

type chart struct {
	*Machine
	machine.Metered
	text     string
	tokens   []machine.NamedToken
	offset   int
	workLeft int64

	// For the present offset.
	seen     map[itemKey]bool
	frames   map[int32]*frame
	open     []item // the last is the most preferred
	waiting  []item
	accepted *item

	later map[int][]item // by the offset at which a submachine or a token has left them
}

// parse returns the item that accepts the text.
func (c *chart) parse() (whole item, ok bool) {
	c.seen, c.frames = map[itemKey]bool{}, map[int32]*frame{}
	c.enter(0, item{itemKey: itemKey{at: acceptPC}})
	c.run()
	var scanned []item
	for c.offset < len(c.text) && !c.HasLimit() {
		b := c.text[c.offset]
		if !c.isText(c.offset) {
			c.waiting = c.waiting[:0]
		}
		c.offset++
		c.AllowByte()
		scanned, c.waiting, c.accepted = c.waiting, scanned[:0], nil
		c.seen, c.frames = map[itemKey]bool{}, map[int32]*frame{}
		for _, it := range c.later[c.offset] {
			c.open = append(c.open, it)
			c.run()
		}
		delete(c.later, c.offset)
		for _, it := range scanned {
			c.scan(it, b)
		}
	}
	if c.accepted == nil {
		return item{}, false
	}
	return *c.accepted, true
}

func (c *chart) scan(it item, b byte) {
	in := c.code[it.at]
	it.span = it.span.then(span{c.offset - 1, c.offset})
	if in.op == opByte && byte(in.arg) == b {
		c.goTo(in.next, it)
	} else if in.op == opPattern {
		if it.char, it.state = it.char.step(c.Meter, it.state, b); it.state == nil {
			return
		}
		if it.key = it.state.Key(); c.isNew(it) {
			c.waiting = append(c.waiting, it)
		}
		if it.char == 0 && it.state.Matches() && !c.runsOn(it) {
			c.goTo(in.next, it)
		}
	}
	c.run()
}

// runsOn reports whether an item's pattern is a word that the next character makes longer.
func (c *chart) runsOn(it item) bool {
	next, _ := utf8.DecodeRuneInString(c.text[c.offset:])
	// One with a budget may have been cut off.
	return c.patternAt(it.at).word != nil && c.patternAt(it.at).budget == 0 && c.isText(c.offset) && c.table.guardOf(c.Meter, thread{at: it.at, state: it.state}).bars(next)
}

func (c *chart) goTo(at pc, it item) { c.open = append(c.open, it.movedTo(at)) }

func (it item) movedTo(at pc) item {
	it.itemKey, it.state = itemKey{at: at, frame: it.frame}, nil
	return it
}

func (c *chart) spend(work int) bool {
	if c.workLeft -= int64(work); c.workLeft < 0 {
		return c.Refuse(c.tooAmbiguous())
	}
	return true
}

func (c *chart) isNew(it item) bool {
	const itemCost = 4
	if !c.spend(itemCost) || c.seen[it.itemKey] {
		return false
	}
	c.seen[it.itemKey] = true
	return true
}

// run takes the open items on to their next terminals.
func (c *chart) run() {
	for len(c.open) > 0 {
		it := c.open[len(c.open)-1]
		c.open = c.open[:len(c.open)-1]
		if !c.isNew(it) {
			continue
		}
		switch in := c.code[it.at]; in.op {
		case opAccept:
			c.accepted = new(it)
		case opSplit:
			c.goTo(in.arg, it)
			c.goTo(in.next, it)
		case opCall:
			c.enter(in.arg, it.movedTo(in.next))
		case opReturn:
			if it.frame.offset == c.offset {
				it.frame.empty = new(it)
			}
			for _, caller := range slices.Backward(it.frame.callers) {
				c.resume(caller, it)
			}
		case opByte:
			c.waiting = append(c.waiting, it)
		case opPattern:
			it.state = c.patterns[in.arg].start
			if c.waiting = append(c.waiting, it); it.state.Matches() {
				c.goTo(in.next, it)
			}
		case opSubmachine:
			c.runSubmachine(c.submachines[in.arg], it.movedTo(in.next))
		case opToken:
			for token, end := range c.tokensAt(c.offset) {
				if c.waitsFor(thread{at: it.at}, token) {
					c.leaveAt(end, it.movedTo(in.next))
				}
			}
		}
	}
}

// tokensAt yields the tokens that start at an offset, each with its end. All but the last are empty.
func (c *chart) tokensAt(offset int) iter.Seq2[int, int] {
	return func(yield func(token, end int) bool) {
		i, _ := slices.BinarySearchFunc(c.tokens, offset, func(t machine.NamedToken, offset int) int { return t.Offset - offset })
		for ; i < len(c.tokens) && c.tokens[i].Offset == offset; i++ {
			end := len(c.text)
			if i+1 < len(c.tokens) {
				end = c.tokens[i+1].Offset
			}
			if !yield(c.tokens[i].Token, end) {
				return
			}
		}
	}
}

// isText is false where the spelling of a special token starts, which only a token can read.
func (c *chart) isText(offset int) bool {
	for token, end := range c.tokensAt(offset) {
		if end > offset && c.vocabulary != nil && len(c.vocabulary.Piece(token)) == 0 {
			return false
		}
	}
	return true
}

func (c *chart) enter(rule int32, caller item) {
	f := c.frames[rule]
	if f == nil {
		f = &frame{offset: c.offset}
		c.frames[rule] = f
		c.goTo(c.rules[rule].start, item{itemKey: itemKey{frame: f}})
	}
	if f.callers = append(f.callers, caller); f.empty != nil {
		c.resume(caller, *f.empty)
	}
}

// resume lets a caller go on, given the item at its rule's return.
func (c *chart) resume(caller, ended item) {
	source := c.rules[c.code[ended.at].arg].source
	if !source.Ignored {
		caller.span = caller.span.then(ended.span)
	}
	if source.Capture != nil || ended.trail != nil {
		caller.trail = &trail{caller.trail, ended.trail, source.Capture, ended.span}
	}
	c.open = append(c.open, caller)
}

func (c *chart) runSubmachine(sub *submachine, after item) {
	c.spend(startCost)
	s := sub.Start()
	for end := c.offset; end < len(c.text) && c.isText(end) && c.spend(stepCost) && s.Step(c.text[end]); end++ {
		if s.Complete() {
			c.leaveAt(end+1, after)
		}
	}
	c.Refuse(s.Limit())
}

// leaveAt has an item read on to an offset.
func (c *chart) leaveAt(end int, it item) {
	if end == c.offset {
		c.open = append(c.open, it)
	} else if c.spend(startCost) {
		it.span = it.span.then(span{c.offset, end})
		c.later[end] = append(c.later[end], it)
	}
}

// collect lists a trail's captures. It goes through them from the last, with a stack of its own.
func (c *chart) collect(last *trail) map[string][]string {
	found := map[string][]string{}
	for open := []*trail{last}; len(open) > 0 && c.spend(startCost); {
		t := open[len(open)-1]
		if open = open[:len(open)-1]; t == nil {
			continue
		}
		open = append(open, t.earlier, t.within)
		if t.capture == nil {
			continue
		}
		text := c.text[t.span.lo:t.span.hi]
		cut := c.stopIn(text, t.capture)
		found[t.capture.Name] = append(found[t.capture.Name], text[:cut])
		found[t.capture.StopName] = append(found[t.capture.StopName], text[cut:])
	}
	delete(found, "")
	for _, texts := range found {
		slices.Reverse(texts)
	}
	return found
}

// stopIn returns where the longest stop of a rule's text starts.
func (c *chart) stopIn(text string, capture *rules.Capture) int {
	if capture.Stop == nil {
		return len(text)
	}
	body, stop := c.automata.Start(c.Meter, capture.Body), c.automata.Start(c.Meter, capture.Stop)
	for i, r := range text {
		if body == nil {
			break
		}
		if body.Matches() && c.matches(stop, text[i:]) {
			return i
		}
		c.AllowByte()
		body = body.Next(c.Meter, r)
	}
	return len(text)
}

func (c *chart) matches(s *regex.State, text string) bool {
	for _, r := range text {
		if s == nil || !c.spend(1) {
			return false
		}
		s = s.Next(c.Meter, r)
	}
	return s != nil && s.Matches()
}
