package portable_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/portable"
)

func parse(t *testing.T, source string) *jsonvalue.Value {
	v, err := jsonvalue.Parse(source)
	require.NoError(t, err)
	return v
}

func closed(t *testing.T, g *grammar.Grammar) string {
	root := parse(t, string(g.Schema()))
	portable.Close(root, g.IsPrefix)
	return jsonvalue.Write(root)
}

func TestClose(t *testing.T) {
	const mark = `,"additionalProperties":false`
	for _, want := range []string{
		`{"properties":{"a":{"items":{"properties":{"b":{}}` + mark + `}}}` + mark + `}`,
		`{"$defs":{"d":{"properties":{"next":{"$ref":"#/$defs/d"}}` + mark + `}},"anyOf":[{"$ref":"#/$defs/d"},{"type":"null"}]}`,
		`{"properties":{"a":{}},"required":["b"]}`,
		`{"properties":{"a":{"properties":{"b":{}}}},"propertyNames":{"const":"a"}}`,
		`{"properties":{"a":{"properties":{"b":{}},"enum":[{"b":1}]}}}`,
		`{"$defs":{"d":{"properties":{"a":{}}}},"items":{"$ref":"#/$defs/d"},"additionalProperties":{"allOf":[{"$ref":"#/$defs/d"}]}}`,
		`{"properties":{"a":{}},"additionalProperties":true}`,
		`{"properties":{"a":{}},"allOf":[{"properties":{"b":{}}}]}`,
	} {
		source := strings.ReplaceAll(want, mark, "")
		g, err := grammar.JSONSchema([]byte(source), grammar.ClosedObjects())
		require.NoError(t, err)
		assert.Equal(t, want, closed(t, g))

		g, err = grammar.JSONSchema([]byte(source))
		require.NoError(t, err)
		assert.Equal(t, source, closed(t, g))
	}
}

func TestBundle(t *testing.T) {
	bundle := portable.Bundle([]portable.Document{
		{URI: "local:///s/main.json", Root: parse(t, `{"$id": "https://example.com/main", "$defs": {"file1": true},
			"properties": {"const": {"$ref": "sub/a.json"}, "b": {"const": {"$ref": "x"}}, "c": {"$ref": "sub/a.json#name"}}}`)},
		{URI: "https://example.com/sub/a.json", Root: parse(t, `{"anyOf": [{"$ref": "#/$defs/n"}, {"$ref": "../main", "$anchor": "name"}], "$defs": {"n": false}}`)},
	})
	assert.JSONEq(t, `{
		"properties": {"const": {"$ref": "#/$defs/file1_"}, "b": {"const": {"$ref": "x"}}, "c": {"$ref": "#/$defs/file1_/anyOf/1"}},
		"$defs": {"file1": true, "file1_": {"anyOf": [{"$ref": "#/$defs/file1_/$defs/n"}, {"$ref": "#"}], "$defs": {"n": false}}}}`, bundle)
}

func TestUntieRoot(t *testing.T) {
	for source, want := range map[string]string{
		`{"items":{"$ref":"#"},"$defs":{"self":true}}`: `{"items":{"$ref":"#/$defs/self_"},"$defs":{"self":true,"self_":{"items":{"$ref":"#/$defs/self_"}}}}`,
		`{"$ref":"#/$defs/a","$defs":{"a":true}}`:      `{"anyOf":[{"$ref":"#/$defs/a"}],"$defs":{"a":true}}`,
		`{"const":{"$ref":"#"}}`:                       `{"const":{"$ref":"#"}}`,
	} {
		root := parse(t, source)
		portable.UntieRoot(root)
		assert.Equal(t, want, jsonvalue.Write(root))
	}
}

func TestBundleKnowsWhichIDsCount(t *testing.T) {
	for draft, want := range map[string]string{"draft-07": "#/$defs/a", "draft/2020-12": "#/$defs/b"} {
		root := parse(t, `{"$schema": "http://json-schema.org/`+draft+`/schema", "items": {"$id": "sub/", "$ref": "n"},
			"$defs": {"a": {"$id": "n"}, "b": {"$id": "sub/n"}}}`)
		assert.Equal(t, want, parse(t, portable.Bundle([]portable.Document{{Root: root}})).Follow("/items/$ref").Text)
	}
}
