package template

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

//go:embed testdata/variables.json
var variablesJSON []byte

func variables() map[string]any {
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(variablesJSON, &raw); err != nil {
		panic(err)
	}
	all := map[string]any{}
	for name, variable := range raw {
		all[name] = variable
	}
	return all
}

func render(source string) (string, error) {
	t, err := Compile(source)
	if err != nil {
		return "", err
	}
	return t.Render(variables())
}

// A recording is what transformers made of a source.
type recording struct {
	Source string
	Text   *string // nil if it failed
}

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
		if want.Text == nil {
			assert.ErrorContains(t, err, "line 1: ", "%q", want.Source)
			assert.NotContains(t, fmt.Sprint(err), "engine failed", "%q", want.Source)
		} else if assert.NoError(t, err, "%q", want.Source) {
			assert.Equal(t, *want.Text, got, "%q", want.Source)
		}
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"{{ raise_exception('roles must alternate') }}":         "roles must alternate",
		"a\n{# b\n#}\n{{ 'c }}":                                 "line 4: {{ is never closed",
		"a\n{# b\n#}\n{{ 1 + }}":                                "line 4",
		"{% if true %}":                                         "line 1: if is never closed",
		"a\n{% for x in y %}\n{% endif %}":                      "line 3: unexpected endif",
		"{% if 0 %}\n{% elif x.y %}\n{% endif %}":               "line 2: an undefined value has no 'y'",
		"{% macro f() %}\n{{ 1 }}{% endmacro %}\n{{ f() + 1 }}": "line 3: + does not apply to a string and a number",
		"{{ 1 ? 2 }}":                                           `unexpected "?"`,
		"{% include 'x' %}":                                     "the statement include is not supported",
		"{% for x in y recursive %}{% endfor %}":                "recursive loops are not supported",
		"{{ 1 is nonsense }}":                                   "the test nonsense is not supported",
		"{{ 'ab' * 10 ** 18 }}":                                 "longer than",
		"{{ [1] * 10 ** 18 }}":                                  "longer than",
		"{{ '%99999999999999999999d' % 1 }}":                    "longer than",
		"{{ 9 ** 9 ** 9 ** 9 ** 9 }}":                           "too large",
		"{% set n = namespace(v='a') %}{% for i in range(99) %}{% set n.v = n.v ~ n.v %}{% endfor %}": "longer than",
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
		{"{% set l = [] %}{{ l . insert(0, [l]) }}{{ l == l }}", "holds itself"},
		{"{% set d = {} %}{{ d.update({'a': d}) }}{{ d | tojson }}", "holds itself"},
		{"{% set l = [[], []] %}{% for x in l %}{{ x.append(loop) }}{% endfor %}{{ [l] < [[l]] }}", "have no order"},
		{ns + "{% for i in range(100000) %}{% set ns.v = [ns.v] %}{% endfor %}{{ ns }}", "nests more than 1000 deep"},
		{ns + many + "{% set ns.v = [ns.v] %}{% endfor %}{% endfor %}{{ ns }}", "too many steps"},
		{"{{ 'a' | map(*['map'] * 1000000) }}", "map has more than 100 arguments"},
		{"{{ " + strings.Repeat("-", 5000) + "1 }}", "line 1: a tag has more than 2000 parts"},
		{strings.Repeat("{{ "+strings.Repeat("-", 1900)+"1 }}", 60), "nest too deep"},
		{strings.Repeat("{% if 1 %}", 200), "blocks nest"},
		{"{% set flangeway_check = dict %}", "reserved"},
	} {
		_, err := render(c.source)
		assert.ErrorContains(t, err, c.want, "%.80q", c.source)
	}
}

func TestALongTableIsNoDeepTag(t *testing.T) {
	text, err := render("{{ [" + strings.Repeat("'a', ", 5000) + "] | length }}")
	require.NoError(t, err)
	assert.Equal(t, "5000", text)
}

func TestStrftime(t *testing.T) {
	moment := time.Date(2027, time.January, 3, 0, 5, 9, 42_000, time.UTC)
	for format, want := range map[string]string{
		"%-d %B %Y, %d %b %y":        "3 January 2027, 03 Jan 27",
		"Monday 1 Jan: %A %^a 100%%": "Monday 1 Jan: Sunday SUN 100%",
		"%-m/%e/%_H %I:%M %p %-I":    "1/ 3/ 0 12:05 AM 12",
		"%F %T.%f%z%Z %j %Q":         "2027-01-03 00:05:09.000042 003 %Q",
		"%w %u %U %W %G-%V|%c":       "0 7 01 00 2026-53|Sun Jan  3 00:05:09 2027",
	} {
		assert.Equal(t, want, strftime(moment, format))
	}
}

func TestVariables(t *testing.T) {
	compiled, err := Compile("{{ v }}")
	require.NoError(t, err)
	text, err := compiled.Render(map[string]any{"v": Object{{"z", 1}, {"a", map[string]any{"y": 1.0, "x": json.RawMessage(`{"b": 1, "a": 2, "b": 3}`)}}}})
	require.NoError(t, err)
	assert.Equal(t, "{'z': 1, 'a': {'x': {'b': 3, 'a': 2}, 'y': 1.0}}", text)

	_, err = compiled.Render(map[string]any{"v": json.RawMessage(`{"a"`)})
	assert.ErrorContains(t, err, "unexpected end")
	_, err = compiled.Render(map[string]any{"v": []int{1}})
	assert.ErrorContains(t, err, "cannot take a []int")
}

// Transformers refuses these, but the templates in GGUF files are written for llama.cpp.
func TestIdiomsOfOtherEngines(t *testing.T) {
	text, err := render(`{% for t in tools %}x{% endfor %}{{ tools | length }} {{ [0, 1] | select | length }} {{ '{"z": 1, "a": 2.0}' | from_json }}`)
	require.NoError(t, err)
	assert.Equal(t, "0 1 {'z': 1, 'a': 2.0}", text)
}

func TestListsAndDictsCanBeChanged(t *testing.T) {
	text, err := render("{% set l = [1] %}{% set d = {'append': 2} %}{% set _ = l.append(d.append) %}{% set _ = l.insert(-1, 3) %}" +
		"{% set _ = l.extend([4, 5]) %}{% set _ = l.pop() %}{% set _ = d.update(x=l.pop(-1)) %}{% set _ = d.pop('x') %}" +
		"{% set _ = d.update({'l': l}) %}{{ d | tojson }}")
	require.NoError(t, err)
	assert.Equal(t, `{"append": 2, "l": [1, 3, 2]}`, text)
}
