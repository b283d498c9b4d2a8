package template

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// variables are those of testdata/record.py.
func variables() map[string]any {
	return map[string]any{"tools": nil, "messages": []any{
		map[string]any{"role": "system", "content": " Be <brief> & 'kind' "},
		map[string]any{"role": "user", "content": "é \"月\"\n\U000f0000"},
	}}
}

func render(source string) (string, error) {
	t, err := Compile(source)
	if err != nil {
		return "", err
	}
	return t.Render(variables())
}

// A recording is what transformers made of a source.
type recording struct{ Source, Text string }

func recordings(t testing.TB) (all []recording) {
	data, err := os.ReadFile("testdata/renderings.jsonl")
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		var r recording
		require.NoError(t, json.Unmarshal([]byte(line), &r))
		all = append(all, r)
	}
	require.NotEmpty(t, all)
	return all
}

func TestAgreesWithTransformers(t *testing.T) {
	for _, want := range recordings(t) {
		got, err := render(want.Source)
		if assert.NoError(t, err, "%q", want.Source) {
			assert.Equal(t, want.Text, got, "%q", want.Source)
		}
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"{{ raise_exception('roles must alternate') }}":   "roles must alternate",
		"a\n{# b\n#}\n{{ 'c }}":                           "line 4: {{ is never closed",
		"a\n{# b\n#}\n{{ 1 + }}":                          "line 4",
		"{% if true %}":                                   "if",
		"{{ 1 | nonsense }}":                              "nonsense",
		"{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}": "more than 100 deep",
		"{% for i in range(1000000000000) %}{% endfor %}": "more than 100000 items",
		"{{ range(1, 2, 0) }}":                            "a step that is not 0",
		"{{ range('a') }}":                                "integers",
		"{{ " + strings.Repeat("(", maxSource) + " }}":    "the limit is",
		"{{ " + strings.Repeat("(", 1000) + "1 }}":        "line 1: brackets nest",
	} {
		_, err := render(source)
		assert.ErrorContains(t, err, want, "%.60q", source)
	}
}
