package translate

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/decode/remote/internal/ebnf"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file writes the schemas of strings and numbers.

func (w *schemaWriter) strings(s *shape) (all []value) {
	// Strict mode refuses a listed string that JSON must escape.
	if w.strict && slices.ContainsFunc(s.Names, needsEscapes) {
		return []value{typed("string")}
	}
	if len(s.Names) > 0 {
		names := list()
		for _, name := range s.Names {
			names.Items = append(names.Items, text(name))
		}
		all = append(all, with(typed("string"), "enum", names))
	}
	for _, t := range s.Texts {
		schemas := w.text(t)
		if schemas == nil {
			return []value{typed("string")}
		}
		all = append(all, schemas...)
	}
	return all
}

func needsEscapes(s string) bool { return jsonvalue.Spell(s) != s }

// text returns schemas that together have all of some strings, or nil for any string. No
// engine takes two of a format, a pattern and a length, so each gets the one that says most.
func (w *schemaWriter) text(t schema.TextOutline) []value {
	key := textKey(t)
	if _, ok := w.texts[key]; !ok {
		w.texts[key] = w.newText(t)
	}
	return w.texts[key]
}

func (w *schemaWriter) newText(t schema.TextOutline) []value {
	if name := t.Format; slices.Contains(w.formats, name) || w.forTool && slices.Contains(w.toolFormats, name) {
		return []value{with(typed("string"), "format", text(name))}
	}
	for _, chars := range patternsOf(t) {
		if lo, hi, ok := ebnf.Run(chars); ok {
			t.Min, t.Max = max(t.Min, lo), min(t.Max, hi)
		} else if schemas := w.pattern(chars); schemas != nil {
			return schemas
		} else if schemas = w.pattern(ebnf.Coarse(chars)); schemas != nil && !w.forTool {
			return schemas
		}
	}
	return w.length(t.Min, t.Max)
}

// patternsOf lists expressions that each hold all of some strings. Those that allow no quote come
// first, since they leave no stretch of the string free.
func patternsOf(t schema.TextOutline) []ebnf.Expr {
	const largest = 5000
	var tight, loose []ebnf.Expr
	for _, p := range t.Patterns {
		if p.Size() > largest {
			continue
		}
		if chars := ebnf.OfLength(ebnf.Widened(p), t.Min, t.Max); ebnf.NeedsEscapes(chars) {
			loose = append(loose, chars)
		} else {
			tight = append(tight, chars)
		}
	}
	return append(tight, loose...)
}

func (w *schemaWriter) length(lo, hi int) []value {
	v := w.counted(typed("string"), "Length", lo, hi)
	switch {
	case !w.lengths || len(v.Items) == 1:
		return nil
	case w.isLlama:
		return []value{v}
	case w.forTool:
		return nil
	case hi > w.mostCount:
		hi = ebnf.Unbounded
	}
	return []value{v, spelledPattern(ebnf.Repeat(ebnf.AnyChar, min(lo, w.mostCount), hi))}
}

// pattern returns the schemas of the strings that an expression matches from end to end, or nil if it cannot be sent.
func (w *schemaWriter) pattern(chars ebnf.Expr) []value {
	longest := 1000
	if w.forTool {
		longest = 100
	}
	source := ebnf.Regexp(chars)
	switch {
	case ebnf.IsNothing(chars) || len(source) > longest || ebnf.Counted(chars) > 3*w.mostCount:
		return nil
	case !w.spelled || !ebnf.NeedsEscapes(chars):
		return []value{patterned(source)}
	case w.forTool:
		return nil // a pattern for the spelling would only puzzle the model
	case !w.unspelled:
		return []value{patterned(ebnf.Regexp(ebnf.InJSON(chars)))}
	}
	return []value{patterned(ebnf.ASCIIRegexp(chars)), spelledPattern(chars)}
}

func patterned(source string) value { return with(typed("string"), "pattern", text("^"+source+"$")) }

// spelledPattern gives XGrammar back the strings with a quote, a backslash or a line break. It allows none
// of them under a length or a pattern of ASCII. Any other pattern it matches against the text of the JSON, so
// this one has an é that is never written. To llguidance it adds only some strings with a backslash.
func spelledPattern(chars ebnf.Expr) value {
	return patterned(ebnf.Regexp(ebnf.InJSONUncounted(chars)) + "[é]{0}")
}

// keyPattern returns the pattern of an object's other keys, if all engines read it alike.
func (w *schemaWriter) keyPattern(keys *regex.Pattern) (source string, ok bool) {
	schemas := w.text(schema.TextOutline{Max: schema.Unbounded, Patterns: []*regex.Pattern{keys}})
	if len(schemas) == 1 && schemas[0].Get("pattern") != nil {
		return schemas[0].Get("pattern").Text, true
	}
	return "", false
}

func (w *schemaWriter) numbers(s *shape) (all []value) {
	points, name := list(), "integer"
	for _, d := range s.Points {
		if !w.keeps(d) {
			return []value{typed("number")}
		} else if !d.IsInteger() {
			name = "number"
		}
		points.Items = append(points.Items, number(d.String()))
	}
	if len(points.Items) > 0 {
		all = append(all, with(typed(name), "enum", points))
	}
	for _, numbers := range s.Ranges {
		switch {
		case isInteger(numbers):
			all = append(all, w.integers(numbers))
		case !w.fractions:
			return []value{typed("number")} // XGrammar would allow only six decimals
		default:
			all = append(all, w.bounded(typed("number"), numbers))
		}
	}
	return all
}

// keeps reports whether the engine, which reads a listed number as a float64 and writes it again, gets the same.
func (w *schemaWriter) keeps(d decimal.Decimal) bool {
	digits := -1
	if w.pads {
		digits = 16
	}
	x, err := strconv.ParseFloat(d.String(), 64)
	return err == nil && math.Abs(x) < 1e15 && decimal.Parse(strconv.FormatFloat(x, 'e', digits, 64)).String() == d.String()
}

func (w *schemaWriter) bounded(v value, numbers *decimal.Set) value {
	for _, keyword := range []string{"minimum", "maximum"} {
		// The bounds of a float32 or a float64 tell a model nothing.
		if d, open, ok := numbers.Bound(keyword == "minimum"); ok && w.keeps(d) {
			if open {
				keyword = "exclusive" + strings.ToUpper(keyword[:1]) + keyword[1:]
			}
			v = with(v, keyword, number(d.String()))
		}
	}
	return v
}

func (w *schemaWriter) integers(numbers *decimal.Set) value {
	v := typed("integer")
	lo, hi := integerBounds(numbers)
	// llama.cpp loses the zeros within a bound that has no other: from 1010 up, it leaves out 1010.
	const mostAlone = 999
	if w.isLlama && (lo == nil && hi != nil && *hi < -mostAlone || hi == nil && lo != nil && *lo > mostAlone) {
		return v
	}
	if lo != nil {
		v = with(v, "minimum", count(*lo))
	}
	if hi != nil {
		v = with(v, "maximum", count(*hi))
	}
	return v
}

// integerBounds returns the least and the greatest integer within a range. Those of an int32 and beyond
// are nil, as good as none: every Go int has such bounds, which engines misread and models do not need.
func integerBounds(numbers *decimal.Set) (lo, hi *int) {
	bound := func(least bool, round func(float64) float64, inward int) *int {
		d, open, ok := numbers.Bound(least)
		if !ok {
			return nil
		}
		x, err := strconv.ParseFloat(d.String(), 64)
		if err != nil || math.Abs(x) >= math.MaxInt32 {
			return nil
		}
		n := int(round(x))
		if open && d.IsInteger() {
			n += inward
		}
		return &n
	}
	return bound(true, math.Ceil, 1), bound(false, math.Floor, -1)
}
