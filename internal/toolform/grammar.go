package toolform

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/arguments"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Tool is what a form needs to know of one.
type Tool struct {
	Name      string
	Arguments machine.Machine // of their JSON
}

const (
	// Both start a call with or without Parallel, or else a call in the wrong shape
	// would pass unchecked, as words.
	jsonStarts = "{["
	// A run of whitespace has room for a line break and two levels of a wide indent.
	maxSpace = 32

	digitChars   = "0123456789"
	shortIDChars = digitChars + "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	idChars      = shortIDChars + "_-"
	shortID      = 9
	longestID    = 40
)

var space = rules.Pattern{Pattern: regex.Repeat(class(spaceChars, false), 0, maxSpace).Named("whitespace")}

func class(chars string, negated bool) *regex.Pattern {
	var ranges []regex.Range
	for _, r := range chars {
		ranges = append(ranges, regex.Range{Lo: r, Hi: r})
	}
	return regex.Class(ranges, negated)
}

// A builder writes the rules of one set.
type builder struct {
	Form
	layout
	tools     []Tool
	arguments []rules.Expr           // of each tool
	markups   map[string]*rules.Rule // so that the tools share all that is not their own
}

// Rules returns the replies that may call some tools. An error names the tool that the form cannot spell.
func (f Form) Rules(tools []Tool) (rules.Expr, error) {
	b := &builder{Form: f, layout: f.layout(), tools: tools, markups: map[string]*rules.Rule{}}
	if err := b.spellArguments(); err != nil {
		return nil, err
	}
	var call rules.Choice
	for _, pieces := range b.calls {
		call = append(call, b.anyTool(pieces))
	}
	return b.withThought(b.listOf(&rules.Rule{Body: call}))
}

func (b *builder) spellArguments() error {
	spell := func(m machine.Machine) (rules.Expr, error) { return rules.Submachine{Machine: m}, nil }
	if b.Style != nil {
		speller := arguments.NewSpeller(b.Style)
		const alwaysTracked = 4
		speller.Tracked = max(speller.Tracked+1-bits.Len(uint(len(b.tools))), alwaysTracked)
		spell = func(m machine.Machine) (rules.Expr, error) {
			if json, ok := m.(*jsonmachine.Machine); ok {
				return speller.Rules(json)
			}
			return nil, fmt.Errorf("%w: arguments that are not those of a JSON Schema", errors.ErrUnsupported)
		}
	}
	// Where a name has no quotes, only the markup after it says that it has ended.
	couldBeMarkup := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`<>[]{}"`, r) }
	quotesNames := b.isJSON()
	for _, t := range b.tools {
		expr, err := spell(t.Arguments)
		if !quotesNames && (t.Name != trim(t.Name) || strings.ContainsFunc(t.Name, couldBeMarkup)) {
			err = fmt.Errorf("%w: a name with a bracket, a quote, a control character or a space at an end", errors.ErrUnsupported)
		}
		if err != nil {
			return fmt.Errorf("%q, in the form %s: %w", t.Name, b.Name, err)
		}
		b.arguments = append(b.arguments, expr)
	}
	return nil
}

// spellName gives a name one spelling, so that the rest of it is forced.
func (f Form) spellName(name string) string {
	if f.isJSON() {
		return jsonvalue.Spell(name)
	}
	return name
}

// anyTool is one way to write a call. Once the name is written only one tool is left.
func (b *builder) anyTool(pieces []piece) rules.Expr {
	var runs [][]piece // markup, a slot that depends on the tool, markup, and so on
	for {
		at := slices.IndexFunc(pieces, func(p piece) bool { return p == nameSlot || p == argumentsSlot })
		if at < 0 {
			break
		}
		runs, pieces = append(runs, pieces[:at], pieces[at:at+1]), pieces[at+1:]
	}
	shared := make([]rules.Expr, len(runs))
	for i := 0; i < len(runs); i += 2 {
		shared[i] = b.markup(runs[i])
	}
	each, quotesNames := make(rules.Choice, len(b.tools)), b.isJSON()
	for i, t := range b.tools {
		if quotesNames {
			t.Name = jsonvalue.Spell(t.Name)
		}
		own := slices.Clone(shared)
		for at := 1; at < len(runs); at += 2 {
			if own[at] = b.arguments[i]; runs[at][0] == nameSlot {
				own[at] = rules.Literal(t.Name)
			}
		}
		each[i] = rules.Sequence(own[1:])
	}
	return rules.Sequence{shared[0], each, b.markup(pieces)}
}

func (b *builder) markup(pieces []piece) rules.Expr {
	key := fmt.Sprintf("%q", pieces)
	if b.markups[key] == nil {
		all := rules.Sequence{}
		for _, p := range pieces {
			all = append(all, b.piece(p))
		}
		b.markups[key] = &rules.Rule{Body: all}
	}
	return b.markups[key]
}

func (b *builder) piece(p piece) rules.Expr {
	run := func(name, chars string, lo, hi int) rules.Expr {
		return rules.Pattern{Pattern: regex.Repeat(class(chars, false), lo, hi).Named(name)}
	}
	switch {
	case p == gap:
		return space
	case p == indexSlot:
		return run("the call's number", digitChars, 1, 4)
	case p == idSlot && b.ShortIDs:
		return run("an id", shortIDChars, shortID, shortID)
	case p == idSlot:
		return run("an id", idChars, 1, longestID)
	case len(p) > 2 && strings.ContainsAny(string(p), "<[]>"):
		return rules.Markup(p)
	}
	return rules.Literal(p)
}

// listOf is the calls of a reply, without the trigger.
func (b *builder) listOf(call rules.Expr) rules.Expr {
	open := b.open
	if b.trigger != "" {
		open = open[1:]
	}
	list := rules.Sequence{b.markup(open), call}
	if b.Parallel {
		list = append(list, rules.Repeat{Part: rules.Sequence{b.markup(b.between), call}, Max: rules.Unbounded})
	}
	if b.Parallel && b.close == nil {
		// Or a model that closes with a line break would have to make one call more than it meant to.
		list = append(list, space)
	}
	return &rules.Rule{Body: append(list, b.markup(b.close))}
}

// withThought is a whole reply.
func (b *builder) withThought(calls rules.Expr) (rules.Expr, error) {
	t := b.Thought
	if t.State == Closed {
		return b.reply(calls, regex.Anything), nil
	}
	thought, err := rules.Thought(t.Close, t.Budget)
	if err != nil {
		return nil, fmt.Errorf("under Reasoning, %w", err)
	}
	afterThought := &rules.Rule{Body: rules.Sequence{b.markup(split(t.Then)), b.reply(calls, regex.Anything)}}
	if t.State == Opened {
		return rules.Sequence{thought, afterThought}, nil
	}
	words := notStartingWith(t.Open)
	choice := rules.Choice{rules.Sequence{space, rules.Markup(t.Open), thought, afterThought}}
	if t.State == PerhapsOpen {
		// What has no opener is a thought only if it ends before any call.
		unmarked := regex.And(words, rules.FreeText(slices.DeleteFunc([]string{t.Close, b.trigger}, isEmpty)...))
		if b.trigger == "" {
			unmarked = regex.And(unmarked, notStartingWith("{", "["))
		}
		choice = append(choice, rules.Sequence{rules.Pattern{Pattern: unmarked.Named("free text")}, rules.Marker(t.Close), afterThought})
		words = unmarked
	}
	return append(choice, b.reply(calls, words)), nil
}

func isEmpty(text string) bool { return text == "" }

// reply is what follows the thought. Free text at its start is also held to words.
func (b *builder) reply(calls rules.Expr, words *regex.Pattern) rules.Expr {
	free := func(p *regex.Pattern, name string) rules.Expr {
		if words != regex.Anything {
			p = regex.And(p, words)
		}
		return rules.Pattern{Pattern: p.Named(name)}
	}
	switch {
	case b.trigger != "" && b.Required:
		return rules.Sequence{space, rules.Markup(b.trigger), calls}
	case b.trigger != "":
		if b.Ours {
			words = regex.And(words, notStartingWith("{", "[", "<"))
		}
		before := free(rules.FreeText(b.trigger), "free text")
		return rules.Choice{before, rules.Sequence{before, rules.Markup(b.trigger), calls}}
	case b.Lead != "":
		calls = rules.Sequence{optional(rules.Sequence{rules.Marker(b.Lead), space}), calls}
		words = regex.And(words, notStartingWith(b.Lead))
	}
	choice := rules.Choice{calls}
	switch {
	case b.Required:
	case b.Answer.Open == "":
		choice = append(choice, free(regex.Sequence(class(spaceChars+jsonStarts, true), regex.Anything), "an answer in words"), rules.Sequence{})
	case b.Answer.Close == "":
		choice = append(choice, rules.Sequence{b.markup(split(b.Answer.Open)), rules.Pattern{Pattern: regex.Anything}})
	default:
		choice = append(choice, b.block(b.Answer))
	}
	if b.Preamble.Open != "" && !b.Required {
		choice = append(choice, rules.Sequence{b.block(b.Preamble), space, calls})
	}
	return rules.Sequence{space, choice}
}

func (b *builder) block(block Block) rules.Expr {
	return rules.Sequence{b.markup(split(block.Open)), rules.Until(block.Close), b.markup(split(block.Then))}
}

func notStartingWith(starts ...string) *regex.Pattern {
	return regex.Not(regex.Sequence(regex.Repeat(class(spaceChars, false), 0, regex.Unbounded), regex.Literals(starts), regex.Anything))
}

func optional(part rules.Expr) rules.Expr { return rules.Repeat{Part: part, Max: 1} }
