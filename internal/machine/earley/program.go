package earley

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// A program is a grammar's rules as instructions. A rule is an automaton without
// jumps: each instruction names the one that follows it.
type program struct {
	code         []instruction
	rules        []rule // the first is the root
	patterns     []pattern
	submachines  []*submachine
	markerTokens []markerToken
	tokens       []*tokenClass
	groups       [][]int32       // see findGroups
	runs         machine.ByteSet // see findRuns
	separators   string          // one for each kind of word

	budget      *machine.Budget
	automata    *regex.Pool
	namesTokens bool
	forCaptures bool               // it only serves to find them
	vocabulary  machine.Vocabulary // nil for a program that only judges text
}

// A pc is the index of an instruction.
type pc = int32

type instruction struct {
	op   op
	next pc
	arg  int32
}

type op uint8

// The terminals come last, from opByte on.
const (
	opFail       op = iota
	opAccept        // the text is complete
	opSplit         // go on both at next and at arg
	opCall          // rule arg
	opReturn        // from rule arg
	opByte          // read the byte arg
	opPattern       // read a match of pattern arg
	opSubmachine    // read a text of submachine arg
	opToken         // read a token of class arg
)

// Every program starts with these two instructions.
const (
	failPC pc = iota
	acceptPC
)

type rule struct {
	source     *rules.Rule
	start, end pc   // its code lies from its return, end, up to the next rule's return
	nullable   bool // it matches the empty text

	// What can come first in it, without reading anything.
	terminals []pc
	calls     []pc // of rules in later groups

	group        int32
	groupReturns []pc // where it returns to in its own group, when called before anything was read
}

type pattern struct {
	source *regex.Pattern
	start  *regex.State
	budget int32 // the most tokens that it may read, or 0 for any number
	word   *rules.Word
}

func (p *program) patternAt(at pc) *pattern { return &p.patterns[p.code[at].arg] }

// isJoinable reports whether its states can be joined as mere sets of texts. A guard and a count
// of tokens belong to one start of it.
func (p *pattern) isJoinable() bool { return p.word == nil && p.budget == 0 }
