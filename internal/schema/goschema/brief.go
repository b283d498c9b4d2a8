package goschema

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Brief returns any schema on one line, as a reader needs it. The bounds and
// patterns that only keep a value within its Go type are shortened or gone: they
// tell a model nothing, and cost it dozens of tokens each. The keyword x-quote is
// gone too, since it speaks to the grammar alone.
func Brief(source string) (string, error) {
	v, err := jsonvalue.Parse(source)
	if err != nil {
		return "", err
	}
	return encode(abridge(withoutQuoteKeyword(*v))), nil
}

var (
	// instanceKeywords hold values, and nameKeywords objects whose keys are names. In
	// neither is a key a keyword.
	instanceKeywords = []string{"enum", "const", "default", "examples"}
	nameKeywords     = []string{
		"properties", "patternProperties", "$defs", "definitions", "dependencies", "dependentRequired", "dependentSchemas",
	}
)

// withoutQuoteKeyword takes x-quote out of a schema, or out of a list of them.
func withoutQuoteKeyword(v value) value {
	var items []value
	for _, item := range v.Items {
		switch {
		case item.Key == quoteKeyword:
			continue
		case slices.Contains(nameKeywords, item.Key):
			item.Items = slices.Clone(item.Items)
			for i, named := range item.Items {
				item.Items[i] = withoutQuoteKeyword(named)
			}
		case !slices.Contains(instanceKeywords, item.Key):
			item = withoutQuoteKeyword(item)
		}
		items = append(items, item)
	}
	v.Items = items
	return v
}

// abridgements maps a keyword and its argument to a shorter argument, or to "".
var abridgements = sync.OnceValue(func() map[[2]string]string {
	table := map[[2]string]string{
		{"minimum", "-" + maxFloat32}:              "",
		{"maximum", maxFloat32}:                    "",
		{"pattern", timePattern}:                   "",
		{"pattern", prefixPattern}:                 `^[\da-f.:]+/\d+$`,
		{"pattern", addrPortPattern}:               `^([\d.]+|\[[\da-f:]+\]):\d+$`,
		{"pattern", base64Pattern}:                 "",
		{"pattern", floatPattern(reflect.Float32)}: `^-?\d+(\.\d+)?$`,
		{"pattern", floatPattern(reflect.Float64)}: `^-?\d+(\.\d+)?$`,
	}
	for _, k := range []reflect.Kind{reflect.Int32, reflect.Int64, reflect.Uint32, reflect.Uint64} {
		lo, hi := integerRange(k)
		table[[2]string{"maximum", hi.String()}] = ""
		table[[2]string{"pattern", integerPattern(lo, hi)}] = `^\d+$`
		if lo.Sign() < 0 {
			table[[2]string{"minimum", lo.String()}] = ""
			table[[2]string{"pattern", integerPattern(lo, hi)}] = `^-?\d+$`
		}
	}
	return table
})

// verbatim are the keywords that hold instances, and those under which a looser subschema
// can make the whole stricter.
var verbatim = slices.Concat(instanceKeywords, []string{"not", "oneOf", "if", "contains"})

// abridge leaves the verbatim keywords alone, but not the properties that happen to have their names.
func abridge(v value) value {
	isTable := slices.Contains([]string{"properties", "$defs", "definitions"}, v.Key)
	var items []value
	for _, item := range v.Items {
		short, ok := abridgements()[[2]string{item.Key, item.Text}]
		switch {
		case ok && short == "":
			continue
		case ok:
			item.Text = short
		case item.Key == "pattern" && item.Kind == jsonvalue.String:
			item.Text = strings.ReplaceAll(item.Text, datePattern, `\d{4}-\d\d-\d\d`)
		case isTable || !slices.Contains(verbatim, item.Key):
			item = abridge(item)
		}
		items = append(items, item)
	}
	v.Items = items
	return v
}
