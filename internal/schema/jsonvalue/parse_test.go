package jsonvalue

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestErrorsNameThePlace(t *testing.T) {
	var wide string
	for i := range 40 {
		wide += fmt.Sprintf(`"k%d":0,`, i)
	}
	for source, want := range map[string]string{
		"{\n  \"é\": x}":           `line 2, column 8: found 'x', expected a value`,
		"[1,\r\n]":                 `line 1, column 3: a trailing comma: JSON allows no comma before ']'`,
		"{'a': 1}":                 "line 1, column 2: JSON has no single quotes",
		"{“a”: 1}":                 "no curly quotes",
		"[None]":                   "true, false and null",
		"# a\n1":                   "no comments",
		"```json\n1":               "Markdown fence",
		"[1 // one\n]":             "line 1, column 4: JSON has no comments",
		`{"a":1,"\u0061":2}`:       `the key "a" is repeated`,
		"{" + wide + `"k7":1}`:     `the key "k7" is repeated`,
		"\xff\xfe{\x00":            "UTF-16",
		"\"\xc3(\"":                "not valid UTF-8",
		`"\x"`:                     "invalid escape",
		"1 2":                      "expected the end of the text",
		strings.Repeat("[", 50000): "nests too deeply (the limit is 10000)",
	} {
		_, err := Parse(source)
		assert.ErrorContains(t, err, want)
	}
}

func toAny(v *Value) any {
	switch v.Kind {
	case Bool:
		return v.IsTrue()
	case Number:
		return json.Number(v.Text)
	case String:
		return v.Text
	case Array:
		items := []any{}
		for i := range v.Items {
			items = append(items, toAny(&v.Items[i]))
		}
		return items
	case Object:
		members := map[string]any{}
		for i := range v.Items {
			members[v.Items[i].Key] = toAny(&v.Items[i])
		}
		return members
	}
	return nil
}

func FuzzParseAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5E+3,true,false,null],"":{}}`, `"\ud83e\udda9\ud800\/\u00e9é\u0001"`, `01`, `[1,]`, "1\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		v, err := Parse(source)
		source = strings.TrimPrefix(source, "\uFEFF")
		if err != nil {
			if json.Valid([]byte(source)) && utf8.ValidString(source) {
				require.Regexp(t, "repeated|nested", err.Error())
			}
			return
		}
		require.True(t, json.Valid([]byte(source)))
		var want any
		d := json.NewDecoder(strings.NewReader(source))
		d.UseNumber()
		require.NoError(t, d.Decode(&want))
		require.Equal(t, want, toAny(v))

		respelled, err := Parse(`"` + Spell(v.Text) + `"`)
		require.NoError(t, err)
		require.Equal(t, v.Text, respelled.Text)
	})
}
