package goschema

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema"
)

// This file turns all of a field's tags into settings, so that nothing after it knows who
// wrote them. The dialects are in tag_list.go, tag_single.go and tag_rules.go.

// The keys of our own tags, which are those of invopop/jsonschema.
const (
	schemaTag      = "jsonschema"
	descriptionTag = "jsonschema_description"
	extrasTag      = "jsonschema_extras"
)

// tagKey also finds a key that is not followed by a well-formed value.
var tagKey = regexp.MustCompile(`([\w.-]+)\s*:\s*("(\\.|[^"\\])*")?`)

const wellFormed = `write key:"value" with a space between tags, and double each backslash`

// A tagReader gathers what the tags of one field say.
type tagReader struct {
	field    Field
	target   *Type // the field's type, behind any pointers
	settings []setting
	doubts   []doubt
}

// readTags returns the settings of a field, with those of our own tags first.
func readTags(f Field) ([]setting, []doubt, error) {
	r := &tagReader{field: f, target: behindPointers(f.Type)}
	seen := map[string]bool{}
	for _, match := range tagKey.FindAllStringSubmatch(string(f.Tag), -1) {
		key := match[1]
		read, isOurs := r.dialect(key)
		var err error
		switch content, ok := f.Tag.Lookup(key); {
		case read == nil:
		case !ok:
			err = fmt.Errorf("the tag %s is malformed: %s", key, wellFormed)
		case seen[key]:
			err = fmt.Errorf("the tag %s is there twice", key)
		default:
			err = read(key, content)
		}
		seen[key] = true
		if err != nil && isOurs {
			return nil, nil, err
		} else if err != nil {
			r.doubts = append(r.doubts, doubt{key, err})
		}
	}
	foreign, own := partitionFunc(r.settings, setting.isForeign)
	return slices.Concat(settleFlaggedBounds(own), settleFlaggedBounds(foreign)), r.doubts, checkRepeats(own)
}

// dialect returns the reader of a tag, or nil if the tag says nothing about values.
func (r *tagReader) dialect(key string) (read func(key, content string) error, isOurs bool) {
	for name, read := range map[string]func(key, content string) error{
		schemaTag: r.readList, descriptionTag: r.readDescription, extrasTag: r.readExtras,
	} {
		if resembles(key, name) {
			if key != name {
				r.doubt(key, "the tag %s is read as %s; spell it so", key, name)
			}
			return read, true
		}
	}
	switch {
	case key == "json":
		return r.checkOptions, false
	case slices.Contains(ruleTags, key):
		return r.readRules, false
	case singleWord(key) != "":
		return r.readSingle, false
	case strings.HasPrefix(key, schemaTag):
		r.doubt(key, "the unknown tag %s has no effect; put its settings in the tag %s", key, schemaTag)
	}
	return nil, false
}

func (r *tagReader) doubt(tag, format string, args ...any) {
	r.doubts = append(r.doubts, doubt{tag, fmt.Errorf(format, args...)})
}

func (r *tagReader) readDescription(_, content string) error {
	return r.add(set("description", content))
}

// readExtras reads keywords that invopop/jsonschema copies into the schema.
func (r *tagReader) readExtras(key, content string) error {
	for _, part := range splitAtCommas(content) {
		word, argument, assigned := strings.Cut(part, "=")
		var err error
		switch word = strings.TrimSpace(word); {
		case assigned && isKeyword(word):
			err = r.add(set(word, argument))
		case assigned:
			err = r.add(set("extra", word+"="+argument))
		case word != "":
			r.doubt(key, "%q has no effect; write key=value", word)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// foreignOptions are those that go-zero, json/v2 and others take in the tag json, each with what does its work here.
var foreignOptions = map[string]string{
	"optional": "write omitempty",
	"options":  `write jsonschema:"enum=a,enum=b"`,
	"range":    `write jsonschema:"minimum=1,maximum=5"`,
	"format":   "the value is spelled as its type reads it",
	"inline":   "embed the struct",
}

// checkOptions finds what was meant to shape a field, and encoding/json passes over.
func (r *tagReader) checkOptions(key, content string) error {
	for _, option := range strings.Split(content, ",")[1:] {
		if option != "omitempty" && resembles(strings.TrimSpace(option), "omitempty") {
			r.doubt(key, "the option %q has no effect, so the key is required; write omitempty", option)
		}
		name := option[:strings.IndexAny(option+"=", "=:")]
		if fix, ok := foreignOptions[name]; ok && !(name == "inline" && r.field.Embedded) {
			r.doubt(key, "the option %q has no effect, because encoding/json does not know it; %s", option, fix)
		}
	}
	return nil
}

// add takes a setting, in other words if it is a synonym.
func (r *tagReader) add(s setting) error {
	switch s.word {
	case "anchor": // nothing refers to it
		return nil
	case "oneof_ref", "anyof_ref":
		return fmt.Errorf("%s names schemas that say nothing of Go types; use the option Union", s.word)
	case "min", "max":
		bounds, ok := comparison(s.word, s.argument, r.target)
		if !ok {
			return fmt.Errorf("%v does not apply to %s", s, r.target.Text)
		}
		if !s.isForeign() {
			r.doubt(schemaTag, "%s is read as %s; spell it so", s.word, bounds[0].word)
		}
		s.word, s.argument = bounds[0].word, bounds[0].argument
	case "format":
		r.addFormat(s)
		return nil
	case "const":
		s.word = "enum"
	case "omitempty":
		s.word = "optional"
	case "type", "oneof_type", "anyof_type":
		s.word = "type"
		if types, _ := parseTypes(s.argument); slices.Contains(types, "null") && !r.target.hasReader() {
			r.settings = append(r.settings, setting{word: "nullable", argument: "true", origin: s.origin})
		}
	}
	r.settings = append(r.settings, s)
	return nil
}

var (
	// idleFormats are OpenAPI's. They say how to store or show a value, and not what it may be.
	idleFormats = []string{"int32", "int64", "uint32", "uint64", "float", "double", "password", "binary"}
	formatNames = map[string]string{"url": "uri", "datetime": "date-time", "dateTime": "date-time", "guid": "uuid"}
	// usualFormats are those that a warning may propose.
	usualFormats = []string{"date", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "time", "uri", "uuid"}
)

func (r *tagReader) addFormat(s setting) {
	if name, ok := formatNames[s.argument]; ok {
		s.argument = name
	}
	leaf := innermost(r.target)
	switch _, isKnown := schema.FormatPattern(s.argument); {
	case s.argument == "date" && leaf.is("time", "Time"):
		s.word, s.argument = "pattern", midnightPattern
	case s.argument == "byte" && !leaf.isBytes():
		s.word, s.argument = "pattern", base64Pattern
	case s.argument == "byte", slices.Contains(idleFormats, s.argument):
		return
	case !isKnown:
		remedy := "give a pattern"
		if i := slices.IndexFunc(usualFormats, func(name string) bool { return resembles(s.argument, name) }); i >= 0 {
			remedy = "did you mean " + usualFormats[i] + "?"
		}
		r.doubt(s.tag(), "the unknown format %q is not enforced; %s", s.argument, remedy)
		return
	}
	r.settings = append(r.settings, s)
}

// settleFlaggedBounds reads exclusiveMinimum=true as draft 4 does: as a flag on minimum.
func settleFlaggedBounds(settings []setting) (settled []setting) {
	bounds := map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
	for _, s := range settings {
		i := slices.IndexFunc(settings, func(bound setting) bool { return bound.word == bounds[s.word] })
		if i >= 0 && s.argument == "true" {
			s.argument = settings[i].argument
		}
		if bounds[s.word] == "" || s.argument != "false" {
			settled = append(settled, s)
		}
	}
	return settled
}

// checkRepeats refuses settings that leave it open which one holds.
func checkRepeats(settings []setting) error {
	seen := map[string]string{}
	for _, s := range settings {
		k := keywords[s.word]
		mayRepeat := k.list != "" || k.about == annotation || k.about == siblings
		if earlier, ok := seen[s.word]; ok && earlier != s.argument && !mayRepeat {
			return fmt.Errorf("%s is set twice", s.word)
		}
		seen[s.word] = s.argument
	}
	if seen["required"] != "" && seen["optional"] != "" {
		return errors.New("only one of required and optional may be set")
	}
	return nil
}
