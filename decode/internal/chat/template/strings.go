package template

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ardanlabs/jinja"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// stringMethods are Python's. They count in characters.
var stringMethods = map[string]method{}

func init() { // because format leads back to the table
	maps.Copy(stringMethods, map[string]method{
		"upper":      edit(upper),
		"lower":      edit(lower),
		"casefold":   edit(func(text string) string { return cases.Fold().String(text) }),
		"capitalize": edit(capitalize),
		"title":      edit(func(text string) string { return letters.ReplaceAllStringFunc(text, capitalize) }),
		"strip":      stripper(strings.TrimFunc),
		"lstrip":     stripper(strings.TrimLeftFunc),
		"rstrip":     stripper(strings.TrimRightFunc),
		"removeprefix": func(s value, a arguments) value {
			return jinja.NewString(strings.TrimPrefix(str(s), a.text(0, "prefix")))
		},
		"removesuffix": func(s value, a arguments) value {
			return jinja.NewString(strings.TrimSuffix(str(s), a.text(0, "suffix")))
		},
		"replace": func(s value, a arguments) value {
			return replace(str(s), a.text(0, "old"), a.text(1, "new"), a.number(2, "count", -1))
		},
		"split":      func(s value, a arguments) value { return newStrings(split(str(s), a, false)) },
		"rsplit":     func(s value, a arguments) value { return newStrings(split(str(s), a, true)) },
		"splitlines": func(s value, a arguments) value { return newStrings(splitLines(str(s), a.flag(0, "keepends"))) },
		"partition":  func(s value, a arguments) value { return partition(str(s), a.text(0, "sep"), false) },
		"rpartition": func(s value, a arguments) value { return partition(str(s), a.text(0, "sep"), true) },
		"join": func(s value, a arguments) value {
			return jinja.NewString(join(iterate(a.required(0, "iterable")), str(s), toString))
		},
		"format":     func(s value, a arguments) value { return jinja.NewString(formatBraces(str(s), a)) },
		"startswith": affixTest(strings.HasPrefix),
		"endswith":   affixTest(strings.HasSuffix),
		"find":       finder(strings.Index),
		"rfind":      finder(strings.LastIndex),
		"index":      mustFind(finder(strings.Index)),
		"rindex":     mustFind(finder(strings.LastIndex)),
		"count":      count,
		"ljust":      justifier("<"),
		"rjust":      justifier(">"),
		"center":     center,
		"zfill": func(s value, a arguments) value {
			return jinja.NewString(spec{fill: "0", align: "=", width: toInt(a.required(0, "width"))}.pad(str(s)))
		},
		"isalpha":   all(unicode.IsLetter),
		"isdigit":   all(unicode.IsDigit),
		"isdecimal": all(unicode.IsDigit),
		"isnumeric": all(unicode.IsNumber),
		"isalnum":   all(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }),
		"isspace":   all(isSpace),
		"isupper":   func(s value, _ arguments) value { return jinja.NewBool(isUpper(str(s))) },
		"islower":   func(s value, _ arguments) value { return jinja.NewBool(isLower(str(s))) },
	})
}

var letters = regexp.MustCompile(`[\p{Lu}\p{Ll}\p{Lt}]+`)

// isSpace is Python's, which has ASCII's four separators too.
func isSpace(r rune) bool { return unicode.IsSpace(r) || 0x1C <= r && r <= 0x1F }

func upper(text string) string { return cases.Upper(language.Und).String(text) }
func lower(text string) string { return cases.Lower(language.Und).String(text) }

func isUpper(text string) bool { return text == upper(text) && text != lower(text) }
func isLower(text string) bool { return text == lower(text) && text != upper(text) }

func capitalize(text string) string {
	first := offset(text, 1)
	return cases.Title(language.Und).String(text[:first]) + lower(text[first:])
}

func newStrings(texts []string) value { return jinja.NewList(mapped(texts, jinja.NewString)) }

func edit(change func(string) string) method {
	return func(s value, _ arguments) value { return jinja.NewString(change(str(s))) }
}

func all(holds func(rune) bool) method {
	return func(s value, _ arguments) value {
		return jinja.NewBool(str(s) != "" && strings.TrimFunc(str(s), holds) == "")
	}
}

func stripper(trim func(string, func(rune) bool) string) method {
	return func(s value, a arguments) value {
		drops := isSpace
		if chars := a.optional(0, "chars"); !chars.IsNone() {
			drops = func(r rune) bool { return strings.ContainsRune(toString(chars), r) }
		}
		return jinja.NewString(trim(str(s), drops))
	}
}

func replace(text, old, replacement string, times int) value {
	if times < 0 {
		times = strings.Count(text, old)
	}
	checkLength(min(times, len(text)+1)*len(replacement), maxText)
	return jinja.NewString(strings.Replace(text, old, replacement, times))
}

func split(text string, a arguments, fromEnd bool) (parts []string) {
	separator, most := a.optional(0, "sep"), a.number(1, "maxsplit", -1)
	backwards := func(text string) string {
		if !fromEnd {
			return text
		}
		return reverse(text)
	}
	switch text = backwards(text); {
	case separator.IsNone():
		parts = splitAtSpaces(text, most)
	case toString(separator) == "":
		panic(fault("the separator is empty"))
	case most < 0:
		parts = strings.Split(text, backwards(toString(separator)))
	default:
		parts = strings.SplitN(text, backwards(toString(separator)), most+1)
	}
	if fromEnd {
		slices.Reverse(parts)
	}
	return mapped(parts, backwards)
}

func reverse(text string) string {
	characters := []rune(text)
	slices.Reverse(characters)
	return string(characters)
}

func splitAtSpaces(text string, most int) (parts []string) {
	for {
		if text = strings.TrimLeftFunc(text, isSpace); text == "" {
			return parts
		}
		end := strings.IndexFunc(text, isSpace)
		if end < 0 || len(parts) == most {
			return append(parts, text)
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
}

var lineEnd = regexp.MustCompile(`\r\n|[\n\r\v\f\x1c-\x1e\x{85}\x{2028}\x{2029}]`)

func splitLines(text string, keepEnds bool) (lines []string) {
	for text != "" {
		end := lineEnd.FindStringIndex(text)
		if end == nil {
			return append(lines, text)
		}
		if keepEnds {
			end[0] = end[1]
		}
		lines, text = append(lines, text[:end[0]]), text[end[1]:]
	}
	return lines
}

func partition(text, separator string, fromEnd bool) value {
	at, parts := strings.Index(text, separator), []string{text, "", ""}
	if fromEnd {
		at, parts = strings.LastIndex(text, separator), []string{"", "", text}
	}
	if at >= 0 {
		parts = []string{text[:at], separator, text[at+len(separator):]}
	}
	return newTuple(mapped(parts, jinja.NewString))
}

// window applies the start and the end that a search takes after its first argument.
func window(s value, a arguments) (text string, start int, ok bool) {
	n := length(s)
	from, to := clamp(a.optional(1, "start"), n, 0, 0), clamp(a.optional(2, "end"), n, n, 0)
	isBeyond := !a.optional(1, "start").IsNone() && a.number(1, "start", 0) > n
	return substring(str(s), from, max(from, to)), from, from <= to && !isBeyond
}

func affixTest(has func(text, affix string) bool) method {
	return func(s value, a arguments) value {
		text, _, ok := window(s, a)
		affixes := []value{a.required(0, "affix")}
		if affixes[0].IsList() {
			affixes = iterate(affixes[0])
		}
		return jinja.NewBool(ok && slices.ContainsFunc(affixes, func(affix value) bool { return has(text, toString(affix)) }))
	}
}

func finder(index func(text, part string) int) method {
	return func(s value, a arguments) value {
		text, start, ok := window(s, a)
		if at := index(text, a.text(0, "sub")); ok && at >= 0 {
			return newInt(start + utf8.RuneCountInString(text[:at]))
		}
		return newInt(-1)
	}
}

func mustFind(find method) method {
	return func(s value, a arguments) value {
		at := find(s, a)
		if toInt(at) < 0 {
			panic(faultf("%s is not in the string", repr(a.required(0, "sub"))))
		}
		return at
	}
}

func count(s value, a arguments) value {
	if text, _, ok := window(s, a); ok {
		return newInt(strings.Count(text, a.text(0, "sub")))
	}
	return newInt(0)
}

func justifier(align string) method {
	return func(s value, a arguments) value {
		fill := toString(a.or(1, "fillchar", jinja.NewString(" ")))
		return jinja.NewString(spec{fill: fill, align: align, width: toInt(a.required(0, "width"))}.pad(str(s)))
	}
}

func center(s value, a arguments) value {
	width, fill := a.number(0, "width", 80), toString(a.or(1, "fillchar", jinja.NewString(" ")))
	room := max(width-utf8.RuneCountInString(str(s)), 0)
	left := room/2 + room&width&1 // as in CPython
	return jinja.NewString(repeat(fill, left) + str(s) + repeat(fill, room-left))
}
