package goschema

import (
	"regexp"
	"slices"
	"strings"
)

// This file reads the tag jsonschema. It is a list of settings for invopop/jsonschema and a
// description for google/jsonschema-go, and people mix the two. So a comma in a text belongs to
// that text, unless what follows looks like a setting, rightly spelt or not.

var (
	assignment = regexp.MustCompile(`^\s*([A-Za-z$][\w-]*)\s*=`)
	// Settings that lack the comma before them, or their equals sign, would pass for text.
	runOn      = regexp.MustCompile(`[\s;]+(\w+)=(true\b|false\b)?`)
	unassigned = regexp.MustCompile(`^\s*(\w+)(?::(\S.*)|:?\s+(-?[\d.]+)\s*)$`)
)

// A list is the settings of one tag, as far as it has been read.
type list struct {
	*tagReader
	key     string
	items   []setting
	oneEnum bool // enum= stands once, so it may hold all the values
}

func (r *tagReader) readList(key, content string) error {
	l := &list{tagReader: r, key: key, oneEnum: strings.Count(content, "enum=") == 1}
	for _, part := range splitAtCommas(content) {
		for _, part := range l.separate(part) {
			l.read(part)
		}
	}
	l.settleEnum()
	for _, s := range l.items {
		if err := r.add(s); err != nil {
			return err
		}
	}
	return nil
}

// separate parts settings that have a space or a semicolon between them.
func (l *list) separate(part string) []string {
	for _, match := range runOn.FindAllStringSubmatchIndex(part, -1) {
		head, word, isFlag := part[:match[0]], part[match[2]:match[3]], match[4] >= 0
		if strings.TrimSpace(head) == "" || !isKeyword(word) || keywords[word].isProse && !isFlag {
			continue
		}
		first, _, assigned := strings.Cut(strings.TrimSpace(head), "=")
		if k := keywords[first]; isKeyword(first) && (k.argument == flagArgument || assigned && (k.argument != textArgument || !k.takesCommas)) {
			l.doubt(l.key, "%s needs a comma before it", word)
			return append([]string{head}, l.separate(part[match[2]:])...)
		}
		if keywords[word].about != annotation {
			l.doubt(l.key, "%s= is read as a part of the text; as a setting, it needs a comma before it", word)
		}
	}
	return []string{part}
}

func (l *list) read(part string) {
	var last setting
	if len(l.items) > 0 {
		last = l.items[len(l.items)-1]
	}
	inText := keywords[last.word].takesCommas
	if s, ok := l.setting(part, inText); ok {
		l.items = append(l.items, s)
		return
	}
	trimmed, unknown := strings.TrimSpace(part), assignment.FindStringSubmatch(part)
	switch {
	case inText:
		l.items[len(l.items)-1].argument += "," + part
		if unknown != nil && unknown[0] == unknown[1]+"=" && last.word != "pattern" {
			l.doubt(l.key, "%s is no keyword, and is read as a part of the text; put a space before it", unknown[1])
		}
	case trimmed == "":
	case unknown != nil && strings.HasPrefix(unknown[1], "x-"):
		l.items = append(l.items, set("extra", trimmed))
	case unknown != nil:
		l.doubt(l.key, `the unknown keyword %s is not enforced; a text that starts so needs "description="`, unknown[1])
	case last.word == "enum" && l.oneEnum:
		l.items = append(l.items, set("enum", trimmed))
	case sets(l.items, "description"):
		l.doubt(l.key, "%q is no setting, and the field has a description already", trimmed)
	default:
		l.items = append(l.items, set("description", trimmed))
		isWord := !strings.Contains(trimmed, " ")
		if keywords[trimmed].about > typing || resembles(trimmed, "quote") || isWord && len(l.items) > 1 {
			l.doubt(l.key, `%q is read as a description; if it is a setting, check its spelling and its value`, trimmed)
		}
	}
}

// setting returns the setting that a part is, or is a slip for. After a text and a space, as in
// prose, it takes more to look like one.
func (l *list) setting(part string, inText bool) (setting, bool) {
	spaced := inText && strings.HasPrefix(part, " ")
	if match := unassigned.FindStringSubmatch(part); match != nil && isKeyword(match[1]) {
		if k := keywords[match[1]]; !k.isProse && (match[2] != "" && !spaced || k.argument == numberArgument) {
			l.doubt(l.key, "%s needs an equals sign after it", match[1])
			return set(match[1], match[2]+match[3]), true
		}
	}
	written, argument := strings.TrimSpace(part), "true"
	match := assignment.FindStringSubmatch(part)
	if match != nil {
		written, argument = match[1], part[len(match[0]):]
	}
	word := likelyKeyword(written)
	k := keywords[word]
	switch {
	case word == "",
		match == nil && (k.argument != flagArgument || spaced && word != written),
		k.isProse && spaced && (match == nil || k.argument != flagArgument || argument != "true" && argument != "false"):
		return setting{}, false
	case word != written:
		l.doubt(l.key, "%s is read as %s; spell it so", written, word)
	}
	return set(word, argument), true
}

// settleEnum reads one enum= that lists its values: a,b or a|b or a;b, perhaps in brackets.
func (l *list) settleEnum() {
	isEnum := func(s setting) bool { return s.word == "enum" }
	first := slices.IndexFunc(l.items, isEnum)
	if first < 0 || !l.oneEnum {
		return
	}
	var values []string
	for _, s := range l.items {
		if isEnum(s) {
			values = append(values, s.argument)
		}
	}
	if len(values) == 1 {
		values = splitAtBars(values[0])
	}
	if len(values) == 1 {
		return
	}
	values = withoutBrackets(values)
	l.doubt(l.key, "enum is read as the values %q; give each its own enum=, or write const= for one", values)
	l.items = slices.Insert(slices.DeleteFunc(l.items, isEnum), first, enumOf(values)...)
}

// splitAtBars parts a value at its bars or semicolons, unless it is an operator such as ||.
func splitAtBars(value string) []string {
	for _, separator := range []string{"|", ";"} {
		if parts := strings.Split(value, separator); len(parts) > 1 && !slices.Contains(parts, "") {
			return parts
		}
	}
	return []string{value}
}

// withoutBrackets trims the values of a list, which may have been written as ['a', 'b'].
func withoutBrackets(values []string) []string {
	last, cut := len(values)-1, " "
	if strings.HasPrefix(values[0], "[") && strings.HasSuffix(values[last], "]") {
		values[0] = values[0][1:]
		values[last], cut = strings.TrimSuffix(values[last], "]"), ` "'`
	}
	for i := range values {
		values[i] = strings.Trim(values[i], cut)
	}
	return values
}

func enumOf(values []string) (settings []setting) {
	for _, v := range values {
		settings = append(settings, set("enum", v))
	}
	return settings
}

// splitAtCommas keeps a comma that has a backslash before it, without the backslash.
func splitAtCommas(content string) []string {
	var parts []string
	var part []byte
	for i := 0; i < len(content); i++ {
		switch rest := content[i:]; {
		case rest[0] == ',':
			parts, part = append(parts, string(part)), nil
		case strings.HasPrefix(rest, `\,`):
			part, i = append(part, ','), i+1
		case strings.HasPrefix(rest, `\\`):
			part, i = append(part, `\\`...), i+1
		default:
			part = append(part, rest[0])
		}
	}
	return append(parts, string(part))
}
