package jsonvalue

import (
	"slices"
	"strings"
)

// Close makes the start of a JSON text into a whole one by closing its brackets, and invents
// nothing. A key without a value is dropped, and so is a number that may not have
// ended, or half a literal. A string under way keeps its whole characters if keepOpen is set, and is otherwise
// dropped too. The result is empty if no value is left.
func Close(prefix string, keepOpen bool) string {
	var open []byte // the closing brackets, outermost first
	end := 0        // of the text that can be closed with them
	expectKey := false
	for at := 0; at < len(prefix); at++ {
		switch b := prefix[at]; {
		case b == '{' || b == '[':
			open = append(open, b+2) // each closing bracket is two beyond its opening one
			end, expectKey = at+1, b == '{'
		case b == '}' || b == ']':
			open, end = open[:max(len(open)-1, 0)], at+1
		case b == ',':
			expectKey = len(open) > 0 && open[len(open)-1] == '}'
		case b == ':':
			expectKey = false
		case b == '"':
			length, closed := stringLength(prefix[at:])
			at += length - 1
			if !expectKey && closed {
				end = at + 1
			} else if !closed {
				if keepOpen && !expectKey {
					open, end = append(open, '"'), at+1
				}
				at = len(prefix)
			}
		case at+1 < len(prefix) && !IsSpace(b) && endsScalar(prefix[at+1]), endsInLiteral(prefix[:at+1]):
			end = at + 1
		}
	}
	slices.Reverse(open)
	return prefix[:end] + string(open)
}

func endsScalar(b byte) bool { return b == ',' || b == '}' || b == ']' || IsSpace(b) }

func endsInLiteral(text string) bool {
	return strings.HasSuffix(text, "true") || strings.HasSuffix(text, "false") || strings.HasSuffix(text, "null")
}

// stringLength returns the bytes of the string that a text starts with, up to its closing
// quote or else its last whole character.
func stringLength(text string) (length int, closed bool) {
	var chars CharReader
	length = len(`"`)
	for i := length; i < len(text); i++ {
		var r rune
		chars, r = chars.Step(text[i])
		if r == Closed {
			return i + 1, true
		} else if r >= 0 {
			length = i + 1
		}
	}
	return length, false
}
