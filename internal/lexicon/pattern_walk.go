package lexicon

import (
	"sync"

	"github.com/flangeway/flangeway/internal/jsonvalue"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
)

// A patternWalk runs a text's automaton down the trie of a table. Most states of
// most patterns take a whole class of characters many times over, and a subtree
// that lies inside that class is taken at once, as a range of the trie's tokens.
type patternWalk struct {
	*Inside
	found []tokenRange // ascending
	count int
	slack int32
}

type tokenRange struct{ lo, hi int32 }

var walks = sync.Pool{New: func() any { return new(patternWalk) }}

// walkPattern finds the tokens that stay in the string. The caller must release the walk.
func (in *Inside) walkPattern(text schema.Text, reader jsonvalue.CharReader) *patternWalk {
	w := walks.Get().(*patternWalk)
	*w = patternWalk{Inside: in, found: w.found[:0]}
	w.walk(Root, text, reader)
	return w
}

func (w *patternWalk) release() {
	w.Inside = nil
	walks.Put(w)
}

func (w *patternWalk) add(lo, hi int32) {
	w.count += int(hi - lo)
	if last := len(w.found) - 1; last >= 0 && w.found[last].hi == lo {
		w.found[last].hi = hi
	} else if lo < hi {
		w.found = append(w.found, tokenRange{lo, hi})
	}
}

// walk finds the tokens below n, where text is what is left.
func (w *patternWalk) walk(n Node, text schema.Text, reader jsonvalue.CharReader) {
	var whole subtree
	var distance int32
	if reader.Between() {
		whole, distance = w.sureOf(n, text)
	}
	first, labels := w.Children(n)
	for i, b := range labels {
		child := first + Node(i)
		node, sum := &w.nodes[child], &w.subtrees[child]
		if sum.ascii[0]&^whole.ascii[0]|sum.ascii[1]&^whole.ascii[1] == 0 && sum.height <= whole.height {
			w.add(node.token, node.belowEnd)
			w.slack = max(w.slack, distance)
			continue
		}
		next, ok := text, false
		after, r := reader.Step(b)
		switch {
		case b == '\\' && text.Unescaped:
		case r >= 0:
			if next, ok = text.Next(r); ok {
				w.need(next)
			}
		case r == jsonvalue.Pending:
			for _, chars := range after.Spans() {
				ok = ok || text.Edges(regex.Range(chars), func(_ regex.Range, next schema.Text) bool {
					w.need(next)
					return false
				})
			}
		}
		if ok {
			if w.add(node.token, node.tokenEnd); node.child < node.childEnd {
				w.walk(child, next, after)
			}
		}
	}
}

func (w *patternWalk) need(text schema.Text) {
	if text.State != nil {
		w.slack = max(w.slack, int32(text.State.Distance()))
	}
}

// sureOf returns the greatest subtree that text surely goes on with all of, and
// how far it may then be from its end.
func (w *patternWalk) sureOf(n Node, text schema.Text) (sure subtree, distance int32) {
	const printable = ^uint64(1<<' ' - 1)
	if text.State == nil {
		return subtree{[2]uint64{printable | wideBit, ^uint64(0)}, text.Max}, 0
	}
	const worthFinding = 32 // tokens
	run := text.State.KnownRun()
	if run == nil && len(w.Below(n)) >= worthFinding {
		run = text.State.Run()
	}
	if run == nil || text.Min > 1 && !run.Loops {
		return subtree{}, 0
	}
	sure = subtree{[2]uint64{run.ASCII[0] & printable, run.ASCII[1]}, min(int32(run.Length), text.Max-int32(run.Distance))}
	if run.Wide {
		sure.ascii[0] |= wideBit
	}
	return sure, int32(run.Distance)
}

func (w *patternWalk) appendTo(list []int32) []int32 {
	for _, r := range w.found {
		list = append(list, w.tokens[r.lo:r.hi]...)
	}
	return list
}

// set returns the tokens found. If they are most, it starts from all and removes the rest.
func (w *patternWalk) set() Set {
	if !isWorthAMask(w.count, w.words) {
		return Set{list: w.appendTo(make([]int32, 0, w.count))}
	}
	mask := make([]uint32, w.words)
	if w.count < len(w.tokens)/2 {
		for _, r := range w.found {
			setAll(mask, w.tokens[r.lo:r.hi])
		}
		return Set{mask: mask}
	}
	copy(mask, w.every)
	done := int32(0)
	for _, r := range w.found {
		clearAll(mask, w.tokens[done:r.lo])
		done = r.hi
	}
	clearAll(mask, w.tokens[done:])
	return Set{mask: mask}
}
