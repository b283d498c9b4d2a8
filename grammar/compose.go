package grammar

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

// A Part is a piece of a grammar that is composed in Go. Every [*Grammar] is one, and
// [Literal], [Sequence], [Choice], [Repeat], [Special], [Until] and [FreeText] make
// others. A mistake in a part is reported by [Compose].
type Part interface {
	part() (rules.Expr, error)
}

// Compose returns the grammar of some parts, one after the other, under the default limits.
func Compose(parts ...Part) (*Grammar, error) { return ComposeWith(Limits{}, parts...) }

// ComposeWith is [Compose] under limits. They hold for the whole, and take the place of
// those that a part was compiled under. Only a schema keeps its own.
func ComposeWith(limits Limits, parts ...Part) (*Grammar, error) {
	budget, err := openBudget(machine.Limits(limits), 0)
	if err != nil {
		return nil, err
	}
	root, err := group("Compose", parts, func(all []rules.Expr) rules.Expr { return rules.Sequence(all) }).part()
	if err != nil {
		return nil, fmt.Errorf("grammar: %w", err)
	}
	return compileRules(root, machine.Source{AnyOf: anyOf(schemasOf(Sequence(parts...)))}, budget)
}

// Reasoning returns the grammar of free text up to a marker such as "</think>", and then
// an answer. It is [Until] with a budget: after that many tokens of free text, only the
// marker may follow. The budget may be [Unbounded]. If the marker is a closing tag, the
// text may start with the opening one, even where that is a special token.
//
// Tokens are counted by package constraint. A text on its own has none, so
// [Grammar.Status] allows free text of any length under any budget but 0.
//
// Of the options, only [WithLimits] has an effect, as in [ComposeWith].
func Reasoning(marker string, budget int, answer Part, opts ...Option) (*Grammar, error) {
	thought, err := rules.Thought(marker, budget)
	if err != nil {
		return nil, fmt.Errorf("grammar: Reasoning: %w", err)
	}
	after, err := exprOf(answer)
	if err != nil {
		return nil, fmt.Errorf("grammar: Reasoning: the answer: %w", err)
	}
	return ComposeWith(Limits(newOptions(opts).Limits), piece{expr: thought}, piece{expr: after})
}

// Literal is exactly one text.
func Literal(text string) Part {
	if !utf8.ValidString(text) {
		return mistake("Literal: %q is not valid UTF-8", text)
	}
	return piece{expr: rules.Literal(text)}
}

// Sequence is its parts one after the other, with nothing between them.
func Sequence(parts ...Part) Part {
	p := group("Sequence", parts, func(all []rules.Expr) rules.Expr { return rules.Sequence(all) })
	if len(parts) == 1 {
		p.schemas = schemasOf(parts...)
	}
	return p
}

// Choice is any one of its parts, of which there must be some.
func Choice(parts ...Part) Part {
	if len(parts) == 0 {
		return mistake("Choice: it has no parts, so %w it", ErrUnsatisfiable)
	}
	p := group("Choice", parts, func(all []rules.Expr) rules.Expr { return rules.Choice(all) })
	p.schemas = schemasOf(parts...)
	return p
}

// Unbounded lets a [Repeat], or the free text of [Reasoning], go on without end.
const Unbounded = -1

// Repeat is a part from least to most times. Most may be [Unbounded].
func Repeat(part Part, least, most int) Part {
	switch {
	case least < 0 || most < least && most != Unbounded:
		return mistake("Repeat: no count lies from %d to %d", least, most)
	case max(least, most) >= rules.Unbounded:
		return mistake("Repeat: %w", machine.Fixed(rules.Unbounded-1, "the count is too large"))
	case most == Unbounded:
		most = rules.Unbounded
	}
	return group("Repeat", []Part{part}, func(all []rules.Expr) rules.Expr { return rules.Repeat{Part: all[0], Min: least, Max: most} })
}

// Special is the one token that has a spelling, such as "<|im_end|>". Other tokens that
// spell the same do not match it, and constraint.New fails if the vocabulary has no such
// token. In a text, the token stands as its spelling.
func Special(spelling string) Part {
	if spelling == "" || !utf8.ValidString(spelling) {
		return mistake("Special: %q is empty or not valid UTF-8", spelling)
	}
	return piece{expr: rules.Token{Names: []string{spelling}, Exclusive: true}}
}

// Until is free text up to the first marker, and that marker. The marker may arrive as
// one special token or as ordinary ones.
func Until(marker string) Part {
	if err := rules.CheckMarker(marker); err != nil {
		return mistake("Until: %w", err)
	}
	return piece{expr: rules.Until(marker)}
}

// FreeText is any text, the empty one too, that holds none of some markers. Beside [Until]
// in a [Choice], it is free text that need never reach its marker.
func FreeText(without ...string) Part {
	for _, marker := range without {
		if err := rules.CheckMarker(marker); err != nil {
			return mistake("FreeText: %w", err)
		}
	}
	return piece{expr: rules.Pattern{Pattern: rules.FreeText(without...)}}
}

// A piece is a part that is not a Grammar.
type piece struct {
	expr    rules.Expr
	err     error
	schemas []*Grammar // if it only chooses among those
}

func (p piece) part() (rules.Expr, error) { return p.expr, p.err }

func (g *Grammar) part() (rules.Expr, error) {
	if machine.Of(g).Machine == nil {
		return nil, errors.New("the grammar is nil or zero")
	}
	return embed(g), nil
}

func exprOf(p Part) (rules.Expr, error) {
	if p == nil {
		return nil, errors.New("it is nil")
	}
	return p.part()
}

func mistake(format string, args ...any) piece { return piece{err: fmt.Errorf(format, args...)} }

// group joins parts in a rule of their own, so that the result is compiled once however
// often it is used, and however deep it lies.
func group(function string, parts []Part, join func([]rules.Expr) rules.Expr) piece {
	const longestPath = 1000 // a mistake far down names only the parts nearest to it
	all := make([]rules.Expr, len(parts))
	for i, p := range parts {
		var err error
		if all[i], err = exprOf(p); err != nil {
			if len(err.Error()) > longestPath {
				return piece{err: err}
			}
			return mistake("%s, part %d: %w", function, i+1, err)
		}
	}
	return piece{expr: &rules.Rule{Body: join(all)}}
}
