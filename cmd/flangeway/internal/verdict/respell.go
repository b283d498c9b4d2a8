package verdict

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

const (
	space       = " \t\r\n"
	numberBytes = "0123456789+-.eE"

	// mostDigits is the longest run of digits that every schema takes.
	mostDigits = 100
)

// An edit is a span of a reading's source, and the span that stands for it in the text.
type edit struct{ source, text span }

type span struct{ start, end int }

// trimJSON drops the whitespace after JSON. Spaces in a string that is left open stay.
func trimJSON(text string) string {
	if endsInString(text) {
		return strings.TrimRight(text, "\n")
	}
	return strings.TrimRight(text, space)
}

func endsInString(text string) (inside bool) {
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			inside = !inside
		} else if text[i] == '\\' && inside {
			i++
		}
	}
	return inside
}

// respell gives JSON, whole or not, the spelling that a schema's grammar takes for every
// valid value: no needless escape, no long run of whitespace and no exponent.
func respell(source string) reading {
	r := reading{source: source, isJSON: true}
	var text strings.Builder
	for at, inString := 0, false; at < len(source); {
		rest := source[at:]
		written, usual := rest[:1], rest[:1]
		switch b := rest[0]; {
		case b == '"':
			inString = !inString
		case inString && b == '\\':
			written, usual = escape(rest)
		case inString:
		case jsonvalue.IsSpace(b):
			written = leading(rest, space)
		case b == '-' || '0' <= b && b <= '9':
			written = leading(rest, numberBytes)
			usual = plain(written)
		}
		if usual != written {
			r.edits = append(r.edits, edit{span{at, at + len(written)}, span{text.Len(), text.Len() + len(usual)}})
		}
		text.WriteString(usual)
		at += len(written)
	}
	r.text = text.String()
	return r
}

func leading(text, bytes string) string { return text[:len(text)-len(strings.TrimLeft(text, bytes))] }

// escape returns the escape that text starts with. A malformed one is left to the grammar.
func escape(text string) (written, usual string) {
	var chars jsonvalue.CharReader
	for i := range len(text) {
		var r rune
		if chars, r = chars.Step(text[i]); r >= 0 {
			return text[:i+1], string(jsonvalue.AppendChar(nil, r))
		} else if r == jsonvalue.Refused {
			break
		}
	}
	return `\`, `\`
}

// plain writes out an exponent, unless that takes too many digits. The result has a
// point, since in draft 4 neither 1e2 nor 100.0 is an integer.
func plain(number string) string {
	if !strings.ContainsAny(number, "eE") || !isNumber(number) || isVast(number) {
		return number
	}
	x, ok := new(big.Rat).SetString(number)
	if !ok {
		return number
	}
	decimals, _ := x.FloatPrec()
	return x.FloatString(max(decimals, 1))
}

func isNumber(text string) bool {
	v, err := jsonvalue.Parse(text)
	return err == nil && v.Kind == jsonvalue.Number
}

func isVast(number string) bool {
	return len(number) > mostDigits || decimal.Parse(number).Width() > mostDigits
}

// numberLimit returns an error if the text was refused within a number that may be valid
// but has no spelling that the grammar takes.
func (r reading) numberLimit(g *grammar.Grammar, refused int) error {
	start := len(strings.TrimRight(r.text[:refused], numberBytes))
	number := leading(r.text[start:], numberBytes)
	if g.Schema() == nil || refused >= start+len(number) || !isNumber(number) || !isVast(number) {
		return nil
	}
	s := g.Start()
	s.Feed(r.text[:start])
	if number[0] == '-' && !s.Step('-') {
		return nil
	}
	for digit := byte('0'); digit <= '9'; digit++ {
		if s.Step(digit) {
			return fmt.Errorf("%w: written out, the number has more than %d digits", grammar.ErrLimit, mostDigits)
		}
	}
	return nil
}
