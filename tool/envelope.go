package tool

import (
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

const openTag, closeTag = "<tool_call>", "</tool_call>"

const (
	spaceChars = " \t\r\n"
	// Both start a call with or without Parallel, or else a call in the wrong shape
	// would pass unchecked, as words.
	callStarts = "{["
	// A run of whitespace has room for a line break and two levels of a wide indent.
	maxSpace = 32
)

var (
	space = rules.Pattern{Pattern: regex.Repeat(class(spaceChars, false), 0, maxSpace).Named("whitespace")}
	words = rules.Pattern{Pattern: regex.Sequence(class(spaceChars+callStarts, true), regex.Anything).Named("an answer in words")}
)

func class(chars string, negated bool) *regex.Pattern {
	var ranges []regex.Range
	for _, r := range chars {
		ranges = append(ranges, regex.Range{Lo: r, Hi: r})
	}
	return regex.Class(ranges, negated)
}

// anyCall is the JSON object of one call. The tools share all that comes before the
// name and after the arguments, and once the name is written only one is left.
func anyCall(tools []compiled) rules.Expr {
	between := &rules.Rule{Body: spaced(`,`, `"arguments"`, `:`)}
	each := make(rules.Choice, len(tools))
	for i, t := range tools {
		// A name has one spelling, so that the rest of it is forced.
		each[i] = rules.Sequence{rules.Literal(jsonvalue.Quote(t.name)), space, between, rules.Submachine{Machine: t.arguments}}
	}
	return &rules.Rule{Body: rules.Sequence{spaced(`{`, `"name"`, `:`), each, space, rules.Literal(`}`)}}
}

// reply is all that the model writes around its calls.
func (o options) reply(call rules.Expr) rules.Expr {
	if o.tagged {
		return o.taggedReply(call)
	}
	return o.plainReply(call)
}

func (o options) plainReply(call rules.Expr) rules.Expr {
	calls := call
	if o.parallel {
		calls = rules.Sequence{spaced(`[`), call, space, anyNumber(spaced(`,`), call, space), rules.Literal(`]`)}
	}
	if o.required {
		return rules.Sequence{space, calls}
	}
	return rules.Sequence{space, rules.Choice{calls, words, rules.Sequence{}}}
}

func (o options) taggedReply(call rules.Expr) rules.Expr {
	var afterTag rules.Expr = &rules.Rule{Body: rules.Sequence{space, call, space, rules.Marker(closeTag)}}
	if o.parallel {
		// Whitespace may end the text, or a model that closes with a line break would
		// have to make one call more than it meant to.
		afterTag = rules.Sequence{afterTag, space, anyNumber(rules.Marker(openTag), afterTag, space)}
	}
	if o.required {
		return rules.Sequence{space, rules.Marker(openTag), afterTag}
	}
	return rules.Choice{rules.Pattern{Pattern: rules.FreeText(openTag)}, rules.Sequence{rules.Until(openTag), afterTag}}
}

// spaced is some texts, each with whitespace after it.
func spaced(texts ...rules.Literal) (all rules.Sequence) {
	for _, text := range texts {
		all = append(all, text, space)
	}
	return all
}

func anyNumber(parts ...rules.Expr) rules.Expr {
	return rules.Repeat{Part: rules.Sequence(parts), Max: rules.Unbounded}
}
