package jsonvalue

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestClose(t *testing.T) {
	for prefix, want := range map[string][2]string{
		``:                  {``, ``},
		`12`:                {``, ``},
		`[null`:             {`[null]`, `[null]`},
		`[nul`:              {`[]`, `[]`},
		`{"a`:               {`{}`, `{}`},
		`{"a": [1, 2`:       {`{"a": [1]}`, `{"a": [1]}`},
		`{"a": true, "b": `: {`{"a": true}`, `{"a": true}`},
		`[{"a": "x\u00`:     {`[{"a": "x"}]`, `[{}]`},
		`[{}, "}`:           {`[{}, "}"]`, `[{}]`},
	} {
		assert.Equal(t, want, [2]string{Close(prefix, true), Close(prefix, false)}, prefix)
	}
}

func TestEveryPrefixClosesToJSON(t *testing.T) {
	const text = ` {"a" : [1.5e3 , {"b\"": null, "": {}}, [], "é\n😀"], "c": {"d": false}, "e": "]"}`
	for end := 2; end <= len(text); end++ {
		for _, keepOpen := range []bool{true, false} {
			_, err := Parse(Close(text[:end], keepOpen))
			require.NoError(t, err, text[:end])
		}
	}
	assert.Equal(t, text, Close(text, true))
}
