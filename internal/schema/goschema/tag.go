package goschema

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
)

// The keys of the struct tags that are read here.
const (
	schemaTag      = "jsonschema"
	descriptionTag = "jsonschema_description"
)

// A setting is one item of a tag. A bare word has the argument "true".
type setting struct{ word, argument string }

func (s setting) String() string { return s.word + "=" + s.argument }

var (
	// tagKey also finds a key that is not followed by a well-formed value.
	tagKey     = regexp.MustCompile(`([\w.-]+)\s*:\s*("(\\.|[^"\\])*")?`)
	assignment = regexp.MustCompile(`^\s*(\w+)\s*=`)
	// Settings that lack the comma before them, or their equals sign, would pass for text.
	runOn      = regexp.MustCompile(`\S[\s;]+(\w+)=(true\b|false\b)?`)
	unassigned = regexp.MustCompile(`^\s*(\w+):?\s+-?[\d.]+\s*$`)
)

// parseTag returns the settings of a field, in order.
func parseTag(tag reflect.StructTag) ([]setting, error) {
	var settings []setting
	seen := map[string]bool{}
	for _, match := range tagKey.FindAllStringSubmatch(string(tag), -1) {
		key := match[1]
		if key != schemaTag && key != descriptionTag {
			if strings.HasPrefix(key, schemaTag) || resembles(key, schemaTag) || resembles(key, descriptionTag) {
				return nil, fmt.Errorf("unknown tag %s; the tags are %s and %s", key, schemaTag, descriptionTag)
			}
			continue
		}
		content, ok := tag.Lookup(key)
		switch {
		case !ok:
			return nil, fmt.Errorf(`the tag %s is malformed: write key:"value" with a space between tags, and double each backslash`, key)
		case seen[key]:
			return nil, fmt.Errorf("the tag %s is there twice", key)
		case key == descriptionTag:
			settings = append(settings, setting{"description", content})
		default:
			more, err := parseSettings(content)
			if err != nil {
				return nil, err
			}
			settings = append(settings, more...)
		}
		seen[key] = true
	}
	return settings, checkRepeats(settings)
}

// parseSettings reads the content of a jsonschema tag. A comma in a text belongs
// to that text unless what follows looks like a setting, rightly spelt or not.
func parseSettings(content string) ([]setting, error) {
	var settings []setting
	for i, part := range splitAtCommas(content) {
		if err := checkPunctuation(part); err != nil {
			return nil, err
		}
		last := len(settings) - 1
		switch {
		case last >= 0 && keywords[settings[last].word].takesCommas && !startsSetting(part):
			settings[last].argument += "," + part
		case strings.TrimSpace(part) == "":
		case i == 0 && strings.Contains(strings.TrimSpace(part), " ") && !assignment.MatchString(part):
			settings = append(settings, setting{"description", part})
		default:
			s, err := parseSetting(part)
			if err != nil {
				return nil, err
			}
			settings = append(settings, s)
		}
	}
	return settings, nil
}

func checkPunctuation(part string) error {
	for _, match := range runOn.FindAllStringSubmatch(part, -1) {
		if k, known := keywords[match[1]]; known && (!k.isProse || match[2] != "") {
			return fmt.Errorf("%s needs a comma before it", match[1])
		}
	}
	if match := unassigned.FindStringSubmatch(part); match != nil && keywords[match[1]].argument == numberArgument {
		return fmt.Errorf("%s needs an equals sign after it", match[1])
	}
	return nil
}

func parseSetting(part string) (setting, error) {
	word, argument, assigned := strings.Cut(part, "=")
	word = strings.TrimSpace(word)
	k, known := keywords[word]
	switch {
	case !known && likelyKeyword(word) != "":
		return setting{}, fmt.Errorf("unknown keyword %q; did you mean %s?", word, likelyKeyword(word))
	case !known:
		return setting{}, fmt.Errorf(`unknown keyword %q (a description of one word needs "description=", `+
			`each value of an enum its own "enum=", and \\, is a comma that ends nothing)`, word)
	case assigned:
		return setting{word, argument}, nil
	case k.argument != flagArgument:
		return setting{}, fmt.Errorf("%s needs a value, as in %[1]s=…", word)
	}
	return setting{word, "true"}, nil
}

// startsSetting judges what follows a comma in a text. After a space, as in
// prose, it takes more to look like a setting.
func startsSetting(part string) bool {
	spaced := strings.HasPrefix(part, " ")
	if match := assignment.FindStringSubmatch(part); match != nil {
		word := likelyKeyword(match[1])
		if spaced && keywords[word].isProse {
			argument := part[len(match[0]):]
			return word == match[1] && (argument == "true" || argument == "false")
		}
		return !spaced || word != ""
	}
	word := strings.TrimSpace(part)
	if !spaced {
		word = likelyKeyword(word)
	}
	if keywords[word].isProse {
		return strings.TrimRight(part, " ") == word
	}
	return keywords[word].argument == flagArgument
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

func checkRepeats(settings []setting) error {
	seen := map[string]bool{}
	for _, s := range settings {
		if seen[s.word] && keywords[s.word].list == "" {
			return fmt.Errorf("%s is set twice", s.word)
		}
		seen[s.word] = true
	}
	if seen["required"] && seen["optional"] {
		return errors.New("only one of required and optional may be set")
	}
	return nil
}

// flag returns the truth of a setting, or fallback if it is not among settings.
func flag(settings []setting, word string, fallback bool) (bool, error) {
	i := slices.IndexFunc(settings, func(s setting) bool { return s.word == word })
	if i < 0 {
		return fallback, nil
	}
	truth, err := strconv.ParseBool(settings[i].argument)
	if err != nil {
		return false, fmt.Errorf("%v: expected true or false", settings[i])
	}
	return truth, nil
}

// likelyKeyword returns the keyword that word is, or is a slip for, or "".
func likelyKeyword(word string) string {
	best := ""
	for _, name := range slices.Sorted(maps.Keys(keywords)) {
		if resembles(word, name) && (best == "" || machine.EditDistance(word, name) < machine.EditDistance(word, best)) {
			best = name
		}
	}
	return best
}

func resembles(word, name string) bool {
	return machine.EditDistance(word, name) <= min(2, len(name)/3)
}
