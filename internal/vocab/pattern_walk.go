package vocab

import (
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A patternWalk runs a text's automaton down the trie of a table. Most states of
// most patterns take a whole class of characters many times over, and a subtree
// that lies inside that class is taken at once, as a range of the trie's tokens.
type patternWalk struct {
	*Picker
	slack  int32
	walked int // nodes
}

// walkPattern finds the tokens that stay in the string. The caller must release the walk.
func (in *StringTable) walkPattern(text schema.Text, reader jsonvalue.CharReader) patternWalk {
	w := patternWalk{Picker: in.NewPicker()}
	w.walk(Root, text, reader)
	return w
}

// walk finds the tokens below n, where text is what is left.
func (w *patternWalk) walk(n Node, text schema.Text, reader jsonvalue.CharReader) {
	var whole Cover
	var distance int32
	if reader.Between() {
		whole, distance = w.sureOf(n, text)
	}
	first, labels := w.Children(n)
	w.walked += len(labels)
	for i, b := range labels {
		child := first + Node(i)
		if w.Covers(&whole, child) {
			w.PickBelow(child)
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
			if w.Pick(child); !w.IsLeaf(child) {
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
func (w *patternWalk) sureOf(n Node, text schema.Text) (sure Cover, distance int32) {
	if text.State == nil {
		return Cover{[2]uint64{printable | wideBit, ^uint64(0)}, text.Max}, 0
	}
	const worthFinding = 32 // tokens
	run := text.State.KnownRun()
	if run == nil && len(w.Below(n)) >= worthFinding {
		run = text.State.Run()
	}
	if run == nil || text.Min > 1 && !run.Loops {
		return Cover{}, 0
	}
	sure = CoverOf(run)
	sure.height = min(sure.height, text.Max-int32(run.Distance))
	return sure, int32(run.Distance)
}
