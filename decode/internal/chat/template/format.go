package template

// Python's two ways to fill in a string: 'a %s' % b, and 'a {}'.format(b).

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ardanlabs/jinja"
)

// A spec says how to write one value.
type spec struct {
	fill, align string // align is one of < > ^, or = to pad after the sign
	sign        string // before a number that is not negative
	width       int
	separator   string // between thousands
	precision   int    // -1 if there is none
	verb        string
}

var (
	percentField = regexp.MustCompile(`(?s)%(\([^)]*\))?([-+ 0]*)(\d*)(\.\d*)?(.?)`)
	bracesField  = regexp.MustCompile(`\{\{|\}\}|\{([^{}!:]*)(![rs])?(?::([^{}]*))?\}|[{}]`)
	bracesSpec   = regexp.MustCompile(`(?s)^(?:(.)?([<>^=]))?([-+ ])?(0)?(\d*)([,_])?(\.\d+)?([a-zA-Z%])?$`)
	fieldStep    = regexp.MustCompile(`[^.\[\]]+`)
)

// replaceFields replaces each match by what fill makes of its groups.
func replaceFields(pattern *regexp.Regexp, format string, fill func(groups []string) string) string {
	size := 0
	return pattern.ReplaceAllStringFunc(format, func(field string) string {
		text := fill(pattern.FindStringSubmatch(field))
		size = checkLength(size+len(text), maxText)
		return text
	})
}

func formatPercent(format string, operand value) string {
	values := []value{operand}
	if isTuple(operand) {
		values = iterate(operand)
	}
	text := replaceFields(percentField, format, func(groups []string) string {
		key, flags := groups[1], groups[2]
		s := spec{fill: " ", align: ">", width: parseWidth(groups[3]), precision: parsePrecision(groups[4]), verb: groups[5]}
		var v value
		switch {
		case s.verb == "%":
			return "%"
		case key != "":
			v = needed(operand, jinja.NewString(key[1:len(key)-1]))
		case len(values) == 0:
			panic(fault("the format has too few values"))
		default:
			v, values = values[0], values[1:]
		}
		return s.withFlags(flags).writePercent(v)
	})
	// Python lets go unused whatever might have been meant for fields with keys.
	if mayHaveKeys := isSequence(operand) && !isTuple(operand) && !operand.IsString(); len(values) > 0 && !mayHaveKeys {
		panic(fault("the format has too many values"))
	}
	return text
}

func (s spec) withFlags(flags string) spec {
	if strings.Contains(flags, "-") {
		s.align = "<"
	} else if strings.Contains(flags, "0") && s.verb != "s" && s.verb != "r" {
		s.fill, s.align = "0", "="
	}
	if strings.Contains(flags, "+") {
		s.sign = "+"
	} else if strings.Contains(flags, " ") {
		s.sign = " "
	}
	return s
}

// writePercent converts a value as "%" does, which is more lenient than braces are.
func (s spec) writePercent(v value) string {
	switch s.verb {
	case "":
		panic(fault("the format ends in %"))
	case "s":
		v = jinja.NewString(str(v))
	case "r":
		v, s.verb = jinja.NewString(repr(v)), "s"
	case "d", "i":
		if s.verb = "d"; v.IsFloat() {
			v = truncate(v.AsFloat())
		}
	}
	return s.write(v)
}

func formatBraces(format string, a arguments) string {
	next := 0
	return replaceFields(bracesField, format, func(groups []string) string {
		switch field := groups[0]; field {
		case "{{", "}}":
			return field[:1]
		case "{", "}":
			panic(faultf("the format has a single or a nested %s", field))
		}
		path := groups[1]
		if path == "" || path[0] == '.' || path[0] == '[' {
			path = strconv.Itoa(next) + path
			next++
		}
		v := a.field(path)
		switch groups[2] {
		case "!r":
			v = jinja.NewString(repr(v))
		case "!s":
			v = jinja.NewString(str(v))
		}
		if groups[3] == "" {
			return str(v)
		}
		return parseSpec(groups[3], isNumber(v)).write(v)
	})
}

// field finds an argument by a path such as 0, name or name[key].
func (a arguments) field(path string) (v value) {
	for i, step := range fieldStep.FindAllString(path, -1) {
		switch key := keyOrIndex(step); {
		case i > 0:
			v = item(v, key)
		case key.IsInt():
			v = a.required(toInt(key), step)
		default:
			v = a.required(len(a.positional), step)
		}
	}
	return v
}

func needed(container, key value) value {
	v, ok := lookUp(container, key)
	if !ok {
		panic(faultf("the format lacks a value for %s", repr(key)))
	}
	return v
}

func parseSpec(text string, forNumber bool) spec {
	g := bracesSpec.FindStringSubmatch(text)
	if g == nil {
		panic(faultf("the format %q is not supported", text))
	}
	align := "<"
	if zero := g[4] != ""; forNumber && zero {
		align = "="
	} else if forNumber {
		align = ">"
	}
	return spec{
		fill: cmp.Or(g[1], g[4], " "), align: cmp.Or(g[2], align), sign: strings.Trim(g[3], "-"),
		width: parseWidth(g[5]), separator: g[6], precision: parsePrecision(g[7]), verb: g[8],
	}
}

func parseWidth(digits string) int {
	n, _ := strconv.Atoi(digits) // 0 if there are none, and the largest int if there are too many
	return checkLength(n, maxText)
}

func parsePrecision(dotAndDigits string) int {
	if dotAndDigits == "" {
		return -1
	}
	return parseWidth(dotAndDigits[1:])
}

func (s spec) write(v value) string {
	if s.verb == "s" || s.verb == "" && !isNumber(v) {
		text := toString(v)
		if s.precision >= 0 {
			text = substring(text, 0, s.precision)
		}
		return s.pad(text)
	}
	digits, negative := strings.CutPrefix(s.digits(v), "-")
	if negative {
		s.sign = "-"
	}
	for i := len(digits) - len(strings.TrimLeft(digits, "0123456789")) - 3; i > 0 && s.separator != ""; i -= 3 {
		digits = digits[:i] + s.separator + digits[i:]
	}
	return s.pad(s.sign + digits)
}

var bases = map[string]int{"": 10, "d": 10, "b": 2, "o": 8, "x": 16}

func (s spec) digits(v value) string {
	f, verb, precision := toFloat(v), strings.ToLower(s.verb), s.precision
	if precision < 0 {
		precision = 6
	}
	var text string
	switch {
	case isWhole(v) && bases[verb] > 0 && s.precision < 0:
		text = toBig(v).Text(bases[verb])
	case verb == "" && s.precision < 0, math.IsInf(f, 0), math.IsNaN(f):
		text = reprFloat(f)
	case verb == "e", verb == "f", verb == "g":
		text = strconv.FormatFloat(f, verb[0], precision, 64)
	case verb == "%":
		text = strconv.FormatFloat(100*f, 'f', precision, 64) + "%"
	default:
		panic(faultf("the format %q is not supported for %s", s.verb, repr(v)))
	}
	if verb != s.verb {
		return strings.ToUpper(text)
	}
	return text
}

func (s spec) pad(text string) string {
	room := max(s.width-utf8.RuneCountInString(text), 0)
	switch s.align {
	case "<":
		return text + repeat(s.fill, room)
	case "^":
		return repeat(s.fill, room/2) + text + repeat(s.fill, room-room/2)
	case "=":
		if text != "" && strings.Contains("+- ", text[:1]) {
			return text[:1] + repeat(s.fill, room) + text[1:]
		}
	}
	return repeat(s.fill, room) + text
}
