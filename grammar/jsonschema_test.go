package grammar_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

func compile(t testing.TB, schema string, opts ...grammar.Option) *grammar.Grammar {
	g, err := grammar.JSONSchema([]byte(schema), opts...)
	require.NoError(t, err, schema)
	return g
}

// A statusCase lists texts by the status that they have under a schema.
type statusCase struct {
	schema                    string
	complete, prefix, invalid []string
}

func texts(list ...string) []string { return list }

func checkStatuses(t *testing.T, cases map[string]statusCase, opts ...grammar.Option) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			g := compile(t, c.schema, opts...)
			for want, list := range [...][]string{grammar.Invalid: c.invalid, grammar.Prefix: c.prefix, grammar.Complete: c.complete} {
				for _, text := range list {
					assert.Equal(t, grammar.Status(want).String(), g.Status(text).String(), "%s: %v", text, g.Check(text))
				}
			}
		})
	}
}

func TestSpelling(t *testing.T) {
	var deep any = 1
	for range 60 {
		deep = []any{deep}
	}
	indented, err := json.MarshalIndent(deep, "", "        ")
	require.NoError(t, err)
	checkStatuses(t, map[string]statusCase{
		"whitespace": {`{}`,
			texts(`{"a": [1, 2]}`, " \r\n{\t\"a\" : [ ] }", string(indented)), nil,
			texts(`{} `, `1 `, `"" `, "["+strings.Repeat(" ", 200), `[1,]`, `{,`, `[1 2`, `tru `)},
		"characters": {`{"type":"string"}`,
			texts(`"\ud83e\uDDA9"`, "\"\x7f\""), texts("\"\xf0\x9f", `"\ud83e\`),
			texts("\"\xc0", "\"\xed\xa0", "\"\xf4\x90", "\"\x80", `"\udc`, `"\ud83e"`, `"\ud83e\u0`)},
		"a part of a character": {`{"type":"string","pattern":"^é$"}`,
			texts(`"\u00E9"`), texts("\"\xc3", `"\u00e`), texts("\"\xc4", `"\u01`, `"\n`, `"\ud`)},
		"one spelling": {`{"properties":{"a\n":{"enum":["é\u0001",1.5,1e-7,{"x":1,"y":[2]}]}},"additionalProperties":false}`,
			texts(`{"a\n":"é\u0001"}`, `{"a\n":1.50}`, `{"a\n":1e-07}`, `{"a\n":{"y":[2.0], "x":1}}`), nil,
			texts(`{"\`, `{"a\u`, `{"a\n":"\`, `{"a\n":{"x":1}`)},
		"no key twice": {`{"properties":{"a":true}}`,
			texts(`{"b":{"b":1},"bb":1}`), texts(`{"a":1,"a`), texts(`{"a":1,"\u0061"`, `{"b":1,"\u0062"`)},
		"an exponent rescues nothing": {`{"type":"number","minimum":0.001,"maximum":5}`,
			texts(`4e-2`, `0.5E+1`), texts(`0.00`, `5e`), texts(`7`, `5.1`, `0.000`, `4e1`, `4e-4`, `-`)},
		"integers": {`{"type":"integer"}`,
			texts(`1.0`, `1e+16`, `10e-1`, `-0`), texts(`1e-`), texts(`1.5`, `1e-1`)},
		"integers of draft 4": {`{"$schema":"http://json-schema.org/draft-04/schema#","type":"integer"}`, texts(`1`), nil, texts(`1.`, `1e`)},
		"beyond 2^53": {`{"type":"integer","exclusiveMinimum":9007199254740992,"maximum":9007199254740999,"multipleOf":3}`,
			texts(`9007199254740993`), nil, texts(`9007199254740992`, `9007199254740994`, `8`)},
		"caps leave a needed digit": {`{"exclusiveMinimum":4,"maximum":1e200,"type":"number"}`,
			texts("1"+strings.Repeat("0", 200), "4."+strings.Repeat("0", 200)+"1"), nil, texts("4." + strings.Repeat("0", 400))},
	})
}

func TestNoDeadEnds(t *testing.T) {
	cases := map[string]statusCase{
		"a key that nothing fits": {`{"properties":{"a":true,"b":{"type":"string","minLength":2,"maxLength":1}},"additionalProperties":false}`,
			texts(`{"a":1}`), nil, texts(`{"b`, `{"a":1,`)},
		"a member that never ends": {`{"properties":{"a":{"$ref":"#/$defs/x"}},"$defs":{"x":{"type":"object","required":["x"],"properties":{"x":{"$ref":"#/$defs/x"}}}}}`,
			texts(`{"ab":1}`), nil, texts(`{"a"`)},
		"room for the required": {`{"required":["a"],"maxProperties":2}`, texts(`{"x":1,"a":1}`), nil, texts(`{"x":1,"y`, `{"a":1,"x":1,`)},
		"keys run out": {`{"patternProperties":{"^[xy]z$":true},"additionalProperties":false}`,
			texts(`{"xz":1,"yz":1}`), nil, texts(`{"xz":1,"x`, `{"xz":1,"\u0078`, `{"xz":1,"yz":1,`)},
		"patterns that conflict": {`{"patternProperties":{"^a":{"type":"string"},"b":{"type":"null"}}}`,
			texts(`{"a":"","b":null}`), nil, texts(`{"ab`)},
		"unique names": {`{"items":{"enum":["red","rose",true]},"uniqueItems":true}`,
			texts(`["rose",true,"red"]`), nil, texts(`["red","re`, `[true,t`, `["red","rose",true,`)},
		"unique numbers": {`{"items":{"type":"integer","minimum":1,"maximum":2},"uniqueItems":true}`,
			texts(`[2,1]`), nil, texts(`[1.0,1`, `[1,2,`)},
		"unique objects": {`{"items":{"type":"object"},"uniqueItems":true}`,
			texts(`[{"a":1},{"a":true}]`), nil, texts(`[{"a":1,"b":"é"},{"b":"\u00e9","a":1.0}`)},
		"contains": {`{"contains":{"const":1},"minContains":2,"maxContains":2,"maxItems":3,"items":{"enum":[0,1]}}`,
			texts(`[1,0,1]`), nil, texts(`[0,0`, `[1,1,1`, `[1]`)},
		"pattern and length": {`{"pattern":"^(ab)+$|^c+d$","minLength":3,"maxLength":3}`, texts(`"ccd"`), nil, texts(`"a`, `"cd`, `"ccc`)},
		"exactly one":        {`{"oneOf":[{"required":["a"]},{"required":["b"]}],"type":"object"}`, texts(`{"b":1}`), nil, texts(`{"a":1,"b"`, `{}`)},
		"closed branches": {`{"oneOf":[{"properties":{"a":true,"c":true},"additionalProperties":false},{"properties":{"b":true,"c":true},"additionalProperties":false}]}`,
			texts(`{"c":1,"a":1}`), nil, texts(`{"c":1}`, `1`)},
		"a condition": {`{"if":{"properties":{"k":{"const":1}},"required":["k"]},"then":{"properties":{"v":{"type":"string"}}}}`,
			texts(`{"v":0,"k":2}`, `{"v":"","k":1}`), nil, texts(`{"k":1,"v":0`, `{"v":0,"k":1}`)},
		"unevaluated": {`{"anyOf":[{"properties":{"a":{"type":"null"}}},{"properties":{"b":true}}],"unevaluatedProperties":false}`,
			texts(`{"a":null,"b":1}`), nil, texts(`{"c`, `{"a":1`)},
		"nullable": {`{"type":"string","nullable":true}`, texts(`null`, `""`), nil, texts(`1`)},
	}
	checkStatuses(t, cases)
	for name, c := range cases {
		assert.False(t, compile(t, c.schema).MayDeadEnd(), name)
	}
}

func TestTangledLogicIsStillEnforced(t *testing.T) {
	var dependencies []string
	for i := range 30 {
		dependencies = append(dependencies, fmt.Sprintf(`"k%d":["v%d"]`, i, i))
	}
	g := compile(t, `{"dependentRequired":{`+strings.Join(dependencies, ",")+`}}`)
	assert.True(t, g.MayDeadEnd())
	assert.Equal(t, grammar.Complete, g.Status(`{"k0":1,"k29":1,"v29":1,"v0":1}`))
	assert.Equal(t, grammar.Invalid, g.Status(`{"k0":1,"k29":1,"v0":1}`))
}

func TestUniqueItemsOfTheirOwnKind(t *testing.T) {
	const pairs = `,"uniqueItems":true,"minItems":2,"items":{"$ref":"#"}}`
	checkStatuses(t, map[string]statusCase{
		"two to start from": {`{"type":["array","boolean"]` + pairs, texts(`[true,[true,false]]`), nil, texts(`[true]`)},
		"only one":          {`{"type":["array","null"]` + pairs, texts(`null`), nil, texts(`[`)},
	})
}

func TestDeclaredOrder(t *testing.T) {
	checkStatuses(t, map[string]statusCase{
		"open": {`{"properties":{"z":true,"m":true,"a":true},"required":["m"]}`,
			texts(`{"z":1,"m":1,"a":1,"x":1}`, `{"m":1}`), nil, texts(`{"a`, `{"x`, `{"m":1,"z"`, `{"m":1,"x":1,"a"`)},
		"as written": {`{"allOf":[{"properties":{"z":true}}],"properties":{"a":true}}`, texts(`{"z":1,"a":1}`), nil, texts(`{"a":1,"z"`)},
		"enough are left": {`{"properties":{"a":true,"b":true,"c":true},"additionalProperties":false,"minProperties":2}`,
			texts(`{"a":1,"c":1}`), nil, texts(`{"c`, `{"b":1}`)},
	}, grammar.DeclaredOrder())
}

func TestCompact(t *testing.T) {
	checkStatuses(t, map[string]statusCase{"any": {`{}`, texts(`{"a b":[1,2]}`), nil, texts(` `, `{ `, `[1, `, `[1 `)}}, grammar.Compact())
}

func TestClosedObjects(t *testing.T) {
	checkStatuses(t, map[string]statusCase{
		"plain":         {`{"properties":{"a":{"properties":{}}},"required":["r"]}`, texts(`{"a":{},"r":1}`), nil, texts(`{"b`, `{"a":{"`)},
		"no properties": {`{"type":"object"}`, texts(`{"x":1}`), nil, nil},
		"says so":       {`{"properties":{"a":true},"additionalProperties":true}`, texts(`{"x":1}`), nil, nil},
		"after allOf":   {`{"allOf":[{"properties":{"a":true}},{"properties":{"b":true}}]}`, texts(`{"a":1,"b":1}`), nil, texts(`{"c`)},
		"not in not":    {`{"not":{"properties":{"a":true},"required":["a"]},"type":"object"}`, texts(`{"b":1}`), nil, texts(`{"b":1,"a"`)},
		"not in if": {`{"if":{"properties":{"a":{"const":1}}},"then":{"required":["b"]}}`,
			texts(`{"a":1,"b":1,"c":1}`), nil, texts(`{"a":1,"c":1}`)},
		"not in what oneOf excludes": {`{"oneOf":[{"properties":{"a":true}},{"properties":{"b":true},"required":["b"]}]}`,
			texts(`{"a":1}`), nil, texts(`{"b`)},
	}, grammar.ClosedObjects())
}

func TestLargeSchemas(t *testing.T) {
	var names, members, branches []string
	for i := range 20_000 {
		names = append(names, fmt.Sprintf(`"k%d"`, i))
		members = append(members, names[i]+":{}")
	}
	for _, name := range names[:1000] {
		branches = append(branches, `{"type":"object","properties":{"name":{"const":`+name+`}},"required":["name"]}`)
	}
	list, object := "["+strings.Join(names, ",")+"]", "{"+strings.Join(members, ",")+"}"
	checkStatuses(t, map[string]statusCase{
		"enum":   {`{"enum":` + list + `}`, texts(`"k19999"`), nil, texts(`"k20000`)},
		"keys":   {`{"properties":` + object + `,"required":` + list + `}`, texts(object), nil, texts(`{"k1":1}`)},
		"open":   {`{"type":"object"}`, texts(object), nil, nil},
		"unique": {`{"uniqueItems":true}`, texts(list), nil, texts(list[:len(list)-1] + `,"k7"`)},
		"numbers": {`{"uniqueItems":true,"items":{"type":"integer","minimum":0,"maximum":99999}}`,
			texts(strings.NewReplacer(`"`, "", "k", "").Replace(list)), nil, nil},
		"oneOf":  {`{"oneOf":[` + strings.Join(branches, ",") + `]}`, texts(`{"name":"k999"}`), nil, texts(`{"name":"k1000`)},
		"counts": {`{"maxItems":1e12,"items":{"minLength":70000,"maxLength":70000}}`, texts(`["` + strings.Repeat("é", 70000) + `"]`), nil, texts(`[""`)},
	})
}

func TestCheckExplainsJSON(t *testing.T) {
	g := compile(t, `{"type":"object","required":["id"],"additionalProperties":false,"properties":{
		"id":{"type":"integer","minimum":1,"maximum":99},
		"a/b":{"type":"array","uniqueItems":true,"items":{"enum":["x","y"]}},
		"day":{"type":["string","null"],"format":"date"}}}`)
	for text, want := range map[string]grammar.TextError{
		`[`:               {Offset: 0, Expected: "an object"},
		`{"x`:             {Offset: 2, Expected: `"a/b", "day" or "id"`},
		`{"id":100`:       {Offset: 8, Pointer: "/id", Expected: "an integer that is at least 1 and at most 99, ',' or '}'"},
		`{"day":null}`:    {Offset: 11, Expected: `',', since "id" is required`},
		`{"day":1`:        {Offset: 7, Pointer: "/day", Expected: "a string that fits the format date or null"},
		`{"a/b":["x","x"`: {Offset: 13, Pointer: "/a~1b/1", Expected: `"y", with no item repeated`},
		`{"id":5]`:        {Offset: 7, Expected: "',' or '}'"},
		`{"id":5,"id"`:    {Offset: 9, Expected: `a new key, and "id" is repeated`},
		`{"id":5,"i`:      {Offset: 9, Expected: `"a/b" or "day"`},
		`{"id"`:           {Status: grammar.Prefix, Offset: 5, Pointer: "/id", Expected: "':'"},
	} {
		var got *grammar.TextError
		require.ErrorAs(t, g.Check(text), &got)
		assert.Equal(t, want, grammar.TextError{Status: got.Status, Offset: got.Offset, Pointer: got.Pointer, Expected: got.Expected}, text)
	}
	open := compile(t, `{"properties":{"no":false,"e":{"const":"é"}}}`)
	for text, want := range map[string]string{
		`{"a":1,"a"`:                   `"a" is repeated`,
		`{"no"`:                        `does not allow "no"`,
		`{"e":"è"`:                     `found "è" at byte 7`,
		"[" + strings.Repeat(" ", 100): "72 bytes in a row",
		strings.Repeat("1", 200):       "as many digits as it may",
	} {
		assert.ErrorContains(t, open.Check(text), want)
	}
	assert.ErrorContains(t, compile(t, `{"uniqueItems":true}`).Check(`[{"a":1,"b":2},{"b":2,"a":1.0}]`), "an object that differs from the items before it")
	ordered := compile(t, `{"properties":{"a":{},"b":{},"c":{}},"additionalProperties":false}`, grammar.DeclaredOrder())
	assert.ErrorContains(t, ordered.Check(`{"b":1,"a":1}`), `"a" is repeated or out of order`)
	assert.ErrorIs(t, open.Check(strings.Repeat("[", 50000)), grammar.ErrLimit)
}

func TestStateKeepsLittleMoreThanTheText(t *testing.T) {
	const item = `{"a":"abab","b":[1,{"c":2}]},`
	s := compile(t, `{"items":{"anyOf":[{"required":["a"]},{"required":["b"]}],"properties":{"a":{"pattern":"^(ab)*$"}}}}`).Start()
	text := "[" + strings.Repeat(item, 20_000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.Equal(t, len(text), s.Feed(text))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(8*len(text)))
}

func FuzzAnyValueAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5E+3,true,null],"":{}}`, `"\ud83e\udda9\/é"`, `01`, `[1,]`} {
		f.Add(seed)
	}
	g := compile(f, `true`)
	f.Fuzz(func(t *testing.T, text string) {
		if g.Check(text) == nil {
			require.True(t, json.Valid([]byte(text)))
		}
		var value any
		if json.Unmarshal([]byte(text), &value) == nil && len(text) < 2000 {
			usual, err := json.Marshal(value)
			require.NoError(t, err)
			require.NoError(t, g.Check(string(usual)))
		}
	})
}
