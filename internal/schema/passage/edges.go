package passage

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file finds the edges of words. There is one between any two characters, except:
//
//   - between letters or digits of the scripts that put spaces between words;
//   - on either side of a separator between digits, as in 3.50 and 1,000;
//   - before a combining mark or a joiner, and inside an emoji or a flag.
//
// A number with a separator is an amount, and has edges even where it touches letters, as in
// RM7.70 or 2.5kg. Other digits are a part of their word, as in B12.
//
// No rule looks back past an edge, and none looks further ahead than [horizon]. So whether a
// passage can end depends only on the text from its start to there, which lets a search
// judge all the occurrences together that agree in that.

// A class is what a character is to a word.
type class uint8

const (
	apart     class = iota // it has an edge on both sides
	letter                 // of a script that puts spaces between words
	digit                  // of any script
	separator              // it stands between two digits of one number
	halfFlag               // the first of the two regional indicators that make a flag
	extender               // it belongs to the character before it
)

const zeroWidthJoiner = '\u200d'

// separators are those within a number by Unicode's word boundaries (UAX #29): the classes
// MidNum, MidNumLet and Single_Quote, and the Arabic decimal separator.
const separators = ".,;'\u037e\u0589\u060c\u060d\u066b\u066c\u07f8\u2018\u2019\u2024\u2044\ufe50\ufe52\ufe54\uff07\uff0c\uff0e\uff1b"

// unspaced are the scripts in which spaces do not tell where a word ends. Korean has spaces,
// but writes its particles onto the words, names included.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Bopomofo, unicode.Yi, unicode.Tangut, unicode.Nushu,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan, unicode.Tai_Le, unicode.New_Tai_Lue,
	unicode.Tai_Tham, unicode.Tai_Viet, unicode.Ahom, unicode.Balinese, unicode.Javanese, unicode.Buginese,
	// The Japanese signs of length and repetition, which Unicode gives to no one script.
	{R16: []unicode.Range16{{0x3006, 0x3006, 1}, {0x3031, 0x3035, 1}, {0x303c, 0x303c, 1}, {0x30fc, 0x30fc, 1}, {0xff70, 0xff70, 1}}},
}

// extenders are the characters beside the marks that belong to the one before them.
var extenders = &unicode.RangeTable{
	R16: []unicode.Range16{
		{0x00ad, 0x00ad, 1}, // the soft hyphen
		{0x1160, 0x11ff, 1}, // the vowels and final consonants of a decomposed Korean syllable
		{0x200c, 0x200d, 1}, // the non-joiner and the joiner
		{0x2060, 0x2060, 1}, // the word joiner
		{0xd7b0, 0xd7ff, 1}, // more parts of Korean syllables
		{0xff9e, 0xff9f, 1}, // the voicing signs of half-width kana
	},
	R32: []unicode.Range32{
		{0x1f3fb, 0x1f3ff, 1}, // skin tones
		{0xe0020, 0xe007f, 1}, // the tags that spell a region's flag
	},
}

// classOf returns the class that a character has by itself, which is never separator.
func classOf(r rune) class {
	switch {
	case unicode.IsDigit(r):
		return digit
	case r < utf8.RuneSelf && unicode.IsLetter(r):
		return letter
	case r < utf8.RuneSelf:
		return apart
	case unicode.IsMark(r) || unicode.Is(extenders, r):
		return extender
	case unicode.Is(unicode.Regional_Indicator, r):
		return halfFlag
	case (unicode.IsLetter(r) || unicode.IsNumber(r)) && !unicode.In(r, unspaced...):
		return letter
	}
	return apart
}

// isPicture reports whether a joiner before r makes it a part of an emoji. The range has
// the emoji that are newer than Go's tables.
func isPicture(r rune) bool {
	return r >= utf8.RuneSelf && unicode.IsSymbol(r) || 0x1f000 <= r && r <= 0x1faff
}

// findEdges returns the edges of a collapsed text.
func findEdges(text string) positions {
	edges := newPositions(len(text))
	before := apart   // the class of the last character that is no extender
	previous := ' '   // the last character
	inAmount := false // the digits so far follow a separator
	for at, r := range text {
		now := classOf(r)
		joined := false
		switch {
		case now == extender:
			joined, now = true, before
		case now == letter:
			joined = before == letter || before == digit && !inAmount
		case now == digit && before == letter:
			joined = !startsWithSeparator(text[skipDigits(text, at):])
		case now == digit:
			joined = before == digit || before == separator
		case now == halfFlag && before == halfFlag:
			joined, now = true, apart
		case before == digit && startsWithSeparator(text[at:]):
			joined, now = true, separator
		default:
			joined = previous == zeroWidthJoiner && isPicture(r)
		}
		if !joined {
			edges.add(at)
		}
		inAmount = now == separator || inAmount && now == digit
		before, previous = now, r
	}
	edges.add(len(text))
	return edges
}

// startsWithSeparator reports whether a text starts with a separator and a digit.
func startsWithSeparator(text string) bool {
	first, size := utf8.DecodeRuneInString(text)
	second, _ := utf8.DecodeRuneInString(text[size:])
	return unicode.IsDigit(second) && strings.ContainsRune(separators, first)
}

// skipDigits returns the position after the digits at a position, but looks at no more of
// them than an amount has before its first separator.
func skipDigits(text string, at int) int {
	const mostDigits = 16
	for range mostDigits {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !unicode.IsDigit(r) {
			break
		}
		at += size
	}
	return at
}

// horizon returns the end of the text that decides whether a position is an edge.
func horizon(text string, at int) int {
	at = skipDigits(text, at)
	r, size := utf8.DecodeRuneInString(text[at:])
	at += size
	if strings.ContainsRune(separators, r) {
		_, size = utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return at
}

// positions is a set of the positions in a text, its end included.
type positions []uint64

func newPositions(length int) positions { return make(positions, length/64+1) }

func (p positions) add(at int)      { p[at>>6] |= 1 << (at & 63) }
func (p positions) has(at int) bool { return p[at>>6]&(1<<(at&63)) != 0 }
