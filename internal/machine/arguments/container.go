package arguments

import (
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/schema"
)

// A container is an automaton over its items or members, with a rule for each state.

// A move leads to a state. It writes an item or a member, or nothing if that is nil.
type move[State any] struct {
	element rules.Expr
	to      State
}

// container writes the rules of the states that can be reached from the zero one. For each,
// from returns its moves, and whether the container may end there.
func container[State comparable](w *writer, brackets Brackets, from func(State) (moves []move[State], ends bool)) rules.Expr {
	type place struct {
		state     State
		separated bool // a separator comes before the next element
	}
	separator := w.nesting().Separator
	// Padded elements without an end have the whitespace after them already.
	after := w.space
	if w.End == "" && w.Padding == PadAll {
		after = rules.Sequence{}
	}
	known := map[place]*rules.Rule{}
	var ruleOf func(place) *rules.Rule
	ruleOf = func(at place) *rules.Rule {
		if known[at] != nil {
			return known[at]
		}
		known[at] = w.later(func() rules.Expr {
			var choice rules.Choice
			moves, ends := from(at.state)
			w.fail(w.budget.Count(len(moves)))
			for _, m := range moves {
				if m.element == nil {
					choice = append(choice, ruleOf(place{m.to, at.separated}))
					continue
				}
				rest := rules.Sequence{m.element, after, ruleOf(place{m.to, separator != ""})}
				if at.separated {
					rest = rules.Sequence{rules.Literal(separator), w.space, rest}
				}
				choice = append(choice, rest)
			}
			if ends {
				choice = append(choice, rules.Sequence{})
			}
			return choice
		})
		return known[at]
	}
	return rules.Sequence{rules.Literal(brackets.Open), w.space, ruleOf(place{}), rules.Literal(brackets.Close)}
}

func (w *writer) arrays(form *schema.Form) (choice rules.Choice) {
	type progress struct{ items, matches int32 }
	for _, a := range form.Arrays {
		if a.Unique {
			w.refuse("uniqueItems in an array that is not spelled as JSON")
		}
		w.refuseChecks(a.Checks)
		items := map[*schema.Conjunction]rules.Expr{}
		choice = append(choice, container(w, w.Nested.Array, func(at progress) (moves []move[progress], ends bool) {
			for _, m := range a.Moves(at.items, at.matches) {
				if m.Item == nil {
					continue
				}
				if items[m.Item] == nil {
					items[m.Item] = w.item(m.Item)
				}
				moves = append(moves, move[progress]{items[m.Item], progress{a.Settled(at.items + 1), m.Matches}})
			}
			return moves, a.Ends(at.items, at.matches)
		}))
	}
	return choice
}

func (w *writer) item(value *schema.Conjunction) rules.Expr {
	return w.later(func() rules.Expr {
		return rules.Sequence{w.markup(w.Nested.BeforeItem), w.value(value, w.markup(w.Nested.AfterItem))}
	})
}

func (w *writer) refuseChecks(checks schema.Checks) {
	if checks.Exist() {
		w.refuse("logic that can only be checked when an array or an object ends, in one that is not spelled as JSON")
	}
}
