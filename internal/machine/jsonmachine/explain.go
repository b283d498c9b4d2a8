package jsonmachine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file words what may come next, for an error message. It finds out by trying bytes on the
// state itself, and goes back afterwards.

// Expected implements [machine.State].
func (s *state) Expected(refused string) (what, pointer string) {
	before, refusal := s.snapshot, s.Refusal
	defer func() {
		s.restore(&before)
		s.Refusal = refusal
		s.work = 0
	}()
	if refused != "" {
		if why := s.objection(refused); why != "" {
			return why, s.pointer()
		}
	}
	var choices []string
	listed := map[string]bool{}
	for _, choice := range s.choices() {
		if !listed[choice] {
			listed[choice] = true
			choices = append(choices, choice)
		}
	}
	return machine.OneOf(choices) + s.reason(), s.pointer()
}

// objection explains the refusals that the choices would not. It ends a number that
// the refused text would have ended, since the fault is then the container's.
func (s *state) objection(refused string) string {
	const longNumber = 100 // bytes, from which a refusal is put down to the length
	b := refused[0]
	_, inNumberToo := s.part.Step(b)
	switch {
	case s.mode == inNumber && inNumberToo && s.nText-s.start >= longNumber:
		return "the end of the number, which has as many digits as it may"
	case s.mode == inNumber && s.frame > 0 && !inNumberToo && s.numberEnds():
		s.endNumber()
	case s.mode <= afterValue && jsonvalue.IsSpace(b) && s.run > 0:
		return fmt.Sprintf("no more whitespace, of which %d bytes in a row are the most here", s.run)
	case s.mode == inString && s.isKey:
		isClosingQuote := b == '"'
		return s.objectionToKey(slices.Concat(s.scalarText(), []byte(refused)), isClosingQuote)
	case (s.mode == objectStart || s.mode == beforeKey) && b == '"':
		const isClosingQuote = false // It is the opening one.
		return s.objectionToKey([]byte(refused[1:]), isClosingQuote)
	}
	if b == '}' || b == ']' {
		// Try the bracket again, to learn whether it made a duplicate. restore leaves repeated alone.
		before := s.snapshot
		s.repeated = false
		s.step(b)
		s.restore(&before)
		if s.repeated {
			return fmt.Sprintf("an %v that differs from the items before it", s.top().kind)
		}
	}
	return ""
}

// objectionToKey explains why a whole key is refused. It is given the text from the key's first
// character on, and whether it was the closing quote that was refused.
func (s *state) objectionToKey(text []byte, refusedAtQuote bool) string {
	var key []byte
	var chars jsonvalue.CharReader
	r := jsonvalue.Pending
	for i := 0; i < len(text) && r >= jsonvalue.Pending; i++ {
		chars, r = chars.Step(text[i])
		if r >= 0 {
			key = jsonvalue.AppendChar(key, r)
		}
	}
	isOrdered := slices.ContainsFunc(s.liveThreads(), func(t thread) bool { return s.Orders(t.object) })
	given := slices.ContainsFunc(s.liveThreads(), func(t thread) bool {
		i, known := t.object.Find(key)
		return known && schema.HasBit(t.object.Usable, i) && s.isGiven(&t, i)
	})
	switch {
	case r != jsonvalue.Closed:
		// The text does not hold the whole key.
	case s.hasSeen(key), given && !isOrdered:
		return fmt.Sprintf(`a new key, and "%s" is repeated`, key)
	case given:
		return fmt.Sprintf(`a key that the schema declares later, and "%s" is repeated or out of order`, key)
	case refusedAtQuote && slices.ContainsFunc(s.liveCursors(), func(c cursor) bool { return c.names == nil }):
		return fmt.Sprintf(`another key, since the schema does not allow "%s" here`, key)
	}
	return ""
}

// pointer names the value that is next or under way, or else its container.
func (s *state) pointer() (pointer string) {
	inScalarValue := s.mode == inString && !s.isKey || s.mode == inNumber || s.mode == inLiteral
	inValue := s.mode == beforeValue || s.mode == afterKey || inScalarValue
	var tokens []string
	count, key := s.count, s.key
	for f := s.top(); f.depth > 0; f = &s.frames[f.parent] {
		if inValue && f.kind == jsonvalue.Array {
			tokens = append(tokens, "/"+strconv.Itoa(int(count)))
		} else if inValue {
			tokens = append(tokens, "/"+jsonvalue.PointerToken(string(slices.Collect(jsonvalue.Chars(s.text[key.lo:key.hi])))))
		}
		// To the frame below, this container is the value under way.
		inValue = true
		count, key = f.count, f.key
	}
	slices.Reverse(tokens)
	return strings.Join(tokens, "")
}

// choices lists what may come next, perhaps with repeats.
func (s *state) choices() (choices []string) {
	before := s.snapshot
	defer s.restore(&before)
	switch s.mode {
	case done:
		return []string{"the end of the text"}
	case inLiteral:
		return []string{s.literal()}
	case afterKey, afterValue:
		return s.punctuation()
	case objectStart, beforeKey:
		choices = s.punctuation()
		if s.step('"') {
			choices = append(s.choices(), choices...)
		}
	case arrayStart:
		choices = s.punctuation()
		if s.nextItem() {
			choices = append(s.choices(), choices...)
		}
	case beforeValue:
		for _, t := range s.liveThreads() {
			choices = append(choices, describeForm(t.item.Form(s.Meter))...)
		}
	case inNumber:
		for _, c := range s.liveCursors() {
			choices = append(choices, c.number.After(s.scalarText()))
		}
		choices = append(choices, s.punctuation()...)
	case inString:
		for _, c := range s.liveCursors() {
			choices = append(choices, s.describeString(&c)...)
		}
	}
	return choices
}

func (s *state) punctuation() (choices []string) {
	for _, b := range []byte(":,]}") {
		if machine.Takes(s, []byte{b}) {
			choices = append(choices, fmt.Sprintf("%q", b))
		}
	}
	return choices
}

func describeForm(f *schema.Form) (choices []string) {
	if f.Names != nil {
		for _, name := range f.Names.Spelled {
			choices = append(choices, `"`+name)
		}
	}
	for _, text := range f.Texts {
		choices = append(choices, "a string"+text.String())
	}
	for _, number := range f.Numbers {
		choices = append(choices, number.String())
	}
	for i, name := range [...]string{"an object", "an array", "true", "false", "null"} {
		if f.First.Has("{[tfn"[i]) {
			choices = append(choices, name)
		}
	}
	return choices
}

func (s *state) describeString(c *cursor) (choices []string) {
	if c.names != nil {
		for i := c.lo; i < c.hi; i++ {
			if s.hasName(c, span{i, i + 1}) {
				choices = append(choices, `"`+c.names.Spelled[i])
			}
		}
		return choices
	}
	switch {
	case s.chars.InUTF8():
		return []string{"the rest of a UTF-8 character"}
	case !s.chars.Between() && s.MinimalEscapes:
		return []string{"the rest of an escape that is needed"}
	case !s.chars.Between():
		return []string{"the rest of an escape"}
	case s.isKey:
		return []string{"a new key" + c.text.String()}
	}
	return []string{"the rest of a string" + c.text.String()}
}

// reason says why a container cannot end, or why a value is not welcome.
func (s *state) reason() string {
	if s.frame == 0 {
		return ""
	}
	t := s.threads[s.live.lo] // The first alternative speaks for all.
	betweenMembers := s.mode == afterValue || s.mode == objectStart || s.mode == arrayStart || s.mode == inNumber && s.numberEnds()
	refusesBracket := betweenMembers && !machine.Takes(s, []byte("}")) && !machine.Takes(s, []byte("]"))
	if !refusesBracket {
		if t.valueConstraint().unique && s.count > 0 {
			return ", with no item repeated"
		}
		return ""
	}
	if t.object != nil && t.tally > 0 {
		for _, i := range t.object.Declared {
			if schema.HasBit(t.object.Required, i) && !s.isGiven(&t, i) {
				return `, since "` + t.object.Spelled[i] + " is required"
			}
		}
	}
	return fmt.Sprintf(", since the %v does not meet the schema yet", s.top().kind)
}
