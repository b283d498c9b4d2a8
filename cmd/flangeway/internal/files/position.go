package files

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Position is a line and a column in characters, both from 1.
type Position struct{ Line, Column int }

// PositionOf returns the place of a byte offset.
func PositionOf(text string, offset int) Position {
	line, column := jsonvalue.Position(text, offset)
	return Position{line, column}
}

// Compare orders places as they come in a text.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// reach is how many cells of a terminal an excerpt shows on each side of its caret.
const reach = 34

// Excerpt returns two indented lines: the part of text around a place, and a caret under
// it. The caret is aligned for a terminal, where a character takes up to two cells.
func Excerpt(text string, p Position) string {
	for range p.Line - 1 {
		_, text, _ = strings.Cut(text, "\n")
	}
	line, _, _ := strings.Cut(text, "\n")
	line = strings.TrimRight(line, "\r")

	var before []string
	var after string
	for column, state := 1, -1; line != "" && uniseg.StringWidth(after) < reach; {
		var glyph string
		glyph, line, _, state = uniseg.FirstGraphemeClusterInString(line, state)
		if column += utf8.RuneCountInString(glyph); column <= p.Column {
			before = append(before[max(0, len(before)-reach-1):], glyph)
		} else {
			after += visible(glyph)
		}
	}
	if line != "" {
		after += "…"
	}
	lead := tail(before)
	return "\t" + lead + after + "\n\t" + strings.Repeat(" ", uniseg.StringWidth(lead)) + "^"
}

// tail shows as many of the last glyphs as are within reach.
func tail(glyphs []string) (shown string) {
	for i := len(glyphs) - 1; i >= 0; i-- {
		if uniseg.StringWidth(shown) >= reach {
			return "…" + shown
		}
		shown = visible(glyphs[i]) + shown
	}
	return shown
}

// visible spells out a glyph that a terminal would obey, or would not show.
func visible(glyph string) string {
	r, size := utf8.DecodeRuneInString(glyph)
	switch {
	case r == '\t':
		return "    "
	case !unicode.IsGraphic(r) || uniseg.StringWidth(glyph) == 0 || r == utf8.RuneError && size == 1:
		quoted := strconv.QuoteToASCII(glyph)
		return quoted[1 : len(quoted)-1]
	}
	return glyph
}
