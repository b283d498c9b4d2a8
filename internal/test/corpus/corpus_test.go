package corpus

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var everything = regexp.MustCompile("")

const oneGroup = `{"description": "d", "schema": {"minimum":1E0},
	"tests": [{"description": "t", "valid": true, "data": [0.1000000000000000000001]}]}`

func folderOf(t *testing.T, contents map[string]string) string {
	tree := fstest.MapFS{}
	for name, text := range contents {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, tree))
	return dir
}

func archiveOf(t *testing.T, name string, contents map[string]string) string {
	dir := t.TempDir()
	file, err := os.Create(filepath.Join(dir, name))
	require.NoError(t, err)
	zipped := gzip.NewWriter(file)
	archive := tar.NewWriter(zipped)
	require.NoError(t, archive.AddFS(os.DirFS(folderOf(t, contents))))
	require.NoError(t, archive.Close())
	require.NoError(t, zipped.Close())
	require.NoError(t, file.Close())
	return dir
}

func TestMaskBenchLayouts(t *testing.T) {
	for _, dir := range []string{
		archiveOf(t, "maskbench.tar.gz", map[string]string{"maskbench/a.json": oneGroup}),
		folderOf(t, map[string]string{"jsonschemabench/maskbench/data/a.json": oneGroup}),
		folderOf(t, map[string]string{"maskbench/data/a.json": oneGroup, "maskbench/other.json": "[]"}),
		folderOf(t, map[string]string{"maskbench/a.json": oneGroup}),
	} {
		cases, err := MaskBench(dir, everything)
		require.NoError(t, err)
		assert.Equal(t, []Case{{"a", `{"minimum": 1.0}`, []Instance{{"t", "[0.1]", true}}}}, cases)
	}
	_, err := MaskBench(t.TempDir(), everything)
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestSuiteLayouts(t *testing.T) {
	under := func(top string) map[string]string {
		return map[string]string{top + "tests/draft7/a.json": "[" + oneGroup + "]", top + "remotes/r.json": "true"}
	}
	want := &Suite{
		Cases:   []Case{{"draft7/a: d", `{"minimum": 1.0}`, []Instance{{"t", "[0.1000000000000000000001]", true}}}},
		Remotes: map[string][]byte{remoteBase + "r.json": []byte("true")},
	}
	for _, dir := range []string{
		archiveOf(t, "schema-test-suite.tar.gz", under("suite/")),
		folderOf(t, under("JSON-Schema-Test-Suite/")),
		folderOf(t, under("")),
	} {
		suite, err := ReadSuite(dir, everything)
		require.NoError(t, err)
		assert.Equal(t, want, suite)
	}
}

func TestSampleHoldsSmallerOnes(t *testing.T) {
	var cases []Case
	for i := range 100 {
		cases = append(cases, Case{Name: fmt.Sprint(i)})
	}
	assert.Len(t, Sample(cases, 10, 1), 10)
	assert.Subset(t, Sample(cases, 30, 1), Sample(cases, 10, 1))
	assert.NotEqual(t, Sample(cases, 10, 1), Sample(cases, 10, 2))
	assert.Equal(t, cases, Sample(cases, 0, 1))
}

func TestPythonSpelling(t *testing.T) {
	for text, want := range map[string]string{
		`[1e2, -0, -0.0, 1.50, 100000000000000000000]`: `[100.0, 0, -0.0, 1.5, 100000000000000000000]`,
		`[1e15, 1e16, 0.0001, 0.00001, 1.5E-300]`:      `[1000000000000000.0, 1e+16, 0.0001, 1e-05, 1.5e-300]`,
		`"\u00e9\/\u000A\u001F\"\\\ud83d\ude00"`:       `"é/\n\u001f\"\\😀"`,
		`"\ud83d"`:                                     `"\ud83d"`,
		"{ \"b\":null,\n\"a\" :[ ] }":                  `{"b": null, "a": []}`,
	} {
		assert.Equal(t, want, respell(text, Spaced, pythonNumber))
	}
	instance := Instance{Text: `{"a": [1, {}], "b, ": []}`}
	assert.Equal(t, `{"a":[1,{}],"b, ":[]}`, instance.In(Compact))
	assert.Equal(t, "{\n  \"a\": [\n    1,\n    {}\n  ],\n  \"b, \": []\n}", instance.In(Indented))
}
