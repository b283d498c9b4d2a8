package portable_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/portable"
)

func parse(t *testing.T, source string) *jsonvalue.Value {
	v, err := jsonvalue.Parse(source)
	require.NoError(t, err)
	return v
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

func TestBundleKnowsWhichIDsCount(t *testing.T) {
	for draft, want := range map[string]string{"draft-07": "#/$defs/a", "draft/2020-12": "#/$defs/b"} {
		root := parse(t, `{"$schema": "http://json-schema.org/`+draft+`/schema", "items": {"$id": "sub/", "$ref": "n"},
			"$defs": {"a": {"$id": "n"}, "b": {"$id": "sub/n"}}}`)
		assert.Equal(t, want, parse(t, portable.Bundle([]portable.Document{{Root: root}})).Follow("/items/$ref").Text)
	}
}
