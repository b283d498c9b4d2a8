package arguments

import (
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A bracketReader turns Gemma's spelling into JSON, which differs only in its keys and its strings.
type bracketReader struct {
	*Style
	rest string
	json []byte
	open []level
}

// A level is an array or an object under way.
type level struct {
	keys   map[string]bool // nil in an array
	repeat int             // where the JSON of a key that came twice starts, or 0
}

func readBrackets(style *Style, schema machine.Machine, text string) (json, rest string, err error) {
	r := bracketReader{Style: style, rest: text}
	for err = r.value(); err == nil && len(r.open) > 0; {
		err = r.next()
	}
	for _, l := range r.open {
		if l.repeat > 0 {
			return string(r.json[:l.repeat]), "", err
		}
	}
	// A key that holds a colon can make a text mean two things.
	if err == nil {
		if state := schema.Start(); machine.Feed(state, r.json) < len(r.json) || !state.Complete() {
			err = errNoReading
		}
	}
	return string(r.json), r.rest, err
}

// value reads a scalar, a string or an opening bracket.
func (r *bracketReader) value() error {
	var json string
	text := skipSpace(r.rest)
	rest, err := cut(text, r.Quote)
	switch {
	case err == nil:
		json, rest, err = rawString(rest, r.Quote)
	case err == ErrShort:
	case text[0] == '{':
		json, rest, err, r.open = "{", text[1:], nil, append(r.open, level{keys: map[string]bool{}})
	case text[0] == '[':
		json, rest, err, r.open = "[", text[1:], nil, append(r.open, level{})
	default:
		json, rest, err = r.scalar(text)
	}
	r.json, r.rest = append(r.json, json...), rest
	return err
}

// next reads the innermost container's next element, or its end.
func (r *bracketReader) next() error {
	l := &r.open[len(r.open)-1]
	if l.repeat > 0 {
		// The rules cannot keep every key from coming twice. Its first value stands.
		r.json, l.repeat = r.json[:l.repeat], 0
	}
	if r.rest = skipSpace(r.rest); r.rest == "" {
		return ErrShort
	}
	if end := r.rest[0]; end == '}' || end == ']' {
		r.json, r.rest, r.open = append(r.json, end), r.rest[1:], r.open[:len(r.open)-1]
		return nil
	}
	var before string
	if r.rest[0] == ',' {
		before, r.rest = ",", r.rest[1:]
	}
	if l.keys != nil {
		key, err := r.key()
		if err != nil {
			return err
		}
		if l.keys[key] {
			l.repeat = len(r.json)
		}
		l.keys[key], before = true, before+jsonvalue.Quote(key)+":"
	}
	r.json = append(r.json, before...)
	return r.value()
}

// key reads up to the first colon that a value follows, since a key such as dc:title has no quotes.
func (r *bracketReader) key() (string, error) {
	for at := 0; ; {
		colon := strings.Index(r.rest[at:], r.BeforeValue)
		if colon < 0 {
			return "", ErrShort
		}
		key := r.rest[:at+colon]
		at += colon + len(r.BeforeValue)
		if err := r.startsValue(skipSpace(r.rest[at:])); err != ErrMismatch {
			r.rest = r.rest[at:]
			return strings.Trim(key, spaceChars), err
		}
	}
}

func (r *bracketReader) startsValue(text string) error {
	if _, err := cut(text, r.Quote); err != ErrMismatch {
		return err
	}
	if text[0] == '{' || text[0] == '[' {
		return nil
	}
	_, rest, err := r.scalar(text)
	if rest = skipSpace(rest); err == nil && rest == "" {
		return ErrShort
	} else if err == nil && rest[0] != ',' && rest[0] != '}' {
		return ErrMismatch
	}
	return err
}
