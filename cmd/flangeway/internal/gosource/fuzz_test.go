package gosource_test

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/gosource"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/goschema"
)

//go:embed leaves_test.go
var leavesSource string

// schemaOf reads the type T from a package of one file.
func schemaOf(t testing.TB, dir, source string) ([]byte, error) {
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.go"), []byte(source), 0o600))
	return gosource.Schema("T", gosource.Options{Dir: dir})
}

func FuzzAnySourceGivesASchemaOrAnError(f *testing.F) {
	seed := "// T is a tree.\ntype T struct {\n\tKids []*T `json:\"kids,omitempty\" jsonschema:\"maxItems=2\"` // Few.\n\tE\n}\ntype E = struct{ K map[int8]K }\ntype K int\nconst (\n\tA K = iota\n\tB\n\tnumK\n)"
	f.Add(seed)
	f.Add("type T G[string, [n]bool]\ntype G[P, Q any] struct{ F *G[Q, P]; V P }\nconst n = len(\"ab\") << 1")
	f.Add("type T struct{ *S; U U }\ntype S struct{ X interface{} }\ntype U string\nfunc (*U) UnmarshalText([]byte) error\nfunc (U) JSONSchema() any { return map[string]any{\"enum\": []string{\"a\"}, \"minimum\": 1.5} }")
	f.Add("import (\"gone\"; . \"lost\")\n/*\n * Open.\n */\n//flangeway:enum\ntype T string\nconst X, Y T = \"x\", gone.Y\nvar v = Lost{}")
	dir := f.TempDir()
	_, err := schemaOf(f, dir, "package a\n"+seed)
	require.NoError(f, err, "the first seed must reach the checks")
	f.Fuzz(func(t *testing.T, declarations string) {
		schema, err := schemaOf(t, dir, "package a\n"+declarations)
		if err != nil {
			require.NotContains(t, err.Error(), "runtime error", "a panic was recovered")
			require.NotContains(t, err.Error(), "interface conversion", "a panic was recovered")
			return
		}
		_, err = grammar.JSONSchema(schema)
		require.NoError(t, err, "%s", schema)
		again, err := gosource.Schema("T", gosource.Options{Dir: dir})
		require.NoError(t, err)
		require.Equal(t, string(schema), string(again))
	})
}

func FuzzAgreesWithReflection(f *testing.F) {
	f.Add([]byte{4, 3, 0, 1, 5, 1, 2, 7, 3, 1, 0, 12}, `json:"a,string" jsonschema:"optional"`)
	f.Add([]byte{4, 3, 2, 0, 2, 1, 0, 0, 2, 3, 17, 4, 1, 0, 0, 18}, `json:"A"`)
	f.Add([]byte{4, 2, 0, 0, 4, 1, 0, 1, 19, 0, 0, 4, 1, 0, 1, 19}, `jsonschema:"minimum=3"`)
	f.Add([]byte{3, 11, 1, 16}, ``)
	writable := []byte{4, 2, 0, 0, 5, 0, 0, 1, 6} // struct { A bool; B []string }
	f.Add(writable, ``)
	f.Add([]byte{4, 3, 3, 0, 2, 1, 0, 0, 2, 2, 17}, `json:"AC`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, choices []byte, tag string) {
		made := (&typeMaker{choices, reflect.StructTag(tag)}).make(0)
		want, wantErr := goschema.Write(goschema.Reflect(made.Type))
		if wantErr == nil {
			_, wantErr = grammar.JSONSchema([]byte(want.Text))
		}
		got, err := schemaOf(t, dir, leavesSource+"type T = "+made.source)
		if wantErr != nil {
			require.False(t, bytes.Equal(choices, writable) && tag == "", "one seed must have a schema to compare: %v", wantErr)
			require.Error(t, err, "%s: %v", made.source, wantErr)
			return
		}
		require.NoError(t, err, made.source)
		var compact bytes.Buffer
		require.NoError(t, json.Compact(&compact, got))
		require.Equal(t, want.Text, compact.String(), made.source)
	})
}

// A madeType is one type, for reflection and as source.
type madeType struct {
	reflect.Type
	source string
}

func leaf[T any](source string) madeType { return madeType{reflect.TypeFor[T](), source} }

var (
	embeddable = []madeType{leaf[Single]("Single"), leaf[Double]("Double"), leaf[Chain]("Chain"), leaf[Word]("Word")}
	leaves     = append([]madeType{
		leaf[bool]("bool"), leaf[string]("string"), leaf[byte]("byte"), leaf[rune]("rune"), leaf[float32]("float32"),
		leaf[any]("any"), leaf[chan int]("chan int"), leaf[Cell[byte]]("Cell[uint8]"), leaf[Cell[[]Word]]("Cell[[]Word]"),
		leaf[Nest]("Nest"), leaf[Code]("Code"), leaf[Even]("Even"),
	}, embeddable...)
)

// A typeMaker makes up a type from a list of choices, and gives some fields a tag.
type typeMaker struct {
	choices []byte
	tag     reflect.StructTag
}

func (m *typeMaker) choose(n int) (choice int) {
	if len(m.choices) > 0 {
		choice, m.choices = int(m.choices[0])%n, m.choices[1:]
	}
	return choice
}

func (m *typeMaker) make(depth int) madeType {
	const composites, deepest = 5, 4
	choice := m.choose(composites + len(leaves))
	if choice >= composites || depth == deepest {
		return leaves[max(0, choice-composites)]
	} else if choice == 4 {
		return m.makeStruct(depth)
	}
	elem := m.make(depth + 1)
	switch choice {
	case 0:
		return madeType{reflect.PointerTo(elem.Type), "*" + elem.source}
	case 1:
		return madeType{reflect.SliceOf(elem.Type), "[]" + elem.source}
	case 2:
		return madeType{reflect.ArrayOf(2, elem.Type), "[2]" + elem.source}
	}
	key := m.make(deepest)
	if !key.Comparable() {
		return elem
	}
	return madeType{reflect.MapOf(key.Type, elem.Type), "map[" + key.source + "]" + elem.source}
}

func (m *typeMaker) makeStruct(depth int) (made madeType) {
	var fields []reflect.StructField
	var source strings.Builder
	for i := range m.choose(len(embeddable) + 1) {
		field := reflect.StructField{Name: string(rune('A' + i)), Anonymous: m.choose(3) == 2}
		field.Tag = []reflect.StructTag{"", m.tag}[m.choose(2)]
		inner, name := embeddable[i], ""
		if field.Anonymous {
			field.Name = inner.source
		} else {
			inner, name = m.make(depth+1), field.Name
		}
		field.Type = inner.Type
		fields = append(fields, field)
		fmt.Fprintf(&source, "%s %s %q; ", name, inner.source, field.Tag)
	}
	defer func() {
		if recover() != nil { // reflect cannot embed every type beside other fields
			made = leaves[0]
		}
	}()
	return madeType{reflect.StructOf(fields), "struct { " + source.String() + "}"}
}
