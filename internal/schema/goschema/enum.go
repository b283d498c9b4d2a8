package goschema

import (
	"go/constant"
	"slices"
	"strings"
)

// enum returns the values of t.Enum as JSON.
func (t *Type) enum() []value {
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
	if t.Enum == nil {
		return scalar(t.Kind)
	}
	return ofType(typeName(scalar(t.Kind))).with("enum", array(t.enum()...))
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

func sets(settings []setting, word string) bool {
	return slices.ContainsFunc(settings, func(s setting) bool { return s.word == word })
}

// choicesWithin returns the values of t.Enum that settings allow, as settings. If
// there are none, the error is that of the last one.
func (t *Type) choicesWithin(settings []setting) (choices []setting, err error) {
	s := scalar(t.Kind)
	for _, v := range t.enum() {
		choice := setting{"enum", v.Text}
		if _, err = constrain(s, typeName(s), append(slices.Clip(settings), choice)); err == nil {
			choices = append(choices, choice)
		}
	}
	if choices == nil {
		return nil, err
	}
	return choices, nil
}
