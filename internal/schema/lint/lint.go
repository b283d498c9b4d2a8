// Package lint finds what is probably a slip in a valid JSON Schema, and words the likely fix.
// It looks at one subschema at a time, as it is written.
//
// A warning that is often wrong teaches people to pass over all of them. So a key that is no
// keyword is taken for a harmless extension, unless its name and its value both suggest a slip.
package lint

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
)

type value = jsonvalue.Value

// Subschema yields the members of an object that are probably slips, each with its warning.
// A member that was read as a schema, because a reference leads to it, is none.
func Subschema(v *jsonvalue.Value, isRead func(*jsonvalue.Value) bool) iter.Seq2[*jsonvalue.Value, error] {
	return func(yield func(*value, error) bool) {
		s := read(v)
		for i := range v.Items {
			m := &v.Items[i]
			if !keyword.Constrains(m.Key) && isRead(m) {
				continue
			}
			if err := s.check(m); err != nil && !yield(m, err) {
				return
			}
		}
	}
}

func (s *subschema) check(m *value) error {
	switch {
	case !keyword.Constrains(m.Key):
		return s.unknown(m)
	case m.Key == "nullable":
		return s.nullable(m)
	case m.Key == "enum":
		return s.excludedValue(m)
	case m.Key == keyword.Ordering && !isListOf(m, jsonvalue.String):
		return errors.New("ignored, because it is not a list of names")
	}
	if err := s.forOtherType(m); err != nil {
		return err
	}
	switch m.Key {
	case "required", keyword.Ordering:
		return s.misspeltName(m)
	case "properties":
		return keywordAmongProperties(m)
	case "pattern":
		return misquotedPattern(m.Text)
	}
	return nil
}

// A subschema is an object that was read as a schema.
type subschema struct {
	keywords map[string]*value // those that constrain
	types    []string          // nil if it names none
}

func read(v *value) *subschema {
	s := &subschema{keywords: map[string]*value{}}
	for i := range v.Items {
		if m := &v.Items[i]; keyword.Constrains(m.Key) {
			s.keywords[m.Key] = m
		}
	}
	if t := s.keywords["type"]; t != nil {
		for _, name := range append([]value{*t}, t.Items...) {
			if keyword.IsType(name.Text) && !slices.Contains(s.types, name.Text) {
				s.types = append(s.types, name.Text)
			}
		}
	}
	return s
}

func (s *subschema) has(keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(name string) bool { return s.keywords[name] != nil })
}

// allows reports whether the keyword type lets a value be of a kind.
func (s *subschema) allows(kind jsonvalue.Kind) bool {
	nullable := s.keywords["nullable"]
	return s.types == nil || slices.Contains(s.types, kind.String()) ||
		kind == jsonvalue.Number && slices.Contains(s.types, "integer") ||
		kind == jsonvalue.Null && nullable != nil && nullable.IsTrue()
}

func (s *subschema) typeInWords() string { return strings.Join(s.types, " or ") }

func isListOf(v *value, kind jsonvalue.Kind) bool {
	return v.Kind == jsonvalue.Array && !slices.ContainsFunc(v.Items, func(item value) bool { return item.Kind != kind })
}

// looksLikeSchema reports whether a value is an object with a type or a reference.
func looksLikeSchema(v *value) bool {
	t, ref := v.Get("type"), v.Get("$ref")
	if t != nil && len(t.Items) > 0 {
		t = &t.Items[0]
	}
	return t != nil && keyword.IsType(strings.ToLower(t.Text)) || ref != nil && ref.Kind == jsonvalue.String
}

// fold leaves of a name what its spellings have in common: minItems, min_items and MinItems are one.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`_-$: "`, r) {
			return -1
		}
		return r
	}, strings.ToLower(name))
}
