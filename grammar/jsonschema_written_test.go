package grammar_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

const wrappedSchema = `{"type":"json_schema","json_schema":{"name":"n","schema":
	{"type":"dict","required":null,"properties":{"a":{"type":"INTEGER","required":true,"maximun":3}}}}}`

func TestASchemaIsRepairedWhereverItEnters(t *testing.T) {
	loader := grammar.Loader(func(string) ([]byte, error) { return []byte(wrappedSchema), nil })
	inLark, err := grammar.Lark("start: %json " + wrappedSchema)
	require.NoError(t, err)
	for _, g := range []*grammar.Grammar{compile(t, wrappedSchema), compile(t, `{"$ref":"other"}`, loader), inLark} {
		assert.True(t, g.IsComplete(`{"a":4}`))
		assert.False(t, g.IsPrefix(`{}`))
		assert.False(t, g.IsPrefix(`{"a":"`))
		require.Len(t, g.Warnings(), 1)
		assert.Equal(t, "/json_schema/schema/properties/a/maximun", g.Warnings()[0].Pointer)
	}
	assert.Equal(t, `{"type":"object","properties":{"a":{"type":"integer","maximun":3}},"required":["a"]}`, string(compile(t, wrappedSchema).Schema()))
	assert.False(t, compile(t, `{"$ref":"other#/json_schema/schema"}`, loader).IsPrefix(`{}`), "a pointer into a wrapper holds")
}

func TestFaultsHaveTheirPlaceAsWritten(t *testing.T) {
	for schema, pointer := range map[string]string{
		`{"name":"n","schema":{"title":null,"minimum":"x"}}`:                                "/schema/minimum",
		`{"properties":{"a":{"pattern":"["},"b":{}},"propertyOrdering":["b","a"]}`:          "/properties/a/pattern",
		`{"name":"n","$defs":{"a":{"type":"text"}},"schema":{"$ref":"#/$defs/a"}}`:          "/$defs/a/type",
		`{"$schema":"http://json-schema.org/draft-03/schema#","extends":{"divisibleBy":0}}`: "/extends/divisibleBy",
		`{"tools":[{"name":"f","parameters":{}},{"name":"g","parameters":{}}]}`:             "/tools",
		`{"name":"n","schema":{"type":"STRING","const":"\ud800"}}`:                          "/schema/const",
	} {
		_, err := grammar.JSONSchema([]byte(schema))
		e, ok := errors.AsType[*grammar.SchemaError](err)
		require.True(t, ok, schema)
		assert.Equal(t, pointer, e.Pointer, schema)

		_, err = grammar.JSONSchema([]byte(`{"$ref":"other"}`), grammar.Loader(func(uri string) ([]byte, error) {
			if uri != "other" {
				return nil, fs.ErrNotExist
			}
			return []byte(schema), nil
		}))
		assert.ErrorContains(t, err, "at other#"+pointer+":")
	}
}

func TestPropertyOrderingHoldsForItsObjectAlone(t *testing.T) {
	checkStatuses(t, map[string]statusCase{
		"listed, declared, other": {`{"properties":{"a":{},"b":{"properties":{"x":{},"y":{}}},"c":{}},"required":["a"],"propertyOrdering":["c","b"]}`,
			texts(`{"c":1,"b":{"y":1,"x":2},"a":3,"z":4}`, `{"a":1}`), nil, texts(`{"b":1,"c"`, `{"a":1,"b"`, `{"z`)},
		"keys of other parts": {`{"allOf":[{"properties":{"a":{}}},{"properties":{"b":{}}}],"propertyOrdering":["b","a"]}`,
			texts(`{"b":1,"a":2}`), nil, texts(`{"a":1,"b"`)},
		"one alternative": {`{"anyOf":[{"properties":{"a":{"const":1},"b":{}},"propertyOrdering":["b","a"]},{"properties":{"a":{"const":2}}}]}`,
			texts(`{"b":0,"a":1}`, `{"a":2,"b":0}`), nil, texts(`{"a":1,"b"`)},
	})
	assert.ErrorContains(t, compile(t, `{"properties":{"a":{},"b":{}},"propertyOrdering":["b"]}`).Check(`{"a":1,"b":2}`), "out of order")
}

func TestWarningsNameThePlaceAndTheFix(t *testing.T) {
	property := func(schema string) string { return `{"type":"object","properties":{"p":` + schema + `}}` }
	const closed = `{"properties":{"a":{}},"additionalProperties":false}`
	for schema, want := range map[string][2]string{
		`{"type":"string","maxlength":3}`:                              {"/maxlength", `did you mean "maxLength"?`},
		`{"pattern":"/^[a-z]+$/i"}`:                                    {"/pattern", "slashes"},
		`{"pattern":"\bcat\b"}`:                                        {"/pattern", "backspace"},
		`{"pattern":"^\\\\d+$"}`:                                       {"/pattern", "not four"},
		`{"type":"string","nullable":"true"}`:                          {"/nullable", "without quotes"},
		`{"type":"string","minLenght":3}`:                              {"/minLenght", `"minLength"?`},
		`{"type":"integer","min":3}`:                                   {"/min", `"minimum"?`},
		`{"type":"array","min":3}`:                                     {"/min", `"minItems"?`},
		`{"type":"array","max_length":3}`:                              {"/max_length", `"maxItems"?`},
		`{"type":"ARRAY","min_items":"3"}`:                             {"/min_items", `"minItems"?`},
		`{"type":"string","regex":"a"}`:                                {"/regex", `"pattern"?`},
		`{"type":"string","choices":["a"]}`:                            {"/choices", `"enum"?`},
		`{"type":"object","additonalProperties":false}`:                {"/additonalProperties", `"additionalProperties"?`},
		`{"type":"object","property_ordering":["a"]}`:                  {"/property_ordering", `"propertyOrdering"?`},
		`{"type":"object","propertyOrdering":"a"}`:                     {"/propertyOrdering", "not a list of names"},
		property(`{"any_of":[{"type":"null"}]}`):                       {"/properties/p/any_of", `"anyOf"?`},
		property(`{"ref":"#/defs/a"}`):                                 {"/properties/p/ref", `"$ref"?`},
		`{"type":"string","format":"datetime"}`:                        {"/format", `"date-time"?`},
		`{"type":"array","maxLength":3}`:                               {"/maxLength", `"maxItems"?`},
		`{"type":"array","pattern":"a"}`:                               {"/pattern", `move it into "items"`},
		`{"type":"object","city":{"type":"string"}}`:                   {"/city", `move it into "properties"`},
		`{"name":"f","parameters":{"type":"object"},"required":["a"]}`: {"/parameters", "if this is the schema"},
		`{"properties":{"userId":{}},"required":["user_id"]}`:          {"/required", `"userId"?`},
		`{"properties":{"additionalProperties":false}}`:                {"/properties", `move it out of "properties"`},
		`{"type":"string","enum":["a"],"nullable":true}`:               {"/nullable", "add null to the enum"},
		`{"enum":["a"],"nullable":true}`:                               {"/nullable", "add null to the enum"},
		`{"type":"string","enum":["a",null]}`:                          {"/enum", `add "null" to "type"`},

		`{"name":"Ana","age":3}`:          {"", "an example of the output"},
		`{"title":"t"}`:                   {"", `does it lack "type"?`},
		`{"$defs":{"a":{"type":"null"}}}`: {"", `add a "$ref"`},

		property(`{"enum":["a"],"type":"array"}`):                                                 {"/properties/p/enum", `"p" can never be written, because the type here is array, and the enum has "a"; if it is about the items, move "enum" into "items"`},
		property(`{"type":"integer","enum":["1"]}`):                                               {"/properties/p/enum", "without quotes"},
		property(`{"type":"string","const":1}`):                                                   {"/properties/p/const", "in quotes"},
		property(`{"enum":[]}`):                                                                   {"/properties/p/enum", "the enum is empty"},
		property(`{"type":"number","minimum":2,"maximum":1}`):                                     {"/properties/p/maximum", "swap them"},
		property(`{"type":"string","format":"uuid","maxLength":9}`):                               {"/properties/p/maxLength", "can never be written"},
		property(`{"type":"object","required":["b"],"additionalProperties":false}`):               {"/properties/p/additionalProperties", "can never be written"},
		`{"allOf":[` + closed + `,{"properties":{"b":{}}}]}`:                                      {"/allOf/1/properties/b", `"unevaluatedProperties"`},
		`{"additionalProperties":false,"anyOf":[{"properties":{"b":{}}}]}`:                        {"/anyOf/0/properties/b", `"b" can never be written`},
		`{"additionalProperties":false,"$ref":"#/$defs/a","$defs":{"a":{"properties":{"b":{}}}}}`: {"/$defs/a/properties/b", `"b" can never be written`},
	} {
		if warnings := compile(t, schema).Warnings(); assert.Len(t, warnings, 1, schema) {
			assert.Equal(t, want[0], warnings[0].Pointer, schema)
			assert.ErrorContains(t, warnings[0], want[1], schema)
		}
	}
	warnings := compile(t, `{"river":{"type":"string"}}`).Warnings()
	require.NotEmpty(t, warnings)
	assert.ErrorContains(t, warnings[0], `put them into {"type": "object", "properties"`)
}

func TestWhatIsHarmlessGivesNoWarning(t *testing.T) {
	for _, schema := range []string{
		`true`, `{}`, `{"$schema":"https://json-schema.org/draft/2020-12/schema"}`,
		`{"type":"string","x-max-length":3,"_format":"date","$comment":"c","example":"e","readonly":true,"decription":"d","enumNames":["A"],"contentMediaType":"text/html"}`,
		`{"type":"object","discriminator":{"propertyName":"k"},"xml":{"name":"n"},"example":{"type":"string"},"x-ui":{"type":"object"},"propertyOrder":2,"strict":true}`,
		`{"type":"integer","format":"int64","minimum":0,"min":0,"minimal":true,"minLength":0,"additionalProperties":false,"required":[]}`,
		`{"type":"object","properties":{"min":{},"maxlength":{},"any_of":{},"additionalProperties":{},"no":false,"never":{"not":{}}}}`,
		`{"type":"string","enum":["a",null],"nullable":true}`,
		`{"pattern":"/api/v"}`, `{"pattern":"^[^\u0000-\b]$"}`, `{"pattern":"^C:\\\\data\\\\\\d+$"}`, `{"type":"integer","format":"uint32","minimum":0}`,
		`{"type":"object","address":{"type":"string"},"properties":{"a":{"$ref":"#/address"}}}`,
		`{"type":"null","$defs":{"unused":{"maxlength":1}}}`,
		`{"properties":{"a":{},"b":{}},"additionalProperties":false,"oneOf":[{"properties":{"a":{"const":1}}},{"required":["b"]}],"if":{"properties":{"c":{}}}}`,
		`{"properties":{"whole":{"$ref":"#/$defs/a"},"part":{"$ref":"#/$defs/a","additionalProperties":false}},"$defs":{"a":{"properties":{"b":{}}}}}`,
		`{"allOf":[{"properties":{"b":{}}}],"patternProperties":{"^b":{}},"additionalProperties":false}`,
	} {
		assert.Empty(t, compile(t, schema, grammar.ClosedObjects()).Warnings(), schema)
	}
	assert.Empty(t, compile(t, `{"properties":{"a":{"type":"string","x-quote":true,"minLength":9}}}`, grammar.Source("short")).Warnings())
}

func TestWarningsAreSafeForConcurrentUse(t *testing.T) {
	g := compile(t, `{"properties":{"a":{"type":"integer","enum":["1"]},"b":{"maxlength":1}}}`)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			assert.Len(t, g.Warnings(), 2)
			assert.True(t, g.IsComplete(`{"b":[1]}`))
		})
	}
	wg.Wait()
}

func TestPastTheLimitOnWorkOnlyTheKeywordsAreLookedAt(t *testing.T) {
	var properties []string
	for i := range 2000 {
		properties = append(properties, fmt.Sprintf(`"p%d":{"type":"number","minimum":2,"maximum":1}`, i))
	}
	g := compile(t, `{"items":{"properties":{`+strings.Join(properties, ",")+`},"max":1}}`, grammar.WithLimits(grammar.Limits{Work: 50_000}))
	warnings := g.Warnings()
	assert.Less(t, len(warnings), 2000)
	assert.Equal(t, "/items/properties/p0/maximum", warnings[0].Pointer)
	assert.Equal(t, "/items/max", warnings[len(warnings)-1].Pointer)
}
