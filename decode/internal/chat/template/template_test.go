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

func TestNoTemplateOverflowsTheStack(t *testing.T) {
	const ns, many = "{% set ns = namespace(v=[]) %}", "{% for i in range(100000) %}{% for j in range(100000) %}"
	for _, c := range []struct{ source, want string }{
		{"{% macro f(x=f()) %}{% endmacro %}{{ f() }}", "more than 100 deep"},
		{"{% macro f() %}{{ 'a'[f():f()] }}{% endmacro %}{{ f() }}", "more than 100 deep"},
		{ns + "{% macro f() %}{% set ns.v = caller %}{{ caller() }}{% endmacro %}{% call f() %}{{ ns.v() }}{% endcall %}", "more than 100 deep"},
		{ns + "{% set ns.v = ns %}{{ ns }}", "holds itself"},
		{"{% set l = [] %}{{ l.append(l) }}{{ l }}", "holds itself"},
		{"{% set l = [] %}{% set add = l . insert %}{{ add(0, [l]) }}{{ l == l }}", "holds itself"},
		{"{% set d = {} %}{{ d.update({'a': d}) }}{{ d | tojson }}", "holds itself"},
		{"{% set l = [[], []] %}{% for x in l %}{{ x.append(loop) }}{% endfor %}{{ l }}", "a loop or a cycler"},
		{ns + many + "{% set ns.v = [ns.v] %}{% endfor %}{% endfor %}{{ ns }}", "nests more than 100 deep"},
		{"{% set v = [] %}" + many + "{% set v = [v, v] %}{% endfor %}{% endfor %}", "nests more than 100 deep"},
		{ns + "{% set top = ns.v %}" + many + "{{ ns.v.append([]) }}{% set ns.v = ns.v[0] %}{% endfor %}{% endfor %}{{ top }}", "too many lists"},
		{"{{ " + strings.Repeat("-", 5000) + "1 }}", "line 1: a tag has more than 2000 parts"},
		{strings.Repeat("{% if 1 %}", 200), "blocks nest"},
		{"{% set flangeway_check = dict %}", "reserved"},
	} {
		_, err := render(c.source)
		assert.ErrorContains(t, err, c.want, "%.80q", c.source)
	}
}

func TestListsAndDictsCanBeChanged(t *testing.T) {
	text, err := render("{% set l = [1] %}{% set d = {'append': 2} %}{% set _ = l.append(d.append) %}{% set _ = l.insert(-1, 3) %}" +
		"{% set _ = d.update({'l': l}) %}{{ d | tojson }}")
	require.NoError(t, err)
	assert.Equal(t, `{"append": 2, "l": [1, 3, 2]}`, text)
}
