package grammar_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

func TestSchemaErrorsNameThePlace(t *testing.T) {
	for schema, want := range map[string]struct {
		keyword, pointer string
		is               error
	}{
		`{"$ref":"#"}`: {"$ref", "/$ref", nil},
		`{"$defs":{"a":{"anyOf":[{"$ref":"#/$defs/a"}]}},"items":{"$ref":"#/$defs/a"}}`: {"$ref", "/$defs/a/anyOf/0/$ref", nil},
		`{"items":{"$ref":"#/nowhere"}}`:                                                {"$ref", "/items/$ref", nil},
		`{"$ref":"https://example.com/a.json"}`:                                         {"$ref", "/$ref", nil},
		`{"properties":{"a/b":{"pattern":"[a-"}}}`:                                      {"pattern", "/properties/a~1b/pattern", nil},
		`{"patternProperties":{"(a)\\1":true}}`:                                         {"patternProperties", "/patternProperties/(a)\\1", errors.ErrUnsupported},
		`{"$defs":{"unused":{"type":"text"}}}`:                                          {"type", "/$defs/unused/type", nil},
		`{"properties":{"a":1}}`:                                                        {"properties", "/properties/a", nil},
		`{"required":true}`:                                                             {"required", "/required", nil},
		`{"required":["a",1]}`:                                                          {"required", "/required/1", nil},
		`{"enum":["a","\ud800"]}`:                                                       {"enum", "/enum/1", errors.ErrUnsupported},
		`{"minLength":-1}`:                                                              {"minLength", "/minLength", nil},
		`{"maxItems":1.5}`:                                                              {"maxItems", "/maxItems", nil},
		`{"minimum":"1"}`:                                                               {"minimum", "/minimum", nil},
		`{"multipleOf":0}`:                                                              {"multipleOf", "/multipleOf", nil},
		`{"anyOf":[]}`:                                                                  {"anyOf", "/anyOf", nil},
		`{"maximum":1e999999999}`:                                                       {"maximum", "/maximum", grammar.ErrLimit},
		`{"minItems":1e12}`:                                                             {"minItems", "/minItems", grammar.ErrLimit},
		`{"$schema":"http://json-schema.org/draft-02/schema#"}`:                         {"$schema", "/$schema", errors.ErrUnsupported},
		`{"pattern":"` + strings.Repeat("(", 50000) + `"}`:                              {"pattern", "/pattern", grammar.ErrLimit},
		`{"type":"integer","exclusiveMinimum":6,"exclusiveMaximum":7}`:                  {"exclusiveMaximum", "/exclusiveMaximum", grammar.ErrUnsatisfiable},
		`{"type":"object","required":["a"],"properties":{"a":{"type":"string","enum":[1],"title":"A"}}}`: {"enum", "/properties/a/enum", grammar.ErrUnsatisfiable},
		`{"type":"array","items":{"type":"boolean"},"uniqueItems":true,"minItems":3}`:                    {"minItems", "/minItems", grammar.ErrUnsatisfiable},
		`false`:      {"", "", grammar.ErrUnsatisfiable},
		`[]`:         {"", "", nil},
		`{"type": }`: {"", "", nil},
	} {
		_, err := grammar.JSONSchema([]byte(schema))
		var got *grammar.SchemaError
		require.ErrorAs(t, err, &got, schema)
		assert.Equal(t, want.keyword, got.Keyword, err)
		assert.Equal(t, want.pointer, got.Pointer, err)
		if want.is != nil {
			assert.ErrorIs(t, err, want.is)
		}
	}
}

func TestReferences(t *testing.T) {
	const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#",`
	doubling := `"d0":{"type":"null"}`
	for i := range 60 {
		doubling += fmt.Sprintf(`,"d%d":{"allOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]}`, i+1, i)
	}
	null := func(schema string) statusCase { return statusCase{schema, texts(`null`), nil, texts(`1`)} }
	checkStatuses(t, map[string]statusCase{
		"escaped pointer": null(`{"$ref":"#/$defs/a~1b%20c","$defs":{"a/b c":{"type":"null"}}}`),
		"anchor":          null(`{"$ref":"#n","$defs":{"a":{"$anchor":"n","type":"null"}}}`),
		"relative id":     null(`{"$id":"http://x.test/a/b","$ref":"../c","$defs":{"c":{"$id":"/c","$ref":"#/$defs/d","$defs":{"d":{"type":"null"}}},"d":false}}`),
		"draft 4 id":      null(`{"$ref":"#n","definitions":{"a":{"id":"#n","type":"null"}}}`),
		"repeated slips":  null(`{"enum":[null,null],"$defs":{"a":{"$id":"x"},"b":{"$id":"x","type":"null"}}}`),
		"siblings, early": null(`{` + draft7 + `"$ref":"#/definitions/n","type":"integer","definitions":{"n":{"type":"null"}}}`),
		"siblings, late":  null(`{"$ref":"#/$defs/n","type":"null","$defs":{"n":{"type":["null","integer"]}}}`),
		"doubling":        null(`{"$ref":"#/$defs/d60","$defs":{` + doubling + `}}`),
		"dynamic": {`{"$id":"http://x.test/ints","$ref":"list","$defs":{"item":{"$dynamicAnchor":"item","type":"integer"},
			"list":{"$id":"list","items":{"$dynamicRef":"#item"},"$defs":{"item":{"$dynamicAnchor":"item"}}}}}`, texts(`[1]`), nil, texts(`["`)},
		"recursive": {`{"$schema":"https://json-schema.org/draft/2019-09/schema","$id":"http://x.test/short","$recursiveAnchor":true,"maxItems":1,
			"$ref":"tree","$defs":{"tree":{"$id":"tree","$recursiveAnchor":true,"items":{"$recursiveRef":"#"}}}}`, texts(`[[1]]`), nil, texts(`[[1,`)},
	})
	_, err := grammar.JSONSchema([]byte(`{"$ref":"x","$defs":{"a":{"$id":"x"},"b":{"$id":"x","type":"null"}}}`))
	assert.ErrorContains(t, err, "several different subschemas")
}

func TestLoader(t *testing.T) {
	var asked []string
	loader := grammar.Loader(func(uri string) ([]byte, error) {
		asked = append(asked, uri)
		if source, ok := map[string]string{
			"types/a.json": `{"$defs":{"n":{"$ref":"b.json"}}}`, "types/b.json": `{"type":"null"}`, "bad.json": `{"type":1}`,
		}[uri]; ok {
			return []byte(source), nil
		}
		return nil, fs.ErrNotExist
	})
	g := compile(t, `{"prefixItems":[{"$ref":"types/a.json#/$defs/n"},{"$ref":"types/b.json"}]}`, loader)
	assert.Equal(t, []string{"types/a.json", "types/b.json"}, asked)
	assert.Equal(t, grammar.Invalid, g.Status(`[1`))

	for _, uri := range []string{"c.json", "../c.json", "../../x/c.json", "/c.json", "//host/c.json", "urn:c"} {
		_, err := grammar.JSONSchema([]byte(`{"$ref":"`+uri+`"}`), loader)
		assert.ErrorIs(t, err, fs.ErrNotExist)
		assert.Equal(t, uri, asked[len(asked)-1])
	}
	_, err := grammar.JSONSchema([]byte(`{"$ref":"bad.json"}`), loader)
	assert.ErrorContains(t, err, "type at bad.json#/type")
}

func TestDraftsAndWarnings(t *testing.T) {
	const schema = `{"const":1,"properties":{"a":{"format":"colour"}}}`
	pointers := func(g *grammar.Grammar) (list []string) {
		for _, w := range g.Warnings() {
			list = append(list, w.Pointer)
		}
		return list
	}
	late, early := compile(t, schema), compile(t, schema, grammar.DefaultDraft(grammar.Draft4))
	assert.False(t, late.IsComplete("2"))
	assert.True(t, early.IsComplete("2"))
	assert.Equal(t, []string{"/properties/a/format"}, pointers(late))
	assert.Equal(t, []string{"/const", "/properties/a/format"}, pointers(early))
	assert.Equal(t, schema, string(late.Schema()))

	_, err := grammar.JSONSchema([]byte(schema), grammar.DefaultDraft(5))
	assert.ErrorContains(t, err, "no draft 5")
}

func TestFormats(t *testing.T) {
	for format, samples := range map[string][2][]string{ // valid, invalid
		"date":                  {{"2000-02-29", "2024-12-31"}, {"1900-02-29", "2023-04-31", "2023-1-01"}},
		"time":                  {{"08:30:06.28z", "23:59:60Z"}, {"08:30:06", "22:59:60Z", "24:00:00Z"}},
		"date-time":             {{"1963-06-19T08:30:06-08:00"}, {"1963-06-19 08:30:06Z"}},
		"duration":              {{"P4DT12H30M5S", "P2W", "PT0S"}, {"P", "PT1D", "P1Y2W"}},
		"email":                 {{"a.b+c@x.test", "a@[127.0.0.1]"}, {"a..b@x.test", "a@-x.test", strings.Repeat("a", 65) + "@x.test"}},
		"idn-email":             {{"a@x.test", "zoë@x.test"}, {"a"}},
		"hostname":              {{"a-b.c1", strings.Repeat("a", 63)}, {"a_b", "a..b", strings.Repeat("a", 64), strings.Repeat("a.", 127) + "a"}},
		"idn-hostname":          {{"a.test"}, {"ab--c"}},
		"ipv4":                  {{"0.10.199.255"}, {"1.2.3.256", "01.2.3.4"}},
		"ipv6":                  {{"::", "1:2::8", "::ffff:1.2.3.4"}, {"1::2::3", "1:2:3:4:5:6:7", "12345::"}},
		"uri":                   {{"https://u@[::1]:80/a%20b?q#f", "urn:x:y"}, {"/a", "http://a b", "http://é"}},
		"uri-reference":         {{"", "../a#b", "//h"}, {"%zz", "1:a"}},
		"iri":                   {{"http://é.test/ü"}, {"é"}},
		"iri-reference":         {{"é#ü"}, {"a b"}},
		"uri-template":          {{"/a{/b*}{?c,d:3}"}, {"{a", "{}"}},
		"uuid":                  {{"2EB8AA08-aa98-11ea-b4aa-73b441d16380"}, {"2eb8aa08aa9811eab4aa73b441d16380"}},
		"json-pointer":          {{"", "/a~1b/"}, {"a", "/~2"}},
		"relative-json-pointer": {{"0#", "12/a"}, {"01", "-1"}},
		"regex":                 {{"^(a|[b-z]+)*.{2,5}$"}, {"(a", "[z-a]", "a**"}},
	} {
		g := compile(t, `{"format":"`+format+`"}`)
		negated := compile(t, `{"not":{"type":"string","format":"`+format+`"}}`)
		for _, text := range samples[0] {
			assert.NoError(t, g.Check(`"`+text+`"`), format)
			assert.False(t, negated.IsComplete(`"`+text+`"`), "not %s: %s", format, text)
		}
		for _, text := range samples[1] {
			assert.False(t, g.IsComplete(`"`+text+`"`), "%s: %s", format, text)
		}
	}
	assert.True(t, compile(t, `{"format":"date"}`, grammar.FormatsAsAnnotations()).IsComplete(`"x"`))

	// A valid string that the narrowed format leaves out is in neither it nor its negation.
	const leapSecond = `"15:59:60-08:00"`
	assert.False(t, compile(t, `{"not":{"format":"time"}}`).IsComplete(leapSecond))
}

func FuzzJSONSchemaNeverPanics(f *testing.F) {
	f.Add(`{"properties":{"a":{"$ref":"#"}},"oneOf":[{"required":["a"]},{"pattern":"^x"}],"unevaluatedProperties":false}`, `{"a":"x"}`)
	f.Add(`{"$id":"a","items":{"$dynamicRef":"#i"},"$defs":{"i":{"$dynamicAnchor":"i","multipleOf":1.5}},"uniqueItems":true}`, `[3,3`)
	f.Fuzz(func(t *testing.T, schema, text string) {
		g, err := grammar.JSONSchema([]byte(schema))
		if err != nil {
			require.ErrorAs(t, err, new(*grammar.SchemaError))
			return
		}
		require.Equal(t, g.IsComplete(text), g.Check(text) == nil)
	})
}
