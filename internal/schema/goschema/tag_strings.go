package goschema

import (
	"regexp"
	"strings"
	"time"
	"unicode"
)

// This file has validator's rules about strings. Where a format allows more than the rule
// does, a pattern takes that away: what the grammar writes must pass.

const (
	hexDigit   = `[0-9a-f]`
	prerelease = `(0|[1-9]\d*|\d*[a-zA-Z-][\da-zA-Z-]*)`
	withHost   = `//([^/?#]*@)?[\w\[][^/?#@]*([/?#]|$)` // what follows the scheme of a URL
)

var (
	formatRules = map[string]struct{ format, pattern string }{
		"email":            {"email", `^[^"]+@.+\.[a-zA-Z]+$`},
		"url":              {"uri", `^[^:]+:(` + withHost + `|[^/?#])`},
		"uri":              {"uri", `^[^:]+:(//)?[a-zA-Z\d]`},
		"http_url":         {"uri", `^https?:` + withHost},
		"https_url":        {"uri", `^https:` + withHost},
		"hostname":         {"hostname", `^[a-zA-Z].`},
		"hostname_rfc1123": {"hostname", `[a-zA-Z]`},
		"fqdn":             {"hostname", `\.[a-zA-Z][a-zA-Z\d]*$`},
		"ipv4":             {"ipv4", ""},
		"ipv6":             {"ipv6", ""},
		"uuid":             {"uuid", ""},
		"uuid_rfc4122":     {"uuid", ""},
		"uuid3":            {"uuid", `^[^A-F]{14}3[^A-F]*$`},
		"uuid4":            {"uuid", `^[^A-F]{14}4[^A-F]{4}[89ab][^A-F]*$`},
		"uuid5":            {"uuid", `^[^A-F]{14}5[^A-F]{4}[89ab][^A-F]*$`},
		"uuid7":            {"uuid", `^[^A-F]{14}7[^A-F]{4}[89ab][^A-F]*$`},
	}

	patternRules = map[string]string{
		"alpha":           `^[a-zA-Z]+$`,
		"alphaspace":      `^[a-zA-Z ]+$`,
		"alphanum":        `^[a-zA-Z\d]+$`,
		"alphanumspace":   `^[a-zA-Z\d ]+$`,
		"alphaunicode":    `^\p{L}+$`,
		"alphanumunicode": `^[\p{L}\p{N}]+$`,
		"ascii":           `^[\x00-\x7f]*$`,
		"printascii":      `^[ -~]*$`,
		"lowercase":       `^[^\p{Lu}\p{Lt}Ⅰ-ⅯⒶ-Ⓩ]+$`,
		"uppercase":       `^[^\p{Ll}\p{Lt}ⅰ-ⅿⓐ-ⓩ\u0345]+$`,
		"boolean":         `^(true|false|1|0)$`,
		"number":          `^\d+$`,
		"numeric":         `^[+-]?\d+(\.\d+)?$`,
		"hexadecimal":     `^(0[xX])?[\da-fA-F]+$`,
		"hexcolor":        `^#([\da-fA-F]{3,4}|[\da-fA-F]{6}|[\da-fA-F]{8})$`,
		"base64":          `^([A-Za-z\d+/]{4})*[A-Za-z\d+/]{2}(==|[A-Za-z\d+/][A-Za-z\d+/=])$`,
		"md5":             `^` + hexDigit + `{32}$`,
		"sha256":          `^` + hexDigit + `{64}$`,
		"sha512":          `^` + hexDigit + `{128}$`,
		"mongodb":         `^` + hexDigit + `{24}$`,
		"mac":             `^[\da-fA-F]{2}(:[\da-fA-F]{2}){5}$`,
		"e164":            `^\+[1-9]\d{7,14}$`,
		"latitude":        `^-?([1-8]?\d(\.\d+)?|90(\.0+)?)$`,
		"longitude":       `^-?((1[0-7]|[1-9])?\d(\.\d+)?|180(\.0+)?)$`,
		"ulid":            ulidPattern,
		"cidr":            prefixPattern,
		"semver": `^` + natural + `(\.` + natural + `){2}(-` + prerelease + `(\.` + prerelease + `)*)?` +
			`(\+[\da-zA-Z-]+(\.[\da-zA-Z-]+)*)?$`,
	}
)

func stringRule(name, parameter string) (settings []setting, ok bool) {
	matches := func(pattern string) ([]setting, bool) { return []setting{set("pattern", pattern)}, true }
	avoids := func(pattern string) ([]setting, bool) {
		return []setting{negated(object{}.with("pattern", text(pattern)))}, true
	}
	if rule, ok := formatRules[name]; ok {
		settings = []setting{set("format", rule.format)}
		if rule.pattern != "" {
			settings = append(settings, set("pattern", rule.pattern))
		}
		return settings, true
	}
	if pattern, ok := patternRules[name]; ok {
		return matches(pattern)
	}
	if name == "ip" {
		either, _ := ipAddress.get("anyOf")
		return []setting{set("anyOf", encode(either))}, true
	}
	if parameter == "" {
		return nil, false
	}
	switch literal := regexp.QuoteMeta(parameter); name {
	case "contains", "containsrune":
		return matches(literal)
	case "startswith":
		return matches("^" + literal)
	case "endswith":
		return matches(literal + "$")
	case "containsany":
		return matches("[" + classEscapes.Replace(parameter) + "]")
	case "excludesall", "excludesrune":
		return matches("^[^" + classEscapes.Replace(parameter) + "]*$")
	case "excludes":
		return avoids(literal)
	case "startsnotwith":
		return avoids("^" + literal)
	case "endsnotwith":
		return avoids(literal + "$")
	case "datetime":
		return layoutRule(parameter)
	}
	return nil, false
}

var classEscapes = strings.NewReplacer(`\`, `\\`, `[`, `\[`, `]`, `\]`, `^`, `\^`, `-`, `\-`)

// layoutParts are those of a time's layout that a pattern can stand for, the longer ones first.
// A day is not among them alone, since its range depends on the month and the year.
var layoutParts = []struct{ layout, pattern string }{
	{time.DateOnly, datePattern},
	{"Z07:00", `(Z|[+-]([01]\d|2[0-3]):[0-5]\d)`},
	{"2006", `\d{4}`}, {"01", `(0[1-9]|1[0-2])`}, {"15", `([01]\d|2[0-3])`}, {"04", `[0-5]\d`}, {"05", `[0-5]\d`},
	{"T", "T"}, {"Z", "Z"},
}

func layoutRule(layout string) ([]setting, bool) {
	switch layout {
	case time.DateOnly:
		return []setting{set("format", "date")}, true
	case time.RFC3339, time.RFC3339Nano:
		return []setting{set("format", "date-time"), set("pattern", timePattern)}, true
	}
	pattern := "^"
parts:
	for layout != "" {
		for _, part := range layoutParts {
			if rest, ok := strings.CutPrefix(layout, part.layout); ok {
				pattern, layout = pattern+part.pattern, rest
				continue parts
			}
		}
		if c := rune(layout[0]); c != ' ' && (c > unicode.MaxASCII || !unicode.IsPunct(c)) {
			return nil, false
		}
		pattern, layout = pattern+regexp.QuoteMeta(layout[:1]), layout[1:]
	}
	return []setting{set("pattern", pattern+"$")}, true
}
