package lark

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// A translator respells an expression of Python or Rust for package syntax, and refuses
// what looks outside the terminal or needs backtracking. Where the two languages read the
// same text differently, it follows Python.
type translator struct {
	*notation.Scanner
	verbose bool
	out     []byte
	atom    int   // where in out the item that a count would repeat starts, or none
	groups  []int // where in out each open group starts
}

const none = -1

// translate takes the source of an expression that starts at an offset.
func (p *parser) translate(source string, offset int, verbose bool) string {
	t := translator{Scanner: notation.NewScanner(source, p.Budget), verbose: verbose, atom: none}
	t.Seek(0) // here a byte-order mark is a character like any other
	for t.Take("(?x)"); !t.AtEnd(); {
		t.step()
	}
	if e, ok := errors.AsType[*rules.Error](t.Err()); ok {
		p.Failf(offset+e.Offset, "%w", e.Err)
	}
	return string(t.out)
}

var count = regexp.MustCompile(`^\{(\d+|\d*,\d*)\}`)

func (t *translator) step() {
	start := t.Offset()
	switch {
	case t.verbose && t.While(" \t\n\v\f\r") != "":
	case t.verbose && t.Take("#"):
		t.Until("\n")
	case t.Take("(?#"):
		t.Until(")")
		t.Need(")")
	case t.SeesAny("^$"):
		t.refuse(start, "the anchor "+string(t.Next()))
	case t.SeesAny("*+?"), t.Sees("{") && count.MatchString(t.Rest()):
		t.quantifier()
	case t.Sees("("):
		t.openGroup()
	case t.Take(")"):
		t.write(")")
		if last := len(t.groups) - 1; last >= 0 {
			t.atom, t.groups = t.groups[last], t.groups[:last]
		}
	case t.Take("|"):
		t.write("|")
		t.atom = none
	case t.Sees("["):
		t.atom = len(t.out)
		t.class()
	default:
		t.atom = len(t.out)
		t.char(false)
	}
}

func (t *translator) quantifier() {
	start := t.Offset()
	if t.atom == none {
		t.Expected("something to repeat before it")
		return
	}
	if t.Take("{") {
		lo, hi := t.Counts(func() {})
		t.Repeat(start, nil, lo, hi)
		t.Spend(start, (len(t.out)-t.atom)/64)
		t.out = slices.Insert(t.out, t.atom, fmt.Appendf(nil, "(?P<"+countedGroup+">", lo, hi)...)
		t.write(")*")
	} else {
		t.write(string(t.Next()))
	}
	if t.Sees("+") {
		t.refuse(start, "a possessive quantifier")
	} else if t.Take("?") {
		t.write("?")
	}
	t.atom = none
}

func (t *translator) openGroup() {
	start := t.Offset()
	if what := regex.ForeignGroup(t.Rest()); what != "" {
		t.refuse(start, what)
	}
	t.Next()
	flags := ""
	if t.Take("?P<") || t.Take("?<") {
		t.While(notation.NameChars)
		t.Need(">")
	} else if t.Take("?") {
		t.Take("u") // Unicode is always on
		if flags = t.While("ims-"); t.SeesAny("aLRUux") {
			t.refuse(start, "the inline flag "+string(t.Next()))
		}
		if t.Take(")") {
			t.write("(?" + flags + ")")
			t.atom = none
			return
		}
		t.Need(":")
	}
	if t.groups, t.atom = append(t.groups, len(t.out)), none; len(t.groups) > t.Budget.Depth {
		t.TooDeep(start)
	}
	t.write("(?" + flags + ":")
}

func (t *translator) write(text string) {
	if t.out = append(t.out, text...); len(t.out) > t.Budget.Elements { // \W alone takes kilobytes
		t.Failf(0, "%w", t.Budget.TooLarge())
	}
}

func (t *translator) refuse(offset int, what string) {
	t.Failf(offset, "%w: %s in a regular expression", errors.ErrUnsupported, what)
}
