package gosource

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"
)

// A checker gives types to the declarations that a loader gathered, and remembers
// what went wrong.
type checker struct {
	*loader
	info    *types.Info
	checked map[*pkg]*types.Package // nil while it is being checked
	faults  []fault

	// origins has the syntax that declares the name at a position: an *ast.TypeSpec,
	// *ast.Field or *ast.FuncDecl, or the *ast.ValueSpec that gives a value.
	origins map[token.Pos]ast.Node
	values  map[token.Pos]ast.Expr // of the constant whose name is at a position
}

type fault struct {
	pos token.Pos
	err error
}

func newChecker(l *loader) *checker {
	return &checker{
		loader: l,
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{},
			Defs:  map[*ast.Ident]types.Object{},
			Uses:  map[*ast.Ident]types.Object{},
		},
		checked: map[*pkg]*types.Package{},
		origins: map[token.Pos]ast.Node{},
		values:  map[token.Pos]ast.Expr{},
	}
}

// Import implements [types.Importer].
func (c *checker) Import(path string) (*types.Package, error) {
	if path == types.Unsafe.Path() {
		return types.Unsafe, nil
	}
	if checked := c.check(c.open(path)); checked != nil {
		return checked, nil
	}
	return nil, errors.New("import cycle")
}

func (c *checker) check(p *pkg) *types.Package {
	if checked, ok := c.checked[p]; ok {
		return checked
	}
	c.checked[p] = nil
	var files []*ast.File
	for _, f := range p.files {
		syntax := f.pruned()
		files = append(files, syntax)
		ast.Inspect(syntax, c.noteOrigins)
	}
	config := types.Config{Importer: c, Sizes: types.SizesFor("gc", c.context.GOARCH), Error: c.noteFault}
	c.checked[p], _ = config.Check(p.path, c.fset, files, c.info) // noteFault has had every error
	return c.checked[p]
}

func (c *checker) noteFault(err error) {
	if e, ok := errors.AsType[types.Error](err); ok {
		err = errors.New(e.Msg)
		if strings.HasPrefix(e.Msg, "undefined: ") {
			err = cmp.Or(c.hints[e.Pos], err)
		}
		c.faults = append(c.faults, fault{e.Pos, err})
	}
}

func (c *checker) noteOrigins(node ast.Node) bool {
	note := func(origin ast.Node, names ...*ast.Ident) {
		for _, name := range names {
			c.origins[name.Pos()] = origin
		}
	}
	switch node := node.(type) {
	case *ast.TypeSpec:
		note(node, node.Name)
	case *ast.FuncDecl:
		note(node, node.Name)
	case *ast.Field:
		note(node, node.Names...)
		if node.Names == nil {
			note(node, slices.Collect(identifiers(node.Type))...)
		}
	case *ast.GenDecl:
		c.noteValues(node)
	}
	return true
}

func (c *checker) noteValues(group *ast.GenDecl) {
	var valued *ast.ValueSpec // a constant without a value repeats the one before
	for _, spec := range group.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok {
			return
		}
		if valued == nil || spec.Values != nil {
			valued = spec
		}
		for i, name := range spec.Names {
			c.origins[name.Pos()] = valued
			if i < len(valued.Values) {
				c.values[name.Pos()] = valued.Values[i]
			}
		}
	}
}

// explain returns the fault that is nearest to some syntax: in it, or else in the
// declarations that it mentions.
func (c *checker) explain(nodes ...ast.Node) error {
	start := nodes[0]
	for i := 0; i < len(nodes); i++ {
		for _, f := range c.faults {
			if nodes[i].Pos() <= f.pos && f.pos < nodes[i].End() {
				return c.located(f, start)
			}
		}
		for name := range identifiers(nodes[i]) {
			if object := c.info.Uses[name]; object != nil {
				if origin := c.origins[object.Pos()]; origin != nil && !slices.Contains(nodes, origin) {
					nodes = append(nodes, origin)
				}
			}
		}
	}
	return errors.New("its declaration is not valid, or is part of an import cycle")
}

// located adds the place of a fault, unless it is in the field that the error will name.
func (c *checker) located(f fault, start ast.Node) error {
	_, isField := start.(*ast.Field)
	at := place(c.fset, f.pos)
	if at == "" || isField && at == place(c.fset, start.Pos()) {
		return f.err
	}
	return fmt.Errorf("%s: %w", at, f.err)
}

// isRedeclared reports whether go/types dropped a later field of the same name, which
// is the only fault that it finds in a field's name.
func (c *checker) isRedeclared(field *types.Var) bool {
	return !field.Embedded() && slices.ContainsFunc(c.faults, func(f fault) bool { return f.pos == field.Pos() })
}

// isStandard reports whether an object is predeclared or of the standard library.
func (c *checker) isStandard(object types.Object) bool {
	return object.Pkg() == nil || c.open(object.Pkg().Path()).isStandard
}

func identifiers(node ast.Node) iter.Seq[*ast.Ident] {
	return func(yield func(*ast.Ident) bool) {
		for node := range ast.Preorder(node) {
			if name, ok := node.(*ast.Ident); ok && !yield(name) {
				return
			}
		}
	}
}

func isInvalid(t types.Type) bool { return t.Underlying() == types.Typ[types.Invalid] }
