// Package rules is the form that all context-free grammars take before they are
// compiled, whether they were written in GBNF, in Lark or in Go.
package rules

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// Unbounded is the [Repeat.Max] of a repetition without an upper bound.
const Unbounded = regex.Unbounded

// An Expr is a set of texts. It is one of this package's types, and never changes
// once it is compiled. Parsers bound the depth within one rule, so that whatever walks
// an expression can use recursion.
type Expr interface{ isExpr() }

// A Rule is an expression that can be shared, and can refer to itself.
type Rule struct {
	Name   string // empty if no author named it
	Offset int    // of its definition in the source, in bytes
	Body   Expr
	Called bool // even if it is small enough to be written out, so that all its uses share their masks

	Capture *Capture // if not nil, its texts are captured
	Ignored bool     // its texts are no part of a capture that they start or end
}

// A Capture names the texts of a rule. If it has a Stop, each text is one of Body and then one of
// Stop, which are captured apart. A name may be empty, for no capture.
type Capture struct {
	Name, StopName string
	Body, Stop     *regex.Pattern
}

// A Literal is exactly its text, which is valid UTF-8.
type Literal string

// A Sequence is its parts one after the other. With none it is the empty text.
type Sequence []Expr

// A Choice is any one of its parts. With none it matches nothing.
type Choice []Expr

// A Repeat is its part, Min to Max times.
type Repeat struct {
	Part     Expr
	Min, Max int
}

// A Pattern is the texts that a regular expression matches from end to end.
type Pattern struct {
	*regex.Pattern
	Budget int   // if not 0, the most tokens that may start in it; it then ends as soon as it can
	Word   *Word // if not nil, it is read as one
}

// A Word is a pattern that does not end before a letter, a digit or an underscore with which it
// would still match. That does not hold where it could go on with a separator, as free text can.
type Word struct {
	Separators string // ASCII characters, of which the rules must allow the first after the word
}

// A Submachine is the texts of another kind of machine, of which none is empty.
type Submachine struct{ Machine machine.Machine }

// A Token is one token of a vocabulary, matched by what it is and not by its bytes.
//
// Where there is no vocabulary, a name stands for its spelling, Except for any text
// that is not empty, and no text matches an id.
type Token struct {
	Names     []string // the spellings of special tokens, or of single ordinary ones
	IDs       []IDRange
	Except    bool // it is any ordinary token but those
	Exclusive bool // an ordinary token that it matches is not read as bytes as well
	Optional  bool // a name that is no special token matches nothing, and is no error
}

// An IDRange is the tokens from Lo to Hi, both included.
type IDRange struct{ Lo, Hi int }

func (*Rule) isExpr()      {}
func (Literal) isExpr()    {}
func (Sequence) isExpr()   {}
func (Choice) isExpr()     {}
func (Repeat) isExpr()     {}
func (Pattern) isExpr()    {}
func (Submachine) isExpr() {}
func (Token) isExpr()      {}

// An Error is something wrong at one place of a grammar's source.
type Error struct {
	Offset int // in bytes
	Err    error
}

func (e *Error) Error() string { return e.Err.Error() }

// Unwrap returns e.Err.
func (e *Error) Unwrap() error { return e.Err }
