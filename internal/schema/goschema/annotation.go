package goschema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// annotate adds what only describes a field. Of several tags that say the same thing, the
// first one holds. The items' type is that of a list of values.
func (w *writer) annotate(s object, jsonType, itemType string, notes []setting, at path) object {
	extras, notes := partitionFunc(notes, func(s setting) bool { return s.word == "extra" })
	for len(notes) > 0 {
		first := notes[0]
		var same []setting
		same, notes = partitionFunc(notes, func(s setting) bool { return s.word == first.word })
		same = byOrigin(same)[0]
		if jsonType == "array" && keywords[first.word].argument == valueArgument {
			same = asArrays(same, itemType)
		}
		if keywords[first.word].list == "" {
			same = same[:1]
		}
		// Other libraries have defaults that are no JSON, such as 5s for a duration.
		if annotated, err := apply(s, jsonType, same); err == nil {
			s = annotated
		} else if !first.isForeign() {
			w.warn(at, doubt{schemaTag, fmt.Errorf("%w, so it is left out", err)})
		}
	}
	for _, extra := range gatherExtras(extras) {
		s = s.narrow(extra.Key, extra)
	}
	return s
}

// asArrays makes one array of the values that settings give, unless they are arrays already.
func asArrays(settings []setting, itemType string) []setting {
	if v, err := jsonvalue.Parse(settings[0].argument); err == nil && v.Kind == jsonvalue.Array {
		return settings
	}
	var items []value
	for _, s := range settings {
		for _, item := range listed(s.argument) {
			v, err := set(s.word, item).parse(itemType)
			if err != nil {
				return settings
			}
			items = append(items, v)
		}
	}
	return []setting{set(settings[0].word, encode(array(items...)))}
}

// gatherExtras follows invopop/jsonschema: a value is a boolean or a string, and repeats make a list.
func gatherExtras(extras []setting) (gathered object) {
	for _, s := range extras {
		key, argument, _ := strings.Cut(strings.ToValidUTF8(s.argument, "\uFFFD"), "=")
		v := text(argument)
		if argument == "true" || argument == "false" {
			v = boolean(argument == "true")
		}
		if earlier, ok := gathered.get(key); ok && earlier.Kind == jsonvalue.Array {
			v = array(append(slices.Clip(earlier.Items), v)...)
		} else if ok {
			v = array(earlier, v)
		}
		gathered = gathered.with(key, v)
	}
	return gathered
}
