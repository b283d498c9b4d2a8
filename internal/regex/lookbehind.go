package regex

import "slices"

// This file keeps track of lookbehinds. An expr is a condition on the rest of the text, so it cannot
// look back. Instead, a state's context has a tracker for each lookbehind (?<=x): the expr
// "any text, then x, then here", derived by all the text so far. The lookbehind holds where its
// tracker can come to "here" without reading more. What the tracker still asks on the way there,
// as it does if x has a lookahead, is asked of the rest of the text.

// here ends the chains of a tracker. It holds only when the tracker is probed.
var here = &expr{key: Key{lo: 3}, lengths: anyLength, tracks: true}

// A history has the trackers of all the lookbehinds of a pattern.
type history struct {
	bodies   []*node // of the lookbehinds, sorted by key
	trackers []*expr // one for each body
	key      Key
}

// trackerCost is the steps that it takes to hash a tracker, or to find one.
const trackerCost = 8

func compareNodes(x, y *node) int { return x.key.Compare(y.key) }

// newHistory returns the history of the empty text, or nil if there are no lookbehinds.
func (b *builder) newHistory(bodies []*node) *history {
	if bodies == nil {
		return nil
	}
	slices.SortFunc(bodies, compareNodes)
	bodies = slices.CompactFunc(bodies, func(x, y *node) bool { return x.key == y.key })
	return b.history(bodies, func(i int) *expr { return b.then(anyText, b.then(bodies[i], here)) })
}

// advance returns the history after the character.
func (r deriver) advance() *history {
	past := r.before.history
	return r.history(past.bodies, func(i int) *expr { return r.derive(past.trackers[i]) })
}

func (b *builder) history(bodies []*node, tracker func(i int) *expr) *history {
	h := &history{bodies: bodies, trackers: make([]*expr, len(bodies))}
	b.grow(exprBytes + argBytes*len(bodies))
	b.spend(trackerCost * len(bodies))
	for i, body := range bodies {
		h.trackers[i] = tracker(i)
		h.key = h.key.with(body.key).with(h.trackers[i].key)
	}
	return h
}

// lookBehind returns what is left to check if the text before the character ends in a match of body.
func (r deriver) lookBehind(body *node) *expr {
	past := r.before.history
	i, _ := slices.BinarySearchFunc(past.bodies, body, compareNodes)
	r.spend(trackerCost)
	r.probing = true
	return r.derive(past.trackers[i])
}
