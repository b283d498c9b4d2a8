package goschema

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// jsonTypes are names of JSON Schema's types.
type jsonTypes []string

var allTypes = jsonTypes{"string", "number", "boolean", "array", "object", "null"}

// typesOf returns the types of what t reads, apart from a pointer's null.
func typesOf(t *Type) jsonTypes {
	types := typesByKind(t)
	if t.Schema == nil {
		return types
	}
	own, _ := supplied(t) // writing the type reports the error, and a contradiction
	if common := types.intersect(own.types()); common != nil {
		return common
	}
	return types
}

func typesByKind(t *Type) jsonTypes {
	if s, ok := known(t); ok && t.isDecimal() {
		return append(s.types(), "number")
	} else if ok {
		return s.types()
	}
	switch {
	case t.ReadsJSON, t.Kind == reflect.Interface && t.union == nil:
		return allTypes
	case t.ReadsText, t.isBytes():
		return jsonTypes{"string"}
	case isScalar(t.Kind):
		return scalar(t.Kind).types()
	case t.Kind == reflect.Slice, t.Kind == reflect.Array:
		return jsonTypes{"array"}
	case t.Kind == reflect.Map, t.Kind == reflect.Struct:
		return jsonTypes{"object"}
	}
	return nil
}

// types returns those that the keyword type allows.
func (o object) types() (types jsonTypes) {
	v, ok := o.get("type")
	if !ok {
		return allTypes
	}
	if v.Items == nil {
		return jsonTypes{v.Text}
	}
	for _, name := range v.Items {
		types = append(types, name.Text)
	}
	return types
}

// ofTypes returns o with other types, and without a pattern that would then say nothing.
func (o object) ofTypes(types ...string) object {
	if !slices.Contains(types, "string") {
		o = o.without("pattern")
	}
	if len(types) == 1 {
		return o.with("type", text(types[0]))
	}
	return o.with("type", textArray(types))
}

// sole returns the only type apart from null, or "".
func (types jsonTypes) sole() string {
	if others := slices.DeleteFunc(slices.Clone(types), func(name string) bool { return name == "null" }); len(others) == 1 {
		return others[0]
	}
	return ""
}

func (types jsonTypes) intersect(others jsonTypes) (common jsonTypes) {
	has := func(types jsonTypes, name string) bool {
		return slices.Contains(types, name) || name == "integer" && slices.Contains(types, "number")
	}
	for _, name := range slices.Concat(types, others) {
		if has(types, name) && has(others, name) && !slices.Contains(common, name) {
			common = append(common, name)
		}
	}
	return common
}

func (types jsonTypes) subjects() (all []subject) {
	for _, name := range types {
		all = append(all, subjects[name]...)
	}
	return all
}

func (types jsonTypes) String() string { return strings.Join(types, " or ") }

// goTypeNames are those that people write for JSON's.
var goTypeNames = map[string]string{
	"bool": "boolean", "int": "integer", "int32": "integer", "int64": "integer",
	"float": "number", "float32": "number", "float64": "number", "map": "object",
}

// parseTypes reads the argument of the setting type, such as string;integer.
func parseTypes(argument string) (types jsonTypes, err error) {
	for name := range strings.SplitSeq(strings.ReplaceAll(argument, "|", ";"), ";") {
		name = strings.ToLower(strings.TrimSpace(name))
		if inJSON, ok := goTypeNames[name]; ok {
			name = inJSON
		}
		if subjects[name] == nil && name != "null" {
			return nil, fmt.Errorf("%q is no type of JSON", name)
		}
		types = append(types, name)
	}
	return types, nil
}

// chooseTypes returns the types that settings leave t, whether one of them said so outright,
// and the settings that remain.
func (w *writer) chooseTypes(t *Type, settings []setting, at path) (types jsonTypes, isStated bool, rest []setting, err error) {
	types = typesOf(t)
	stated, rest := partition(settings, typing)
	for _, s := range stated {
		named, err := parseTypes(s.argument)
		switch common := types.intersect(named); {
		case common != nil:
			types, isStated = common, true
		case err == nil && t.isContainer():
			rest = append(rest, s)
		case err == nil:
			err = fmt.Errorf("%v, but %w", s, readsOnly(t))
		}
		if err != nil {
			if err := w.refuse(s, at, err); err != nil {
				return nil, false, nil, err
			}
		}
	}
	if !isStated && types.sole() == "" {
		types = types.implied(t, rest)
	}
	return types, isStated, rest, nil
}

func readsOnly(t *Type) error {
	if t.Package == "database/sql" {
		return fmt.Errorf("encoding/json reads only an object into %s; for a value or null, use a pointer", t.Text)
	}
	return fmt.Errorf("encoding/json reads only the type %v into %s", typesByKind(t), t.Text)
}

// implied narrows several types to the one that settings speak of. A minimum that let
// any string pass would not be what was meant.
func (types jsonTypes) implied(t *Type, settings []setting) jsonTypes {
	implications := map[subject]string{texts: "string", numbers: "number", arrays: "array", objects: "object"}
	if t.Kind == reflect.String || t.isDecimal() {
		implications[scalars] = "string"
	}
	for _, s := range settings {
		implied := jsonTypes{implications[keywords[s.word].about]}
		if s.depth == 0 && types.intersect(implied) != nil {
			if len(types) < len(allTypes) {
				implied = append(implied, "null") // which the type has asked for
			}
			return types.intersect(implied)
		}
	}
	return types
}
