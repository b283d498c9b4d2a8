package main

import (
	"fmt"

	"github.com/flangeway/flangeway/constraint"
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
	r := newReader(vocabulary)
	return watch("schemas", n, func(i int) error {
		g, text, err := example(i)
		if err != nil {
			return err
		}
		return r.read(g, text)
	})
}

// A reader feeds texts to matchers, with a mask before each token.
type reader struct {
	vocabulary *constraint.Vocabulary
	tokens     map[string]int
	mask       constraint.Mask
}

func newReader(v *constraint.Vocabulary) reader {
	r := reader{v, map[string]int{}, v.NewMask()}
	for token := range v.Len() {
		r.tokens[string(v.Piece(token))] = token
	}
	return r
}

func (r reader) read(g *grammar.Grammar, text string) error {
	c, err := constraint.New(g, r.vocabulary)
	if err != nil {
		return err
	}
	m := c.Start()
	for rest := text; rest != ""; {
		token := r.longestToken(rest)
		if err := m.Fill(r.mask); err != nil {
			return err
		}
		if !r.mask.Has(token) {
			return fmt.Errorf("%s is masked at %s", text, rest)
		}
		if err := m.Accept(token); err != nil {
			return err
		}
		rest = rest[len(r.vocabulary.Piece(token)):]
	}
	if !m.Complete() {
		return fmt.Errorf("%s is not complete", text)
	}
	return nil
}

// longestToken needs a vocabulary that has every byte.
func (r reader) longestToken(text string) int {
	for n := len(text); n > 1; n-- {
		if token, ok := r.tokens[text[:n]]; ok {
			return token
		}
	}
	return r.tokens[text[:1]]
}
