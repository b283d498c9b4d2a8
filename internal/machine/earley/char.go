package earley

import (
	"math/bits"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// Patterns read characters and the parser reads bytes. This file decodes UTF-8 between
// the two, and refuses a byte as soon as no character that starts with it would do.

// The bytes of UTF-8 beyond ASCII, and the bits of a character that a continuation holds.
const (
	firstLead, lastLead                 = 0xC2, 0xF4
	firstContinuation, lastContinuation = 0x80, 0xBF
	continuationBits                    = 6
)

// A partialChar is a character of which a pattern has read some bytes: its bits so far,
// its size, and how many bytes are left. Zero is between characters.
//
// Most patterns treat all characters beyond ASCII alike. As soon as the rest of a
// character makes no difference, the pattern takes it, and only the count of the bytes
// left is kept, with a size of 0. So there are a few sets within a character, and not
// one for each start of one.
type partialChar uint32

func newPartialChar(value rune, size, left int) partialChar {
	return partialChar(int(value)<<6 | size<<3 | left)
}

func (c partialChar) value() rune { return rune(c >> 6) }
func (c partialChar) size() int   { return int(c >> 3 & 7) }
func (c partialChar) left() int   { return int(c & 7) }

// span returns what c can still turn out to be, and whether any bytes would do for it.
func (c partialChar) span() (chars regex.Range, whole bool) {
	shift := continuationBits * c.left()
	all := regex.Range{Lo: c.value() << shift, Hi: (c.value()+1)<<shift - 1}
	// UTF-8 has no overlong forms, nothing beyond MaxRune, and no surrogates.
	chars = regex.Range{Lo: max(all.Lo, [...]rune{2: 0x80, 3: 0x800, 4: 0x10000}[c.size()]), Hi: min(all.Hi, unicode.MaxRune)}
	return chars, chars == all && !utf16.IsSurrogate(all.Hi)
}

// step reads a byte in a pattern's state. It returns a nil state if no match goes on so.
func (c partialChar) step(m *machine.Meter, s *regex.State, b byte) (partialChar, *regex.State) {
	switch {
	case c == 0 && b < utf8.RuneSelf:
		return 0, s.Next(m, rune(b))
	case c == 0 && firstLead <= b && b <= lastLead:
		size := bits.LeadingZeros8(^b)
		c = newPartialChar(rune(b)&(0x7F>>size), size, size-1)
	case c == 0 || utf8.RuneStart(b):
		// The byte cannot start a character, or cannot continue the one under way.
		return 0, nil
	case c.size() == 0:
		// The pattern has taken the character already. The bytes left are the low bits.
		return c - 1, s
	default:
		c = newPartialChar(c.value()<<continuationBits|rune(b&0x3F), c.size(), c.left()-1)
	}
	chars, whole := c.span()
	if chars.Lo > chars.Hi {
		return 0, nil // the bytes so far start no valid encoding
	}
	// The pattern can take the character now if edges to one state cover all that it may
	// become. Otherwise the pattern stays where it is until more bytes tell.
	var only *regex.State
	for edge, next := range s.Edges(m, chars) {
		gap := edge.Lo != chars.Lo
		diverges := only != nil && only != next
		if !whole || gap || diverges {
			return c, s
		}
		only = next
		chars.Lo = edge.Hi + 1
	}
	if only != nil && chars.Lo <= chars.Hi {
		return c, s // there is a gap after the last edge
	}
	// If there was no edge at all, only is nil and the byte is refused.
	return newPartialChar(0, 0, c.left()), only
}

// addNext adds the bytes that step would take.
func (c partialChar) addNext(m *machine.Meter, s *regex.State, to *machine.ByteSet) {
	const low = 1<<continuationBits - 1
	switch {
	case c == 0:
		to.Union(s.First(m))
	case c.size() == 0:
		to[firstContinuation/64] = ^uint64(0)
	default:
		chars, _ := c.span()
		shift := continuationBits * (c.left() - 1)
		for edge := range s.Edges(m, chars) {
			for bits := edge.Lo >> shift & low; bits <= edge.Hi>>shift&low; bits++ {
				to.Add(firstContinuation + byte(bits))
			}
		}
	}
}
