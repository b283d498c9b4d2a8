package regex

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
)

// An Error is a fault at one place of an expression. For what is valid but cannot be enforced,
// such as a backreference, it wraps [errors.ErrUnsupported].
type Error struct {
	Offset int // in bytes
	Err    error
}

func (e *Error) Error() string { return fmt.Sprintf("at byte %d of the pattern: %v", e.Offset, e.Err) }

// Unwrap returns e.Err.
func (e *Error) Unwrap() error { return e.Err }

// What the parts of an expression cost to read, in elements.
const (
	nodeCost     = 4
	propertyCost = 1000 // a Unicode property has hundreds of ranges
)

// TextCost returns the elements that a literal text makes. Beyond ASCII each character is a node.
func TextCost(text string) int {
	return len(text) + nodeCost*(len(text)-utf8.RuneCountInString(text))
}

// A scanner is a place in an expression. It keeps its first error and then sees the end of the
// source, which ends all loops. So a parser's methods return no errors.
type scanner struct {
	source string
	at     int
	budget *machine.Budget
	err    *Error
}

func (s *scanner) fail(offset int, format string, args ...any) {
	if s.err == nil {
		s.err = &Error{offset, fmt.Errorf(format, args...)}
	}
	s.at = len(s.source)
}

// invalid reports what has been read from an offset on.
func (s *scanner) invalid(start int, what string) {
	s.fail(start, "%s: %#.100q", what, s.source[start:s.at])
}

func (s *scanner) refuse(offset int, what string) {
	s.fail(offset, "%w: %s", errors.ErrUnsupported, what)
}

func (s *scanner) spend(elements int) {
	if err := s.budget.Count(elements); err != nil {
		s.fail(s.at, "%w", err)
	}
}

func (s *scanner) checkDepth(depth int) {
	if depth > s.budget.Depth {
		s.fail(s.at, "%w", s.budget.Passed(machine.Depth, "the expression nests too deeply"))
	}
}

func (s *scanner) checkUTF8() {
	for i, r := range s.source {
		if r == utf8.RuneError && !strings.HasPrefix(s.source[i:], "\uFFFD") {
			s.fail(i, "invalid UTF-8")
			return
		}
	}
}

func (s *scanner) more() bool { return s.at < len(s.source) }

func (s *scanner) rest() string { return s.source[s.at:] }

func (s *scanner) sees(prefix string) bool { return strings.HasPrefix(s.rest(), prefix) }

// seesAny reports whether one of some ASCII characters comes next.
func (s *scanner) seesAny(chars string) bool {
	return s.more() && strings.IndexByte(chars, s.source[s.at]) >= 0
}

// take moves past a prefix if it comes next, and reports whether it did.
func (s *scanner) take(prefix string) bool {
	ok := s.sees(prefix)
	if ok {
		s.at += len(prefix)
	}
	return ok
}

func (s *scanner) next() rune {
	r, size := utf8.DecodeRuneInString(s.rest())
	s.at += size
	return r
}

// while takes a run of some ASCII characters.
func (s *scanner) while(chars string) string { return s.atMost(len(s.source), chars) }

func (s *scanner) atMost(n int, chars string) string {
	start := s.at
	for s.at-start < n && s.seesAny(chars) {
		s.at++
	}
	return s.source[start:s.at]
}

// until takes the text up to and including end, and returns it without.
func (s *scanner) until(end string) string {
	text, _, ok := strings.Cut(s.rest(), end)
	if !ok {
		s.fail(s.at, "missing closing %s", end)
		return ""
	}
	s.at += len(text) + len(end)
	return text
}

// upTo is until, where the end of the source will do as well.
func (s *scanner) upTo(end string) string {
	text, after, _ := strings.Cut(s.rest(), end)
	s.at = len(s.source) - len(after)
	return text
}

// Sets of characters for a scanner.
const (
	octalDigits   = "01234567"
	decimalDigits = octalDigits + "89"
	hexDigits     = decimalDigits + "abcdefABCDEF"
	asciiLetters  = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)
