package goschema

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestQuoteTag(t *testing.T) {
	const quotation = `{"type":"string","x-quote":true}`
	for _, c := range []struct {
		example   any
		tag, want string
	}{
		{"", `quote`, quotation},
		{"", `quote=false`, `{"type":"string"}`},
		{"", `the seller's name,quote`, `{"type":"string","x-quote":true,"description":"the seller's name"}`},
		{"", `the name, quote=true`, `{"type":"string","x-quote":true,"description":"the name"}`},
		{"", `maxLength=9, quote`, `{"type":"string","maxLength":9,"x-quote":true}`},
		{new(""), `quote`, `{"type":["string","null"],"x-quote":true}`},
		{[]string{}, `quote,maxItems=2`, `{"type":"array","items":` + quotation + `,"maxItems":2}`},
		{map[string][]string{}, `quote`, `{"type":"object","additionalProperties":{"type":"array","items":` + quotation + `}}`},
	} {
		source, err := writeField(c.example, `jsonschema:"`+c.tag+`"`)
		if assert.NoError(t, err, c.tag) {
			assert.Equal(t, c.want, encode(*parse(t, source).Get("properties").Get("F")), c.tag)
		}
	}
}

func TestQuoteInProseIsNoSetting(t *testing.T) {
	for _, prose := range []string{
		"an invoice, order, quote", "a limit,quota", "the kinds,quotes,bids", "a quote", "as in quote=12", "a ratio, quota=3", "a link, quote=12",
	} {
		source, err := writeField(true, `jsonschema:"`+prose+`"`)
		if assert.NoError(t, err, prose) {
			assert.Equal(t, `{"type":"boolean","description":"`+prose+`"}`, encode(*parse(t, source).Get("properties").Get("F")))
		}
	}
}

func TestQuoteErrorsNameTheField(t *testing.T) {
	for _, c := range []struct {
		example   any
		tag, want string
	}{
		{0, `jsonschema:"quote"`, `struct.F: quote does not apply to int`},
		{[]bool{}, `jsonschema:"quote"`, `struct.F[]: quote does not apply to bool`},
		{[]byte{}, `jsonschema:"quote"`, `struct.F: quote does not apply to []uint8`},
		{struct{ S string }{}, `jsonschema:"quote"`, `struct.F: quote does not apply to struct`},
		{"", `json:",string" jsonschema:"enum=a,quote"`, `struct.F: quote does not apply to string with the option string`},
		{"", `jsonschema:"quote=yes"`, `struct.F: quote=yes: expected true or false`},
	} {
		_, err := writeField(c.example, c.tag)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestBriefDropsOnlyTheKeywordQuote(t *testing.T) {
	for source, want := range map[string]string{
		`{"type":"string","x-quote":true}`:                        `{"type":"string"}`,
		`{"oneOf":[{"items":{"x-quote":true}}]}`:                  `{"oneOf":[{"items":{}}]}`,
		`{"properties":{"x-quote":{"x-quote":true}}}`:             `{"properties":{"x-quote":{}}}`,
		`{"properties":{"properties":{"x-quote":true}}}`:          `{"properties":{"properties":{}}}`,
		`{"$defs":{"enum":{"x-quote":true},"x-quote":true}}`:      `{"$defs":{"enum":{},"x-quote":true}}`,
		`{"const":{"x-quote":true},"required":["x-quote"]}`:       `{"const":{"x-quote":true},"required":["x-quote"]}`,
		`{"dependentRequired":{"x-quote":["a"]},"x-quote":false}`: `{"dependentRequired":{"x-quote":["a"]}}`,
	} {
		brief, err := Brief(source)
		require.NoError(t, err)
		assert.Equal(t, want, brief)
	}
}
