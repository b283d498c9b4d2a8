package template

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/ardanlabs/jinja"
)

// ParseJSON returns a variable for [Template.Render] that keeps all that Python's json.loads
// would: objects are Objects, and numbers are json.Numbers, so that 1.0 does not become 1.
func ParseJSON(data []byte) (any, error) {
	// This also bounds the depth, and leaves the tokens no way to fail.
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, err
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	return readJSON(d), nil
}

// WriteJSON is the inverse of [ParseJSON], spaced as the filter tojson has it.
func WriteJSON(variable any) (_ string, err error) {
	defer catch(&err, new(int))
	return jsonStyle{comma: ", ", colon: ": "}.spell(new(sandbox).admit(variable), 0), nil
}

func readJSON(d *json.Decoder) any {
	switch token, _ := d.Token(); token {
	case json.Delim('['):
		list := []any{}
		for d.More() {
			list = append(list, readJSON(d))
		}
		d.Token()
		return list
	case json.Delim('{'):
		object := Object{}
		for d.More() {
			object = append(object, Member{readJSON(d).(string), readJSON(d)})
		}
		d.Token()
		return object
	default:
		return token
	}
}

// fromJSON is no filter of transformers', but templates that were written for other servers use it.
func fromJSON(v value, _ arguments) value {
	return new(sandbox).admit(json.RawMessage(toString(v)))
}

// A jsonStyle is the arguments of Python's json.dumps.
type jsonStyle struct {
	onlyASCII, sortKeys bool
	newline, indent     string
	comma, colon        string
}

// toJSON is transformers' filter, which escapes no HTML.
func toJSON(v value, a arguments) value {
	style := jsonStyle{onlyASCII: a.flag(0, "ensure_ascii"), sortKeys: a.flag(3, "sort_keys"), comma: ", ", colon: ": "}
	if indent := a.optional(1, "indent"); !indent.IsNone() {
		style.newline, style.indent, style.comma = "\n", indentation(indent), ","
	}
	if separators := a.optional(2, "separators"); !separators.IsNone() {
		pair := unpack(separators, 2)
		style.comma, style.colon = toString(pair[0]), toString(pair[1])
	}
	return jinja.NewString(style.spell(v, 0))
}

// indentation takes a string, or a number of spaces.
func indentation(v value) string {
	if v.IsString() {
		return v.AsString()
	}
	return repeat(" ", toInt(v))
}

var jsonWords = strings.NewReplacer("None", "null", "True", "true", "False", "false", "inf", "Infinity", "nan", "NaN")

func (s jsonStyle) spell(v value, depth int) string {
	switch v = plain(v); {
	case v.IsString():
		return s.quote(v.AsString())
	case v.IsNone(), isNumber(v):
		return jsonWords.Replace(repr(v))
	case v.IsList():
		return "[" + s.members(iterate(v), depth, func(item value) string { return s.spell(item, deeper(depth)) }) + "]"
	case !v.IsDict():
		panic(faultf("%s cannot be written as JSON", describe(v)))
	}
	keys := iterate(v)
	if s.sortKeys {
		slices.SortFunc(keys, func(a, b value) int { return order(a, b, 0) })
	}
	return "{" + s.members(keys, depth, func(key value) string {
		name := s.spell(key, depth)
		if !key.IsString() {
			name = s.quote(name)
		}
		return name + s.colon + s.spell(item(v, key), deeper(depth))
	}) + "}"
}

func (s jsonStyle) members(items []value, depth int, spell func(value) string) string {
	if len(items) == 0 {
		return ""
	}
	outer := s.newline + repeat(s.indent, depth)
	return outer + s.indent + join(items, s.comma+outer+s.indent, spell) + outer
}

func (s jsonStyle) quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		if i := strings.IndexRune("\"\\\b\f\n\r\t", r); i >= 0 {
			out.WriteString(`\` + `"\bfnrt`[i:i+1])
		} else if r < ' ' || s.onlyASCII && r > '~' && r < FirstPrivate {
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		} else {
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}
