package vocab

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A patternWalk runs a text's automaton down the trie of a table. Most states of
// most patterns take a whole class of characters many times over, and a subtree
// that lies inside that class is taken at once, as a range of the trie's tokens.
type patternWalk struct {
	*Picker
	meter  *machine.Meter
	slack  int32 // the furthest from a match that any token found leaves the text
	walked int   // nodes
}

// walkPattern finds the tokens that stay in the string. The caller must release the walk.
func (st *StringTable) walkPattern(m *machine.Meter, text schema.Text, reader jsonvalue.CharReader) patternWalk {
	w := patternWalk{Picker: st.NewPicker(), meter: m}
	w.walk(Root, text, reader)
	return w
}

// walk finds the tokens below n, where text is what is left.
func (w *patternWalk) walk(n Node, text schema.Text, reader jsonvalue.CharReader) {
	var cover Cover
	var distance int32
	if reader.Between() {
		// A cover speaks of whole characters, so it says nothing in the middle of one.
		cover, distance = w.coverFor(n, text)
	}
	first, labels := w.Children(n)
	w.walked += len(labels)
	for i, b := range labels {
		child := first + Node(i)
		if w.Skips(child) {
			continue
		}
		if w.Covers(&cover, child) {
			w.PickBelow(child)
			w.slack = max(w.slack, distance)
			continue
		}
		next, ok := text, false
		after, r := text.Escapes.Step(reader, b)
		// A closing quote or an invalid byte matches no case, and so is not followed.
		switch {
		case r >= 0:
			next, ok = text.Next(w.meter, r)
			if ok {
				w.noteSlack(next)
			}
		case r == jsonvalue.Pending:
			// The byte will do if some character that it can become will. One is enough.
			ok = text.Escapes.AnyPending(after, func(chars regex.Range) bool {
				return text.Edges(w.meter, chars, func(_ regex.Range, next schema.Text) bool {
					w.noteSlack(next)
					return false
				})
			})
		}
		if !ok {
			continue
		}
		w.Pick(child)
		if !w.IsLeaf(child) {
			w.walk(child, next, after)
		}
	}
}

// noteSlack records that a token may leave text as what is left.
func (w *patternWalk) noteSlack(text schema.Text) {
	if text.State != nil {
		w.slack = max(w.slack, int32(text.State.Distance()))
	}
}

// coverFor returns the greatest subtree that text surely goes on with all of, and
// how far it may then be from its end.
func (w *patternWalk) coverFor(n Node, text schema.Text) (sure Cover, distance int32) {
	if text.State == nil {
		return Cover{[2]uint64{printable | wideBit, ^uint64(0)}, text.Max}, 0
	}
	// Finding a run takes a search of the automaton, which a small subtree does not repay.
	const worthFinding = 32 // tokens
	run := text.State.KnownRun()
	if run == nil && len(w.Below(n)) >= worthFinding {
		run = text.State.Run(w.meter)
	}
	if run == nil {
		return Cover{}, 0
	}
	// A token has at least one character. If the text needs more than that, it is only sure
	// to get them where the match can be put off.
	if text.Min > 1 && !run.Loops {
		return Cover{}, 0
	}
	sure = CoverOf(run)
	// A token must leave room for the way to a match.
	sure.height = min(sure.height, text.Max-int32(run.Distance))
	return sure, int32(run.Distance)
}
