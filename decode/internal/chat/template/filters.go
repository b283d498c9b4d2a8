package template

import (
	"maps"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ardanlabs/jinja"
)

func filter(name string, v value, a arguments) value {
	run := filters[name]
	if run == nil {
		panic(faultf("the filter %s is not supported", name))
	}
	return run(v, a)
}

// filters are Jinja's, but for a few that are made for web pages.
var filters = map[string]method{}

func init() { // because map leads back to the table
	maps.Copy(filters, map[string]method{
		"default":  orDefault,
		"tojson":   toJSON,
		"fromjson": fromJSON,

		"string":     toStringOrMarkup,
		"safe":       func(v value, _ arguments) value { return newMarkup(str(v)) },
		"escape":     func(v value, _ arguments) value { return escape(v) },
		"upper":      edit(upper),
		"lower":      edit(lower),
		"capitalize": edit(capitalize),
		"title":      edit(func(text string) string { return titleWord.ReplaceAllStringFunc(text, capitalize) }),
		"trim":       stripper(strings.TrimFunc),
		"center":     center,
		"indent":     indent,
		"truncate":   shorten,
		"format":     formatFilter,
		"wordcount":  func(v value, _ arguments) value { return newInt(len(word.FindAllString(str(v), -1))) },
		"replace": func(v value, a arguments) value {
			return replace(str(v), str(a.required(0, "old")), str(a.required(1, "new")), a.number(2, "count", -1))
		},

		"int":   intFilter,
		"float": floatFilter,
		"round": round,
		"abs":   absolute,

		"length":     func(v value, _ arguments) value { return newInt(length(v)) },
		"list":       func(v value, _ arguments) value { return jinja.NewList(slices.Clone(iterate(v))) },
		"first":      first,
		"last":       func(v value, _ arguments) value { return item(jinja.NewList(iterate(v)), newInt(-1)) },
		"items":      itemsFilter,
		"join":       joinFilter,
		"reverse":    reverseFilter,
		"map":        mapFilter,
		"select":     selector(true, false),
		"reject":     selector(false, false),
		"selectattr": selector(true, true),
		"rejectattr": selector(false, true),
		"sort":       sortFilter,
		"dictsort":   sortDict,
		"unique":     unique,
		"min":        extreme(slices.MinFunc),
		"max":        extreme(slices.MaxFunc),
		"sum":        sum,
		"batch":      batch,
	})
	for alias, name := range map[string]string{"d": "default", "e": "escape", "count": "length", "from_json": "fromjson"} {
		filters[alias] = filters[name]
	}
}

var (
	titleWord = regexp.MustCompile(`[^-\s\v\p{Z}({\[<]+`)
	word      = regexp.MustCompile(`[\pL\pN_]+`)
)

func orDefault(v value, a arguments) value {
	if v.IsUndefined() || a.flag(1, "boolean") && !v.IsTruthy() {
		return a.or(0, "default_value", jinja.NewString(""))
	}
	return v
}

func toStringOrMarkup(v value, _ arguments) value {
	if is(markup, v) {
		return v
	}
	return jinja.NewString(str(v))
}

func indent(v value, a arguments) value {
	indentation, blank := indentation(a.or(0, "width", newInt(4))), a.flag(2, "blank")
	lines := splitLines(toString(v)+"\n", false)
	checkLength(len(lines)*len(indentation), maxText)
	for i, line := range lines {
		if i == 0 && a.flag(1, "first") || i > 0 && (line != "" || blank) {
			lines[i] = indentation + line
		}
	}
	return jinja.NewString(strings.Join(lines, "\n"))
}

func shorten(v value, a arguments) value {
	most, end := a.number(0, "length", 255), a.or(2, "end", jinja.NewString("..."))
	if length(v) <= most+a.number(3, "leeway", 5) {
		return v
	}
	text := substring(toString(v), 0, most-length(end))
	if space := strings.LastIndex(text, " "); space >= 0 && !a.flag(1, "killwords") {
		text = text[:space]
	}
	return jinja.NewString(text + toString(end))
}

func formatFilter(v value, a arguments) value {
	if a.named.Len() > 0 {
		return jinja.NewString(formatPercent(str(v), newDict(a)))
	}
	return jinja.NewString(formatPercent(str(v), newTuple(a.positional)))
}

var basePrefixes = map[int]string{2: "0b", 8: "0o", 16: "0x"}

func intFilter(v value, a arguments) value {
	if isWhole(v) {
		return signed("+", v)
	}
	if base := a.number(1, "base", 10); plain(v).IsString() && base >= 2 && base <= 36 {
		digits := strings.TrimPrefix(strings.ToLower(numeral(v)), basePrefixes[base])
		if n, ok := new(big.Int).SetString(digits, base); ok {
			return parseNumber(n.String())
		}
	}
	if f, ok := parseFloat(v); ok && !math.IsNaN(f) && !math.IsInf(f, 0) {
		return truncate(f)
	}
	return a.or(0, "default", newInt(0))
}

func floatFilter(v value, a arguments) value {
	if f, ok := parseFloat(v); ok {
		return jinja.NewFloat(f)
	}
	return a.or(0, "default", jinja.NewFloat(0))
}

// numeral returns a string without what Python allows around and within a number.
func numeral(v value) string { return strings.ReplaceAll(strings.TrimFunc(str(v), isSpace), "_", "") }

func parseFloat(v value) (f float64, ok bool) {
	if isNumber(v) || v.IsUndefined() { // which is an error
		return toFloat(v), true
	}
	f, err := strconv.ParseFloat(numeral(v), 64)
	return f, err == nil
}

func truncate(f float64) value { return parseNumber(strconv.FormatFloat(math.Trunc(f), 'f', 0, 64)) }

func round(v value, a arguments) value {
	places, f := min(a.number(0, "precision", 0), 400), toFloat(v)
	scale := math.Pow10(places)
	switch way := str(a.or(1, "method", jinja.NewString("common"))); {
	case way == "ceil":
		return jinja.NewFloat(math.Ceil(f*scale) / scale)
	case way == "floor":
		return jinja.NewFloat(math.Floor(f*scale) / scale)
	case way != "common":
		panic(faultf("round has no method %s", way))
	case places < 0:
		f = math.RoundToEven(f/math.Pow10(-places)) * math.Pow10(-places)
		if isWhole(v) {
			return truncate(f)
		}
	case isWhole(v):
		return signed("+", v)
	default: // Python rounds the exact value, which scaling would spoil.
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'f', places, 64), 64)
	}
	return jinja.NewFloat(f)
}

func absolute(v value, _ arguments) value {
	if math.Signbit(toFloat(v)) {
		return signed("-", v)
	}
	return signed("+", v)
}
