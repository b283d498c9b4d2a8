package template

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/ardanlabs/jinja"
)

// str is Python's.
func str(v value) string {
	switch v = plain(v); {
	case v.IsString():
		return v.AsString()
	case v.IsUndefined():
		return ""
	}
	return repr(v)
}

// repr is Python's.
func repr(v value) string { return reprAt(v, 0) }

func reprAt(v value, depth int) string {
	inner := func(v value) string { return reprAt(v, deeper(depth)) }
	switch v = plain(v); {
	case v.IsString():
		return reprString(v.AsString())
	case v.IsFloat():
		return reprFloat(v.AsFloat())
	case isTuple(v) && length(v) == 1:
		return "(" + inner(iterate(v)[0]) + ",)"
	case isTuple(v):
		return "(" + join(iterate(v), ", ", inner) + ")"
	case v.IsList():
		return "[" + join(iterate(v), ", ", inner) + "]"
	case v.IsDict():
		member := func(key string) string { return inner(keyValue(key)) + ": " + inner(v.AsDict().Data[key]) }
		return "{" + join(v.AsDict().Keys, ", ", member) + "}"
	}
	if digits, ok := unbox(bigInt, v); ok {
		return digits.AsString()
	}
	if members, ok := unbox(namespace, v); ok {
		return "<Namespace " + inner(members) + ">"
	}
	return v.String()
}

// join stops at the longest text, which a small list can pass by holding another many times.
func join[T any](items []T, separator string, spell func(T) string) string {
	var out strings.Builder
	for i, item := range items {
		if i > 0 {
			out.WriteString(separator)
		}
		out.WriteString(spell(item))
		checkLength(out.Len(), maxText)
	}
	return out.String()
}

func reprFloat(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f), math.IsInf(f, 0):
		return strings.TrimPrefix(strings.ToLower(fmt.Sprint(f)), "+")
	case size >= 1e16, size < 1e-4 && f != 0:
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// FirstPrivate begins Unicode's last two planes, which are for private use. Unlike Python, a
// template never escapes their characters, so that a caller can let them stand in for others.
const FirstPrivate = 0xF0000

func reprString(text string) string {
	mark := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		mark = '"'
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == mark, r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsPrint(r), r >= FirstPrivate:
			out.WriteRune(r)
		case r <= 0xFF && !strings.ContainsRune("\t\n\r", r):
			fmt.Fprintf(&out, `\x%02x`, r)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return string(mark) + out.String() + string(mark)
}

func newMarkup(text string) value {
	if text == "" {
		return jinja.NewString("") // A box would be true.
	}
	return box(markup, jinja.NewString(text))
}

var htmlEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&#34;", "'", "&#39;")

func escape(v value) value {
	if is(markup, v) {
		return v
	}
	return newMarkup(htmlEscapes.Replace(str(v)))
}
