package arguments

import (
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Write is the inverse of [Read]. It fails for a string that holds the marker which would end it.
func Write(style *Style, json string) (string, error) {
	object, err := jsonvalue.Parse(json)
	switch {
	case err != nil:
		return "", err
	case style == nil:
		return jsonvalue.WriteSpaced(object), nil
	case style.Nested != nil:
		return style.write(object)
	}
	return style.join(object, style.Gap)
}

func (s *Style) write(v *jsonvalue.Value) (string, error) {
	switch {
	case v.Kind == jsonvalue.String && strings.Contains(v.Text, s.barred()):
		return "", fmt.Errorf("a string holds %q, which would end it", s.barred())
	case v.Kind == jsonvalue.String:
		return s.Quote + v.Text + s.Quote, nil
	case s.Nested == nil || v.Kind < jsonvalue.Array:
		return jsonvalue.WriteSpaced(v), nil
	}
	brackets := s.Nested.Array
	if v.Kind == jsonvalue.Object {
		brackets = s.Nested.Object
	}
	elements, err := s.join(v, s.Nested.Separator)
	return brackets.Open + elements + brackets.Close, err
}

func (s *Style) join(container *jsonvalue.Value, separator string) (string, error) {
	elements := make([]string, len(container.Items))
	for i, item := range container.Items {
		value, err := s.write(&item)
		if err != nil {
			return "", err
		}
		if container.Kind == jsonvalue.Object {
			key := s.BeforeKey + item.Key + s.AfterKey
			if s.BeforeValue != "" {
				key += s.Gap + s.BeforeValue
			}
			value = key + s.Labels[item.Kind] + value + s.End
		}
		elements[i] = value
	}
	return strings.Join(elements, separator), nil
}
