package arguments

import (
	"errors"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// The errors of [Read].
var (
	ErrShort     = errors.New("the text ends too early")
	ErrMismatch  = errors.New("no arguments start here")
	errNoReading = errors.New("no reading of the arguments was found that follows the schema")
)

// Read returns as JSON the arguments that a text starts with, and the rest of the text. A nil style
// is JSON itself. Styles that end with the key, or nest tags in tags, cannot be read.
//
// If the text ends within the arguments, the error is [ErrShort], and json is as much of their start
// as is certain. A text that the style's rules would refuse may be read all the same.
func Read(style *Style, schema machine.Machine, text string) (json, rest string, err error) {
	if style != nil && style.Nested == nil {
		return readTags(style, schema, text)
	}
	if text != "" && text[0] != '{' {
		return "", text, ErrMismatch
	}
	if style != nil {
		return readBrackets(style, schema, text)
	}
	if n, ends := jsonLength(text); ends {
		return text[:n], text[n:], nil
	}
	return text, "", ErrShort
}

// jsonLength finds the end of the array or object that a text starts with.
func jsonLength(text string) (n int, ends bool) {
	depth, inString := 0, false
	for ; n < len(text); n++ {
		switch b := text[n]; {
		case inString && b == '\\':
			n++
		case b == '"':
			inString = !inString
		case inString:
		case b == '{' || b == '[':
			depth++
		case b == '}' || b == ']':
			if depth--; depth == 0 {
				return n + 1, true
			}
		}
	}
	return len(text), false
}

var pythonWords = map[string]string{"True": "true", "False": "false", "None": "null"}

// scalar reads the number, boolean or null that a text starts with. The error is [ErrShort] if more could make one.
func (s *Style) scalar(text string) (json, rest string, err error) {
	rest = strings.TrimLeft(text, "+-.0123456789EFNTaeflnorstu")
	json = text[:len(text)-len(rest)]
	if word, ok := pythonWords[json]; ok && s.Python {
		json = word
	}
	if rest == "" {
		return "", "", ErrShort
	}
	if _, err := jsonvalue.Parse(json); err != nil {
		return "", "", ErrMismatch
	}
	return json, rest, nil
}

// cut reads a marker.
func cut(text, marker string) (rest string, err error) {
	if rest, found := strings.CutPrefix(text, marker); found {
		return rest, nil
	}
	if strings.HasPrefix(marker, text) {
		return "", ErrShort
	}
	return text, ErrMismatch
}

const spaceChars = " \t\n\r"

func skipSpace(text string) string { return strings.TrimLeft(text, spaceChars) }

// Overlap returns how many bytes at the end of a text could be the start of a marker.
func Overlap(text, marker string) int {
	for n := min(len(text), len(marker)); n > 0; n-- {
		if strings.HasSuffix(text, marker[:n]) {
			return n
		}
	}
	return 0
}

// rawString reads a string up to its marker. If the text ends first, so does the JSON.
func rawString(text, end string) (json, rest string, err error) {
	if content, rest, found := strings.Cut(text, end); found {
		return jsonvalue.Quote(content), rest, nil
	}
	return `"` + jsonvalue.Spell(text[:len(text)-Overlap(text, end)]), "", ErrShort
}

// A tagReader turns members between tags into JSON. Tags do not say whether 3 is a number or a
// string, so the schema's machine is asked, and a choice is taken back if a later member refutes it.
type tagReader struct {
	*Style
	state   machine.State
	json    []byte
	keys    map[string]bool
	choices []choice
	certain int // how much of the JSON no choice can change, or -1 for all
}

// A reading is a member's JSON with its comma and key, and the text after it.
type reading struct {
	json, rest string
	isShort    bool
}

// A choice is a reading that was passed over, and the place to try it from.
type choice struct {
	reading
	mark, length int
	keys         int // how many there were, with its own
}

// mostRetries bounds the search, which only logic across many keys that each have several types can make long.
const mostRetries = 1024

func readTags(style *Style, schema machine.Machine, text string) (json, rest string, err error) {
	r := tagReader{Style: style, state: schema.Start(), keys: map[string]bool{}, certain: -1}
	var order []string
	next := reading{json: "{", rest: text}
	for retries := 0; retries < mostRetries; {
		if r.take(next.json) {
			key, readings, err := r.member(next)
			switch {
			case err == ErrShort && skipSpace(text) == "":
				return "", "", err
			case err == ErrShort:
				return string(r.json[:r.certainLength()]), "", err
			case err == ErrMismatch && r.take("}") && r.state.Complete():
				return string(r.json), skipSpace(next.rest), nil
			case err == ErrMismatch && len(order) == 0:
				return "", text, err
			case len(readings) > 0:
				if !r.keys[key] {
					r.keys[key], order = true, append(order, key)
				}
				next = r.choose(readings, len(order))
				continue
			}
		}
		if len(r.choices) == 0 {
			break
		}
		last := r.choices[len(r.choices)-1]
		r.state.Rewind(last.mark)
		for _, key := range order[last.keys:] {
			delete(r.keys, key)
		}
		r.choices, r.json, order, next = r.choices[:len(r.choices)-1], r.json[:last.length], order[:last.keys], last.reading
		retries++
	}
	return "", text, errNoReading
}

func (r *tagReader) take(json string) bool {
	r.json = append(r.json, json...)
	return machine.Feed(r.state, json) == len(json)
}

func (r *tagReader) certainLength() int {
	if r.certain < 0 {
		return len(r.json)
	}
	return r.certain
}

// choose returns the first of one or two readings, and keeps the other.
func (r *tagReader) choose(readings []reading, keys int) reading {
	if len(readings) > 1 {
		if r.certain < 0 {
			r.certain = len(r.json)
		}
		r.choices = append(r.choices, choice{readings[1], r.state.Mark(), len(r.json), keys})
	}
	return readings[0]
}

// member returns the readings that the schema allows of the member after another. The error is [ErrMismatch] if none follows.
func (r *tagReader) member(after reading) (key string, readings []reading, err error) {
	if after.isShort {
		return "", nil, ErrShort
	}
	text, err := cut(skipSpace(after.rest), r.BeforeKey)
	if err != nil {
		return "", nil, err
	}
	key, text, found := strings.Cut(text, r.AfterKey)
	if !found {
		return "", nil, ErrShort
	}
	if r.BeforeValue != "" {
		if text, err = cut(skipSpace(text), r.BeforeValue); err == ErrShort {
			return "", nil, err
		}
	}
	readings = r.values(text)
	if r.keys[key] {
		// The rules cannot keep every key from coming twice. Its first value stands.
		for i := range readings {
			readings[i].json = ""
		}
		return key, readings[:min(len(readings), 1)], nil
	}
	before := jsonvalue.Quote(key) + ":"
	if len(r.keys) > 0 {
		before = "," + before
	}
	for i := range readings {
		readings[i].json = before + readings[i].json
	}
	return key, slices.DeleteFunc(readings, func(v reading) bool { return !r.allows(v) }), nil
}

// allows reports whether the schema takes a reading. That a number is too small shows only after it.
func (r *tagReader) allows(v reading) bool {
	if v.isShort {
		return machine.Takes(r.state, v.json)
	}
	return machine.Takes(r.state, v.json+",") || machine.Takes(r.state, v.json+"}")
}

// values returns the readings of a value with its label and its end: as JSON, and then as a string.
func (r *tagReader) values(text string) (readings []reading) {
	add := func(json, rest string, err error) {
		if err != ErrMismatch {
			readings = append(readings, reading{json, rest, err == ErrShort})
		}
	}
	for kind, label := range r.Labels {
		if jsonvalue.Kind(kind) == jsonvalue.String || len(readings) > 0 {
			continue
		}
		if rest, err := cut(text, label); err == nil {
			add(r.jsonValue(skipSpace(rest)))
		} else {
			add("", "", err)
		}
	}
	if rest, err := cut(text, r.Labels[jsonvalue.String]); err == nil {
		add(rawString(rest, r.End))
	} else {
		add("", "", err)
	}
	return readings
}

// jsonValue reads one that is no string, and its end.
func (r *tagReader) jsonValue(text string) (json, rest string, err error) {
	if strings.IndexAny(text[:min(len(text), 1)], "[{") == 0 {
		n, ends := jsonLength(text)
		if json, rest = text[:n], text[n:]; !ends {
			return json, "", ErrShort
		}
	} else if json, rest, err = r.scalar(text); err != nil {
		return "", "", err
	}
	rest, err = cut(skipSpace(rest), skipSpace(r.End))
	return json, rest, err
}
