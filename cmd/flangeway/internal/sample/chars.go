package sample

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
)

// A grammar that is not a schema is walked a character at a time. An even choice among the
// next bytes would give noise, so the characters are sorted into groups that look and act
// alike, and a group is weighed by how well it reads. Where nearly any character will do,
// the walk writes a few words, and then looks for the way out.

// A class is a kind of character, as a reader sees it.
type class uint8

const (
	lower class = iota
	upper
	digit
	symbol
	blank
	backslash
	beyondASCII
	unreadable
)

func classOf(r rune) class {
	switch {
	case r == ' ' || r == '\n' || r == '\t' || r == '\r':
		return blank
	case !unicode.IsPrint(r) || unicode.IsMark(r):
		return unreadable
	case r >= utf8.RuneSelf:
		return beyondASCII
	case r == '\\':
		return backslash
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r):
		return upper
	case unicode.IsDigit(r):
		return digit
	}
	return symbol
}

// An effect is what can be seen of a state without going on.
type effect struct {
	next     machine.ByteSet
	complete bool
}

// A group holds the characters of one class that have one effect. Choosing a group
// before a character gives a comma a chance against all the letters.
type group struct {
	class
	effect
	chars []rune
}

// groups sorts the ASCII characters that may come next, and a few of the others.
func (w *writer) groups() (groups []group) {
	next := w.Next()
	for b := range next.All {
		mark := w.Mark()
		if r, ok := w.stepChar(b); ok {
			c, e := classOf(r), effect{w.Next(), w.Complete()}
			i := slices.IndexFunc(groups, func(g group) bool { return g.class == c && g.effect == e })
			if i < 0 {
				i, groups = len(groups), append(groups, group{class: c, effect: e})
			}
			groups[i].chars = append(groups[i].chars, r)
		}
		w.Rewind(mark)
	}
	return groups
}

// stepChar steps the state over some character that starts with a byte.
func (w *writer) stepChar(first byte) (rune, bool) {
	char := []byte{first}
	if !w.Step(first) {
		return 0, false
	}
	for !utf8.FullRune(char) {
		size, start := len(char), w.Random.IntN(64)
		for i := 0; i < 64 && len(char) == size; i++ {
			if b := byte(0x80 + (start+i)%64); w.Step(b) {
				char = append(char, b)
			}
		}
		if len(char) == size {
			return 0, false
		}
	}
	r, _ := utf8.DecodeRune(char)
	return r, true
}

// weight says how well one of a group would read after the text.
func (w *writer) weight(g group) float64 {
	last, _ := utf8.DecodeLastRune(w.Text)
	breadth := math.Log2(float64(len(g.chars)))
	switch {
	case g.class == unreadable:
		return 1e-9
	case g.class == blank && unicode.IsSpace(last):
		return 0.05 / math.Pow(8, float64(len(g.chars)-1))
	case g.class == blank && len(g.chars) > 2 && unicode.IsLetter(last): // any whitespace, which keeps words apart
		return 5
	case g.class == blank && len(g.chars) > 2:
		return 0.15
	case g.class == backslash, g.class == beyondASCII && len(g.chars) > 8:
		return 0.02
	case g.class == symbol && len(g.chars) > 8:
		return 0.1
	case unicode.IsDigit(last) && len(g.chars) == 1 && unicode.ToLower(g.chars[0]) == 'e': // an exponent
		return 0.1
	case g.class == lower:
		return 1 + breadth
	case g.class == symbol:
		return 1 + breadth/2
	}
	return 1 + breadth/4
}

// writeChar writes a character of one of some groups.
func (w *writer) writeChar(groups []group) bool {
	if len(groups) == 0 {
		return false
	}
	g := weighted(w, groups, w.weight)
	if g.class == blank && len(g.chars) > 2 && w.Try(" ") {
		return true
	}
	// Where most letters would do, vowels and consonants take turns.
	isVowel := func(r rune) bool { return strings.ContainsRune("aeiouAEIOU", r) }
	last, _ := utf8.DecodeLastRune(w.Text)
	return w.Try(string(weighted(w, g.chars, func(r rune) float64 {
		if g.class == lower && len(g.chars) > 20 && isVowel(r) == isVowel(last) {
			return 0.002
		}
		return math.Pow(8, -float64(utf8.RuneLen(r))) // the longer, the rarer in any font
	})))
}

// roam writes the start of a text, or all of it.
func (w *writer) roam() {
	choices, spoke := 20+w.Random.IntN(60), false
	for choices > 0 && len(w.Text) < roomy {
		groups := w.groups()
		ordinary, free := freeText(groups)
		if w.Complete() && (w.stops(groups) || free && len(w.Text) > 0 && !w.oneIn(4)) {
			return
		}
		if len(groups) > 1 {
			choices--
		}
		switch {
		case !free && w.enter(groups):
		case free && !spoke && w.speak():
		case free && spoke && w.leave(groups, ordinary):
		case !w.writeChar(groups):
			return
		}
		spoke = free && !spoke
	}
}

// stops decides whether a complete text ends, as if that were one more group.
func (w *writer) stops(groups []group) bool {
	total := 0.0
	for _, g := range groups {
		total += w.weight(g)
	}
	end := 0.7
	if len(w.Text) == 0 {
		end = 0.1
	}
	return w.Random.Float64()*(total+end) < end
}

// freeText reports whether nearly any character may come next, and what most of them do.
func freeText(groups []group) (ordinary effect, free bool) {
	counts := map[effect]int{}
	for _, g := range groups {
		if g.class < blank {
			if counts[g.effect] += len(g.chars); counts[g.effect] > 70 {
				return g.effect, true
			}
		}
	}
	return effect{}, false
}

// speak writes as much of a phrase as is taken.
func (w *writer) speak() bool {
	phrase := w.phrase(0, 40)
	if last, _ := utf8.DecodeLastRune(w.Text); unicode.IsLetter(last) && w.takes(" ") {
		phrase = " " + phrase
	}
	n := machine.Feed(w.State, phrase)
	w.Text = append(w.Text, phrase[:n]...)
	return n > 0
}

// leave heads out of free text: by a character that is not ordinary, such as a closing
// quote, or else along the shortest completion, which knows of markers such as "</think>".
func (w *writer) leave(groups []group, ordinary effect) bool {
	exits := slices.DeleteFunc(slices.Clone(groups), func(g group) bool { return g.effect == ordinary || g.class > blank })
	if len(exits) > 0 {
		return w.writeChar(exits)
	}
	var way string
	start := len(w.Text)
	w.attempt(func() bool {
		w.WriteOut()
		way = string(w.Text[start:])
		return false
	})
	if way == "" || way[0] == ' ' { // it is only more words that are wanted
		return w.speak()
	}
	for i, r := range way {
		if w.enterInstead(way[i:]) || !w.Try(string(r)) || len(w.Text) > roomy {
			break
		}
		if _, free := freeText(w.groups()); !free {
			break
		}
	}
	return len(w.Text) > start
}
