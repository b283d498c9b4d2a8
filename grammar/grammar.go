// Package grammar says which texts are allowed. It knows nothing of tokens or
// models.
//
// Under a [Grammar], every text has one [Status]. It is complete if the grammar
// allows it, a prefix if it is not complete but some complete text starts with
// it, and invalid otherwise. A complete text is also done if nothing can be
// added to it. Texts are judged as bytes, so a prefix may end in the middle of
// a character.
package grammar

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
)

// A Status says how a text stands under a grammar.
type Status int

// The statuses of a text.
const (
	Invalid  Status = iota // no complete text starts with it
	Prefix                 // it is not complete, but can be completed
	Complete               // the grammar allows it
)

// String returns "invalid", "prefix" or "complete".
func (s Status) String() string {
	switch s {
	case Invalid:
		return "invalid"
	case Prefix:
		return "prefix"
	case Complete:
		return "complete"
	}
	return fmt.Sprintf("Status(%d)", int(s))
}

// A Grammar is a set of texts. It is safe for concurrent use. The zero Grammar
// allows nothing.
type Grammar machine.Grammar

// Status judges a whole text. To judge one that grows, use [Grammar.Start].
func (g *Grammar) Status(text string) Status {
	s := g.Start()
	if s.Feed(text) < len(text) {
		return Invalid
	}
	return s.Status()
}

// IsPrefix reports whether some complete text starts with text. That holds for
// a complete text too, so it is true unless the status is [Invalid].
func (g *Grammar) IsPrefix(text string) bool { return g.Status(text) != Invalid }

// IsComplete reports whether the grammar allows text.
func (g *Grammar) IsComplete(text string) bool { return g.Status(text) == Complete }

// Check returns nil if text is complete. Otherwise it returns a [*TextError]
// that says why not, or an error that wraps a [*LimitError].
func (g *Grammar) Check(text string) error {
	s := g.Start()
	if s.state == nil {
		return errors.New("grammar: the zero Grammar allows nothing")
	}
	n := machine.Feed(s.state, text)
	if n == len(text) && s.Status() == Complete {
		return nil
	}
	if err := s.state.Limit(); err != nil {
		return fmt.Errorf("grammar: at byte %d: %w", n, err)
	}
	start := n
	for start > 0 && start < len(text) && n-start < utf8.UTFMax && !utf8.RuneStart(text[start]) {
		start--
	}
	if _, size := utf8.DecodeRuneInString(text[start:]); start+size <= n {
		start = n
	}
	err := &TextError{Offset: n, found: text[start:]}
	err.Expected, err.Pointer = s.state.Expected(text[n:])
	if n == len(text) {
		err.Status = Prefix
	}
	return err
}

// Schema returns the JSON Schema that the grammar enforces, or nil if it was
// not made from one. If the schema had to be unwrapped or repaired, this is the result.
// For a [Choice] among schemas, it is their anyOf.
func (g *Grammar) Schema() []byte {
	switch source := machine.Of(g).Source; {
	case source.Language == machine.JSONSchema:
		return []byte(source.Text)
	case source.AnyOf != "":
		return []byte(source.AnyOf)
	}
	return nil
}
