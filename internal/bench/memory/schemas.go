package main

import (
	"fmt"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

// shapes are schemas, each with a valid text. The first argument makes their keys,
// patterns and ranges unlike all others, and the second varies a length.
var shapes = []struct{ schema, text string }{
	{
		`{"properties":{"id%[1]d":{"type":"string","pattern":"^[a-f]{2,%[2]d}-%[1]d[A-Z]*$"}},"required":["id%[1]d"]}`,
		`{"id%[1]d": "cafe-%[1]dOK"}`,
	},
	{
		`{"type":"array","uniqueItems":true,"items":{"type":"number","minimum":%[1]d,"exclusiveMaximum":%[1]d%[2]d.5}}`,
		`[%[1]d, %[1]d.25]`,
	},
	{
		`{"oneOf":[{"enum":["red %[1]d","green %[1]d"]},{"type":"string","maxLength":%[2]d,"pattern":"^\\w+/%[1]d$"}]}`,
		`"a/%[1]d"`,
	},
	{
		`{"type":"object","patternProperties":{"^k%[1]d_":{"type":"integer","multipleOf":%[1]d}},
		  "allOf":[{"not":{"required":["no%[1]d"]}},{"if":{"required":["day"]},"then":{"maxProperties":%[2]d}}],
		  "properties":{"day":{"type":"string","format":"date"}}}`,
		`{"k%[1]d_a": %[1]d, "day": "2024-02-29"}`,
	},
}

// example returns the i-th grammar and a text that is complete under it. Every fifth
// puts its schema in a composition, which runs on the context-free machine.
func example(i int) (*grammar.Grammar, string, error) {
	shape, id, length := shapes[i%len(shapes)], i+1, 12+i%89
	text := fmt.Sprintf(shape.text, id, length)
	g, err := grammar.JSONSchema(fmt.Appendf(nil, shape.schema, id, length))
	if err != nil || i%5 != 0 {
		return g, text, err
	}
	marker := fmt.Sprintf("<answer %d>", id)
	g, err = grammar.Compose(grammar.Until(marker), g, grammar.Literal("</answer>"))
	return g, "So: " + marker + text + "</answer>", err
}

func watchSchemas(n int) error {
	vocabulary, err := fixture.Llama3()
	if err != nil {
		return err
	}
	return watch("schemas", n, 1, newReader(vocabulary).readExample)
}

func (r reader) readExample(i int) error {
	g, text, err := example(i)
	if err != nil {
		return err
	}
	return r.read(g, text)
}
