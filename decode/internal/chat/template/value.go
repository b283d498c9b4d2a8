package template

// The library has JSON's kinds of value, and callables. Python's other kinds are made of those here.

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ardanlabs/jinja"
)

type value = jinja.Value

// Kinds that are boxed in a callable, which is true in a condition, as they are.
const (
	generator = "<generator>" // around a list; it is true even if that is empty
	namespace = "<namespace>" // around a dict
	markup    = "<markup>"    // around a string that is not empty, and that "+" takes to be HTML
	bigInt    = "<int>"       // around the digits of an integer beyond 64 bits
)

func box(kind string, content value) value {
	return jinja.NewCallable(kind, func([]value, map[string]value) (value, error) { return content, nil })
}

func unbox(kind string, v value) (content value, ok bool) {
	if !is(kind, v) {
		return v, false
	}
	content, _ = v.AsCallable().Fn(nil, nil)
	return content, true
}

func is(kind string, v value) bool { return v.IsCallable() && v.AsCallable().Name == kind }

func isFunction(v value) bool { return v.IsCallable() && !strings.HasPrefix(v.AsCallable().Name, "<") }

// plain returns markup as a string, and anything else as it is.
func plain(v value) value {
	v, _ = unbox(markup, v)
	return v
}

func newGenerator(items []value) value { return box(generator, jinja.NewList(items)) }

// A tuple is a list with this just beyond its end, so that all that reads lists reads tuples.
var tupleMark = box("<tuple>", jinja.None())

func newTuple(items []value) value {
	return jinja.NewList(append(slices.Clip(items), tupleMark)[:len(items)])
}

func isTuple(v value) bool {
	if !v.IsList() {
		return false
	}
	items := v.AsList().Items
	return cap(items) > len(items) && is("<tuple>", items[:len(items)+1][len(items)])
}

// like returns items as the same kind of sequence as model.
func like(model value, items []value) value {
	if isTuple(model) {
		return newTuple(items)
	}
	return jinja.NewList(items)
}

// parseNumber reads JSON's numbers as Python does: 1 is an int, and 1.0 is not.
func parseNumber(text string) value {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return jinja.NewInt(n)
	}
	if strings.Trim(text, "-0123456789") == "" {
		return box(bigInt, jinja.NewString(text))
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil && f == 0 { // One that is too large is infinite.
		panic(faultf("%s is not a number", text))
	}
	return jinja.NewFloat(f)
}

// isInt and isNumber count True as 1, as Python does.
func isInt(v value) bool    { return v.IsInt() || v.IsBool() }
func isNumber(v value) bool { return isInt(v) || v.IsFloat() || is(bigInt, v) }

func toInt64(v value) int64 {
	switch {
	case v.IsInt():
		return v.AsInt()
	case !v.IsBool():
		panic(faultf("expected an integer, found %s", describe(v)))
	case v.AsBool():
		return 1
	}
	return 0
}

func toInt(v value) int { return int(toInt64(v)) }

func toFloat(v value) float64 {
	switch {
	case v.IsFloat():
		return v.AsFloat()
	case is(bigInt, v):
		f, _ := strconv.ParseFloat(str(v), 64)
		return f
	case !isInt(v):
		panic(faultf("expected a number, found %s", describe(v)))
	}
	return float64(toInt64(v))
}

func toString(v value) string {
	if v = plain(v); !v.IsString() {
		panic(faultf("expected a string, found %s", describe(v)))
	}
	return v.AsString()
}

func newInt(n int) value { return jinja.NewInt(int64(n)) }

// describe names a value's kind, for errors.
func describe(v value) string {
	switch {
	case v.IsUndefined():
		return "an undefined value"
	case v.IsNone(), v.IsBool():
		return str(v)
	case isNumber(v):
		return "a number"
	case plain(v).IsString():
		return "a string"
	case v.IsList():
		return "a list"
	case v.IsDict():
		return "a dict"
	}
	return repr(v)
}

// iterate returns the items that a loop would see. None has none, although Python
// refuses it: templates that were written for llama.cpp loop over absent tools.
func iterate(v value) []value {
	if content, ok := unbox(generator, v); ok {
		items := content.AsList().Items
		content.AsList().Items = nil // It runs only once.
		return items
	}
	switch v = plain(v); {
	case v.IsList():
		return slices.Clip(v.AsList().Items)
	case v.IsDict():
		return mapped(v.AsDict().Keys, keyValue)
	case v.IsString():
		return mapped(strings.Split(v.AsString(), ""), jinja.NewString)
	case v.IsUndefined(), v.IsNone():
		return nil
	}
	panic(faultf("%s has no items", describe(v)))
}

func length(v value) int {
	if v, _ = unbox(generator, plain(v)); v.IsString() {
		return utf8.RuneCountInString(v.AsString())
	}
	return len(iterate(v))
}

func unpack(v value, n int) []value {
	items := iterate(v)
	if len(items) != n {
		panic(faultf("expected %d values to unpack, found %d", n, len(items)))
	}
	return items
}

// The library's dicts have only strings for keys. Any other key is its
// Python spelling after this byte, which no text holds.
const otherKey = "\xff"

func keyOf(v value) string {
	if v = plain(v); v.IsString() {
		return v.AsString()
	}
	return otherKey + repr(v)
}

func keyValue(key string) value {
	spelling, isOther := strings.CutPrefix(key, otherKey)
	switch {
	case !isOther:
		return jinja.NewString(key)
	case spelling == "None":
		return jinja.None()
	case spelling == "True", spelling == "False":
		return jinja.NewBool(spelling == "True")
	}
	return parseNumber(spelling)
}

func dictOf(pairs []value) value {
	dict := jinja.NewDict()
	for _, pair := range pairs {
		members := unpack(pair, 2)
		dict.AsDict().Set(keyOf(members[0]), members[1])
	}
	return dict
}

func pairsOf(v value) []value {
	if !v.IsDict() {
		panic(faultf("expected a dict, found %s", describe(v)))
	}
	return mapped(v.AsDict().Keys, func(key string) value { return newTuple([]value{keyValue(key), v.AsDict().Data[key]}) })
}

// remove takes a key out of a dict, and returns its value.
func remove(dict *jinja.Dict, key string) value {
	v := dict.Data[key]
	delete(dict.Data, key)
	dict.Keys = slices.DeleteFunc(dict.Keys, func(other string) bool { return other == key })
	return v
}

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
