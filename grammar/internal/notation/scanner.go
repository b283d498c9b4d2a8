// Package notation reads what GBNF and Lark have in common: counts, token references,
// and names that may be used before they are defined.
package notation

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

// A Scanner is a place in a grammar's source. It keeps the first failure and then
// stands at the end, so a parser's loops run out without a check after every call.
type Scanner struct {
	Budget *machine.Budget
	Aside  func() bool // reads what the notation counts as space, such as a comment, if that comes next

	source string
	at     int
	depth  int // of the open groups
	base   int // the depth of the innermost block
	err    error
}

// NewScanner starts after the byte-order mark, if there is one.
func NewScanner(source string, budget *machine.Budget) *Scanner {
	s := &Scanner{Budget: budget, source: source}
	s.Take("\uFEFF")
	for i, r := range source {
		if r == utf8.RuneError && !strings.HasPrefix(source[i:], "\uFFFD") {
			s.Failf(i, "found the byte %#x, expected UTF-8 text", source[i])
			break
		}
	}
	return s
}

// Err returns the first failure, which is a [*rules.Error].
func (s *Scanner) Err() error { return s.err }

// Failf reports a fault at an offset.
func (s *Scanner) Failf(offset int, format string, args ...any) {
	if s.err == nil {
		s.err = &rules.Error{Offset: offset, Err: fmt.Errorf(format, args...)}
	}
	s.at = len(s.source)
}

// PartCost is what a rule, a class or a part of a terminal counts for among a grammar's elements.
const PartCost = 8

// Spend accounts for elements that are made of the source at an offset.
func (s *Scanner) Spend(offset, elements int) {
	if err := s.Budget.Count(elements); err != nil {
		s.Failf(offset, "%w", err)
	}
}

// Expected reports that something else should have stood here.
func (s *Scanner) Expected(what string) {
	switch r, _ := utf8.DecodeRuneInString(s.Rest()); {
	case s.AtEnd():
		s.Failf(s.at, "the grammar ends, expected %s", what)
	case s.AtLineEnd():
		s.Failf(s.at, "the line ends, expected %s", what)
	default:
		s.Failf(s.at, "found %q, expected %s", r, what)
	}
}

// Offset returns how many bytes have been read.
func (s *Scanner) Offset() int { return s.at }

// Line returns the line of an offset, from 1.
func (s *Scanner) Line(offset int) int { return 1 + strings.Count(s.source[:offset], "\n") }

// Seek moves to an offset, unless the scanner has failed.
func (s *Scanner) Seek(offset int) {
	if s.err == nil {
		s.at = offset
	}
}

// Rest returns what has not been read.
func (s *Scanner) Rest() string { return s.source[s.at:] }

// Since returns what has been read from an offset on.
func (s *Scanner) Since(offset int) string { return s.source[offset:s.at] }

// AtEnd reports whether nothing is left.
func (s *Scanner) AtEnd() bool { return s.at == len(s.source) }

// AtLineEnd reports whether nothing is left of the line.
func (s *Scanner) AtLineEnd() bool { return s.AtEnd() || s.SeesAny("\r\n") }

// Sees reports whether a text comes next.
func (s *Scanner) Sees(text string) bool { return strings.HasPrefix(s.Rest(), text) }

// SeesAny reports whether one of some ASCII characters comes next.
func (s *Scanner) SeesAny(chars string) bool {
	return !s.AtEnd() && strings.IndexByte(chars, s.source[s.at]) >= 0
}

// Take reads a text if it comes next.
func (s *Scanner) Take(text string) bool {
	seen := s.Sees(text)
	if seen {
		s.at += len(text)
	}
	return seen
}

// Need reads a text that must come next.
func (s *Scanner) Need(text string) {
	if !s.Take(text) {
		s.Expected("'" + text + "'")
	}
}

// Next reads a character. At the end it reads nothing.
func (s *Scanner) Next() rune {
	r, size := utf8.DecodeRuneInString(s.Rest())
	s.at += size
	return r
}

// While reads a run of some ASCII characters.
func (s *Scanner) While(chars string) string {
	start := s.at
	for s.SeesAny(chars) {
		s.at++
	}
	return s.Since(start)
}

// Until reads up to the first of some ASCII characters, or to the end.
func (s *Scanner) Until(chars string) string {
	start := s.at
	for !s.AtEnd() && !s.SeesAny(chars) {
		s.at++
	}
	return s.Since(start)
}

// Sets of characters.
const (
	Digits    = "0123456789"
	NameChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-" + Digits
)

// Number reads a count or a token's id.
func (s *Scanner) Number() int {
	start := s.at
	if !s.SeesAny(Digits) {
		s.Expected("a number")
		return 0
	}
	n, err := strconv.Atoi(s.While(Digits))
	if err != nil || n >= rules.Unbounded {
		s.Failf(start, "%w", machine.Fixed(rules.Unbounded-1, "the number is too large"))
		return 0
	}
	return n
}

// CodePoint reads what follows the backslash in \xXX, \uXXXX or \UXXXXXXXX, if that
// comes next. Every value beyond Unicode is returned as the first such one.
func (s *Scanner) CodePoint() (r rune, ok bool) {
	if !s.SeesAny("xuU") {
		return 0, false
	}
	start := s.at
	for range 2 << strings.IndexRune("xuU", s.Next()) {
		if !s.SeesAny(Digits + "abcdefABCDEF") {
			s.Expected("a hexadecimal digit")
			return 0, true
		}
		s.at++
	}
	n, _ := strconv.ParseUint(s.Since(start+1), 16, 32) // eight digits always fit
	return rune(min(n, utf8.MaxRune+1)), true
}
