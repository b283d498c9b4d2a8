package goschema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A setting is one thing that a tag says, in the words of the tag jsonschema. A bare word has
// the argument "true".
type setting struct {
	word, argument string
	origin         origin
	reach
}

// An origin is the rule of another library that a setting stands for, and is zero for our own tag.
// Such a rule was not written for us, so one that cannot be enforced is a warning and no error.
type origin struct{ tag, rule string }

// A reach says how far below its field a setting applies, at the least.
type reach struct {
	depth int  // in slices, arrays and maps
	isKey bool // it is about the keys of the last of those
}

func set(word, argument string) setting { return setting{word: word, argument: argument} }

func (s setting) String() string { return s.word + "=" + s.argument }

func (s setting) isForeign() bool { return s.origin != origin{} }

// tag returns the key of the tag that the setting comes from.
func (s setting) tag() string { return cmp.Or(s.origin.tag, schemaTag) }

// partition parts the settings that speak of one of wanted, and at this depth, from the rest.
func partition(settings []setting, wanted ...subject) (these, rest []setting) {
	return partitionFunc(settings, func(s setting) bool {
		return s.depth == 0 && slices.Contains(wanted, keywords[s.word].about)
	})
}

func partitionFunc(settings []setting, isWanted func(setting) bool) (these, rest []setting) {
	for _, s := range settings {
		if isWanted(s) {
			these = append(these, s)
		} else {
			rest = append(rest, s)
		}
	}
	return these, rest
}

// descend returns a container's settings as they are for its keys and for its items.
func descend(settings []setting) (keys, items []setting) {
	for _, s := range settings {
		if s.reach == (reach{1, true}) {
			s.reach = reach{}
			keys = append(keys, s)
		} else {
			s.depth = max(s.depth-1, 0)
			items = append(items, s)
		}
	}
	return keys, items
}

// byOrigin groups settings by the rule that they stand for, in order.
func byOrigin(settings []setting) (groups [][]setting) {
	for len(settings) > 0 {
		var group []setting
		first := settings[0].origin
		group, settings = partitionFunc(settings, func(s setting) bool { return s.origin == first })
		groups = append(groups, group)
	}
	return groups
}

func sets(settings []setting, words ...string) bool {
	return slices.ContainsFunc(settings, func(s setting) bool { return slices.Contains(words, s.word) })
}

// flag returns the truth of the first setting of a word, or fallback if there is none.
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

// parse returns the setting's argument as it stands in a schema of a JSON type. Where there
// may be any type, what is no JSON is a string.
func (s setting) parse(jsonType string) (value, error) {
	asText := text(strings.ToValidUTF8(s.argument, "\uFFFD"))
	kind := keywords[s.word].argument
	switch {
	case kind == textArgument, kind == valueArgument && jsonType == "string":
		return asText, nil
	case kind == flagArgument:
		truth, err := flag([]setting{s}, s.word, false)
		return boolean(truth), err
	case kind == jsonArgument:
		jsonType = ""
	case kind == numberArgument, jsonType == "integer":
		jsonType = "number"
	}
	v, err := jsonvalue.Parse(s.argument)
	if err != nil && kind == valueArgument && jsonType == "" {
		return asText, nil
	}
	if err != nil || jsonType != "" && v.Kind.String() != jsonType {
		return value{}, fmt.Errorf("%v: expected a JSON %s", s, cmp.Or(jsonType, "value"))
	}
	return *v, nil
}
