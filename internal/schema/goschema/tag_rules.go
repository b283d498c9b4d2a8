package goschema

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// This file reads the rules of go-playground/validator. They are about the Go value, so one
// rule is several keywords: min is a bound, a length or a count.

// ruleTags are the keys under which validator, gin and govalidator look for rules.
var ruleTags = []string{"validate", "binding", "valid"}

var errNoKeyword = errors.New("no keyword stands for it here; check it after decoding, as decode.Validate does")

func (r *tagReader) readRules(key, content string) error {
	r.readLevel(key, strings.Split(content, ","), r.field.Type, reach{})
	return nil
}

// readLevel reads the rules of a value, and after dive those of what it holds.
func (r *tagReader) readLevel(tag string, rules []string, declared *Type, at reach) {
	here, below, dives := cutRules(rules, "dive")
	t := behindPointers(declared)
	for _, s := range r.valueRules(tag, here, declared) {
		// Below a field there is no key to require, and only a pointer has a null to take away.
		if s.reach = at; at.depth == 0 || keywords[s.word].about != presence || s.word == "nullable" && declared != t {
			r.settings = append(r.settings, s)
		}
	}
	switch {
	case !dives || len(below) == 0:
		return
	case !t.isContainer() || at.isKey:
		r.doubts = append(r.doubts, unenforced(origin{tag, "dive," + strings.Join(below, ",")}, errNoKeyword))
		return
	case below[0] == "keys" && t.Kind == reflect.Map:
		var ofKeys []string
		ofKeys, below, _ = cutRules(below[1:], "endkeys")
		r.readLevel(tag, ofKeys, t.Key, reach{at.depth + 1, true})
	}
	r.readLevel(tag, below, t.Elem, reach{at.depth + 1, false})
}

func cutRules(rules []string, at string) (before, after []string, found bool) {
	if i := slices.IndexFunc(rules, func(rule string) bool { return strings.TrimSpace(rule) == at }); i >= 0 {
		return rules[:i], rules[i+1:], true
	}
	return rules, nil, false
}

// valueRules returns the settings for the rules of one value.
func (r *tagReader) valueRules(tag string, rules []string, declared *Type) (settings []setting) {
	t := behindPointers(declared)
	var narrowing []setting
	var needsValue, mayBeZero bool
	for _, rule := range rules {
		switch rule = strings.TrimSpace(rule); rule {
		case "", "-", "omitnil", "structonly", "nostructlevel":
		case "omitempty", "omitzero":
			// A pointer is empty if it is nil, and not if it points to a zero.
			mayBeZero = declared == t || rule == "omitzero"
		case "optional":
			settings = append(settings, from(origin{tag, rule}, set("optional", "true"))...)
		case "required":
			settings = append(settings, from(origin{tag, rule}, set("required", "true"), set("nullable", "false"))...)
			needsValue = declared == t
		default:
			more, err := alternatives(rule, t)
			if err != nil {
				r.doubts = append(r.doubts, unenforced(origin{tag, rule}, err))
			}
			narrowing = append(narrowing, from(origin{tag, rule}, more...)...)
		}
	}
	switch {
	case needsValue && t.Kind == reflect.Bool:
		r.doubt(tag, "required is read as a demand for the key, though the validator also refuses false; use a *bool, or eq=true")
	case mayBeZero:
		narrowing = orZero(origin{tag, strings.Join(rules, ",")}, narrowing, t)
	case needsValue:
		narrowing = append(narrowing, from(origin{tag, "required"}, nonZero(narrowing, t)...)...)
	}
	return append(settings, narrowing...)
}

func from(o origin, settings ...setting) []setting {
	settings = slices.Clone(settings)
	for i := range settings {
		settings[i].origin = o
	}
	return settings
}

// zero returns the setting that leaves only t's zero value, if that is a scalar of JSON.
func zero(t *Type) (setting, bool) {
	argument, ok := map[string]string{"string": "", "integer": "0", "number": "0", "boolean": "false"}[measure(t)]
	return set("enum", argument), ok && isScalar(t.Kind)
}

func allows(settings []setting, choice setting, t *Type) bool {
	_, err := constrain(nil, measure(t), append(slices.Clip(settings), choice))
	return err == nil
}

// nonZero returns what keeps a value from being zero, unless its other settings do.
func nonZero(others []setting, t *Type) []setting {
	switch z, ok := zero(t); {
	case t.Kind == reflect.Interface && t.union == nil:
		return []setting{negated(ofType("null"))}
	case !ok || !allows(others, z, t):
		return nil
	case measure(t) == "string":
		return []setting{set("minLength", "1")}
	case !allows(others, set("enum", "-1"), t) && sets(others, "minimum"), reflect.Uint <= t.Kind && t.Kind <= reflect.Uintptr:
		return []setting{set("exclusiveMinimum", "0")}
	}
	return []setting{negated(object{}.with("const", number("0")))}
}

// orZero returns settings that let a zero value pass, as the rules after omitempty do.
func orZero(o origin, settings []setting, t *Type) []setting {
	z, ok := zero(t)
	switch {
	case t.isContainer() && sets(settings, "minItems", "minProperties"):
		return append(settings, from(o, set("optional", "true"))...) // only a missing one is empty
	case !ok || settings == nil || allows(settings, z, t):
		return settings
	}
	either, err := anyOf([][]setting{{z}, settings}, t)
	if err != nil {
		return settings // they will be tried one by one, and the fault named
	}
	return from(o, either...)
}

// anyOf returns the settings of a scalar that meets any one list of them.
func anyOf(branches [][]setting, t *Type) ([]setting, error) {
	var schemas []value
	var choices []setting
	areLists := true
	for _, branch := range branches {
		s, err := constrain(nil, measure(t), branch)
		if err != nil {
			return nil, err
		}
		schemas, choices = append(schemas, s.value()), append(choices, branch...)
		areLists = areLists && len(s) == 1 && s.has("enum") && len(byOrigin(branch)) == 1
	}
	if areLists {
		return choices, nil
	}
	return []setting{set("anyOf", encode(array(schemas...)))}, nil
}

func negated(s object) setting { return set("not", encode(s.value())) }

var ruleEscapes = strings.NewReplacer("0x2C", ",", "0x7C", "|")

// alternatives returns the settings of a rule, or of several with bars between them.
func alternatives(rule string, t *Type) ([]setting, error) {
	var branches [][]setting
	for branch := range strings.SplitSeq(rule, "|") {
		name, parameter, _ := strings.Cut(branch, "=")
		settings, ok := translate(name, ruleEscapes.Replace(parameter), t)
		if !ok {
			return nil, errNoKeyword
		}
		branches = append(branches, settings)
	}
	switch {
	case len(branches) == 1:
		return branches[0], nil
	case t.isContainer() || measure(t) == "":
		return nil, errNoKeyword
	}
	return anyOf(branches, t)
}

var oneofValue = regexp.MustCompile(`'[^']*'|\S+`)

func translate(name, parameter string, t *Type) (settings []setting, ok bool) {
	leaf := measure(innermost(t))
	isNumber := leaf == "number" || leaf == "integer"
	switch name {
	case "min", "max", "len", "eq", "ne", "gt", "gte", "lt", "lte":
		return comparison(name, parameter, t)
	case "unique":
		return []setting{set("uniqueItems", "true")}, parameter == "" && measure(t) == "array"
	case "oneof", "noneof":
		values := oneofValue.FindAllString(parameter, -1)
		for i, v := range values {
			values[i] = strings.ReplaceAll(v, "'", "")
		}
		if name == "noneof" {
			return noneOf(values, leaf)
		}
		return enumOf(values), values != nil && leaf != ""
	}
	if bounds, ok := numberRules[name]; ok && isNumber {
		return bounds, true
	}
	if name == "boolean" && leaf == "boolean" {
		return nil, true
	}
	return stringRule(name, parameter)
}

var numberRules = map[string][]setting{
	"number":    nil,
	"numeric":   nil,
	"latitude":  {set("minimum", "-90"), set("maximum", "90")},
	"longitude": {set("minimum", "-180"), set("maximum", "180")},
	"port":      {set("minimum", "1"), set("maximum", "65535")},
}

func noneOf(values []string, jsonType string) ([]setting, bool) {
	s, err := apply(nil, jsonType, enumOf(values))
	return []setting{negated(s)}, err == nil && values != nil && jsonType != ""
}

// measure returns the JSON type by which a rule about a Go value can be judged, or "" if the
// type reads something else than it holds: a Level may be "warn" in JSON, and 4 in Go.
func measure(t *Type) string {
	switch {
	case t.isDecimal(), t.is("math/big", "Int"), t.is("encoding/json", "Number"):
		return "number"
	case t.Kind == reflect.String:
		return "string"
	case t.hasReader(), t.isBytes(), t.Kind == reflect.Struct:
		return ""
	}
	return typesByKind(t).sole()
}

var (
	numberBounds = map[string]string{
		"min": "minimum", "gte": "minimum", "gt": "exclusiveMinimum",
		"max": "maximum", "lte": "maximum", "lt": "exclusiveMaximum",
		"eq": "enum", "len": "enum",
	}
	sizeNouns = map[string]string{"string": "Length", "array": "Items", "object": "Properties"}
)

// comparison returns the settings of a rule that compares a number, or the size of anything else.
func comparison(name, parameter string, t *Type) ([]setting, bool) {
	if d, err := time.ParseDuration(parameter); err == nil && t.is("time", "Duration") {
		parameter = strconv.FormatInt(int64(d), 10)
	}
	jsonType := measure(t)
	isScalar := slices.Contains(subjects[jsonType], scalars)
	switch {
	case isScalar && name == "ne":
		return noneOf([]string{parameter}, jsonType)
	case isScalar && name == "eq", jsonType == "number", jsonType == "integer":
		return []setting{set(numberBounds[name], parameter)}, true
	}
	noun := sizeNouns[jsonType]
	n, err := strconv.ParseInt(parameter, 10, 32)
	if noun == "" || err != nil {
		return nil, false
	}
	least := func(n int64) setting { return set("min"+noun, strconv.FormatInt(n, 10)) }
	most := func(n int64) setting { return set("max"+noun, strconv.FormatInt(n, 10)) }
	switch name {
	case "min", "gte":
		return []setting{least(n)}, true
	case "max", "lte":
		return []setting{most(n)}, true
	case "gt":
		return []setting{least(n + 1)}, true
	case "lt":
		return []setting{most(n - 1)}, true
	case "len", "eq":
		return []setting{least(n), most(n)}, true
	}
	return []setting{least(1)}, n == 0 // ne
}
