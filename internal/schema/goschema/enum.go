package goschema

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/constant"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// An Enum holds every use of a type to some of its values.
type Enum struct {
	Type   reflect.Type
	Values []reflect.Value
}

// addEnum gives the enum's type its values, each once.
func (m mirror) addEnum(e Enum) error {
	t := m.describe(e.Type)
	switch {
	case len(e.Values) == 0:
		return errors.New("there are no values")
	case t.allowed != nil:
		return errors.New("it is given twice")
	case !isScalar(t.Kind) && !t.hasReader():
		return errors.New("the type must be read from a string, a number or a boolean")
	}
	seen := map[string]bool{}
	for i, v := range e.Values {
		written, err := enumValue(t, v)
		if err != nil {
			return fmt.Errorf("value %d: %w", i+1, err)
		}
		if spelled := encode(written); !seen[spelled] {
			seen[spelled] = true
			t.allowed = append(t.allowed, written)
		}
	}
	return nil
}

// enumValue returns the JSON that is read into v.
func enumValue(t *Type, v reflect.Value) (value, error) {
	if t.Kind == reflect.String && !utf8.ValidString(v.String()) {
		return value{}, fmt.Errorf("%q is not valid UTF-8", v.String())
	}
	written, err := marshalLeaf(t, v)
	switch {
	case err != nil:
		return value{}, err
	case !slices.Contains([]jsonvalue.Kind{jsonvalue.String, jsonvalue.Number, jsonvalue.Bool}, written.Kind):
		return value{}, fmt.Errorf("%s is not a string, a number or a boolean", encode(written))
	case !t.hasReader():
		return written, nil
	}
	if err := json.Unmarshal([]byte(encode(written)), reflect.New(v.Type()).Interface()); err != nil {
		return value{}, fmt.Errorf("it is written as %s, which cannot be read back: %w", encode(written), err)
	}
	return written, nil
}

// isEnum reports whether the type's values are listed, by its constants or by an [Enum].
func (t *Type) isEnum() bool { return t.Enum != nil || t.allowed != nil }

// enum returns the values of a type that isEnum, as JSON.
func (t *Type) enum() []value {
	if t.allowed != nil {
		return t.allowed
	}
	var values []value
	for _, c := range t.Enum {
		if c.Kind() == constant.String {
			values = append(values, text(strings.ToValidUTF8(constant.StringVal(c), "\uFFFD")))
		} else {
			values = append(values, number(c.ExactString()))
		}
	}
	return values
}

// scalar returns the schema of a type whose kind isScalar.
func (t *Type) scalar() object {
	if !t.isEnum() {
		return scalar(t.Kind)
	}
	return ofType(scalar(t.Kind).types().sole()).with("enum", array(t.enum()...))
}

// under returns the type as a field with these settings has it: a tag that lists
// values replaces the constants.
func (t *Type) under(settings []setting) *Type {
	if t.Enum == nil || !sets(settings, "enum") {
		return t
	}
	open := *t
	open.Enum = nil
	return &open
}

// choicesWithin returns the values of t.enum that settings allow, as settings. If
// there are none, the error is that of the last one.
func (t *Type) choicesWithin(settings []setting) (choices []setting, err error) {
	s, ok := known(t)
	if !ok {
		s = scalar(t.Kind)
	}
	for _, v := range t.enum() {
		choice := set("enum", v.Text)
		if _, err = constrain(s, s.types().sole(), append(slices.Clip(settings), choice)); err == nil {
			choices = append(choices, choice)
		}
	}
	if choices == nil {
		return nil, err
	}
	return choices, nil
}
