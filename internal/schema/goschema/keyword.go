package goschema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A keyword is a word that a tag may hold.
type keyword struct {
	about       subject
	argument    argumentKind
	side        int    // of a bound: 1 if a greater one is tighter, -1 if a lesser one is
	list        string // the keyword of JSON Schema that gathers its repeats, if it may repeat
	takesCommas bool
	isProse     bool // descriptions use the word too, so after a text only its exact forms are settings
}

// quoteKeyword is what the setting quote writes in a schema.
const quoteKeyword = "x-quote"

// A subject is what a keyword speaks of.
type subject int

const (
	_          subject = iota
	presence           // the field's key, or its null
	annotation         // the field's whole value, which it does not narrow
	scalars
	numbers
	texts
	arrays
	objects
)

// subjects says what may be narrowed in a value of each JSON type.
var subjects = map[string][]subject{
	"boolean": {scalars},
	"integer": {scalars, numbers},
	"number":  {scalars, numbers},
	"string":  {scalars, texts},
	"array":   {arrays},
	"object":  {objects},
}

type argumentKind int

const (
	textArgument argumentKind = iota
	flagArgument
	numberArgument
	valueArgument // a value of the type that is described
)

var keywords = map[string]keyword{
	"required": {about: presence, argument: flagArgument},
	"optional": {about: presence, argument: flagArgument},
	"nullable": {about: presence, argument: flagArgument},

	"title":       {about: annotation, takesCommas: true},
	"description": {about: annotation, takesCommas: true},
	"default":     {about: annotation, argument: valueArgument},
	"example":     {about: annotation, argument: valueArgument, list: "examples"},

	"enum": {about: scalars, argument: valueArgument, list: "enum"},

	"minimum":          {about: numbers, argument: numberArgument, side: 1},
	"maximum":          {about: numbers, argument: numberArgument, side: -1},
	"exclusiveMinimum": {about: numbers, argument: numberArgument, side: 1},
	"exclusiveMaximum": {about: numbers, argument: numberArgument, side: -1},
	"multipleOf":       {about: numbers, argument: numberArgument},

	"minLength": {about: texts, argument: numberArgument, side: 1},
	"maxLength": {about: texts, argument: numberArgument, side: -1},
	"pattern":   {about: texts, takesCommas: true},
	"format":    {about: texts},
	"quote":     {about: texts, argument: flagArgument, isProse: true},

	"minItems":    {about: arrays, argument: numberArgument, side: 1},
	"maxItems":    {about: arrays, argument: numberArgument, side: -1},
	"uniqueItems": {about: arrays, argument: flagArgument},

	"minProperties": {about: objects, argument: numberArgument, side: 1},
	"maxProperties": {about: objects, argument: numberArgument, side: -1},
}

// partition parts the settings that speak of one of wanted from the rest.
func partition(settings []setting, wanted ...subject) (these, rest []setting) {
	for _, s := range settings {
		if slices.Contains(wanted, keywords[s.word].about) {
			these = append(these, s)
		} else {
			rest = append(rest, s)
		}
	}
	return these, rest
}

// parse returns the setting's argument as it stands in a schema of a JSON type.
func (s setting) parse(jsonType string) (value, error) {
	kind := keywords[s.word].argument
	switch {
	case kind == textArgument, kind == valueArgument && jsonType == "string":
		return text(strings.ToValidUTF8(s.argument, "\uFFFD")), nil
	case kind == flagArgument:
		truth, err := flag([]setting{s}, s.word, false)
		return boolean(truth), err
	case kind == numberArgument, jsonType == "integer":
		jsonType = "number"
	}
	v, err := jsonvalue.Parse(s.argument)
	if err != nil || jsonType != "" && v.Kind.String() != jsonType {
		return value{}, fmt.Errorf("%v: expected a JSON %s", s, cmp.Or(jsonType, "value"))
	}
	return *v, nil
}

// apply adds settings to the schema of a JSON type.
func apply(o object, jsonType string, settings []setting) (object, error) {
	var added object
	for _, s := range settings {
		v, err := s.parse(jsonType)
		if err != nil {
			return nil, err
		}
		switch list := keywords[s.word].list; {
		case list != "":
			earlier, _ := added.get(list)
			added = added.with(list, array(append(earlier.Items, v)...))
		case s.word != "quote":
			added = added.with(s.word, v)
		case v.IsTrue():
			added = added.with(quoteKeyword, v)
		}
	}
	for _, v := range added {
		o = o.narrow(v.Key, v)
	}
	return o, nil
}

// constrain is [apply] for settings that narrow, which it also checks. Once they are
// part of a larger schema, a contradiction would only make an optional key or an
// enum's value vanish, and an unknown format would be an annotation.
func constrain(o object, jsonType string, settings []setting) (object, error) {
	narrowed, err := apply(o, jsonType, settings)
	if err != nil {
		return nil, err
	}
	choices, others := partition(settings, scalars)
	for i, s := range others {
		if err := tryOut(o, jsonType, others[:i+1]); err != nil {
			return nil, fmt.Errorf("%v: %w", s, err)
		}
	}
	for _, s := range choices {
		if err := tryOut(o, jsonType, append(slices.Clip(others), s)); err != nil {
			return nil, fmt.Errorf("%v: %w", s, err)
		}
	}
	if len(choices) > 0 {
		return narrowed.without("minimum", "maximum"), nil // every value has passed them
	}
	return narrowed, nil
}

// tryOut compiles the top level of a schema under settings. What lies below may
// refer to definitions that are not written yet.
func tryOut(o object, jsonType string, settings []setting) error {
	o = o.without("$ref", "allOf", "properties", "additionalProperties", "items").with("type", text(jsonType))
	o, err := apply(o, jsonType, settings)
	if err != nil {
		return err
	}
	compiled, err := schema.Compile(encode(o.value()), schema.Options{GoSpelling: true})
	if errors.Is(err, schema.ErrEmpty) {
		return fmt.Errorf("with the type and the other settings, %w", schema.ErrEmpty)
	} else if e, ok := errors.AsType[*schema.Error](err); ok {
		return e.Err
	} else if err != nil {
		return err
	}
	for warning := range compiled.Warnings {
		if warning.Keyword == "format" {
			return errors.New("unknown format")
		}
	}
	return nil
}
