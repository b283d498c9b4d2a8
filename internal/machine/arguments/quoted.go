package arguments

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A quoted is the machine of an array or an object in Gemma's spelling, for one that needs more memory
// than rules have. It turns each byte into JSON for the schema's own machine. Its masks are found token by token, so they are slow.
type quoted struct {
	json  machine.Machine
	style *Style
}

// Start implements [machine.Machine].
func (q quoted) Start() machine.State { return &quotedState{State: q.json.Start(), style: q.style} }

// Marker implements [machine.Marked].
func (q quoted) Marker() string { return q.style.Quote }

// A quotedState has the JSON's state, and leaves to it all that does not depend on the spelling.
type quotedState struct {
	machine.State
	style *Style
	place
	marks []place
}

// A place is what a quotedState knows beyond the JSON.
type place struct {
	within  within
	pending string // the start of a quote or of one of Python's words, which the JSON has not been given
	open    *bracket
}

type within uint8

const (
	inValue within = iota // or between two
	beforeKey
	inKey
	inString
)

// A bracket is an open one, with those around it.
type bracket struct {
	isObject bool
	outer    *bracket
}

func (s *quotedState) Step(b byte) bool {
	next, json, ok := s.translate(b)
	if !ok || !s.take(json) {
		return false
	}
	s.place = next
	return true
}

func (s *quotedState) take(json string) bool {
	if len(json) == 1 {
		return s.State.Step(json[0])
	}
	return machine.Takes(s.State, json) && machine.Feed(s.State, json) == len(json)
}

// translate returns the place after a byte, and the JSON that it adds.
func (s *quotedState) translate(b byte) (next place, json string, ok bool) {
	next, json = s.place, string([]byte{b})
	isKeyByte := b > ' ' && strings.IndexByte(`,:<[]{}"\`, b) < 0
	switch {
	case s.within == inString:
		return s.translateContent(b)
	case s.within == inKey && b == ':':
		next.within, json = inValue, `":`
	case s.within == inKey:
		return next, json, isKeyByte
	case s.within == beforeKey && isKeyByte:
		next.within, json = inKey, `"`+json
	case s.within == inValue && (s.pending != "" || b == s.style.Quote[0] || s.style.Python && strings.IndexByte("TFN", b) >= 0):
		return s.translateWord(b)
	case b == '"':
		return next, "", false
	case b == '{' || b == '[':
		if next.open = (&bracket{b == '{', s.open}); b == '{' {
			next.within = beforeKey
		}
	case s.open == nil:
	case b == '}' || b == ']':
		next.within, next.open = inValue, s.open.outer
	case b == ',' && s.open.isObject:
		next.within = beforeKey
	}
	return next, json, true
}

// translateWord reads a byte of an opening quote, or of True, False or None.
func (s *quotedState) translateWord(b byte) (next place, json string, ok bool) {
	next = s.place
	next.pending += string([]byte{b})
	word, json := s.wordFrom(next.pending)
	if next.pending != word {
		return next, "", word != "" && machine.Takes(s.State, json)
	}
	if next.pending = ""; word == s.style.Quote {
		next.within = inString
	}
	return next, json, true
}

// wordFrom returns the quote or the word of Python's that has a start, if there is one.
func (s *quotedState) wordFrom(start string) (word, json string) {
	if strings.HasPrefix(s.style.Quote, start) {
		return s.style.Quote, `"`
	}
	for word, json := range pythonWords {
		if strings.HasPrefix(word, start) {
			return word, json
		}
	}
	return "", ""
}

func (s *quotedState) translateContent(b byte) (next place, json string, ok bool) {
	next = s.place
	text := s.pending + string([]byte{b})
	if text == s.style.Quote {
		next.within, next.pending = inValue, ""
		return next, `"`, true
	}
	certain := len(text) - Overlap(text, s.style.Quote)
	next.pending, json = text[certain:], jsonvalue.Spell(text[:certain])
	return next, json, next.pending == "" || machine.Takes(s.State, json+`"`) || machine.Takes(s.State, json+jsonvalue.Spell(next.pending))
}

// Marker implements [machine.Marked].
func (s *quotedState) Marker() string { return s.style.Quote }

func (s *quotedState) Next() machine.ByteSet {
	const all = ^uint64(0)
	return machine.ByteSet{all, all, all, all}
}

// Mark relies on the JSON's marks being as many as its own.
func (s *quotedState) Mark() int {
	s.marks = append(s.marks, s.place)
	return s.State.Mark()
}

func (s *quotedState) Rewind(mark int) {
	s.place, s.marks = s.marks[mark], s.marks[:mark]
	s.State.Rewind(mark)
}

func (s *quotedState) Clone() machine.State {
	return &quotedState{s.State.Clone(), s.style, s.place, slices.Clone(s.marks)}
}

// ShareMeter has the JSON's work count for the grammar around it.
func (s *quotedState) ShareMeter(m *machine.Meter) {
	if metered, ok := s.State.(interface{ ShareMeter(*machine.Meter) }); ok {
		metered.ShareMeter(m)
	}
}

// Footprint estimates the bytes that the JSON's state holds.
func (s *quotedState) Footprint() int64 {
	if sized, ok := s.State.(interface{ Footprint() int64 }); ok {
		return sized.Footprint()
	}
	return 0
}

// Finish spells the JSON's own completion.
func (s *quotedState) Finish(w *machine.Writer) bool {
	if word, _ := s.wordFrom(s.pending); s.pending != "" && w.Try(word[len(s.pending):]) {
		return true
	}
	mark := s.State.Mark()
	json := machine.Writer{State: s.State, Room: w.Room - len(w.Text), Tokens: w.Tokens, Random: w.Random, Search: w.Search}
	machine.Feed(s.State, jsonvalue.Spell(s.pending))
	found := json.WriteOut() || json.IsFull()
	s.State.Rewind(mark)
	w.Search = json.Search
	if !found {
		return false
	}
	written := len(w.Text)
	for _, b := range []byte(s.respell(string(json.Text))) {
		if !w.TryByte(b) {
			break
		}
	}
	// JSON may choose a key, such as the empty one, that cannot stand without quotes.
	return len(w.Text) > written || (s.within == beforeKey || s.within == inKey) && w.TryAny("abcdefghijklmnopqrstuvwxyz")
}

// respell turns the rest of a JSON text into the style's.
func (s *quotedState) respell(json string) string {
	var out strings.Builder
	for isOpen := s.within == inKey || s.within == inString; json != ""; isOpen = false {
		opening := ""
		if !isOpen {
			before, rest, found := strings.Cut(json, `"`)
			if out.WriteString(before); !found {
				break
			}
			json, opening = rest, s.style.Quote
		}
		var content string
		if content, json = unquote(json); strings.HasPrefix(skipSpace(json), ":") {
			out.WriteString(content)
		} else {
			out.WriteString(opening + content + s.style.Quote)
		}
	}
	return out.String()
}

// unquote reads the rest of a JSON string, which may start within a character.
func unquote(json string) (content, rest string) {
	start, end := 0, 0
	for start < len(json) && !utf8.RuneStart(json[start]) {
		start++
	}
	for end = start; end < len(json) && json[end] != '"'; end++ {
		if json[end] == '\\' {
			end++
		}
	}
	end = min(end, len(json))
	return json[:start] + string(slices.Collect(jsonvalue.Chars([]byte(json[start:end])))), json[min(end+1, len(json)):]
}
