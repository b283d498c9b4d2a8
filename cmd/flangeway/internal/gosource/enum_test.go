package gosource

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhichConstantsMakeAnEnum(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"strings", `type T string; const (Z T = "z"; A T = "a" + "b"; Untyped = "u"; Q = T("q"))`, `["z","ab","q"]`},
		{"iota", `type T uint8; const (_ T = iota; A; B; _; D)`, `[1,2,4]`},
		{"expressions", `type T int; const (A T = iota*10 - 10; B; C); const D = C + 1`, `[-10,0,10,11]`},
		{"shifted iota", `type T int; const (A T = (iota + 1) << 8; B)`, `[256,512]`},
		{"the largest", `type T uint64; const A, B T = 0, 1<<64 - 1`, `[0,18446744073709551615]`},
		{"duplicates", `type T string; const (A T = "a"; B T = "b"; DefaultT = A)`, `["a","b"]`},
		{"through an alias", `type T int; type U = T; const A, B U = 200, 404`, `[200,404]`},
		{"of another package", `type T int; const A, B T = b.One, b.One + 1`, `[1,2]`},
		{"with String", `type T int; const (A T = iota; B); func (T) String() string { return "" }`, `[0,1]`},
		{"counted markers", `type T int; const (Invalid T = iota; Max)`, `[0,1]`},
		{"a default among others", `type T string; const ModeDefault, ModeMax T = "default", "max"`, `["default","max"]`},
		{"a count", `type T int; const (sum T = iota; count; numOps)`, `[0,1]`},
		{"fences", `type T int; const (unknown T = iota; opBegin; Sum; Count; opEnd)`, `[0,2,3]`},
		{"forced", "//flangeway:enum\ntype T int; const (A T = 1 << iota; B)", `[1,2]`},
		{"forced alone", "type T string //flangeway:enum\nconst A T = \"a\"", `["a"]`},
		{"supplied", `type T int; const A, B T = 1, 2; func (T) JSONSchema() string { return '{"enum": [3]}' }`, `[3]`},

		{"refused", "//flangeway:noenum\ntype T int; const (A T = iota; B)", ``},
		{"alone", `type T string; const A T = "a"; const Same = A`, ``},
		{"in a function", `type T int; func f() { const A, B T = 1, 2 }`, ``},
		{"a default and none", `type T string; const DefaultT, NoT T = "x", ""`, ``},
		{"limits", `type T int; const MinPort, HTTPPort, MaxPort T = 1, 80, 65535`, ``},
		{"limits that are not known", `type T int; const MinT, MaxT T = 1, gone.Max`, ``},
		{"flags", `type T int; const (A T = 1 << iota; B)`, ``},
		{"a union", `type T int; const (A T = 2; B T = 8; Both = A | B)`, ``},
		{"flags in digits", `type T int; const None, A, B, C, All T = 0, 1, 2, 4, 7`, ``},
		{"units", `type T int; const (Cent T = 1; Euro = 100 * Cent)`, ``},
		{"units in digits", `type T int; const Second, Minute, Hour T = 1, 60, 3600`, ``},
		{"floats", `type T float64; const Freezing, Boiling T = 0, 100`, ``},
		{"a duration", `type T = time.Duration; const A, B T = 3, 5`, ``},
		{"made of a duration", `type T time.Duration; const A, B = T(time.Second), T(time.Hour)`, ``},
		{"an alias of string", `type T = string; const A, B T = "a", "b"`, ``},
		{"made of an enum", `type T U; type U int; const A, B U = 1, 2`, ``},
		{"a text form", `type T int; const (A T = iota; B); func (T) MarshalText() ([]byte, error) { return nil, nil }`, ``},
	} {
		t.Run(c.name, func(t *testing.T) {
			enter(t, files{"a.go": "package a\nimport (\"time\"; \"example.com/m/b\")\n" + c.source, "b/b.go": "package b\nconst One = 1"})
			assert.Equal(t, c.want, part(t, "T", Options{}, "enum"))
		})
	}
}

func TestUsesOfAnEnum(t *testing.T) {
	for field, want := range map[string]string{
		`S`:                          `{"type":"string","enum":["a","b"]}`,
		`*S`:                         `{"type":["string","null"],"enum":["a","b",null]}`,
		`[]S 'jsonschema:"enum=c"'`:  `{"type":"array","items":{"type":"string","enum":["c"]}}`,
		`map[S]bool`:                 `{"type":"object","propertyNames":{"type":"string","enum":["a","b"]},"additionalProperties":{"type":"boolean"}}`,
		`map[N]bool`:                 `{"type":"object","propertyNames":{"type":"string","enum":["0","1"]},"additionalProperties":{"type":"boolean"}}`,
		`map[S]S`:                    `{"type":"object","propertyNames":{"$ref":"#/$defs/S"},"additionalProperties":{"$ref":"#/$defs/S"}}`,
		`N 'jsonschema:"minimum=1"'`: `{"type":"integer","enum":[0,1],"minimum":1}`,
		`N 'json:",string"'`:         `{"type":"string","enum":["0","1"]}`,
		`S 'json:",string"'`:         `{"type":"string","enum":["\"a\"","\"b\""]}`,
		`N 'json:",string" jsonschema:"minimum=1"'`: `{"type":"string","enum":["1"]}`,
	} {
		t.Run(field, func(t *testing.T) {
			enter(t, files{
				"a.go":      "package a\ntype S string\ntype N int\nconst A S = \"a\"\ntype T struct { F " + field + " }",
				"b.go":      "package a\nconst B S = \"b\"\nconst (Zero N = iota; One)",
				"a_test.go": "package a\nconst OnlyInTests S = \"t\"",
			})
			assert.Equal(t, want, part(t, "T", Options{}, "properties", "F"))
		})
	}
}
