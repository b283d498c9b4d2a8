package jsonmachine

import (
	"slices"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

func (s *state) beginString(isKey bool) {
	s.mode, s.isKey, s.escaped, s.start, s.run = inString, isKey, false, s.nText, 0
}

// addStringCursors adds cursors like c for those of the names and texts that are of use.
func (s *state) addStringCursors(c cursor, names *schema.Names, texts []schema.Text) {
	if names != nil {
		c := c
		if c.names, c.span = names, (span{0, names.Len()}); s.hasName(&c, c.span) {
			push(&s.cursors, &s.scalar.hi, c)
		}
	}
	wary := c.wary
	for _, c.text = range texts {
		// A string that can go on with anything, for ever, can always become new.
		c.wary = wary && (c.text.State != nil || c.text.Max != schema.Unbounded) && s.isOnTakenPath(s.keyOwner(&c), s.keySoFar())
		if !c.wary || s.anyFree(c.text, s.keyOwner(&c), s.keySoFar()) {
			push(&s.cursors, &s.scalar.hi, c)
		}
	}
}

// keyOwner returns the thread whose key a cursor reads, or nil if it reads a value.
func (s *state) keyOwner(c *cursor) *thread {
	if s.isKey {
		return &s.threads[s.live.lo+c.owner]
	}
	return nil
}

// hasName reports whether any in a range of the cursor's names is of use.
func (s *state) hasName(c *cursor, names span) bool {
	switch {
	case s.isKey:
		return s.anyOpen(&s.threads[s.live.lo+c.owner], names)
	case c.wary:
		return s.anyUnseenName(c.names, names)
	}
	return names.lo < names.hi
}

func (s *state) stepString(b byte) bool {
	var r rune
	if s.chars, r = s.chars.Step(b); r == jsonvalue.Refused {
		return false
	}
	s.escaped = s.escaped || b == '\\'
	read := s.run
	if r >= 0 {
		s.run++
	}
	at := int(s.nText - 1 - s.start)
	if c := &s.cursors[s.scalar.lo]; r != jsonvalue.Closed && s.scalar.hi-s.scalar.lo == 1 && c.isFree() {
		return read < c.text.Max
	}
	alive := s.advance(func(c *cursor) bool {
		switch {
		case c.names != nil:
			c.lo, c.hi = c.names.Narrow(c.lo, c.hi, at, b)
			return s.hasName(c, c.span)
		case r == jsonvalue.Closed:
			return true
		case c.text.Unescaped && s.escaped:
			return false
		}
		return s.stepText(c, c.text.Skip(read), r) || s.Refuse(c.text.Err())
	})
	switch {
	case !alive || r != jsonvalue.Closed:
		return alive
	case s.isKey:
		return s.endKey()
	}
	return s.endScalar(s.endsString)
}

// isFree reports whether a string's cursor cares only for the length.
func (c *cursor) isFree() bool { return c.names == nil && c.text.State == nil && !c.wary }

// stepText moves a cursor, of whose text left is left, over a character or a part of one.
func (s *state) stepText(c *cursor, left schema.Text, r rune) bool {
	if c.wary && !s.mayStayWary() {
		return false
	}
	if r != jsonvalue.Pending {
		next, ok := left.Next(r)
		if ok {
			c.text.State, c.wary = next.State, c.wary && s.isOnTakenPath(s.keyOwner(c), s.keySoFar())
		}
		return ok && (!c.wary || s.anyFree(next, s.keyOwner(c), s.keySoFar()))
	}
	for _, chars := range s.chars.Spans() {
		if c.wary && s.anyFreeAfter(left, regex.Range(chars), s.keyOwner(c), s.keySoFar()) ||
			!c.wary && left.Edges(regex.Range(chars), func(regex.Range, schema.Text) bool { return false }) {
			return true
		}
	}
	return false
}

// endsString is for a cursor that has read the closing quote.
func (s *state) endsString(c *cursor) bool { return c.names != nil || c.text.Skip(s.run).Ends() }

// appendString appends the usual spelling of the whole characters in the current
// string's text.
func (s *state) appendString(out, text []byte) []byte {
	if !s.escaped && s.chars.Between() {
		return append(out, text...)
	}
	for r := range jsonvalue.Chars(text) {
		out = jsonvalue.AppendChar(out, r)
	}
	return out
}

// keySoFar returns the start of what the current string will be seen as.
func (s *state) keySoFar() []byte {
	if s.buffer = s.buffer[:0]; !s.isKey {
		s.buffer = append(s.buffer, schema.StringMark)
	}
	s.buffer = slices.Grow(s.appendString(s.buffer, s.scalarText()), 16*utf8.UTFMax)
	return s.buffer
}

func (s *state) nextInString() (next machine.ByteSet) {
	at := int(s.nText - s.start)
	for _, c := range s.liveCursors() {
		switch {
		case c.names == nil && s.chars.InUTF8():
			return continuationBytes
		case c.names == nil:
			return machine.AllBytes
		}
		for i := c.lo; i < c.hi; {
			b := c.names.Spelled[i][at]
			next.Add(b)
			i = c.names.Skip(i, c.hi, at, b)
		}
	}
	return next
}
