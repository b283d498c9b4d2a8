package toolform

import (
	"regexp"
	"slices"
	"strings"
)

// A piece is a word of markup, a place for whitespace, or one of the slots.
type piece string

const (
	gap piece = " "

	nameSlot      piece = "$name"
	argumentsSlot piece = "$arguments"
	idSlot        piece = "$id"
	indexSlot     piece = "$index" // counts the calls of a reply
)

const (
	spaceChars = " \t\r\n"
	slots      = `\$(?:name|arguments|id|index)`
	tag        = `<[^<>\s$]+>|\[/?[A-Z_]+\]` // as vocabularies spell their special tokens
)

var (
	slotPattern = regexp.MustCompile(slots)
	pieceEnds   = regexp.MustCompile(slots + `|\s+|` + tag)
	// In JSON, punctuation is a piece too, and a string may hold a slot.
	jsonLexemes = regexp.MustCompile(`"[^"]*"|` + tag + `|[][{}:,]`)
	nameInJSON  = regexp.MustCompile(`[{:]\s*"\$name"`)
)

// A layout is a form's calls in pieces, which the grammar and the parser both follow.
type layout struct {
	open, between, close []piece
	calls                [][]piece
	trigger              string // open starts with it, and it ends free text; "" if words must be told by their start
}

// isJSON reports whether a call is a JSON object, in which a name is a string.
func (f Form) isJSON() bool { return nameInJSON.MatchString(f.Calls[0]) }

func (f Form) layout() (l layout) {
	open, close := f.around()
	for _, call := range f.Calls {
		l.calls = append(l.calls, f.pieces(call))
	}
	l.between = join([]piece{gap}, f.pieces(f.Separator), []piece{gap})
	if l.open = f.pieces(open); l.open != nil {
		l.open = append(l.open, gap)
	}
	if l.close = f.pieces(close); l.close != nil {
		l.close = slices.Insert(l.close, 0, gap)
	}
	first := slices.Concat(l.open, l.calls[0])[0]
	if f.Answer.Open != "" || first == "{" || first == "[" || first.isSlot() {
		return l
	}
	if l.trigger = string(first); l.open == nil {
		// Free text has taken the first call's marker, so each later one gets its own.
		l.open, l.between = []piece{first}, append(l.between, first)
		for i, call := range l.calls {
			l.calls[i] = call[1:]
		}
	}
	return l
}

func (p piece) isSlot() bool {
	return p == nameSlot || p == argumentsSlot || p == idSlot || p == indexSlot
}

// pieces splits a text, but for the whitespace at its ends.
func (f Form) pieces(text string) []piece {
	if f.isJSON() {
		text = jsonLexemes.ReplaceAllStringFunc(text, func(lexeme string) string {
			if len(lexeme) == 1 {
				return " " + lexeme + " "
			}
			return lexeme
		})
	}
	if f.Style != nil && f.Style.Nested == nil {
		// Tags bring their own whitespace, and a second place for it would only add ways to read one text.
		before, after, found := strings.Cut(text, string(argumentsSlot))
		if found {
			text = trim(before) + string(argumentsSlot) + trim(after)
		}
	}
	return split(text)
}

func split(text string) (all []piece) {
	text = trim(text)
	at := 0
	for _, found := range pieceEnds.FindAllStringIndex(text, -1) {
		if found[0] > at {
			all = append(all, piece(text[at:found[0]]))
		}
		p := piece(text[found[0]:found[1]])
		if strings.TrimSpace(string(p)) == "" {
			p = gap
		}
		all, at = append(all, p), found[1]
	}
	if at < len(text) {
		all = append(all, piece(text[at:]))
	}
	return all
}

// join leaves no two gaps side by side.
func join(parts ...[]piece) []piece {
	return slices.CompactFunc(slices.Concat(parts...), func(a, b piece) bool { return a == gap && b == gap })
}

func trim(text string) string { return strings.Trim(text, spaceChars) }
