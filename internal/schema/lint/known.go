package lint

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
)

// This file judges the keywords, which may not do what they seem to.

// kindOf has the keywords that constrain only one kind of value.
var kindOf = map[string]jsonvalue.Kind{
	"minimum": jsonvalue.Number, "maximum": jsonvalue.Number, "multipleOf": jsonvalue.Number,
	"exclusiveMinimum": jsonvalue.Number, "exclusiveMaximum": jsonvalue.Number,
	"minLength": jsonvalue.String, "maxLength": jsonvalue.String, "pattern": jsonvalue.String,
	"items": jsonvalue.Array, "prefixItems": jsonvalue.Array, "contains": jsonvalue.Array,
	"minItems": jsonvalue.Array, "maxItems": jsonvalue.Array, "uniqueItems": jsonvalue.Array,
	"properties": jsonvalue.Object, "patternProperties": jsonvalue.Object, "required": jsonvalue.Object,
	"minProperties": jsonvalue.Object, "maxProperties": jsonvalue.Object,
}

// counterparts has the keywords that say the same of other kinds.
var counterparts = map[string][]string{
	"minimum": {"minLength", "minItems"}, "minLength": {"minItems", "minProperties"}, "minItems": {"minLength", "minProperties"},
	"maximum": {"maxLength", "maxItems"}, "maxLength": {"maxItems", "maxProperties"}, "maxItems": {"maxLength", "maxProperties"},
}

// forOtherType warns of a keyword that constrains only what the type beside it rules out.
func (s *subschema) forOtherType(m *value) error {
	kind, isTyped := kindOf[m.Key]
	asksNothing := m.Text == "0" || m.Text == "false" || m.Text == "" && len(m.Items) == 0
	if !isTyped || s.allows(kind) || asksNothing {
		return nil
	}
	fix := "change the type, or remove it"
	if i := slices.IndexFunc(counterparts[m.Key], func(name string) bool { return s.allows(kindOf[name]) && !s.has(name) }); i >= 0 {
		fix = fmt.Sprintf("did you mean %q?", counterparts[m.Key][i])
	} else if s.allows(jsonvalue.Array) {
		fix = `if it is about the items, move it into "items"`
	}
	return fmt.Errorf("ignored, because it is about the type %v, and the type here is %s; %s", kind, s.typeInWords(), fix)
}

var (
	errNullableEnum  = errors.New(`null is still not allowed, because the "enum" beside it does not have it; add null to the enum`)
	errNullableConst = errors.New(`null is still not allowed, because of the "const" beside it; write an "enum" of that value and null`)
)

func (s *subschema) nullable(m *value) error {
	isNull := func(v value) bool { return v.Kind == jsonvalue.Null }
	switch enum, constant := s.keywords["enum"], s.keywords["const"]; {
	case m.Kind == jsonvalue.String && m.Text == "true":
		return errors.New("ignored, because it is a string; write true without quotes")
	case !m.IsTrue():
	case enum != nil && !slices.ContainsFunc(enum.Items, isNull):
		return errNullableEnum
	case constant != nil && !isNull(*constant):
		return errNullableConst
	}
	return nil
}

// excludedValue warns of a value in an enum that the type beside it rules out.
func (s *subschema) excludedValue(enum *value) error {
	i := slices.IndexFunc(enum.Items, func(v value) bool { return !s.allows(v.Kind) })
	if i < 0 {
		return nil
	}
	v := &enum.Items[i]
	return fmt.Errorf("the value %.60s can never be written, because the type here is %s; %s", jsonvalue.Write(v), s.typeInWords(), s.fixFor(v, enum))
}

// fixFor says how to make peace between the type and a value, which an enum or a const lists.
func (s *subschema) fixFor(v, in *value) string {
	switch {
	case v.Kind == jsonvalue.Null:
	case s.allows(jsonvalue.Array):
		return fmt.Sprintf(`if it is about the items, move %q into "items"`, in.Key)
	case s.allows(jsonvalue.Number) && isNumber(v.Text), s.allows(jsonvalue.Bool) && (v.Text == "true" || v.Text == "false"):
		return "write the value without quotes"
	case s.allows(jsonvalue.String) && v.Kind < jsonvalue.String:
		return "write the value in quotes"
	}
	return fmt.Sprintf(`add "%v" to "type"`, v.Kind)
}

// misspeltName warns of a name in a list that is spelt otherwise than the property that it must mean.
func (s *subschema) misspeltName(names *value) error {
	properties := s.keywords["properties"]
	if properties == nil {
		return nil
	}
	declared, alike := map[string]bool{}, map[string]string{}
	for _, p := range properties.Items {
		declared[p.Key], alike[fold(p.Key)] = true, p.Key
	}
	for _, name := range names.Items {
		if meant, ok := alike[fold(name.Text)]; ok && !declared[name.Text] {
			return fmt.Errorf("%.60q is not among the properties; did you mean %.60q?", name.Text, meant)
		}
	}
	return nil
}

// keywordAmongProperties warns of a keyword that stands one level too deep.
func keywordAmongProperties(properties *value) error {
	for _, p := range properties.Items {
		holdsDefinitions := keyword.HoldsDefinitions(p.Key) && len(p.Items) > 0 && !keyword.Constrains(p.Items[0].Key) && looksLikeSchema(&p.Items[0])
		if holdsDefinitions || p.Key == "additionalProperties" && p.Text == "false" {
			return fmt.Errorf(`%q is the name of a property here; if the keyword is meant, move it out of "properties"`, p.Key)
		}
	}
	return nil
}
