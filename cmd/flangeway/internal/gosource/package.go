package gosource

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/flangeway/flangeway/internal/schema/goschema"
)

// A pkg is a parsed package, with an index of its declarations.
type pkg struct {
	path, name string
	isStandard bool
	err        error // why the package could not be read
	files      []*file
	malformed  []malformedFile
	names      map[string][]*decl // types, constants and variables
	methods    map[string][]*decl // the jsonMethods, by their receiver's name
	constants  []*decl
	entered    bool // whether any of it is needed
}

type file struct {
	pkg     *pkg
	syntax  *ast.File
	decls   []*decl
	imports []*ast.ImportSpec // those that the needed declarations use
}

// A decl is the least that can be checked alone: a type, a line of variables, a
// group of constants or a method.
type decl struct {
	file   *file
	node   ast.Decl
	name   *ast.Ident // of a type
	needed bool
}

// A malformedFile has a syntax error, so nothing is known about the words in it.
type malformedFile struct {
	words []string
	err   error
}

// The methods that bear on a schema.
const (
	unmarshalJSON = "UnmarshalJSON"
	unmarshalText = "UnmarshalText"
	marshalJSON   = "MarshalJSON"
	marshalText   = "MarshalText"
	jsonSchema    = "JSONSchema"
)

var (
	jsonMethods = slices.AppendSeq([]string{unmarshalJSON, unmarshalText, marshalJSON, marshalText, jsonSchema}, maps.Keys(goschema.Hooks))
	identifier  = regexp.MustCompile(`[\pL\p{Nd}_]+`)
)

func newPackage(path, name string) *pkg {
	return &pkg{path: path, name: name, names: map[string][]*decl{}, methods: map[string][]*decl{}}
}

func (p *pkg) parse(fset *token.FileSet, name string) error {
	source, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	mode := parser.SkipObjectResolution
	if !p.isStandard {
		mode |= parser.ParseComments
	}
	if syntax, err := parser.ParseFile(fset, name, source, mode); err != nil {
		p.malformed = append(p.malformed, malformedFile{identifier.FindAllString(string(source), -1), err})
	} else {
		p.index(syntax)
	}
	return nil
}

func (p *pkg) index(syntax *ast.File) *file {
	f := &file{pkg: p, syntax: syntax}
	p.files = append(p.files, f)
	for _, node := range syntax.Decls {
		switch node := node.(type) {
		case *ast.FuncDecl:
			f.indexMethod(node)
		case *ast.GenDecl:
			f.indexGroup(node)
		}
	}
	return f
}

func (f *file) indexMethod(method *ast.FuncDecl) {
	if method.Recv.NumFields() != 1 || !slices.Contains(jsonMethods, method.Name.Name) {
		return
	}
	if method.Name.Name != jsonSchema {
		method.Body = nil
	}
	if names := slices.Collect(identifiers(method.Recv.List[0].Type)); names != nil {
		receiver := names[0].Name // the others are type parameters
		f.pkg.methods[receiver] = append(f.pkg.methods[receiver], f.add(method))
	}
}

func (f *file) indexGroup(group *ast.GenDecl) {
	if group.Tok == token.CONST {
		d := f.add(group)
		f.pkg.constants = append(f.pkg.constants, d)
		for _, spec := range group.Specs {
			f.pkg.declare(d, spec.(*ast.ValueSpec).Names...)
		}
		return
	}
	for _, spec := range group.Specs {
		alone := &ast.GenDecl{TokPos: spec.Pos(), Tok: group.Tok, Specs: []ast.Spec{spec}}
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			f.pkg.declare(f.add(alone), spec.Names...)
		case *ast.TypeSpec:
			if spec.Doc == nil && len(group.Specs) == 1 {
				spec.Doc = group.Doc
			}
			d := f.add(alone)
			d.name = spec.Name
			f.pkg.declare(d, spec.Name)
		}
	}
}

func (f *file) add(node ast.Decl) *decl {
	d := &decl{file: f, node: node}
	f.decls = append(f.decls, d)
	return d
}

func (p *pkg) declare(d *decl, names ...*ast.Ident) {
	for _, name := range names {
		if name.Name != "_" {
			p.names[name.Name] = append(p.names[name.Name], d)
		}
	}
}

// lookup returns the declaration of a name, or nil if there is none. A file with a
// syntax error may add methods or constants to any type that it mentions.
func (p *pkg) lookup(fset *token.FileSet, name string) (*decl, error) {
	if p.err != nil {
		return nil, p.err
	}
	for _, f := range p.malformed {
		if slices.Contains(f.words, name) {
			return nil, f.err
		}
	}
	switch found := p.names[name]; len(found) {
	case 0:
		return nil, nil
	case 1:
		return found[0], nil
	default:
		return nil, fmt.Errorf("it is declared at both %s and %s", place(fset, found[0].node.Pos()), place(fset, found[1].node.Pos()))
	}
}

// isAlias reports whether a name is declared as an alias.
func (p *pkg) isAlias(name string) bool {
	return slices.ContainsFunc(p.names[name], func(d *decl) bool {
		return d.name != nil && d.node.(*ast.GenDecl).Specs[0].(*ast.TypeSpec).Assign.IsValid()
	})
}

// place returns file:line, or "" for the expression that names the root type.
func place(fset *token.FileSet, pos token.Pos) string {
	at := fset.Position(pos)
	if at.Filename == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", at.Filename, at.Line)
}
