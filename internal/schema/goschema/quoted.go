package goschema

import (
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
)

func (w *writer) quoted(t *Type, settings []setting, at path) (object, error) {
	// Libraries differ in whether type speaks of the string or of what is inside, and either is true.
	settings = slices.DeleteFunc(settings, func(s setting) bool {
		named, _ := parseTypes(s.argument)
		return s.word == "type" && named.intersect(append(jsonTypes{"string"}, typesOf(t)...)) != nil
	})
	s, err := quoted(t, w.admit(settings, at, func(settings []setting) error {
		_, err := quoted(t, settings)
		return err
	}))
	if err != nil {
		return nil, at.errorf("%w", err)
	}
	return s, nil
}

// quoted returns the schema of a scalar under the json tag's option "string": the
// value's own JSON, inside a string. The settings speak of the value inside.
func quoted(t *Type, settings []setting) (object, error) {
	if !t.isPlain() {
		return nil, fmt.Errorf("the option string cannot be combined with the methods of %s", t.Text)
	}
	inner, isNumber := known(t)
	if !isNumber {
		inner = scalar(t.Kind)
	}
	jsonType := inner.types().sole()
	switch {
	case t.allowed != nil && sets(settings, "enum"):
		// The tag's values stand, if the type has them all.
		if _, err := constrain(inner.narrow("enum", array(t.allowed...)), jsonType, settings); err != nil {
			return nil, err
		}
	case t.under(settings).isEnum():
		choices, err := t.choicesWithin(settings)
		if err != nil {
			return nil, err
		}
		settings = slices.Concat(settings, choices)
	}
	hasEnum := sets(settings, "enum")
	for _, s := range settings {
		k := keywords[s.word]
		isRange := isInteger(t.Kind) && k.side != 0
		// An enum's values can be tried against every setting but quote, whose source comes later.
		if !slices.Contains(subjects[jsonType], k.about) || !hasEnum && !isRange || s.word == "quote" {
			return nil, fmt.Errorf("%s does not apply to %s with the option string", s.word, t.Text)
		}
	}
	inner, err := constrain(inner, jsonType, settings)
	switch {
	case err != nil:
		return nil, err
	case hasEnum:
		enum, _ := inner.get("enum")
		return quotedEnum(t.Kind, enum.Items)
	case t.Kind == reflect.Bool:
		return quotedEnum(t.Kind, []value{boolean(true), boolean(false)})
	case isInteger(t.Kind):
		return quotedRange(t.Kind, inner)
	case isNumber:
		return matching(numberPattern), nil
	case t.Kind == reflect.String:
		return matching(stringPattern), nil
	}
	return matching(floatPattern(t.Kind)), nil
}

var errNotDigits = errors.New("with the option string, an integer's settings must be plain digits")

func quotedEnum(k reflect.Kind, values []value) (object, error) {
	var spellings []value
	for _, v := range values {
		if isInteger(k) {
			n, ok := new(big.Int).SetString(v.Text, 10)
			if !ok {
				return nil, errNotDigits
			}
			v = number(n.String())
		}
		spellings = append(spellings, text(encode(v)))
	}
	return ofType("string").with("enum", array(spellings...)), nil
}

// quotedRange turns the bounds of an integer's schema into a pattern.
func quotedRange(k reflect.Kind, inner object) (object, error) {
	lo, hi := integerRange(k)
	for _, bound := range inner.without("type") {
		n, ok := new(big.Int).SetString(bound.Text, 10)
		if !ok {
			return nil, errNotDigits
		}
		side := keywords[bound.Key].side
		if bound.Key == "exclusiveMinimum" || bound.Key == "exclusiveMaximum" {
			n.Add(n, big.NewInt(int64(side)))
		}
		if side > 0 && n.Cmp(lo) > 0 {
			lo = n
		} else if side < 0 && n.Cmp(hi) < 0 {
			hi = n
		}
	}
	return matching(integerPattern(lo, hi)), nil
}
