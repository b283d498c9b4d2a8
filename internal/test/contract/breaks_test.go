package contract

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func featuresOf(t *testing.T, source string) []string {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "p.go", "package p; "+source, 0)
	require.NoError(t, err)
	pkg, err := new(types.Config).Check("p", positions, []*ast.File{file}, nil)
	require.NoError(t, err)
	return features(pkg)
}

func TestBreaksLoseALine(t *testing.T) {
	for _, c := range [][2]string{
		{"func F()", "func f()"},
		{"func F(int)", "func F(int, ...int)"},
		{"func F[T any](T) {}", "func F[T comparable](T) {}"},
		{"const (A = iota; B)", "const (B = iota; A)"},
		{"var V int", "var V int64"},
		{"type T struct{ A, B int }", "type T struct{ A int }"},
		{"type T struct{ A int `json:\"a\"` }", "type T struct{ A int `json:\"b\"` }"},
		{"type t struct{ A int }; type T struct{ t }", "type t struct{}; type T struct{ t }"},
		{"type t struct{ A int }; type T = t", "type t struct{}; type T = t"},
		{"type T int; func (T) M()", "type T int; func (*T) M()"},
		{"type T int; func (*T) M()", "type T int; func (*T) M() error"},
		{"type I interface{ M() }", "type I interface{ M(); N() }"},
		{"type I interface{ M() }", "type I interface{ M(); n() }"},
		{"type I interface{ M() }", "type I interface{ M(int) }"},
	} {
		assert.NotEmpty(t, without(featuresOf(t, c[0]), featuresOf(t, c[1])), c)
	}
}

func TestCompatibleChangesLoseNone(t *testing.T) {
	for _, c := range [][2]string{
		{"func F(a, b int, f func(x int))", "func F(c int, d int, g func(y int))"},
		{"type T struct{ A int; b int }", "type T struct{ A, C int }; func (T) M()"},
		{"type I interface{ m() }", "type I interface{ m(); N() }"},
	} {
		assert.Empty(t, without(featuresOf(t, c[0]), featuresOf(t, c[1])), c)
	}
}
