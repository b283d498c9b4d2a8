// Package verdict judges the text in a file, where package grammar judges bytes.
//
// A file holds more than its text: an editor adds a final newline and may change the line
// ends, and JSON has spellings that a grammar refuses only to keep a model on course. So
// a file has several readings, and its verdict is that of the most favourable one.
package verdict

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/plumbing/plaintext"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Verdict says how a text stands. Only Status is set for a complete one.
type Verdict struct {
	Status grammar.Status
	files.Position
	Pointer string // the JSON Pointer of the place; empty at the top level
	Reason  string // what was found there, and what was expected
	Excerpt string // the line, and a caret under the place
}

// Of judges a file's text. The error wraps [grammar.ErrLimit] if the text passes a
// limit, and so is not known to be valid or invalid; the verdict then has the place.
func Of(g *grammar.Grammar, saved string) (best Verdict, err error) {
	unix := files.UnixNewlines(saved)
	// This comes before the grammar, which may allow the NULs of a file in another encoding.
	if e, ok := errors.AsType[*plaintext.Error](plaintext.Check(unix)); ok {
		at := files.Position{Line: e.Line, Column: e.Column}
		return Verdict{Status: grammar.Invalid, Position: at, Reason: e.Reason, Excerpt: files.Excerpt(unix, at)}, nil
	}
	for i, r := range readings(g, saved) {
		v, limit := r.judge(g)
		if v.Status == grammar.Complete {
			return v, nil
		}
		if err == nil && (i == 0 || limit != nil || v.beats(best)) {
			best, err = v, limit
		}
	}
	best.Excerpt = files.Excerpt(unix, best.Position)
	return best, err
}

func (v Verdict) beats(rival Verdict) bool {
	if v.Status != rival.Status {
		return v.Status > rival.Status
	}
	return v.Compare(rival.Position) > 0
}

// A reading is one text that a file may mean.
type reading struct {
	source string // the part of the file that counts
	text   string // what the grammar is given
	edits  []edit // that made text of source
	isJSON bool
}

func readings(g *grammar.Grammar, saved string) (all []reading) {
	unix := files.UnixNewlines(saved)
	switch machine.Of(g).Source.Language {
	case machine.JSONSchema:
		return []reading{respell(trimJSON(unix))}
	case machine.Spec:
		text := trimJSON(unix)
		return []reading{{source: text, text: text, isJSON: true}}
	}
	for _, text := range slices.Compact([]string{unix, saved}) {
		bare := strings.TrimRight(strings.TrimSuffix(text, "\n"), "\r")
		all = append(all, reading{source: bare, text: bare})
		if bare != text && asksForNewline(g, bare) {
			all = append(all, reading{source: text, text: text})
		}
	}
	return all
}

// asksForNewline reports whether a newline after text would be more to the grammar
// than any character at all. It must not pass for the fifth one of [^,]{5}.
func asksForNewline(g *grammar.Grammar, text string) bool {
	newline := g.Start()
	if newline.Feed(text) < len(text) {
		return false
	}
	other := newline.Clone()
	if !newline.Step('\n') && newline.Feed("\r\n") < 2 {
		return false
	}
	return !other.Step('\x01') || newline.Status() > other.Status()
}

// judge also returns the error of a limit, if the text passes one.
func (r reading) judge(g *grammar.Grammar) (Verdict, error) {
	err := g.Check(r.text)
	if err == nil {
		return Verdict{Status: grammar.Complete}, nil
	}
	fault, ok := errors.AsType[*grammar.TextError](err)
	if !ok {
		at := r.origin(g.Start().Feed(r.text))
		return Verdict{Position: files.PositionOf(r.source, at)}, cause(err)
	}
	at := r.origin(fault.Offset)
	v := Verdict{Status: fault.Status, Position: files.PositionOf(r.source, at), Pointer: fault.Pointer}
	if fault.Status == grammar.Prefix {
		v.Reason = "the text ends, expected " + fault.Expected
		return v, nil
	}
	if r.isJSON && g.IsComplete(r.text[:fault.Offset]) {
		at = len(r.source) - len(strings.TrimLeft(r.source[at:], space)) // whitespace alone would be no fault
		v.Position = files.PositionOf(r.source, at)
	}
	char, _ := utf8.DecodeRuneInString(r.source[at:])
	v.Reason = fmt.Sprintf("found %q, expected %s", char, fault.Expected)
	if r.differsInAccents(g, at) {
		v.Reason += " (the text and the grammar spell an accented letter differently: one has a combining mark)"
	}
	if !r.isJSON || endsInString(r.source[:at]) {
		return v, nil
	}
	if slip := jsonvalue.Slip(r.source, at); slip != "" {
		v.Reason += " (" + slip + ")"
	}
	return v, r.numberLimit(g, fault.Offset)
}

// differsInAccents reports whether the character at an offset of the source would be taken in
// another Unicode normal form. The two look the same, and are not equal.
func (r reading) differsInAccents(g *grammar.Grammar, at int) bool {
	if first, _ := utf8.DecodeRuneInString(r.source[at:]); unicode.IsMark(first) {
		at = max(0, norm.NFC.LastBoundary([]byte(r.source[:at])))
	}
	letter := r.source[at : at+max(0, norm.NFC.NextBoundaryInString(r.source[at:], true))]
	before := r.source[:at]
	if g.Schema() != nil {
		before = respell(before).text
	}
	return slices.ContainsFunc([]norm.Form{norm.NFC, norm.NFD}, func(form norm.Form) bool {
		return form.String(letter) != letter && g.IsPrefix(before+form.String(letter))
	})
}

// cause drops the byte offset, which is not one of the file.
func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}

// origin returns where in the source the character starts that holds a byte of the text.
func (r reading) origin(offset int) int {
	at := offset
	for _, e := range r.edits {
		if offset < e.text.start {
			break
		} else if offset < e.text.end {
			return e.source.start
		}
		at = e.source.end + offset - e.text.end
	}
	for start := max(0, at-utf8.UTFMax+1); start < at; start++ {
		if !utf8.FullRuneInString(r.source[start:at]) {
			return start
		}
	}
	return at
}
