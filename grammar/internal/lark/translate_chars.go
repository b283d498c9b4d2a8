package lark

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

var octal = regexp.MustCompile(`^[0-7]{3}`)

func (t *translator) class() {
	start := t.Offset()
	t.Next()
	t.Take("^")
	t.Take("]")
	for t.write(t.Since(start)); !t.Take("]"); {
		switch at := t.Offset(); {
		case t.AtEnd():
			t.Failf(start, "this class is never closed, expected ']'")
			return
		case t.Sees("&&"), t.Sees("~~"), t.Sees("--") && !t.Sees("--]"):
			t.refuse(at, "the class operator "+t.Rest()[:2])
		case t.Take("[:"):
			if t.While(notation.NameChars + "^"); t.Take(":]") {
				t.write(t.Since(at))
			} else {
				t.Seek(at + 1)
				t.write(`\[`)
			}
		default:
			t.char(true)
		}
	}
	t.write("]")
}

// char translates a character or an escape.
func (t *translator) char(inClass bool) {
	start := t.Offset()
	switch {
	case t.Take("{"):
		t.write(`\{`)
	case !t.Take(`\`):
		t.write(string(t.Next()))
	case t.SeesAny("dswDSW"):
		t.writeClass(shorthands()[t.Next()], inClass)
	case inClass && t.Take("b"):
		t.write(`\x08`)
	case t.SeesAny("AZzbB"):
		t.refuse(start, `the anchor \`+string(t.Next()))
	case t.Sees("N"):
		t.refuse(start, `a character by its name, \N`)
	case t.Sees("0"), octal.MatchString(t.Rest()):
		t.Seek(start + 1 + min(len(t.While("01234567")), 3))
		t.write(t.Since(start))
	case t.SeesAny(notation.Digits + "k"):
		t.refuse(start, "a backreference")
	case t.Take("x{"), t.Take("u{"), t.Take("U{"):
		t.write(`\x{` + t.Until("}") + "}")
		t.Need("}")
	case t.SeesAny("xuU"):
		r, _ := t.CodePoint()
		t.write(fmt.Sprintf(`\x{%X}`, r))
	case t.SeesAny("pP"):
		t.property(start, inClass)
	case t.Sees("Q"): // Go's alone, and it would undo the translation of what follows
		t.Expected("an escape after the backslash")
	default:
		if r := t.Next(); r < utf8.RuneSelf {
			t.write(t.Since(start))
		} else {
			t.write(string(r))
		}
	}
}

// property translates \pL, \p{Greek} or \p{Script=Greek}, or the opposite with \P. What
// package syntax does not know by name is spelled out.
func (t *translator) property(start int, inClass bool) {
	negated, name := t.Next() == 'P', ""
	if t.Take("{") {
		negated = negated != t.Take("^")
		name = t.Until("}")
		t.Need("}")
	} else {
		name = string(t.Next())
	}
	if _, err := regex.ParseGo(t.Since(start), syntax.Perl, t.Budget); errors.Is(err, machine.ErrLimit) {
		t.Failf(start, "%w", err)
		return
	} else if err == nil {
		t.write(t.Since(start))
		return
	}
	switch ranges, ok := regex.Property(name); {
	case !ok:
		t.refuse(start, fmt.Sprintf("the Unicode property %q", name))
	case !negated:
		t.writeClass(spell(ranges), inClass)
	case inClass:
		t.write(spell(regex.Outside(ranges)))
	default:
		t.write("[^" + spell(ranges) + "]")
	}
}

// writeClass takes the inside of a class, and gives it brackets unless it is in another.
func (t *translator) writeClass(inside string, inClass bool) {
	if !inClass {
		inside = "[" + inside + "]"
	}
	t.write(inside)
}

// shorthands has the insides of the classes that Python means by \d, \s, \w and their
// opposites. Each starts and ends with a category, so that a dash beside it makes no range.
var shorthands = sync.OnceValue(func() map[rune]string {
	const space, word = `\pZ\t-\r\x1C-\x1F\x85\pZ`, `\pL_\pN`
	return map[rune]string{'d': `\p{Nd}`, 'D': `\P{Nd}`, 's': space, 'S': opposite(space), 'w': word, 'W': opposite(word)}
})

func opposite(inside string) string {
	re, err := syntax.Parse("[^"+inside+"]", syntax.Perl)
	if err != nil {
		panic(err) // the classes are constants
	}
	return spell(rangesOf(re))
}

// spell returns the inside of a class. It has an empty category at each end, so that a
// dash beside it makes no range.
func spell(ranges []regex.Range) string {
	var inside strings.Builder
	for _, r := range ranges {
		fmt.Fprintf(&inside, `\x{%X}-\x{%X}`, r.Lo, r.Hi)
	}
	return `\P{Any}` + inside.String() + `\P{Any}`
}
