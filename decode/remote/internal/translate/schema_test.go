package translate_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/remote/internal/translate"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/portable"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func sent(t *testing.T, g *grammar.Grammar, to translate.Server) translate.Constraint {
	t.Helper()
	c, err := translate.Grammar(g, to)
	require.NoError(t, err)
	return c
}

func TestSchemas(t *testing.T) {
	const sglang, llama = translate.SGLang, translate.LlamaCpp
	const anything = `{"type":["object","array","string","number","boolean","null"]}`
	for _, c := range []struct {
		to           translate.Server
		source, want string
	}{
		{sglang, `true`, `{}`},
		{sglang, `{"type":"object","properties":{"a":{"type":["integer","null"],"exclusiveMinimum":0.5,"multipleOf":3,"description":"An a."}}}`,
			`{"type":"object","properties":{"a":{"type":["integer","null"],"minimum":1,"description":"An a."}},"additionalProperties":true}`},
		{sglang, `{"type":"array","uniqueItems":true,"contains":{"const":1}}`, `{"type":"array","items":{},"minItems":1}`},
		{sglang, `{"allOf":[{"enum":["a","b","c"]},{"not":{"const":"b"}}]}`, `{"type":"string","enum":["a","c"]}`},
		{sglang, `{"type":"string","format":"postcode"}`, `{"type":"string"}`},
		{sglang, `{"type":"string","format":"date","maxLength":10}`, `{"type":"string","format":"date"}`},
		{sglang, `{"type":"string","pattern":"^\\d+$","maxLength":5}`, `{"type":"string","pattern":"^[0-9]{1,5}$"}`},
		{sglang, `{"type":"number","minimum":0,"maximum":1}`, `{"type":"number"}`},
		{sglang, `{"enum":[0.5,2]}`, `{"type":"number","enum":[0.5,2]}`},
		{sglang, `{"enum":[0.1,2]}`, `{"type":"number"}`},
		{sglang, `{"type":"object","patternProperties":{"^[0-9]+$":{"type":"null"}},"additionalProperties":false}`,
			`{"type":"object","patternProperties":{"^[0-9]+$":{"type":"null"}},"additionalProperties":false}`},
		{sglang, `{"$schema":"http://json-schema.org/draft-04/schema#","type":"array","items":[{"type":"integer","maximum":3,"exclusiveMaximum":true},{"type":"null"}],"additionalItems":false}`,
			`{"type":"array","prefixItems":[{"type":"integer","maximum":2},{"type":"null"}],"items":false,"maxItems":2}`},

		{llama, `true`, anything},
		{llama, `{"type":"array","items":{}}`, `{"type":"array","items":` + anything + `}`},
		{llama, `{"type":"array","items":false}`, `{"type":"array","items":{"type":"null"},"maxItems":0}`},
		{llama, `{"type":"array","prefixItems":[{"type":"null"},{"type":"string"}],"items":false}`, `{"type":"array","items":{"type":["string","null"]},"maxItems":2}`},
		{llama, `{"type":"array","prefixItems":[{"type":"null"},{"type":"string"}],"items":false,"minItems":2}`,
			`{"type":"array","prefixItems":[{"type":"null"},{"type":"string"}],"minItems":2,"maxItems":2}`},
		{llama, `{"type":"array","items":{"$ref":"#"}}`, `{"type":"array","items":{"$ref":"#/$defs/d1"},"$defs":{"d1":{"type":"array","items":{"$ref":"#/$defs/d1"}}}}`},
		{llama, `{"type":"string","pattern":"^(ab|cd|ef){1,500}$"}`, `{"type":"string","pattern":"^(ab|cd|ef){1,500}$"}`},
		{llama, `{"type":"string","pattern":"^[\"a]$"}`, `{"type":"string","pattern":"^(a|[\\x5C][\"])$"}`},
		{llama, `{"type":"string","minLength":1,"maxLength":70000}`, `{"type":"string","minLength":1}`},
		{llama, `{"type":"integer","minimum":1010}`, `{"type":"integer"}`},
		{llama, `{"type":"object","properties":{"$ref":{"type":"null"}},"additionalProperties":false}`, `{"type":"object","additionalProperties":{"type":"null"}}`},
	} {
		assert.Equal(t, c.want, sent(t, schema(c.source), c.to).Text, c.source)
	}
	assert.Equal(t, `{"type":"integer"}`, sent(t, must(grammar.For[int]()), llama).Text)
	assert.Equal(t, `{"type":"object","properties":{"a":{}},"additionalProperties":false}`,
		sent(t, schema(`{"type":"object","allOf":[{"properties":{"a":{}}}]}`, grammar.ClosedObjects()), sglang).Text)
}

// XGrammar matches a pattern against the whole string.
func TestAPatternIsAnchoredAndPadded(t *testing.T) {
	for _, s := range append(schemaPatternSamples(60), sample{"a name", schema(`{"type":"string","pattern":"^[A-Z]"}`), []string{`"Maria Silva"`, `"maria"`}}) {
		text := sent(t, s.grammar, translate.VLLM).Text
		portable.Walk(must(jsonvalue.Parse(text)), func(v *jsonvalue.Value) {
			if p := v.Get("pattern"); p != nil {
				assert.Regexp(t, `(?s)^\^.*\$$`, p.Text)
			}
		})
		read := schema(text)
		for _, value := range s.texts {
			if want := s.grammar.IsComplete(value); want || s.name == "a name" {
				require.Equal(t, want, read.IsComplete(value), "%s under %s, sent as %s", value, s.name, text)
			}
		}
	}
}

func TestAFormatIsSentAsAPatternOfOurOwn(t *testing.T) {
	for format, texts := range map[string][2]string{
		"date-time": {"2024-02-29t23:59:60.5z", "2023-02-29T00:00:00Z"},
		"email":     {`"a b"@[IPv6:::1]`, "a b@c"},
		"hostname":  {"Example.COM", "a_b"},
		"ipv6":      {"::ffff:1.2.3.4", "g"},
		"uri":       {"s3://[::1]:80/a%20b?c#d", "no scheme"},
	} {
		read := schema(sent(t, schema(`{"type":"string","format":"`+format+`"}`), translate.VLLM).Text, grammar.FormatsAsAnnotations())
		assert.NoError(t, read.Check(jsonvalue.Quote(texts[0])), format)
		assert.False(t, read.IsComplete(jsonvalue.Quote(texts[1])), format)
	}
	assert.False(t, schema(sent(t, must(grammar.For[time.Time]()), translate.LlamaCpp).Text).IsComplete(`"noon T12:00:00"`))
}

func TestSchemasLoseNoValue(t *testing.T) {
	t.Parallel()
	var valid, invalid, caught int
	for seed := range uint64(150) {
		v, i, c := checkSchema(t, seed)
		valid, invalid, caught = valid+v, invalid+i, caught+c
	}
	assert.Greater(t, valid, 10_000)
	assert.Greater(t, caught, invalid/2, "most invalid values are still refused")
}

func FuzzSchemasLoseNoValue(f *testing.F) {
	f.Add(uint64(0))
	f.Fuzz(func(t *testing.T, seed uint64) { checkSchema(t, seed) })
}

var plainKeywords = strings.Fields(`type enum anyOf $ref $defs properties required additionalProperties patternProperties minProperties
	maxProperties items prefixItems minItems maxItems pattern format minLength maxLength minimum maximum`)

func checkSchema(t *testing.T, seed uint64) (valid, invalid, caught int) {
	r := fixture.NewRandom(seed)
	source, opts := r.Schema(3), []grammar.Option{grammar.ClosedObjects()}[:seed%2]
	g, err := grammar.JSONSchema([]byte(source), opts...)
	if err != nil {
		return 0, 0, 0
	}
	for _, to := range []translate.Server{translate.VLLM, translate.LlamaCpp} {
		text := sent(t, g, to).Text
		portable.Walk(must(jsonvalue.Parse(text)), func(v *jsonvalue.Value) {
			for _, keyword := range v.Items {
				require.Contains(t, plainKeywords, keyword.Key, text)
			}
		})
		read := schema(text, grammar.ClosedObjects()) // as engines close them
		for range 100 {
			switch value := r.Value(3); {
			case !g.IsComplete(value):
				if invalid++; !read.IsComplete(value) {
					caught++
				}
			case to == translate.LlamaCpp && strings.Contains(value, `\`): // its patterns are for the spelling
			default:
				valid++
				require.NoError(t, read.Check(value), "%s\n%s\n%s", value, source, text)
			}
		}
	}
	return valid, invalid, caught
}

func TestLargeSchemasStaySmall(t *testing.T) {
	t.Parallel()
	var dependencies, properties, branches, doubling []string
	for i := range 8 {
		dependencies = append(dependencies, fmt.Sprintf(`"p%d":["q%[1]d"]`, i))
		properties = append(properties, fmt.Sprintf(`"p%d":{"type":"string"},"q%[1]d":{"type":"integer"}`, i))
	}
	text := sent(t, schema(`{"type":"object","properties":{`+strings.Join(properties, ",")+`},"dependentRequired":{`+strings.Join(dependencies, ",")+`}}`), translate.VLLM).Text
	assert.Less(t, len(text), 1000)
	assert.False(t, schema(text).IsComplete(`{"p1":1}`))

	for i := range 300 {
		branches = append(branches, fmt.Sprintf(`{"properties":{"kind":{"const":"k%d"},"v%[1]d":{"type":"null"}},"required":["kind","v%[1]d"]}`, i))
		doubling = append(doubling, fmt.Sprintf(`"d%d":{"type":"object","properties":{"a":{"$ref":"#/$defs/d%d"},"b":{"$ref":"#/$defs/d%[2]d"}}}`, i, i+1))
	}
	union := schema(sent(t, schema(`{"type":"object","oneOf":[`+strings.Join(branches, ",")+`]}`), translate.VLLM).Text)
	assert.True(t, union.IsComplete(`{"kind":"k7","v7":null}`))
	assert.False(t, union.IsComplete(`{"kind":"k7","v8":null}`))

	text = sent(t, schema(`{"$ref":"#/$defs/d0","$defs":{`+strings.Join(doubling, ",")+`,"d300":true}}`), translate.VLLM).Text
	assert.Less(t, len(text), 30_000)
}

func TestLlamaCppIsSentNoObjectBeyondItsRules(t *testing.T) {
	var properties []string
	for i := range 60 {
		properties = append(properties, fmt.Sprintf(`"%02d is a key of some length":{"type":"null"}`, i))
	}
	source := `{"type":"object","properties":{` + strings.Join(properties, ",") + `},"additionalProperties":{"type":"string"}}`
	assert.Equal(t, `{"type":"object","additionalProperties":{"type":["string","null"]}}`, sent(t, schema(source), translate.LlamaCpp).Text)
}

func TestAnnotationsAreNotRepeatedWithoutEnd(t *testing.T) {
	var properties []string
	for i := range 1000 {
		properties = append(properties, fmt.Sprintf(`"p%d":{"$ref":"#/$defs/d"}`, i))
	}
	g := schema(`{"properties":{` + strings.Join(properties, ",") + `},"$defs":{"d":{"description":"` + strings.Repeat("a", 100_000) + `"}}}`)
	assert.Less(t, len(sent(t, g, translate.VLLM).Text), 2<<20)
}

func TestArguments(t *testing.T) {
	g := schema(`{"type":"object","additionalProperties":false,"required":["name"],"$defs":{"unit":{"enum":["C","F"],"description":"The unit."}},"properties":{
		"name":{"type":"string","pattern":"^[A-Z]","description":"Who."},
		"unit":{"$ref":"#/$defs/unit","default":"C"},
		"when":{"type":"string","format":"date-time"},
		"tags":{"type":"array","uniqueItems":true,"items":{"type":"number","maximum":1,"description":"A share."}},
		"mode":{"oneOf":[{"const":"r","title":"read"},{"const":"w","title":"write"}]}}}`)
	c, err := translate.Arguments(g, translate.SGLang)
	require.NoError(t, err)
	assert.JSONEq(t, `{"type":"object","additionalProperties":false,"required":["name"],"properties":{
		"name":{"type":"string","description":"Who. (matches /^[A-Z]/)"},
		"unit":{"type":"string","enum":["C","F"],"description":"The unit.","default":"C"},
		"when":{"type":"string","format":"date-time"},
		"tags":{"type":"array","items":{"type":"number","description":"A share. (at most 1)"},"description":"(no item twice)"},
		"mode":{"type":"string","enum":["r","w"],"description":"(\"r\": read; \"w\": write)"}}}`, c.Text)

	for _, source := range []string{`true`, `{"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `{"additionalProperties":{"type":"string"}}`} {
		c, err := translate.Arguments(schema(source), translate.OpenAI)
		require.NoError(t, err)
		assert.Regexp(t, `^\{"type":"object","properties":`, c.Text)
		assert.False(t, c.Strict)
	}
}
