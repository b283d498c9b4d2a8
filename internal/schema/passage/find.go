package passage

import (
	"iter"
	"strings"
)

// Find returns the byte offsets in source of the first passage that value quotes.
func Find(source, value string) (start, end int, ok bool) {
	for start, end := range FindAll(source, value) {
		return start, end, true
	}
	return 0, 0, false
}

// FindAll yields the byte offsets in source of the start and the end of each passage that
// value quotes, in order. They may overlap. It needs no index, and reads the whole source.
func FindAll(source, value string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		if value == "" || strings.TrimFunc(value, isSpace) != value {
			return
		}
		c, wanted := collapse(source), collapseSpace(value)
		starts := offsets{source: source, text: c.text}
		ends := starts
		for at := 0; ; at++ {
			skipped := strings.Index(c.text[at:], wanted)
			if skipped < 0 {
				return
			}
			at += skipped
			end := at + len(wanted)
			// An end is found by the byte before it, since whitespace may follow.
			if c.isStart(at) && c.isEnd(end) && !yield(starts.of(at), ends.of(end-1)+1) {
				return
			}
		}
	}
}

// offsets reads a source beside its collapsed text, to turn positions into offsets.
type offsets struct {
	source, text string
	offset, at   int
}

// of returns the offset of a byte that is no space. Positions must be asked for in order.
func (o *offsets) of(at int) int {
	for ; o.at <= at; o.at++ {
		if o.text[o.at] == ' ' {
			continue
		}
		if o.at == 0 || o.text[o.at-1] == ' ' {
			o.offset = len(o.source) - len(strings.TrimLeftFunc(o.source[o.offset:], isSpace))
		}
		o.offset++
	}
	return o.offset - 1
}
