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

func (s *state) Expected(refused string) (what, pointer string) {
	before, refusal := s.place, s.Refusal
	defer func() {
		s.restore(&before)
		s.Refusal, s.work = refusal, 0
	}()
	if refused != "" {
		if why := s.objection(refused); why != "" {
			return why, s.pointer()
		}
	}
	var choices []string
	seen := map[string]bool{}
	for _, choice := range s.choices() {
		if !seen[choice] {
			choices, seen[choice] = append(choices, choice), true
		}
	}
	return machine.OneOf(choices) + s.reason(), s.pointer()
}

// objection explains the refusals that the choices would not. It ends a number that
// the refused text would have ended, since the fault is then the container's.
func (s *state) objection(refused string) string {
	const longNumber = 100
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
		return s.objectionToKey(slices.Concat(s.scalarText(), []byte(refused)), b == '"')
	case (s.mode == objectStart || s.mode == beforeKey) && b == '"':
		return s.objectionToKey([]byte(refused[1:]), false)
	}
	if b == '}' || b == ']' {
		before := s.place
		s.repeated = false
		s.step(b)
		if s.restore(&before); s.repeated {
			return fmt.Sprintf("an %v that differs from the items before it", s.top().kind)
		}
	}
	return ""
}

// objectionToKey is given the text from the key's first character on.
func (s *state) objectionToKey(text []byte, atItsEnd bool) string {
	var key []byte
	var chars jsonvalue.CharReader
	r := jsonvalue.Pending
	for i := 0; i < len(text) && r >= jsonvalue.Pending; i++ {
		if chars, r = chars.Step(text[i]); r >= 0 {
			key = jsonvalue.AppendChar(key, r)
		}
	}
	given := slices.ContainsFunc(s.liveThreads(), func(t thread) bool {
		i, known := t.object.Find(key)
		return known && schema.HasBit(t.object.Usable, i) && s.isGiven(&t, i)
	})
	switch {
	case r != jsonvalue.Closed:
	case s.hasSeen(key), given && !s.Ordered:
		return fmt.Sprintf(`a new key, and "%s" is repeated`, key)
	case given:
		return fmt.Sprintf(`a key that the schema declares later, and "%s" is repeated or out of order`, key)
	case atItsEnd && slices.ContainsFunc(s.liveCursors(), func(c cursor) bool { return c.names == nil }):
		return fmt.Sprintf(`another key, since the schema does not allow "%s" here`, key)
	}
	return ""
}

// pointer names the value that is next or under way, or else its container.
func (s *state) pointer() (pointer string) {
	inValue := s.mode == beforeValue || s.mode == afterKey || s.mode >= inString && s.mode != done && !(s.mode == inString && s.isKey)
	var tokens []string
	for f, count, key := s.top(), s.count, s.key; f.depth > 0; f, count, key = &s.frames[f.parent], f.count, f.key {
		if inValue && f.kind == jsonvalue.Array {
			tokens = append(tokens, "/"+strconv.Itoa(int(count)))
		} else if inValue {
			tokens = append(tokens, "/"+jsonvalue.PointerToken(string(slices.Collect(jsonvalue.Chars(s.text[key.lo:key.hi])))))
		}
		inValue = true
	}
	slices.Reverse(tokens)
	return strings.Join(tokens, "")
}

func (s *state) choices() (choices []string) {
	before := s.place
	defer s.restore(&before)
	switch s.mode {
	case done:
		return []string{"the end of the text"}
	case inWord:
		return []string{s.word()}
	case afterKey, afterValue:
		return s.punctuation()
	case objectStart, beforeKey:
		if choices = s.punctuation(); s.step('"') {
			choices = append(s.choices(), choices...)
		}
	case arrayStart:
		if choices = s.punctuation(); s.nextItem() {
			choices = append(s.choices(), choices...)
		}
	case beforeValue:
		for _, t := range s.liveThreads() {
			choices = append(choices, describeForm(t.item.Form())...)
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
	t := s.threads[s.live.lo]
	atEnd := s.mode == afterValue || s.mode == objectStart || s.mode == arrayStart || s.mode == inNumber && s.numberEnds()
	if !atEnd || machine.Takes(s, []byte("}")) || machine.Takes(s, []byte("]")) {
		if t.wish().unique && s.count > 0 {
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
