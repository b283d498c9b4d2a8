package gosource

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A loader reads packages as their declarations come to be needed.
type loader struct {
	fset     *token.FileSet
	context  build.Context
	layout   *layout
	dir      string          // the root package's, absolute
	packages map[string]*pkg // by import path
	pending  []*decl         // needed, and not yet searched for what they need

	// hints say why a name will be undefined, which go/types cannot know.
	hints map[token.Pos]error
}

func newLoader(opts Options) (*loader, error) {
	if _, err := os.ReadDir(opts.Dir); err != nil {
		if e, ok := errors.AsType[*fs.PathError](err); ok {
			err = e.Err
		}
		return nil, fmt.Errorf("%s: %w", opts.Dir, err)
	}
	dir, err := filepath.Abs(opts.Dir)
	if err != nil {
		return nil, err
	}
	layout, err := newLayout(dir)
	if err != nil {
		return nil, err
	}
	context := build.Default
	context.BuildTags = opts.Tags
	context.CgoEnabled = os.Getenv("CGO_ENABLED") != "0" // however this program was built
	return &loader{
		fset: token.NewFileSet(), context: context, layout: layout, dir: dir,
		packages: map[string]*pkg{}, hints: map[token.Pos]error{},
	}, nil
}

// root declares an alias for a type expression, in a file that has all the imports
// of the package, and gathers what that needs.
func (l *loader) root(expression string, opts Options) (*decl, error) {
	_, errAlone := parser.ParseExpr(expression)
	syntax, err := parser.ParseFile(l.fset, "", "package p; type _ = "+expression, parser.SkipObjectResolution)
	if errAlone != nil || err != nil {
		return nil, errors.New("expected a Go type, such as Order or Page[Order]")
	}
	listing, err := l.list(opts.Dir)
	if err != nil {
		return nil, err
	}
	names := slices.Collect(identifiers(syntax.Decls[0]))
	p, err := l.rootPackage(listing, names, opts)
	if err != nil {
		return nil, err
	}
	l.hintLeftOut(names, opts.Dir, listing.IgnoredGoFiles, "build constraints leave that file out")
	if !opts.Tests {
		l.hintLeftOut(names, opts.Dir, slices.Concat(listing.TestGoFiles, listing.XTestGoFiles), "test files count only with --tests")
	}
	syntax.Name.Name = p.name
	for _, f := range p.files {
		syntax.Imports = append(syntax.Imports, f.syntax.Imports...)
	}
	d := p.index(syntax).decls[0]
	l.gather(d)
	return d, nil
}

// rootPackage returns the folder's package, or that of its external tests if they
// count and declare one of the names.
func (l *loader) rootPackage(listing *build.Package, names []*ast.Ident, opts Options) (*pkg, error) {
	files := slices.Concat(listing.GoFiles, listing.CgoFiles)
	if opts.Tests {
		files = append(files, listing.TestGoFiles...)
	}
	p := newPackage(cmp.Or(l.layout.importPath(l.dir), listing.Name), listing.Name)
	l.packages[p.path] = p
	if err := l.parse(p, opts.Dir, files); err != nil || !opts.Tests {
		return p, err
	}
	external := newPackage(p.path+"_test", p.name+"_test")
	err := l.parse(external, opts.Dir, listing.XTestGoFiles)
	if err != nil || !slices.ContainsFunc(names, func(name *ast.Ident) bool { return external.names[name.Name] != nil }) {
		return p, err
	}
	l.packages[external.path] = external
	return external, nil
}

// hintLeftOut prepares for names that are declared only in files that do not count.
func (l *loader) hintLeftOut(names []*ast.Ident, dir string, files []string, reason string) {
	leftOut := newPackage("", "")
	_ = l.parse(leftOut, dir, files) // at worst there is no hint
	for _, name := range names {
		if found := leftOut.names[name.Name]; found != nil {
			l.hints[name.Pos()] = fmt.Errorf("%s is declared at %s, but %s", name, place(l.fset, found[0].node.Pos()), reason)
		}
	}
}

// open returns the package of an import path, which has an err if it cannot be read.
func (l *loader) open(path string) *pkg {
	p, ok := l.packages[path]
	if !ok {
		p = newPackage(path, "")
		l.packages[path] = p
		p.err = l.read(p)
	}
	return p
}

func (l *loader) read(p *pkg) error {
	dir, isStandard, err := l.layout.find(p.path)
	if err != nil {
		return err
	}
	dir = shorten(dir)
	listing, err := l.list(dir)
	if err != nil {
		return err
	}
	p.name, p.isStandard = listing.Name, isStandard
	return l.parse(p, dir, slices.Concat(listing.GoFiles, listing.CgoFiles))
}

// list sorts the files of a folder by their build constraints. It leaves syntax
// errors to the parser.
func (l *loader) list(dir string) (*build.Package, error) {
	listing, err := l.context.ImportDir(dir, 0)
	if _, mixed := errors.AsType[*build.MultiplePackageError](err); mixed || listing.Name == "" {
		return nil, cmp.Or(err, fmt.Errorf("%s holds no package", dir))
	}
	// A file whose constraint is malformed, or that cannot be opened, is in no other list.
	listed := slices.Concat(listing.GoFiles, listing.CgoFiles, listing.IgnoredGoFiles)
	for _, name := range listing.InvalidGoFiles {
		if !slices.Contains(listed, name) && !strings.HasSuffix(name, "_test.go") {
			return nil, err
		}
	}
	return listing, nil
}

func (l *loader) parse(p *pkg, dir string, names []string) error {
	for _, name := range slices.Sorted(slices.Values(names)) {
		if err := p.parse(l.fset, filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// shorten makes a folder relative to the current one, if that is easier to read.
func shorten(dir string) string {
	if here, err := os.Getwd(); err == nil {
		if short, err := filepath.Rel(here, dir); err == nil && len(short) < len(dir) {
			return short
		}
	}
	return dir
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }
