package trace

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flangeway/flangeway/constraint"
)

// A speller makes tokens readable.
type speller struct{ *constraint.Vocabulary }

func (s speller) isSpecial(token int) bool { return len(s.Piece(token)) == 0 }

// bytes returns what some tokens stand for, with a special token as its name.
func (s speller) bytes(tokens ...int) (text []byte) {
	for _, token := range tokens {
		switch {
		case !s.isSpecial(token):
			text = append(text, s.Piece(token)...)
		case s.Spelling(token) != "":
			text = append(text, s.Spelling(token)...)
		case slices.Contains(s.EndTokens(), token):
			text = append(text, "⟨end⟩"...)
		default:
			text = fmt.Appendf(text, "⟨token %d⟩", token)
		}
	}
	return text
}

var oneLine = strings.NewReplacer(" ", "␣", "\n", "")

// label spells tokens that stand alone, on one line and with every byte visible.
func (s speller) label(tokens ...int) string {
	if len(tokens) == 1 && s.isSpecial(tokens[0]) {
		return string(s.bytes(tokens...))
	}
	return oneLine.Replace(visible(s.bytes(tokens...)))
}

// running spells tokens that are read as a text. A character that is split belongs to the
// token with its last byte, so a token's part may be empty.
func (s speller) running(tokens []int) []string {
	parts := make([]string, len(tokens))
	var begun []byte
	for i, token := range tokens {
		text := append(begun, s.bytes(token)...)
		whole := len(text)
		if i < len(tokens)-1 {
			whole -= unfinished(text)
		}
		parts[i], begun = visible(text[:whole]), text[whole:]
	}
	return parts
}

// unfinished returns how many bytes at the end of text only begin a character.
func unfinished(text []byte) int {
	for n := min(len(text), utf8.UTFMax-1); n > 0; n-- {
		if tail := text[len(text)-n:]; utf8.RuneStart(tail[0]) && !utf8.FullRune(tail) {
			return n
		}
	}
	return 0
}

// visible marks the ends of lines, and replaces what a browser would hide, or obey like
// a change of direction.
func visible(text []byte) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, "⟨%02X⟩", text[0])
		case r == '\n':
			b.WriteString("↵\n")
		case r == '\t':
			b.WriteString("⇥")
		case !unicode.IsPrint(r):
			fmt.Fprintf(&b, "⟨U+%04X⟩", r)
		default:
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}
