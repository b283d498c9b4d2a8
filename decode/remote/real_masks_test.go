//go:build unix

package remote

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/tool"
)

// A schema that only our masks enforce, and that a model which is left to itself does not meet.
const oddSizes = `{"type":"array","items":{"type":"integer","minimum":10,"maximum":99,"multipleOf":13},"minItems":4,"maxItems":4,"uniqueItems":true}`

// testOurMasks is for a server that has them, and gets one attempt.
func testOurMasks(t *testing.T, s *Server) {
	sizes := schema(oddSizes, grammar.Compact())
	load := grammar.Loader(func(string) ([]byte, error) { return []byte(oddSizes), nil })
	grammars := []*grammar.Grammar{
		sizes,
		schema(`{"$ref":"sizes.json"}`, load),
		schema(`{"type":"object","properties":{"a":{"const":1}},"required":["a"],"minProperties":2,"propertyNames":{"enum":["a","b"]},"additionalProperties":{"const":2}}`),
		schema(`{"type":"number","minimum":7,"maximum":14,"exclusiveMinimum":true,"multipleOf":7}`, grammar.DefaultDraft(grammar.Draft4)),
		must(grammar.Regexp(`(?=.*7)(?!1)\d{3}`)),
		must(grammar.Lark(`start: "n=" %json ` + oddSizes)),
		must(grammar.Lark(`start: "n=" %json {"$ref":"sizes.json"}`, load, grammar.Compact())),
		must(grammar.StructuralTag([]byte(`{"begin":"<|im_start|>","content":{"json_schema":` + oddSizes + `},"end":"<|im_start|>"}`))),
		must(grammar.Compose(grammar.Repeat(grammar.Sequence(grammar.Literal("\n- "), schema(oddSizes)), 2, 2))),
	}

	t.Run("all of each grammar, under load", func(t *testing.T) {
		var requests []decode.Request
		for i := range 3 * len(grammars) {
			requests = append(requests, decode.Request{Prompt: user(fmt.Sprintf("List %d four times.", i)), Grammar: grammars[i%len(grammars)]})
		}
		for i, result := range decode.Batch(t.Context(), s, requests) {
			require.NoError(t, result.Err, i)
			assert.NoError(t, requests[i].Grammar.Check(result.Text))
			t.Logf("%q", result.Text)
		}
	})

	t.Run("a quotation", func(t *testing.T) {
		const text = "Yesterday the ferry to Zzyzx-upon-Qwm was late."
		answer, err := decode.Ask[struct {
			Port string `json:"port" jsonschema:"quote"`
		}](t.Context(), s, user(text))
		require.NoError(t, err)
		assert.Contains(t, text, answer.Value.Port)
		t.Log(answer.Value)
	})

	for name, parameters := range map[string]string{
		"a tool's whole schema":      `{"type":"object","properties":{"sizes":` + oddSizes + `},"required":["sizes"]}`,
		"a tool that SGLang refuses": `{"type":"object","properties":{"initial":{"type":"string","pattern":"^(?<first>[A-Z])$"}},"required":["initial"],"additionalProperties":false}`,
	} {
		t.Run(name, func(t *testing.T) {
			set, err := tool.NewSet([]tool.Tool{tool.New("order", "", []byte(parameters))}, tool.Named("order"))
			require.NoError(t, err)
			reply, err := decode.CallTools(t.Context(), s, user("Order size 1 four times."), set)
			require.NoError(t, err)
			assert.NoError(t, schema(parameters).Check(string(reply.Calls[0].Arguments)))
			assert.NotEmpty(t, reply.Calls[0].ID, "it was not in the server's API")
		})
	}
}
