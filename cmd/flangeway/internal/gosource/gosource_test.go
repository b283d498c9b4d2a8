package gosource

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type files map[string]string

// enter makes a module named example.com/m, unless there is a go.mod among the
// files, and enters it. An apostrophe stands for a backquote.
func enter(t *testing.T, contents files) {
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", "")
	t.Setenv("GOMODCACHE", "cache")
	require.NoError(t, os.WriteFile("go.mod", []byte("module example.com/m\n"), 0o600))
	for name, text := range contents {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(strings.ReplaceAll(text, "'", "`")), 0o600))
	}
}

// part returns what lies under some keys in a type's schema, without whitespace.
func part(t *testing.T, expression string, opts Options, keys ...string) string {
	t.Helper()
	text, err := Schema(expression, opts)
	require.NoError(t, err)
	for _, key := range keys {
		var members map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(text, &members))
		if text = members[key]; text == nil {
			return ""
		}
	}
	var compact bytes.Buffer
	require.NoError(t, json.Compact(&compact, text))
	return compact.String()
}

func TestComments(t *testing.T) {
	enter(t, files{"a.go": "\uFEFF" + strings.ReplaceAll(`package a
// T has two
// lines.
//
//go:generate flangeway schema T
// +kubebuilder:object:root=true
type T struct {
	// Above.
	Both bool // Beside.
	//nolint
	Line bool // Beside.
	Lint bool // nolint:lll
	// Loses.
	Tag bool 'jsonschema:"The tag wins."'
	/*
	 * A block,
	 * framed.
	 */
	Block bool
	Typed Grouped
	Over *Beside // The field wins.
	Own Own
	Sign bool // +1 for yes
}
// Of the group.
type (
	// Grouped is grouped.
	Grouped bool
	Beside bool // Beside the type.
	Bare bool
)
// Loses too.
type Own bool
func (Own) JSONSchema() string { return '{"description": "Supplied."}' }
type Twins struct {
	A struct {
		X bool // First.
	}
	B struct {
		X bool // Second.
	}
}`, "\n", "\r\n")})
	assert.Equal(t, `"T has two\nlines."`, part(t, "T", Options{}, "description"))
	assert.Equal(t, `"Beside the type."`, part(t, "Beside", Options{}, "description"))
	assert.Empty(t, part(t, "Bare", Options{}, "description"))
	assert.Equal(t, `"Second."`, part(t, "Twins", Options{}, "properties", "B", "properties", "X", "description"))
	for field, want := range map[string]string{
		"Both": `"Above."`, "Line": `"Beside."`, "Lint": ``, "Tag": `"The tag wins."`, "Block": `"A block,\nframed."`,
		"Typed": `"Grouped is grouped."`, "Over": `"The field wins."`, "Own": `"Supplied."`, "Sign": `"+1 for yes"`,
	} {
		assert.Equal(t, want, part(t, "T", Options{}, "properties", field, "description"), field)
	}
}

func TestWhatIsNotNeededMayBeWrong(t *testing.T) {
	t.Setenv("CGO_ENABLED", "1") // or a file that imports "C" does not count
	enter(t, files{
		"a.go": `package a
import ("C"; "example.com/gone"; . "example.com/lost"; "example.com/m/b")
const Limit = gone.Limit
var wrong int = "text"
func f() { undefined() }
type Unrelated struct { X Lost; Y C.int }
type ID gone.UUID
func (*ID) UnmarshalText([]byte) error { return gone.Parse() }
func (ID) JSONSchema() string { return '{"format": "uuid"}' }
type Base struct { ID gone.ID }
type T struct {
	Base
	gone.Model 'json:"-"'
	Client *gone.Client 'json:"-"'
	Left []Lost 'jsonschema:"-"'
	private map[gone.K]Unrelated
	ID ID
	B b.B
}`,
		"unfinished.go": "package a\nfunc g() { if }",
		"b/b.go":        "package b\nimport \"example.com/m\"\ntype B bool\ntype Cycle a.T",
	})
	assert.Equal(t, `{"ID":{"type":"string","format":"uuid"},"B":{"type":"boolean"}}`, part(t, "T", Options{}, "properties"))
}

func TestWhatIsNeededIsNamed(t *testing.T) {
	const missing = "package example.com/gone is not in the module"
	for _, c := range []struct{ source, want string }{
		{`type T struct { F gone.X }`, "a.go:3: T.F: cannot resolve gone.X: " + missing},
		{`type T struct { F []*gone.X 'jsonschema:"maxLength=1"' }`, "cannot resolve gone.X"},
		{`type T struct { F map[gone.X]bool }`, "a.go:3: T.F[key]: cannot resolve gone.X"},
		{`type T struct { F gone.X 'json:",string"' }`, "T.F: cannot resolve gone.X"},
		{`type T struct { F yaml.Node }`, "T.F: cannot resolve yaml.Node: package example.com/yaml.v3 is not"},
		{`type T struct { *gone.X }`, "a.go:3: T.X: cannot resolve gone.X"},
		{"type T struct { base }\ntype base gone.X", "a.go:3: T.base: a.go:4: cannot resolve gone.X"},
		{"type T struct { F A }\ntype A = B\ntype B = gone.X", "a.go:3: T.F: a.go:5: cannot resolve gone.X"},
		{"type T struct { F [n]bool }\nconst n = gone.N + 1", "a.go:3: T.F: a.go:4: cannot resolve gone.N"},
		{"type T struct { F G[gone.X] }\ntype G[P any] struct{ V P }", "T.F: cannot resolve gone.X"},
		{`type T struct { F interface{ gone.I } }`, "T.F: cannot resolve gone.I"},
		{"type T struct { F []U }\ntype U struct {\nG Typo }", "a.go:5: T.F[].G: undefined: Typo"},
		{`type T struct { F b.Typo }`, "a.go:3: T.F: undefined: b.Typo"},
		{`type T struct { F b.Deep }`, "b/b.go:3: T.F.X: cannot resolve gone.X"},
		{`type T struct { F b.Back }`, "import cycle"},
		{`type T struct { F b.Cut }`, "a.go:3: T.F: cannot resolve b.Cut: b/cut.go:2:"},
		{`type T struct { T }`, "invalid recursive type"},
		{`type T interface { T }`, "invalid recursive type"},
		{`type T = T`, "invalid recursive type"},
		{`type T struct { A bool; A string }`, "a.go:3: T: the field A is declared twice"},
		{"type T bool\ntype T string", "declared at both a.go:3 and a.go:4"},
		{`type T struct {`, "a.go:3:16: expected"},
		{`type T[P any] struct{}`, "without instantiation"},
		{`const T = 1`, "T (constant) is not a type"},
		{"type T G[bool]\ntype G[P any] struct{ F *G[[]P] }", "too many or too deep"},
		{"type T G[bool]\ntype G[P any] struct{ F *G[struct{ A, B P }] }", "too many or too deep"},
		{"type T int\nconst A, B T = 1, gone.B", "a.go:3: T: the value of the constant B is not known: a.go:4: cannot resolve gone.B"},
		{"type T int\nconst A, B T = 1, 2\nconst C = T(gone.C)", "the constant C is not known"},
		{"type T int8\nconst (\nA T = 127 + iota\nB\n)", "the constant B is not known: a.go:6:"},
		{"//flangeway:enum\ntype T int", "flangeway:enum needs"},
		{"type T int\nfunc (T) JSONSchema() string { return build() }", "a.go:3: T: the method JSONSchema of a.T: a.go:4: it would have to be run"},
		{"type T int\nfunc (T) JSONSchema() any { return map[string]any{\"a\": gone.X} }", "would have to be run"},
		{"type T int\nfunc (T) JSONSchema() gone.S { return gone.S(\"{}\") }", "would have to be run"},
		{"type T int\nfunc (T) JSONSchema(int) string { return \"{}\" }", "must take nothing"},
		{"type T int\nfunc (T) JSONSchema() string { return '{\"minimum\": \"1\"}' }", "a.go:3: T: "},
	} {
		t.Run(c.source, func(t *testing.T) {
			enter(t, files{
				"a.go":     "package a\nimport (\"example.com/gone\"; \"example.com/yaml.v3\"; \"example.com/m/b\")\n" + c.source,
				"b/b.go":   "package b\nimport (\"example.com/gone\"; \"example.com/m\")\ntype Deep struct { X gone.X }\ntype Back struct { T *a.T }",
				"b/cut.go": "package b\ntype Cut struct {",
			})
			_, err := Schema("T", Options{})
			assert.ErrorContains(t, err, c.want)
		})
	}
}

func TestWrongArguments(t *testing.T) {
	enter(t, files{"a.go": "package a\ntype T bool", "empty/x.txt": "", "mixed/a.go": "package a", "mixed/b.go": "package b", "bad/go.mod": "modul x"})
	for _, c := range []struct{ expression, dir, want string }{
		{"T; var x int", ".", "expected a Go type"},
		{"1 + 2", ".", "expected a Go type"},
		{"T", "empty", "no buildable Go source files in empty"},
		{"T", "mixed", "found packages a (a.go) and b (b.go)"},
		{"T", "bad", "go.mod:1: unknown directive"},
		{"T", "a.go", "a.go: not a directory"},
	} {
		_, err := Schema(c.expression, Options{Dir: c.dir})
		assert.ErrorContains(t, err, c.want)
	}
}
