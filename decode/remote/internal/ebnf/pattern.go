package ebnf

import (
	"slices"
	"unicode"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// AnyChar is any one character.
var AnyChar = Class(regex.Range{Hi: unicode.MaxRune})

// Widened returns an expression without rules that has all the strings of a pattern, and perhaps more.
func Widened(p *regex.Pattern) Expr { return ofTree(p.Widened()) }

func ofTree(t regex.Tree) Expr {
	var parts []Expr
	for _, part := range t.Parts() {
		parts = append(parts, ofTree(part))
	}
	switch t.Op() {
	case regex.OpClass:
		return Class(t.Chars()...)
	case regex.OpChoice:
		return Choice(parts...)
	case regex.OpRepeat:
		lo, hi, _ := t.Counts()
		return Repeat(parts[0], lo, hi)
	}
	return Sequence(parts...)
}

// IsPlain reports whether a pattern has nothing that [Widened] leaves out.
func IsPlain(p *regex.Pattern) bool {
	t, ok := p.Tree()
	return ok && !t.Asserts()
}

// MostStates is about the most that an automaton may have. Engines are slow to compile more.
const MostStates = 750

// Automaton returns exactly the strings of a pattern, with a rule for each state, and how many states
// it has built. The expression is nil if there are too many. The characters go through spell.
func Automaton(p *regex.Pattern, spell func(Expr) Expr) (_ Expr, built int) {
	const elementsPerState, bytesPerState = 70, 4 << 10
	budget, _ := machine.NewBudget(machine.Limits{Elements: elementsPerState * MostStates, AutomatonBytes: bytesPerState * MostStates})
	graph, err := p.Graph(budget)
	if err != nil {
		return nil, MostStates
	}
	states := make([]Rule, len(graph))
	for i, v := range graph {
		stay, ways := Nothing, []Expr{}
		for _, edge := range v.Edges {
			if chars := spell(Widened(edge.Label)); edge.To == i {
				stay = chars
			} else if graph[edge.To].Accepts || !graph.IsSettled(edge.To) {
				ways = append(ways, Sequence(chars, &states[edge.To]))
			}
		}
		if v.Accepts {
			ways = append(ways, Empty)
		}
		states[i].Body = Sequence(Repeat(stay, 0, Unbounded), Choice(ways...))
	}
	return &states[0], len(states)
}

// OfLength narrows a mere repeat of characters to some lengths. It leaves any other expression as it is.
func OfLength(e Expr, lo, hi int) Expr {
	if r, ok := e.(repeat); ok {
		if _, isClass := r.part.(class); isClass && max(r.min, lo) <= min(r.max, hi) {
			return Repeat(r.part, max(r.min, lo), min(r.max, hi))
		}
	}
	return e
}

// Size counts the parts of an expression, with a rule as one.
func Size(e Expr) (size int) {
	walk(e, func(Expr) { size++ })
	return size
}

// Coarse widens an expression without rules: each large choice becomes any row of its characters.
func Coarse(e Expr) Expr {
	const largest = 60
	return rewrite(e, func(e Expr) Expr {
		if _, isChoice := e.(choice); !isChoice || Size(e) <= largest {
			return e
		}
		var chars []regex.Range
		walk(e, func(e Expr) {
			switch e := e.(type) {
			case class:
				chars = append(chars, e...)
			case literal:
				for _, r := range e {
					chars = append(chars, regex.Range{Lo: r, Hi: r})
				}
			}
		})
		return Repeat(Class(chars...), 0, Unbounded)
	})
}

// Run reports whether e is any characters and no more than that, and how many.
func Run(e Expr) (lo, hi int, ok bool) {
	r, _ := e.(repeat)
	chars, _ := r.part.(class)
	return r.min, r.max, slices.Equal(chars, AnyChar.(class))
}

// Counted returns the sum of the counts in an expression without rules, by which engines write it out.
func Counted(e Expr) int {
	total := 0
	for _, part := range partsOf(e) {
		total += Counted(part)
	}
	if r, ok := e.(repeat); ok {
		count := r.max
		if count == Unbounded {
			count = r.min
		}
		total = max(count, 1) * max(total, 1)
	}
	return min(total, Unbounded)
}
