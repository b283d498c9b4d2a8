package goschema

import (
	"errors"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file reads tags that each hold one keyword, such as enum:"oak,elm". They are those of
// go-openai, huma, swaggest and swag.

// singleTags maps the folded key of such a tag to its word.
var singleTags = func() map[string]string {
	words := map[string]string{
		"doc": "description", "desc": "description", "enums": "enum", "examples": "examples", "swaggertype": "swaggertype",
	}
	for _, word := range spelledKeywords {
		// Databases and command lines have tags of the other names, in other senses.
		if !slices.Contains([]string{"type", "quote", "optional", "omitempty", "anchor"}, word) {
			words[fold(word)] = word
		}
	}
	return words
}()

func singleWord(key string) string { return singleTags[strings.TrimPrefix(fold(key), schemaTag)] }

func (r *tagReader) readSingle(key, content string) error {
	if content == "" {
		return nil
	}
	from := origin{key, key + ":" + jsonvalue.Quote(content)}
	settings, err := r.single(key, content)
	for _, s := range settings {
		if s.origin = from; err == nil {
			err = r.add(s)
		}
	}
	if err != nil {
		r.doubts = append(r.doubts, unenforced(from, err))
	}
	return nil
}

func (r *tagReader) single(key, content string) (settings []setting, err error) {
	word := singleWord(key)
	switch word {
	case "enum":
		values := listed(content)
		if len(values) == 1 && r.field.Tag.Get("type") != "" {
			return nil, errors.New("beside the tag type, as in the AWS SDK, it only names an enum")
		}
		if parts := splitAtBars(content); len(values) == 1 && values[0] == content && len(parts) > 1 {
			r.doubt(key, "enum is read as the values %q; put commas between them", parts)
			values = parts
		}
		return enumOf(values), nil
	case "examples":
		word = "example"
		fallthrough
	case "dependentRequired":
		for _, item := range listed(content) {
			settings = append(settings, set(word, item))
		}
		return settings, nil
	case "swaggertype": // such as primitive,integer or array,string
		return []setting{set("type", content[strings.LastIndexByte(content, ',')+1:])}, nil
	}
	s := set(word, content)
	if keywords[word].about == presence {
		_, err = s.parse("")
	}
	return []setting{s}, err
}

// listed returns the items of a JSON array, or of a list with commas, as a tag would spell each.
func listed(content string) (items []string) {
	v, err := jsonvalue.Parse(content)
	if err != nil || v.Kind != jsonvalue.Array {
		return withoutBrackets(strings.Split(content, ","))
	}
	for _, item := range v.Items {
		if item.Kind == jsonvalue.String {
			items = append(items, item.Text)
		} else {
			items = append(items, encode(item))
		}
	}
	return items
}
