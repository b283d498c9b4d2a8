package grammarfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

var yamlCases = map[string]string{
	"# c\nb: 1\na:\n  - x\n  - {k: v}\n":                           "{\n\"b\":1,\n\"a\":[\n\"x\",\n{\"k\":\"v\"}]}",
	"[yes, no, on, 'true', True, ~, 2024-01-02, '1', <<]":          `["yes","no","on","true",true,null,"2024-01-02","1","<<"]`,
	"[0.10, 12345678901234567890123, 0x1F, +1, .5, 1_000]":         `[0.10,12345678901234567890123,31,1,0.5,1000]`,
	"200: |\n  a\n  \"b\"\n---\n":                                  `{"200":"a\n\"b\"\n"}`,
	"a: &x {p: 1, q: 2}\nb: *x\nc: {<<: [*x, {r: 3, p: 4}], q: 5}": `{"a":{"p":1,"q":2},` + "\n" + `"b":{"p":1,"q":2},` + "\n" + `"c":{"p":1,"r":3,"q":5}}`,
}

func TestYAMLBecomesJSONOnTheSameLines(t *testing.T) {
	for source, want := range yamlCases {
		got, err := yamlAsJSON(files.File{Name: "a.yaml", Text: source})
		assert.NoError(t, err, source)
		assert.Equal(t, want, got, source)
	}
}

func TestFaultsInYAML(t *testing.T) {
	lists, merges := "a0: &a0 ["+strings.Repeat("x", 1000)+"]\n", "a0: &a0 {}\n"
	for i := range 60 {
		lists += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		merges += fmt.Sprintf("a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n", i+1, i)
	}
	for source, want := range map[string]string{
		"a: 1\n b: 2":                          "a.yaml:2: malformed YAML: mapping values are not allowed",
		"a: 1\nb: 2\na: 3":                     `a.yaml:3: the key "a" is repeated`,
		"a: 1\n---\nb: 2":                      "a.yaml:2: a second YAML document",
		"# nothing\n":                          "a.yaml: the YAML is empty",
		"a: 1\nb: .inf":                        "a.yaml:2: JSON has no NaN or Infinity",
		"a: 010":                               "a.yaml:1: versions of YAML disagree",
		"a: !include b.yaml":                   "a.yaml:1: JSON has nothing for the tag !include",
		"a: {{b}}":                             "a.yaml:1: a key is a list or a mapping",
		"a: {<<: 1}":                           "a.yaml:1: << takes a mapping",
		"a: &a [*a]":                           "an alias stands within its own anchor",
		"a: &a {<<: *a}":                       "an alias stands within its own anchor",
		lists:                                  "with its aliases written out",
		merges:                                 "merges too many keys",
		strings.Repeat("- a\n", mostYAMLBytes): "the YAML is too long",
	} {
		_, err := yamlAsJSON(files.File{Name: "a.yaml", Text: source})
		assert.ErrorContains(t, err, want)
	}
}

func FuzzYAML(f *testing.F) {
	for source := range yamlCases {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		text, err := yamlAsJSON(files.File{Name: "a.yaml", Text: source})
		if err != nil {
			require.ErrorAs(t, err, new(*files.Error))
			return
		}
		_, err = jsonvalue.Parse(text)
		require.NoError(t, err, text)
	})
}
