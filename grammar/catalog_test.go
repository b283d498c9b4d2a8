package grammar_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func TestParseCatalogKeepsOrder(t *testing.T) {
	c, err := grammar.ParseCatalog(append([]byte("\uFEFF"), fixture.Catalog...))
	require.NoError(t, err)
	var sims []string
	for _, sim := range c.Sims {
		sims = append(sims, sim.Name)
	}
	assert.Equal(t, []string{"orbit", "satellite", "star", "black_hole", "cosmology", "sky"}, sims)
	assert.Equal(t, grammar.Op{Name: "period", Params: []grammar.Param{
		{Name: "a_au", Min: new(0.001), Max: new(1e6), Required: true},
		{Name: "star_msun", Min: new(0.01), Max: new(1000.0), Default: new(1.0)},
	}}, c.Sims[0].Ops[0])
}

func TestParseCatalogRefuses(t *testing.T) {
	params := func(list string) string { return `{"sims":{"s":{"o":[` + list + `]}}}` }
	for source, want := range map[string]string{
		``:                                     "line 1, column 1: the text ends",
		`[]`:                                   "the catalog has type array, expected object",
		`{}`:                                   "it has no sims",
		"{\n\"sim\":{}}":                       `line 2: unknown field "sim"`,
		`{"meta":["a"],}`:                      "no comma before '}'",
		`{"meta":[""]}`:                        `meta sim "": the name is empty`,
		`{"meta":["a","a"]}`:                   `meta sim "a": the name is repeated`,
		`{"meta":["a\"b"]}`:                    `"a\"b": the name would need a JSON escape`,
		`{"meta":["s"],"sims":{"s":{"o":[]}}}`: `sim "s": the name is repeated`,
		`{"sims":{"s":{}}}`:                    `sim "s": it has no ops`,
		`{"sims":{"s":{"o":[]},"s":{"p":[]}}}`: `the key "s" is repeated`,
		`{"sims":{"s":{"o":[],"o":[]}}}`:       `the key "o" is repeated`,
		`{"sims":{"s":{"a\tb":[]}}}`:           `op "a\tb": the name would need a JSON escape`,
		params(`{"name":"op"}`):                `sim "s": op "o": parameter "op": the name is reserved`,
		params(`{"name":"sim"}`):               `parameter "sim": the name is reserved`,
		params(`{"name":"x"},{"name":"x"}`):    `parameter "x": the name is repeated`,
		params("{\"name\":\"x\"},\n{\"name\":\"x\"}"):      `line 2: sim "s": op "o": parameter "x"`,
		"{\"meta\":[\"a\",\n\n\"a\"]}":                     `line 3: meta sim "a"`,
		params(`{"min":1}`):                                `parameter "": the name is empty`,
		params(`{"name":"x","mni":1}`):                     `unknown field "mni" of parameter "x"`,
		params(`{"name":"x","min":"1"}`):                   `"min" of parameter "x" has type string`,
		params(`{"name":"x","max":1e999}`):                 `"max" of parameter "x" is not a finite number`,
		params(`{"name":"x","min":2,"max":1}`):             "min 2 is above max 1",
		params(`{"name":"x","min":2,"default":1}`):         "the default 1 is out of range",
		params(`{"name":"x","required":true,"oneOf":"g"}`): "only one of required, default and oneOf",
	} {
		_, err := grammar.ParseCatalog([]byte(source))
		assert.ErrorContains(t, err, want, source)
	}
}

func TestSpecChecksCatalogsBuiltInGo(t *testing.T) {
	_, err := grammar.Spec(oneOp(grammar.Param{Name: "x", Min: new(math.NaN())}))
	assert.ErrorContains(t, err, `parameter "x": NaN is not a finite number`)
	_, err = grammar.Spec(oneOp(grammar.Param{Name: "\xff"}))
	assert.ErrorContains(t, err, "not valid UTF-8")
}

func FuzzCatalogSurvivesARoundTrip(f *testing.F) {
	for _, seed := range [][]byte{
		fixture.Catalog,
		[]byte(`{"sims":{"<é>":{"o":[]}}}`),
	} {
		_, err := grammar.ParseCatalog(seed)
		require.NoError(f, err)
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := grammar.ParseCatalog(data)
		if err != nil {
			return
		}
		written, err := json.Marshal(c)
		require.NoError(t, err)
		var again grammar.Catalog
		require.NoError(t, json.Unmarshal(written, &again))
		require.Equal(t, c, again)
	})
}
