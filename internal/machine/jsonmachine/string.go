package jsonmachine

import (
	"slices"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// What a string is, for beginString.
const asKey, asValue = true, false

// beginString is called after the opening quote.
func (s *state) beginString(isKey bool) {
	s.mode = inString
	s.isKey = isKey
	s.escaped = false
	s.strings++
	s.serial = s.strings
	s.start = s.nText
	s.run = 0
}

// addStringCursors adds a cursor like c for the names, and one for each text, unless they
// could only end as duplicates.
func (s *state) addStringCursors(c cursor, names *schema.Names, texts []schema.Text) {
	if names != nil {
		c := c
		c.names = names
		c.span = span{0, names.Len()}
		if s.hasName(&c, c.span) {
			push(&s.cursors, &s.scalar.hi, c)
		}
	}
	mustBeNew := c.mayDuplicate
	for _, c.text = range texts {
		c.text.Escapes = max(c.text.Escapes, s.escapes())
		c.mayDuplicate = mustBeNew && !isEndless(c.text) && s.startsSeenOrKnown(s.keyOwner(&c), s.seenPrefix())
		if c.mayDuplicate {
			if !s.anyUnseen(c.text, s.keyOwner(&c), s.seenPrefix()) {
				continue
			}
		}
		push(&s.cursors, &s.scalar.hi, c)
	}
}

// isEndless reports whether any start of a text surely can go on for ever, and so become new.
func isEndless(t schema.Text) bool { return t.GrowsTo() == schema.Unbounded }

// textLeft returns what a cursor's text asks of the rest of the string. The cursor does not
// count characters itself, so that most characters leave it unchanged.
func (s *state) textLeft(c *cursor) schema.Text { return c.text.Skip(s.run) }

// keyOwner returns the thread whose key a cursor reads, or nil if it reads a value.
func (s *state) keyOwner(c *cursor) *thread {
	if s.isKey {
		return &s.threads[s.live.lo+c.owner]
	}
	return nil
}

// hasName reports whether the string may become any in a range of the cursor's names.
// A key must be open, and a unique item must not have been seen.
func (s *state) hasName(c *cursor, names span) bool {
	switch {
	case s.isKey:
		return s.anyOpen(&s.threads[s.live.lo+c.owner], names)
	case c.mayDuplicate:
		return s.anyUnseenName(c.names, names)
	}
	return names.lo < names.hi
}

// stepString takes a byte of a string, or its closing quote.
func (s *state) stepString(b byte) bool {
	var r rune
	if s.MinimalEscapes {
		s.chars, r = schema.MinimalEscapes.Step(s.chars, b)
	} else {
		s.chars, r = s.chars.Step(b)
	}
	if r == jsonvalue.Refused {
		return false
	}
	s.escaped = s.escaped || b == '\\'
	charsBefore := s.run
	if r >= 0 { // The byte ends a character.
		s.run++
	}
	if first := &s.cursors[s.scalar.lo]; r != jsonvalue.Closed && s.scalar.len() == 1 && first.isLengthOnly() {
		// The usual string only needs room for the character that this byte is a part of.
		return charsBefore < first.text.Max
	}
	at := int(s.nText - 1 - s.start)
	alive := s.advance(func(c *cursor) bool {
		switch {
		case c.names != nil:
			// A name has one spelling, with the closing quote, so it is matched byte for byte.
			c.lo, c.hi = c.names.Narrow(c.lo, c.hi, at, b)
			return s.hasName(c, c.span)
		case r == jsonvalue.Closed:
			return true // endsString judges it below.
		case c.text.Escapes == schema.NoEscapes && s.escaped:
			return false
		}
		return s.stepText(c, c.text.Skip(charsBefore), r)
	})
	switch {
	case !alive || r != jsonvalue.Closed:
		return alive
	case s.isKey:
		return s.endKey()
	}
	return s.endScalar(s.endsString)
}

// isLengthOnly reports whether a string's cursor cares only for the length.
func (c *cursor) isLengthOnly() bool { return c.names == nil && c.text.State == nil && !c.mayDuplicate }

// stepText moves a cursor over a character or a part of one. left is what remains of its text.
func (s *state) stepText(c *cursor, left schema.Text, r rune) bool {
	if c.mayDuplicate {
		if !s.mayKeepComparing() {
			return false
		}
	}
	if r == jsonvalue.Pending {
		return s.takesPartialChar(c, left)
	}
	next, ok := left.Next(s.Meter, r)
	if !ok {
		return false
	}
	c.text.Content = next.Content
	// A string that has left the paths of all seen ones can never return to them.
	c.mayDuplicate = c.mayDuplicate && !isEndless(next) && s.startsSeenOrKnown(s.keyOwner(c), s.seenPrefix())
	if !c.mayDuplicate {
		return true
	}
	return s.anyUnseen(next, s.keyOwner(c), s.seenPrefix())
}

// takesPartialChar reports whether the character under way can become one that a cursor takes.
func (s *state) takesPartialChar(c *cursor, left schema.Text) bool {
	return left.Escapes.AnyPending(s.chars, func(chars regex.Range) bool {
		if c.mayDuplicate {
			return s.anyUnseenAfter(left, chars, s.keyOwner(c), s.seenPrefix())
		}
		return left.Edges(s.Meter, chars, func(regex.Range, schema.Text) bool { return false })
	})
}

// endsString reports whether a cursor that has read the closing quote is satisfied. One with
// names is, since the quote is a part of their spelling.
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

// seenPrefix returns the string so far, in the form in which it would be recorded as seen.
// The result is in the scratch buffer, and holds until that is next used.
func (s *state) seenPrefix() []byte {
	s.buffer = s.buffer[:0]
	if !s.isKey {
		s.buffer = append(s.buffer, schema.StringMark) // tells the item "true" from the item true
	}
	const lookahead = 16 * utf8.UTFMax // room for anyUnseen to append characters without allocating
	s.buffer = slices.Grow(s.appendString(s.buffer, s.scalarText()), lookahead)
	return s.buffer
}

// nextInString is [state.Next] in a string. Only names narrow the bytes down by much.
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
