package earley

import (
	"math/bits"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// A partial is a character of which a pattern has read some bytes: its bits so far,
// its size, and how many bytes are left. Zero is between characters.
//
// Most patterns treat all characters beyond ASCII alike. As soon as the rest of a
// character makes no difference, the pattern takes it and the partial has no size. So
// there are a few sets within a character, and not one for each start of one.
type partialChar uint32

func newPartial(value rune, size, left int) partialChar {
	return partialChar(int(value)<<6 | size<<3 | left)
}

func (c partialChar) value() rune { return rune(c >> 6) }
func (c partialChar) size() int   { return int(c >> 3 & 7) }
func (c partialChar) left() int   { return int(c & 7) }

// span returns what c can still turn out to be, and whether any bytes would do for it.
func (c partialChar) span() (chars regex.Range, whole bool) {
	shift := 6 * c.left()
	all := regex.Range{Lo: c.value() << shift, Hi: (c.value()+1)<<shift - 1}
	chars = regex.Range{Lo: max(all.Lo, [...]rune{2: 0x80, 3: 0x800, 4: 0x10000}[c.size()]), Hi: min(all.Hi, unicode.MaxRune)}
	return chars, chars == all && !utf16.IsSurrogate(all.Hi)
}

// step reads a byte in a pattern's state. It returns a nil state if no match goes on so.
func (c partialChar) step(s *regex.State, b byte) (partialChar, *regex.State) {
	switch {
	case c == 0 && b < utf8.RuneSelf:
		return 0, s.Next(rune(b))
	case c == 0 && 0xC2 <= b && b <= 0xF4:
		size := bits.LeadingZeros8(^b)
		c = newPartial(rune(b)&(0x7F>>size), size, size-1)
	case c == 0 || utf8.RuneStart(b):
		return 0, nil
	case c.size() == 0:
		return c - 1, s
	default:
		c = newPartial(c.value()<<6|rune(b&0x3F), c.size(), c.left()-1)
	}
	chars, whole := c.span()
	if chars.Lo > chars.Hi {
		return 0, nil
	}
	var only *regex.State
	for run, next := range s.Edges(chars) {
		if !whole || run.Lo != chars.Lo || only != nil && only != next {
			return c, s
		}
		only, chars.Lo = next, run.Hi+1
	}
	if only != nil && chars.Lo <= chars.Hi {
		return c, s
	}
	return newPartial(0, 0, c.left()), only
}

// addNext adds the bytes that step would take.
func (c partialChar) addNext(s *regex.State, to *machine.ByteSet) {
	if c == 0 {
		to.Union(s.First())
		return
	}
	for b := byte(0x80); b < 0xC0; b++ {
		if _, next := c.step(s, b); next != nil {
			to.Add(b)
		}
	}
}
