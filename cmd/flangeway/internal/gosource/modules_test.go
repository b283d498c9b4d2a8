package gosource

import (
	"maps"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFindsPackages(t *testing.T) {
	const (
		right    = "package lib\ntype X bool"
		wrong    = "package lib\ntype X string"
		requires = "module example.com/m\nrequire example.com/Lib v1.2.0\n"
		library  = "module example.com/Lib\n"
	)
	for _, c := range []struct {
		name, imports, field string
		files                files
	}{
		{"alias", `other "example.com/m/lib"`, "other.X", files{"lib/x.go": right}},
		{"dot", `. "example.com/gone"; . "example.com/m/lib"`, "X", files{"lib/x.go": right}},
		{"name unlike its folder", `"example.com/gone"; "example.com/m/lib"; "example.com/m/go-x"`, "lib.X",
			files{"go-x/x.go": right, "lib/x.go": "package other\ntype X string"}},
		{"files that do not count", `"example.com/m/lib"`, "lib.X", files{
			"lib/x_" + runtime.GOOS + ".go": right, "lib/x_plan9.go": wrong, "lib/_x.go": wrong, "lib/x_test.go": wrong,
			"lib/gen.go": "//go:build ignore\n\npackage main",
		}},
		{"replaced", `"example.com/Lib/sub"`, "lib.X", files{
			"go.mod":   requires + "replace example.com/Lib => ./any\nreplace example.com/Lib v1.2.0 => ./l\nreplace example.com/Lib v1.3.0 => ./any",
			"l/go.mod": library, "l/sub/x.go": right, "any/go.mod": library, "any/sub/x.go": wrong,
		}},
		{"nested module", `"example.com/m/lib"`, "lib.X", files{
			"go.mod":     "module example.com/m\nreplace example.com/m/lib => ./fork",
			"lib/go.mod": "module example.com/m/lib", "lib/x.go": wrong, "fork/go.mod": "module example.com/m/lib", "fork/x.go": right,
		}},
		{"vendored", `"example.com/Lib"`, "lib.X", files{
			"go.mod": requires, "vendor/example.com/Lib/x.go": right, "cache/example.com/!lib@v1.2.0/x.go": wrong,
		}},
		{"downloaded", `"example.com/Lib"`, "lib.X", files{
			"go.mod": requires, "cache/example.com/!lib@v1.2.0/x.go": right, "cache/example.com/!lib@v1.3.0/x.go": wrong,
		}},
		{"workspace", `"example.com/Lib"`, "lib.X", files{
			"go.work": "use (\n.\n./l\n)", "go.mod": requires, "l/go.mod": library, "l/x.go": right, "cache/example.com/!lib@v1.2.0/x.go": wrong,
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			contents := files{"app/a.go": "package main\nimport (" + c.imports + ")\ntype T struct { F " + c.field + " }"}
			maps.Copy(contents, c.files)
			enter(t, contents)
			assert.Equal(t, `{"type":"boolean"}`, part(t, "T", Options{Dir: "app"}, "properties", "F"))
		})
	}
}

func TestANestedModuleIsNotPartOfTheOuter(t *testing.T) {
	enter(t, files{
		"a.go":        "package a\nimport \"example.com/m/in/x\"\ntype T x.X",
		"in/go.mod":   "module example.com/inner",
		"in/inner.go": "package inner\nimport \"example.com/inner/x\"\ntype T x.X",
		"in/x/x.go":   "package x\ntype X bool",
	})
	_, err := Schema("T", Options{})
	assert.ErrorContains(t, err, "package example.com/m/in/x is not in the module")
	assert.Equal(t, `{"type":"boolean"}`, part(t, "T", Options{Dir: "in"}))
}

func TestTypesOfOneNameAreWrittenOnceEach(t *testing.T) {
	enter(t, files{
		"a.go":     "package a\nimport (\"example.com/m/x\"; y \"example.com/m/y/x\")\ntype T struct { A, B x.Kind; C, D y.Kind }",
		"x/x.go":   "package x\n// Ours.\ntype Kind int\nconst A, B Kind = 1, 2",
		"y/x/x.go": "package x\ntype Kind string\nconst A, B Kind = \"a\", \"b\"",
	})
	assert.Equal(t, `{"Kind":{"type":"integer","enum":[1,2],"description":"Ours."},"x_Kind":{"type":"string","enum":["a","b"]}}`,
		part(t, "T", Options{}, "$defs"))
}

func TestBuildTagsAndTests(t *testing.T) {
	enter(t, files{
		"on.go":     "//go:build on\n\npackage a\ntype T bool\ntype Tagged bool",
		"off.go":    "//go:build !on\n\npackage a\ntype T string",
		"a_test.go": "package a\ntype Inside T",
		"b_test.go": "package a_test\nimport \"example.com/m\"\ntype Outside a.Inside",
	})
	assert.Equal(t, `"string"`, part(t, "T", Options{}, "type"))
	assert.Equal(t, `"boolean"`, part(t, "T", Options{Tags: []string{"on"}}, "type"))
	assert.Equal(t, `"string"`, part(t, "Inside", Options{Tests: true}, "type"))
	assert.Equal(t, `"string"`, part(t, "Outside", Options{Tests: true}, "type"))
	_, err := Schema("Inside", Options{})
	assert.ErrorContains(t, err, "Inside is declared at a_test.go:2, but test files count only with --tests")
	_, err = Schema("[]Tagged", Options{})
	assert.ErrorContains(t, err, "Tagged is declared at on.go:5, but build constraints leave that file out")
}
