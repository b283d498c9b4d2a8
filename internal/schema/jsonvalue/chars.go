package jsonvalue

import (
	"iter"
	"math/bits"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A CharReader decodes the inside of a string byte by byte. It refuses a byte as
// soon as no character can come of it, so it never takes invalid UTF-8 or half a
// surrogate pair. The zero value is between characters.
type CharReader struct {
	stage charStage
	left  uint8  // bytes or hexadecimal digits still to come
	extra uint16 // the length of a UTF-8 sequence, or a pair's first half
	value rune   // the bits so far
}

type charStage uint8

const (
	between charStage = iota
	inUTF8
	afterBackslash
	inHex
	beforeLowBackslash
	beforeLowU
	inLowHex
)

// What [CharReader.Step] returns instead of a character.
const (
	Pending rune = -1 - iota // the character needs more bytes
	Closed                   // the byte is the closing quote
	Refused
)

// Between reports whether no character is under way.
func (c CharReader) Between() bool { return c.stage == between }

// InUTF8 reports whether only a continuation byte can follow.
func (c CharReader) InUTF8() bool { return c.stage == inUTF8 }

// AfterBackslash reports whether the last byte began an escape.
func (c CharReader) AfterBackslash() bool { return c.stage == afterBackslash || c.stage == beforeLowU }

// Step reads a byte, and returns the character that it ends.
func (c CharReader) Step(b byte) (CharReader, rune) {
	if c.stage == between && plainByte[b] {
		return c, rune(b)
	}
	return c.step(b)
}

func (c CharReader) step(b byte) (CharReader, rune) {
	switch digit := hexDigit(b); {
	case c.stage == between && b == '"':
		return c, Closed
	case c.stage == between && b == '\\':
		c.stage = afterBackslash
	case c.stage == between && 0xC0 <= b && b < 0xF8:
		size := bits.LeadingZeros8(^b)
		c = CharReader{inUTF8, uint8(size - 1), uint16(size), rune(b) & (0x7F >> size)}
	case c.stage == inUTF8 && !utf8.RuneStart(b):
		c.left, c.value = c.left-1, c.value<<6|rune(b&0x3F)
	case c.stage == afterBackslash && b == 'u':
		c.stage, c.left = inHex, 4
	case c.stage == afterBackslash:
		if char, ok := Unescape(b); ok {
			return CharReader{}, rune(char)
		}
		return c, Refused
	case (c.stage == inHex || c.stage == inLowHex) && digit >= 0:
		c.left, c.value = c.left-1, c.value<<4|digit
		if c.stage == inHex && c.left == 0 && firstHigh <= c.value && c.value < firstLow {
			c = CharReader{stage: beforeLowBackslash, left: 4, extra: uint16(c.value)}
		}
	case c.stage == beforeLowBackslash && b == '\\', c.stage == beforeLowU && b == 'u':
		c.stage++
	default:
		return c, Refused
	}
	switch spans := c.Spans(); {
	case spans[0].isEmpty() && spans[1].isEmpty():
		return c, Refused
	case c.left == 0 && c.stage != afterBackslash:
		return CharReader{}, spans[0].Lo
	}
	return c, Pending
}

func hexDigit(b byte) rune {
	switch {
	case b-'0' <= 9:
		return rune(b - '0')
	case b|0x20-'a' <= 5:
		return rune(b|0x20-'a') + 10
	}
	return -1
}

const firstHigh, firstLow, lastLow = 0xD800, 0xDC00, 0xDFFF

// A Span is the code points from Lo to Hi. It is empty if Lo is the greater.
type Span struct{ Lo, Hi rune }

var noSpan = Span{1, 0}

func (s Span) isEmpty() bool { return s.Lo > s.Hi }

func (s Span) within(lo, hi rune) Span { return Span{max(s.Lo, lo), min(s.Hi, hi)} }

// trimmed moves the ends of s off the surrogates.
func (s Span) trimmed() Span {
	if utf16.IsSurrogate(s.Lo) {
		s.Lo = lastLow + 1
	}
	if utf16.IsSurrogate(s.Hi) {
		s.Hi = firstHigh - 1
	}
	return s
}

// Spans returns what the character under way can still turn out to be. A span may
// reach across the surrogates, which are not characters.
func (c CharReader) Spans() [2]Span {
	open := func(bits uint8) Span { return Span{c.value << bits, (c.value+1)<<bits - 1} }
	pairs := func(high, low Span) Span {
		high, low = high.within(firstHigh, firstLow-1), low.within(firstLow, lastLow)
		if high.isEmpty() || low.isEmpty() {
			return noSpan
		}
		return Span{utf16.DecodeRune(high.Lo, low.Lo), utf16.DecodeRune(high.Hi, low.Hi)}
	}
	switch c.stage {
	case between, afterBackslash:
		return [2]Span{{0, unicode.MaxRune}, noSpan}
	case inUTF8:
		shortest := [...]rune{2: 0x80, 3: 0x800, 4: 0x10000}[c.extra]
		return [2]Span{open(6*c.left).within(shortest, unicode.MaxRune).trimmed(), noSpan}
	case inHex:
		return [2]Span{open(4 * c.left).trimmed(), pairs(open(4*c.left), Span{firstLow, lastLow})}
	}
	return [2]Span{pairs(Span{rune(c.extra), rune(c.extra)}, open(4*c.left)), noSpan}
}

// Chars yields the whole characters that the inside of a string starts with.
func Chars(spelled []byte) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		var c CharReader
		for _, b := range spelled {
			var r rune
			if c, r = c.Step(b); r < Pending || r >= 0 && !yield(r) {
				return
			}
		}
	}
}

// AppendChar appends the usual spelling of r.
func AppendChar(out []byte, r rune) []byte {
	var room [utf8.UTFMax]byte
	return AppendSpelled(out, utf8.AppendRune(room[:0], r))
}
