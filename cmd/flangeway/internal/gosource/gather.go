package gosource

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// gather marks as needed a declaration and all that it leads to. It goes by names
// alone, so it may take too much, but never too little.
func (l *loader) gather(root *decl) {
	l.need(root)
	for len(l.pending) > 0 {
		d := l.pending[0]
		l.pending = l.pending[1:]
		l.search(d.file, d.node)
		if d.name != nil {
			l.need(d.file.pkg.methods[d.name.Name]...)
			l.enter(d.file.pkg)
		}
	}
}

func (l *loader) need(decls ...*decl) {
	for _, d := range decls {
		if !d.needed {
			d.needed, l.pending = true, append(l.pending, d)
		}
	}
}

// enter takes what may belong to any type of a package without naming it: the
// constants, and the methods that are declared through an alias.
func (l *loader) enter(p *pkg) {
	if p.entered || p.isStandard {
		return
	}
	p.entered = true
	l.need(p.constants...)
	for _, receiver := range slices.Sorted(maps.Keys(p.methods)) {
		if p.isAlias(receiver) {
			l.need(p.methods[receiver]...)
		}
	}
}

func (l *loader) search(f *file, node ast.Node) {
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field:
			l.search(f, node.Type)
			return false
		case *ast.FuncLit:
			return false
		case *ast.SelectorExpr:
			if x, ok := node.X.(*ast.Ident); ok && f.pkg.names[x.Name] == nil {
				l.followQualified(f, x, node.Sel)
			} else {
				l.search(f, node.X)
			}
			return false
		case *ast.Ident:
			l.follow(f, node)
		}
		return true
	})
}

// follow looks for a name in the file's package and in its dot imports.
func (l *loader) follow(f *file, name *ast.Ident) {
	if l.take(f.pkg, name, name.Name) || !name.IsExported() {
		return
	}
	for _, spec := range f.syntax.Imports {
		if spec.Name != nil && spec.Name.Name == "." && l.take(l.open(importPath(spec)), name, name.Name) {
			f.use(".", spec)
		}
	}
}

func (l *loader) followQualified(f *file, qualifier, name *ast.Ident) {
	spec := l.importNamed(f, qualifier.Name)
	if spec == nil {
		if qualifier.Name == f.pkg.name {
			l.hints[qualifier.Pos()] = fmt.Errorf("%s is the package itself; write %s without it", qualifier, name)
		}
		return
	}
	if importPath(spec) == types.Unsafe.Path() {
		f.use(qualifier.Name, spec)
		return
	}
	p := l.open(importPath(spec))
	l.take(p, name, qualifier.Name+"."+name.Name)
	if p.err == nil {
		f.use(qualifier.Name, spec)
	} else {
		l.hints[qualifier.Pos()] = l.hints[name.Pos()]
	}
}

// take needs the declaration of a name in p, and reports whether there is one.
func (l *loader) take(p *pkg, name *ast.Ident, spelling string) bool {
	d, err := p.lookup(l.fset, name.Name)
	if err != nil {
		l.hints[name.Pos()] = fmt.Errorf("cannot resolve %s: %w", spelling, err)
	} else if d != nil {
		l.need(d)
	}
	return d != nil
}

// importNamed returns the import that a file knows by a name, or nil. Only a package
// can tell its name, so the likely paths are opened first. If none has the name, the
// likeliest that cannot be read takes the blame, though not for the file's own package
// if it is nothing like it.
func (l *loader) importNamed(f *file, name string) *ast.ImportSpec {
	var unnamed []*ast.ImportSpec
	for _, spec := range f.syntax.Imports {
		if spec.Name == nil {
			unnamed = append(unnamed, spec)
		} else if spec.Name.Name == name {
			return spec
		}
	}
	likeness := func(spec *ast.ImportSpec) int {
		switch path := "/" + importPath(spec); {
		case strings.HasSuffix(path, "/"+name):
			return 2
		case strings.Contains(path, name):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(unnamed, func(a, b *ast.ImportSpec) int { return likeness(b) - likeness(a) })
	var suspect *ast.ImportSpec
	for _, spec := range unnamed {
		if p := l.open(importPath(spec)); p.err != nil {
			if likeness(spec) > 0 || name != f.pkg.name {
				suspect = cmp.Or(suspect, spec)
			}
		} else if p.name == name {
			return spec
		}
	}
	return suspect
}

// use keeps an import, under a name that go/types then does not have to guess.
func (f *file) use(name string, spec *ast.ImportSpec) {
	isSame := func(kept *ast.ImportSpec) bool { return kept.Name.Name == name && kept.Path.Value == spec.Path.Value }
	if !slices.ContainsFunc(f.imports, isSame) {
		f.imports = append(f.imports, &ast.ImportSpec{Name: &ast.Ident{NamePos: spec.Pos(), Name: name}, Path: spec.Path})
	}
}

// pruned returns the file with only what is needed.
func (f *file) pruned() *ast.File {
	syntax := *f.syntax
	syntax.Imports, syntax.Decls = f.imports, nil
	for _, spec := range f.imports {
		syntax.Decls = append(syntax.Decls, &ast.GenDecl{Tok: token.IMPORT, Specs: []ast.Spec{spec}})
	}
	for _, d := range f.decls {
		if d.needed {
			syntax.Decls = append(syntax.Decls, d.node)
		}
	}
	return &syntax
}
