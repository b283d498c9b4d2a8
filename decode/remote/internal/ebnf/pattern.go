package ebnf

import (
	"slices"
	"unicode"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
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

// automatonLimits allow some hundreds of states. Engines are slow to compile more.
var automatonLimits = machine.Limits{Elements: 50_000, AutomatonBytes: 4 << 20}

// Automaton returns exactly the strings of a pattern, with a rule for each state, or false if there
// are too many. The characters go through spell.
func Automaton(p *regex.Pattern, spell func(Expr) Expr) (Expr, bool) {
	budget, _ := machine.NewBudget(automatonLimits)
	graph, err := p.Graph(budget)
	if err != nil {
		return nil, false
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
	return &states[0], true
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

// escaped are the characters that a JSON string cannot hold as they are.
var escaped = []regex.Range{{Hi: ' ' - 1}, {Lo: '"', Hi: '"'}, {Lo: '\\', Hi: '\\'}}

// NeedsEscapes reports whether [InJSON] changes an expression without rules.
func NeedsEscapes(e Expr) (needs bool) {
	walk(e, func(e Expr) {
		switch e := e.(type) {
		case literal:
			needs = needs || jsonvalue.Spell(string(e)) != string(e)
		case class:
			needs = needs || e[0].Lo < ' ' || e.has('"') || e.has('\\')
		}
	})
	return needs
}

// InJSON returns the texts of an expression without rules as a JSON string usually spells them, less its quotes.
func InJSON(e Expr) Expr {
	return rewrite(e, func(e Expr) Expr {
		switch e := e.(type) {
		case literal:
			return literal(jsonvalue.Spell(string(e)))
		case class:
			return e.inJSON()
		}
		return e
	})
}

func (c class) inJSON() Expr {
	letters, hex := "", Nothing
	for r := range rune('\\' + 1) {
		switch spelled := jsonvalue.Spell(string(r)); {
		case !c.has(r) || len(spelled) == 1:
		case len(spelled) == len(`\n`):
			letters += spelled[1:]
		default:
			hex = controlEscape
		}
	}
	plain := Class(regex.Outside(append(regex.Outside(c), escaped...))...)
	return Choice(plain, Sequence(literal(`\`), Choice(OneOf(letters), hex)))
}

var controlEscape = Sequence(literal("u00"), OneOf("01"), OneOf("0123456789abcdef"))

func (c class) has(r rune) bool {
	return slices.ContainsFunc(c, func(chars regex.Range) bool { return chars.Lo <= r && r <= chars.Hi })
}
