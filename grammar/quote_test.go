package grammar_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/passage"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

const quotation = `{"type":"string","x-quote":true}`

// naivePassages lists the strings of up to some length that quote a source, with spaces and
// line feeds for whitespace. It tries every substring, and every way to write its spaces.
func naivePassages(source string, longest int) []string {
	all := map[string]bool{}
	var respace func(done, rest string)
	respace = func(done, rest string) {
		word, after, hasSpace := strings.Cut(rest, " ")
		switch {
		case utf8.RuneCountInString(done+rest) > longest:
		case !hasSpace:
			all[done+word] = true
		default:
			for _, space := range []string{" ", "\n"} {
				respace(done+word+space, after)
				respace(done+word+space, " "+after)
			}
		}
	}
	chars := []rune(strings.Join(strings.Fields(source), " "))
	for i := range chars {
		for j := i + 1; j <= min(len(chars), i+longest); j++ {
			if _, _, ok := passage.Find(source, string(chars[i:j])); ok {
				respace("", string(chars[i:j]))
			}
		}
	}
	var list []string
	for text := range all {
		list = append(list, text)
	}
	return list
}

func TestQuotationsEqualTheNaiveTwin(t *testing.T) {
	r := fixture.NewRandom(15)
	alphabet := []string{"a", "b", "1", ".", " ", "\n", "東"}
	patterns := []string{``, ``, `1`, `^[ab ]+$`, `^\S+$`, `a\s\sb`, `^[^ ]*$`, `^.{3}$`, `^(\w+\n {2})*\w+$`, `\.$`, `^\w(  )*\w`}
	compiled := 0
	for range 400 {
		var source string
		for range r.IntN(24) {
			source += r.Pick(alphabet)
		}
		pattern, least, most := r.Pick(patterns), r.IntN(2)*r.IntN(6), 1+r.IntN(7)
		schema := fmt.Sprintf(`{"type":"string","x-quote":true,"pattern":%q,"minLength":%d,"maxLength":%d}`, pattern, least, most)
		re := regexp.MustCompile(pattern)
		values := slices.DeleteFunc(naivePassages(source, most), func(text string) bool {
			return utf8.RuneCountInString(text) < least || !re.MatchString(text)
		})
		g, err := grammar.JSONSchema([]byte(schema), grammar.Source(source))
		if len(values) == 0 {
			require.ErrorIs(t, err, grammar.ErrUnsatisfiable, "%s of %q", schema, source)
			continue
		}
		require.NoError(t, err, "%s of %q", schema, source)
		compiled++
		prefixes := map[string]bool{}
		for _, text := range values {
			for at := range text + "." {
				prefixes[text[:at]] = true
			}
		}
		for prefix := range prefixes {
			require.Equal(t, slices.Contains(values, prefix), g.IsComplete(jsonvalue.Quote(prefix)), "%q under %s of %q", prefix, schema, source)
			for _, char := range alphabet {
				require.Equal(t, prefixes[prefix+char], g.IsPrefix(`"`+jsonvalue.Spell(prefix+char)), "%q under %s of %q", prefix+char, schema, source)
			}
		}
	}
	assert.Greater(t, compiled, 150)
}

func TestQuotationsCombineWithOtherKeywords(t *testing.T) {
	const source = "Maria paid RM7.70 on 2018-02-03,\n\tnot 2018-13-03."
	tangled := `{"contains":{"const":1},"allOf":[{"contains":` + quotation + `}]}`
	for _, c := range []struct {
		schema            string
		complete, invalid []string
	}{
		{quotation, texts(`"Maria"`, `"7.70"`, `"03, not"`, `"\u004daria\u2003\npaid"`), texts(`""`, `" `, `"maria`, `"Mari"`, `"7"`, `"Maria "`, `"aria`)},
		{`{"type":["string","null"],"x-quote":true}`, texts(`null`, `"paid"`), texts(`"x`)},
		{`{"x-quote":false}`, texts(`"x"`), nil},
		{`{"$schema":"http://json-schema.org/draft-04/schema#","x-quote":true}`, texts(`1`, `"on"`), texts(`"x`)},
		{`{"x-quote":true,"format":"date"}`, texts(`"2018-02-03"`), texts(`"2018-1`, `"M`)},
		{`{"x-quote":true,"enum":["Maria","Ann","Mar"]}`, texts(`"Maria"`), texts(`"A`, `"Mar"`)},
		{`{"enum":["Maria","Ann"],"not":{"x-quote":true}}`, texts(`"Ann"`), texts(`"M`)},
		{`{"x-quote":true,"not":{"pattern":"^M"}}`, texts(`"paid"`), texts(`"M`)},
		{`{"anyOf":[` + quotation + `,{"const":"n/a"}]}`, texts(`"n/a"`, `"not"`), texts(`"na`)},
		{`{"oneOf":[` + quotation + `,{"type":"null"}]}`, texts(`"not"`, `null`), texts(`"na`)},
		{`{"x-quote":true,"anyOf":[{"pattern":"^M"},{"pattern":"^p"},{"pattern":"^R"},{"pattern":"^o"},{"pattern":"^x"}]}`, texts(`"on"`), texts(`"x`, `"n`)},
		{`{"items":{"x-quote":true,"pattern":"^[a-z]+$"},"uniqueItems":true}`, texts(`["on","not"]`), texts(`["on","o`)},
		{`{"items":{"type":"string","x-quote":true,"pattern":"^[a-z]+$"},"uniqueItems":true,"minItems":3}`, texts(`["on","not","paid"]`), texts(`["on","not","paid",`)},
		{`{"items":{"type":"string","x-quote":true,"pattern":"^[a-z]+$"},"uniqueItems":true,"minItems":4}`, texts(`1`), texts(`[`)},
		{`{"items":{"type":"string","x-quote":true,"pattern":"^Maria\\s+paid$"},"uniqueItems":true,"minItems":50}`, texts(`1`), texts(`["Maria paid","Maria paid`)},
		{`{"propertyNames":{"x-quote":true},"properties":{"Ann":true},"minProperties":2}`, texts(`{"on":1,"paid":2}`), texts(`{"A`, `{"on":1,"on"`)},
		{`{"properties":{"a":{"type":"string","x-quote":true,"format":"email"}}}`, texts(`{}`), texts(`{"a"`)},
		{tangled, texts(`[1,"Maria"]`), texts(`[1,"Ann"]`)},
	} {
		g := compile(t, c.schema, grammar.Source(source))
		assert.Empty(t, g.Warnings())
		for _, text := range c.complete {
			assert.NoError(t, g.Check(text), c.schema)
		}
		for _, text := range c.invalid {
			assert.Equal(t, grammar.Invalid, g.Status(text), "%s under %s", text, c.schema)
		}
	}
}

func TestQuotationErrors(t *testing.T) {
	required := func(property string) string {
		return `{"type":"object","required":["a"],"properties":{"a":` + property + `},"$defs":{"q":` + quotation + `}}`
	}
	for _, c := range []struct {
		schema, source, pointer, words string
		is                             error
	}{
		{`{"x-quote":"yes"}`, "a", "/x-quote", "expected a boolean", nil},
		{quotation, "é\xffa", "", "not valid UTF-8 at byte 2", nil},
		{quotation, strings.Repeat("a", 1000), "/x-quote", "Limits.Size", grammar.ErrLimit},
		{required(`{"x-quote":true,"type":"string","format":"date"}`), "no date", "/properties/a/x-quote", "the source has no such passage", grammar.ErrUnsatisfiable},
		{required(`{"$ref":"#/$defs/q"}`), " ", "/$defs/q/x-quote", "the source has no such passage", grammar.ErrUnsatisfiable},
		{required(`{"x-quote":true,"type":"string","minLength":3,"maxLength":2}`), "abc", "/properties/a/maxLength", "leaves no value", grammar.ErrUnsatisfiable},
		{`{"not":{"x-quote":true}}`, "a", "/not/x-quote", "no quotation", errors.ErrUnsupported},
		{`{"items":{"items":{"items":{"not":{"x-quote":true}}}}}`, "a", "/items/items/items/not/x-quote", "no quotation", errors.ErrUnsupported},
		{`{"patternProperties":{"a":{"items":{"not":{"x-quote":true}}}}}`, "a", "/patternProperties/a/items/not/x-quote", "no quotation", errors.ErrUnsupported},
	} {
		_, err := grammar.JSONSchema([]byte(c.schema), grammar.Source(c.source), grammar.WithLimits(grammar.Limits{Size: 1000}))
		e, ok := errors.AsType[*grammar.SchemaError](err)
		require.True(t, ok, "%s: %v", c.schema, err)
		assert.Equal(t, c.pointer, e.Pointer, c.schema)
		assert.ErrorContains(t, err, c.words)
		if c.is != nil {
			assert.ErrorIs(t, err, c.is)
		}
	}
	assert.ErrorContains(t, compile(t, quotation, grammar.Source("a")).Check(`"b"`), "a string quoted from the source")
}

func TestSearchingASourceIsBounded(t *testing.T) {
	schema := `{"type":"string","x-quote":true,"minLength":30000}`
	_, err := grammar.JSONSchema([]byte(schema), grammar.Source(strings.Repeat("東", 20_000)), grammar.WithLimits(grammar.Limits{AutomatonBytes: 1 << 20}))
	assert.ErrorIs(t, err, grammar.ErrLimit)
}

func TestQuotationWithoutASourceWarns(t *testing.T) {
	g := compile(t, `{"items":`+quotation+`}`)
	require.Len(t, g.Warnings(), 1)
	assert.Equal(t, "/items/x-quote", g.Warnings()[0].Pointer)
	assert.ErrorContains(t, g.Warnings()[0], "not enforced")
	assert.True(t, g.IsComplete(`["anything"]`))
}

func TestMinimalEscapesAllowOnlyTheUsualSpelling(t *testing.T) {
	escapes := texts(`\/`, `\"`, `\\`, `\b`, `\f`, `\n`, `\r`, `\t`, `\ud83e\udda9`)
	for r := range 0x101 {
		escapes = append(escapes, fmt.Sprintf(`\u%04x`, r), fmt.Sprintf(`\u%04X`, r))
	}
	usual := func(escape string) bool {
		var text string
		require.NoError(t, json.Unmarshal([]byte(`"`+escape+`"`), &text))
		return jsonvalue.Spell(text) == escape
	}
	allowed := slices.DeleteFunc(slices.Clone(escapes), func(escape string) bool { return !usual(escape) })
	g := compile(t, `true`, grammar.MinimalEscapes())
	for _, escape := range escapes {
		for n := 1; n <= len(escape); n++ {
			want := slices.ContainsFunc(allowed, func(other string) bool { return strings.HasPrefix(other, escape[:n]) })
			require.Equal(t, want, g.IsPrefix(`"`+escape[:n]), escape[:n])
			require.Equal(t, want, g.IsPrefix(`{"`+escape[:n]), escape[:n])
		}
	}
	// No digit has a usual escape, so even the backslash would be a dead end.
	assert.False(t, compile(t, `{"pattern":"^\\d+$"}`, grammar.MinimalEscapes()).IsPrefix(`"\`))
}
