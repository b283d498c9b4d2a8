package contract

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// standard are the packages, besides ours, that a fragment may use without importing them.
var standard = []string{"context", "encoding/json", "errors", "fmt", "io", "log", "net/http", "os", "regexp", "slices", "strings", "time"}

// givens declare the names that a fragment may use without declaring them.
var givens = map[string]string{
	"categories":   "var categories []string",
	"Circle":       "type Circle struct{}",
	"Shape":        "type Shape any",
	"Square":       "type Square struct{}",
	"Ticket":       "type Ticket struct{}",
	"ctx":          "var ctx context.Context",
	"g":            "var g *grammar.Grammar",
	"key":          "var key string",
	"messages":     "var messages []decode.Message",
	"model":        "var model decode.Model",
	"name":         "var name string",
	"Person":       "type Person struct{}",
	"person":       "var person *grammar.Grammar",
	"prompt":       "var prompt decode.Prompt",
	"registry":     "var registry *engines.Registry",
	"schema":       "var schema []byte",
	"searchSchema": "var searchSchema []byte",
	"server":       "var server *remote.Server",
	"text":         "var text string",
}

func TestGoBlocksCompile(t *testing.T) {
	c, checked := newChecker(t), 0
	for _, p := range pages(t) {
		for _, b := range p.blocks {
			if b.language == "go" {
				assert.Empty(t, c.check(p.path, b), "a name that the text explains belongs in givens")
				checked++
			}
		}
	}
	assert.Greater(t, checked, 12)
}

func TestMistakesAreFound(t *testing.T) {
	c := newChecker(t)
	for code, want := range map[string]string{
		"g, err := grammar.Regex(text)":                 "page.md:7: undefined: grammar.Regex",
		"_ = 1\nm, err := torch.Load(name)":             "page.md:8: not enough arguments",
		"fmt.Println(stranger)":                         "undefined: stranger",
		"func f() int { return text }":                  "cannot use text",
		"if text {":                                     "expected '}'",
		"package main\nfunc main() { fmt.Println(1) }":  "undefined: fmt",
		"package main\nfunc main() { forgotten := 10 }": "declared and not used",
	} {
		assert.Contains(t, strings.Join(c.check("page.md", block{code: code, line: 7}), "\n"), want)
	}
}

func TestTheFirstProgramIsTheExample(t *testing.T) {
	example, err := os.ReadFile(filepath.Join(root, "examples", "extract", "main.go"))
	require.NoError(t, err)
	_, program, _ := strings.Cut(string(example), "\n") // after the package's comment
	assert.Equal(t, program, pages(t)[0].blocks[0].code)
}

// A checker type-checks blocks against the compiled packages.
type checker struct {
	importer types.Importer
	imports  map[string]string // by the package's name
}

func newChecker(t *testing.T) checker {
	build, err := loadBuild(root, "", standard...)
	require.NoError(t, err)
	c := checker{build, map[string]string{}}
	for _, importPath := range slices.Concat(standard, build.Public) {
		c.imports[path.Base(importPath)] = fmt.Sprintf("import %q\n", importPath)
	}
	return c
}

var (
	wholeFile = regexp.MustCompile(`(?m)^package \w+$`)
	elision   = regexp.MustCompile(`(?m)^[ \t]*\.\.\.$`)
)

// check returns a block's mistakes. A whole file must stand as it is. A fragment
// is declarations, or the body of a function that returns an error; it gets the
// imports and givens that it lacks, and may leave a variable unused.
func (c checker) check(file string, b block) []string {
	code := fmt.Sprintf("\n//line %s:%d\n%s\n", file, b.line, b.code)
	if wholeFile.MatchString(code) {
		return c.mistakes(code)
	}
	code = elision.ReplaceAllString(code, "")
	if _, err := parser.ParseFile(token.NewFileSet(), "", "package p"+code, 0); err != nil {
		code = "\nfunc _() error {" + code + "return nil }\n"
	}
	var imports, declarations string
	for {
		mistakes := c.mistakes("package p\n" + imports + declarations + code)
		i := slices.IndexFunc(mistakes, func(m string) bool { return c.imports[undefined(m)]+givens[undefined(m)] != "" })
		if i < 0 {
			return slices.DeleteFunc(mistakes, func(m string) bool { return strings.Contains(m, "declared and not used") })
		}
		imports += c.imports[undefined(mistakes[i])]
		declarations += givens[undefined(mistakes[i])] + "\n"
	}
}

// undefined returns the name that a mistake says is undefined, or "".
func undefined(mistake string) string {
	_, name, _ := strings.Cut(mistake, "undefined: ")
	return name
}

func (c checker) mistakes(source string) (all []string) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, 0)
	if err != nil {
		return []string{err.Error()}
	}
	config := types.Config{Importer: c.importer, Error: func(err error) { all = append(all, err.Error()) }}
	_, _ = config.Check("p", positions, []*ast.File{file}, nil) // It returns only the first of them.
	return all
}
