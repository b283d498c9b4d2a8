package contract

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"slices"
	"strings"
)

// features lists a package's exported names, with their fields and methods.
func features(pkg *types.Package) []string {
	l := lister{pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			l.object(object)
		}
	}
	return l.lines
}

type lister struct {
	pkg   *types.Package
	lines []string
}

func (l *lister) add(format string, args ...any) {
	l.lines = append(l.lines, l.pkg.Name()+": "+fmt.Sprintf(format, args...))
}

func (l *lister) object(object types.Object) {
	name, t := object.Name(), object.Type()
	switch object := object.(type) {
	case *types.Const:
		l.add("const %s %s = %s", name, l.spell(t), object.Val().ExactString())
	case *types.Var:
		l.add("var %s %s", name, l.spell(t))
	case *types.Func:
		l.add("func %s%s", name, l.signature(object.Signature()))
	case *types.TypeName:
		l.typeName(object)
	}
}

func (l *lister) typeName(object *types.TypeName) {
	t := object.Type()
	name := object.Name()
	if generic, ok := t.(interface{ TypeParams() *types.TypeParamList }); ok {
		name += l.typeParams(generic.TypeParams())
	}
	if object.IsAlias() {
		l.add("type %s = %s", name, l.spell(types.Unalias(t)))
	}
	switch underlying := t.Underlying().(type) {
	case *types.Interface:
		l.add("type %s interface { %s }", name, methodNames(underlying))
	case *types.Struct:
		l.add("type %s struct", name)
		l.fields(name, underlying)
	default:
		l.add("type %s %s", name, l.spell(underlying))
	}
	l.methods(name, t)
}

// methodNames puts an interface's whole method set on one line, since one more
// method breaks those who implement it.
func methodNames(t *types.Interface) string {
	var names []string
	for method := range t.Methods() {
		if !method.Exported() {
			return "unexported methods"
		}
		names = append(names, method.Name())
	}
	slices.Sort(names)
	return strings.Join(names, ", ")
}

// fields includes those that an unexported embedded struct promotes.
func (l *lister) fields(owner string, t *types.Struct) {
	for i := range t.NumFields() {
		field := t.Field(i)
		if field.Exported() {
			l.add("%s", strings.TrimSpace(fmt.Sprintf("field %s.%s %s %s", owner, field.Name(), l.spell(field.Type()), t.Tag(i))))
		} else if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() {
			l.fields(owner, inner)
		}
	}
}

func (l *lister) methods(owner string, t types.Type) {
	ofValue := types.NewMethodSet(t)
	add := func(receiver string, method *types.Selection) {
		if method.Obj().Exported() {
			l.add("method (%s) %s%s", receiver, method.Obj().Name(), l.signature(method.Type().(*types.Signature)))
		}
	}
	for method := range ofValue.Methods() {
		add(owner, method)
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if ofValue.Lookup(method.Obj().Pkg(), method.Obj().Name()) == nil {
			add("*"+owner, method)
		}
	}
}

func (l *lister) signature(s *types.Signature) string {
	plain := types.NewSignatureType(nil, nil, nil, s.Params(), s.Results(), s.Variadic())
	return l.typeParams(s.TypeParams()) + strings.TrimPrefix(l.spell(plain), "func")
}

func (l *lister) typeParams(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var params []string
	for param := range list.TypeParams() {
		params = append(params, param.Obj().Name()+" "+l.spell(param.Constraint()))
	}
	return "[" + strings.Join(params, ", ") + "]"
}

// spell writes a type without the names of parameters and of unexported types, which are free to change.
func (l *lister) spell(t types.Type) string {
	text := types.TypeString(t, func(pkg *types.Package) string {
		if pkg == l.pkg {
			return ""
		}
		return pkg.Name()
	})
	expr, err := parser.ParseExpr(text)
	if err != nil {
		return text // an untyped constant's
	}
	for node := range ast.Preorder(expr) {
		if f, ok := node.(*ast.FuncType); ok {
			dropNames(f.Params)
			dropNames(f.Results)
		} else if name, ok := node.(*ast.Ident); ok && !name.IsExported() && l.pkg.Scope().Lookup(name.Name) != nil {
			name.Name = "unexported"
		}
	}
	return types.ExprString(expr)
}

func dropNames(fields *ast.FieldList) {
	if fields == nil {
		return
	}
	for _, field := range fields.List {
		field.Names = nil
	}
}
