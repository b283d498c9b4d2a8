package corpus

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A Layout is one of the ways in which Python's json.dumps places whitespace.
type Layout struct {
	Name                 string
	comma, colon, indent string
}

// The layouts.
var (
	Spaced   = Layout{Name: "spaced", comma: ", ", colon: ": "}                // the default
	Compact  = Layout{Name: "compact", comma: ",", colon: ":"}                 // separators=(",", ":")
	Indented = Layout{Name: "indented", comma: ",", colon: ": ", indent: "  "} // indent=2
)

// In returns the instance's text in another layout.
func (i Instance) In(layout Layout) string {
	return respell(i.Text, layout, func(number string) string { return number })
}

const whitespace = " \t\r\n"

// respell rewrites valid JSON token by token, so that keys keep their order.
func respell(text string, layout Layout, number func(string) string) string {
	var out strings.Builder
	depth := 0
	newline := func() {
		if layout.indent != "" {
			out.WriteString("\n" + strings.Repeat(layout.indent, depth))
		}
	}
	for previous, token := "", ""; ; previous = token {
		if token, text = nextToken(text); token == "" {
			return out.String()
		}
		opened, closes := previous == "{" || previous == "[", token == "}" || token == "]"
		switch {
		case opened && !closes:
			depth++
			newline()
		case closes && !opened:
			depth--
			newline()
		}
		switch first := token[0]; {
		case first == ',':
			out.WriteString(layout.comma)
			newline()
		case first == ':':
			out.WriteString(layout.colon)
		case first == '"':
			out.WriteString(pythonString(token))
		case first == '-' || '0' <= first && first <= '9':
			out.WriteString(number(token))
		default:
			out.WriteString(token)
		}
	}
}

func nextToken(text string) (token, rest string) {
	text = strings.TrimLeft(text, whitespace)
	end := 1
	switch {
	case text == "":
		return "", ""
	case text[0] == '"':
		for ; text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		end++
	case !strings.Contains("{}[],:", text[:1]):
		if end = strings.IndexAny(text, ",]}"+whitespace); end < 0 {
			end = len(text)
		}
	}
	return text[:end], text[end:]
}

// pythonString escapes only quotes, backslashes and control characters. A string
// with a lone surrogate has no such spelling in UTF-8, and stays as it is.
func pythonString(literal string) string {
	if !strings.Contains(literal, `\`) {
		return literal
	}
	var s string
	if json.Unmarshal([]byte(literal), &s) != nil || replacements(s) > replacements(literal)+strings.Count(strings.ToLower(literal), `\ufffd`) {
		return literal
	}
	out := []byte{'"'}
	for _, b := range []byte(s) {
		if i := strings.IndexByte("\"\\\b\f\n\r\t", b); i >= 0 {
			out = append(out, '\\', `"\bfnrt`[i])
		} else if b < ' ' {
			out = fmt.Appendf(out, `\u%04x`, b)
		} else {
			out = append(out, b)
		}
	}
	return string(append(out, '"'))
}

// replacements counts the character that encoding/json puts for a lone surrogate.
func replacements(s string) int { return strings.Count(s, "\ufffd") }

// pythonNumber spells a number as Python does after reading it: an int in full,
// and a float by its shortest digits, with an exponent outside [1e-4, 1e16).
func pythonNumber(literal string) string {
	if literal == "-0" {
		return "0"
	}
	f, err := strconv.ParseFloat(literal, 64)
	if err != nil || !strings.ContainsAny(literal, ".eE") {
		return literal
	}
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	plain := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(plain, ".") {
		plain += ".0"
	}
	return plain
}

// exactNumber is pythonNumber wherever that keeps the value.
func exactNumber(literal string) string {
	respelled := pythonNumber(literal)
	before, ok := new(big.Rat).SetString(literal)
	if after, _ := new(big.Rat).SetString(respelled); ok && before.Cmp(after) == 0 {
		return respelled
	}
	return literal
}
