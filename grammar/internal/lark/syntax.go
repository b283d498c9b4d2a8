package lark

import (
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// A definition is a rule or a terminal as it was written.
type definition struct {
	name       string
	offset     int
	formals    []string // the parameters of a template
	parametric bool     // it has llguidance's parameter of 64 bits
	attributes
	body *expr

	folding bool
	folded  *piece // of a terminal
}

// An expr is a part of a definition's body.
type expr struct {
	op     op
	offset int
	parts  []*expr // or the arguments of a template

	name     string     // that a reference has, or else what a message calls it
	min, max int        // of a repeat
	piece    piece      // of a leaf
	built    rules.Expr // of an atom
	argument operation  // that a reference to a parametric rule passes
	holds    condition  // of a conditional
	cost     int        // of asking that
}

type op int

const (
	opLeaf op = iota // a string, a regular expression or %regex
	opAtom           // a token, %json or %lark, which no terminal can hold
	opReference
	opSequence
	opChoice
	opRepeat
	opAnd
	opNot
	opConditional // an alternative with %if
)

func (e *expr) isEmptyString() bool { return e.op == opLeaf && e.name == `""` }

// joined returns the only one of some parts, or else an op on them all.
func joined(op op, offset int, parts []*expr) *expr {
	if len(parts) == 1 {
		return parts[0]
	}
	return &expr{op: op, offset: offset, parts: parts}
}

// A piece is a terminal or a part of one.
type piece struct {
	pattern *regex.Pattern // with lazy quantifiers taken as greedy
	text    string         // if it is a plain string
	depth   int
}

func literal(text string) piece { return piece{pattern: regex.Literal(text), text: text} }
