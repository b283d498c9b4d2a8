package gosource

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/goschema"
)

// A generic type can instantiate itself without end, which these limits stop.
const (
	maxInstances  = 5000
	maxNameLength = 2000
	maxBrackets   = 50 // in a name
)

// A describer does for checked source what [goschema.Reflect] does for a running program.
type describer struct {
	*checker
	described map[string]*goschema.Type // named types and structs, which a schema may share
	instances int
}

func newDescriber(c *checker) *describer {
	return &describer{checker: c, described: map[string]*goschema.Type{}}
}

// describe describes a type that some syntax mentions.
func (d *describer) describe(source types.Type, mention ast.Node) *goschema.Type {
	source = types.Unalias(source)
	key := d.identity(source)
	if t, ok := d.described[key]; ok {
		return t
	}
	t := &goschema.Type{Text: spell(source, (*types.Package).Name)}
	if key != "" {
		d.described[key] = t
	}
	d.describeMethods(t, source)
	if named, ok := source.(*types.Named); ok && named.Obj().Pkg() != nil {
		if spec, ok := d.origins[named.Obj().Pos()].(*ast.TypeSpec); ok {
			mention = spec
			d.describeDeclaration(t, named, spec)
		}
	}
	if t.Err == nil {
		d.describeKind(t, source.Underlying(), mention)
	}
	return t
}

// identity returns a key that is the same for the same type, or "" for a type that
// is never shared. Structs that differ in their comments count as different.
func (d *describer) identity(source types.Type) string {
	switch source := source.(type) {
	case *types.Named:
		return spell(source, (*types.Package).Path)
	case *types.Struct:
		key := []string{spell(source, (*types.Package).Path)}
		for f := range source.Fields() {
			for node := range ast.Preorder(d.origins[f.Pos()]) {
				if field, ok := node.(*ast.Field); ok {
					key = append(key, description(field.Doc, field.Comment))
				}
			}
		}
		return strings.Join(key, "\x00")
	}
	return ""
}

func (d *describer) describeDeclaration(t *goschema.Type, named *types.Named, spec *ast.TypeSpec) {
	t.Package = linkedPath(named.Obj().Pkg())
	t.Name = named.Obj().Name() + spellArguments(named, linkedPath)
	t.Place = d.placeOf(named.Obj())
	t.Doc = description(spec.Doc, spec.Comment)
	if named.TypeArgs().Len() > 0 {
		d.instances++
		if d.instances > maxInstances || len(t.Name) > maxNameLength || strings.Count(t.Name, "[") > maxBrackets {
			t.Err = fmt.Errorf("the instances of the generic type %s are too many or too deep", named.Obj().Name())
			return
		}
	}
	if t.Schema == nil && !t.ReadsJSON && !t.ReadsText {
		t.Enum, t.Err = d.enum(named, spec)
	}
}

func (d *describer) describeKind(t *goschema.Type, underlying types.Type, mention ast.Node) {
	switch u := underlying.(type) {
	case *types.Basic:
		t.Kind = basicKinds[u.Kind()]
	case *types.Pointer:
		t.Kind, t.Elem = reflect.Pointer, d.describe(u.Elem(), mention)
	case *types.Slice:
		t.Kind, t.Elem = reflect.Slice, d.describe(u.Elem(), mention)
	case *types.Array:
		if u.Len() >= 0 {
			t.Kind, t.Elem, t.Len = reflect.Array, d.describe(u.Elem(), mention), int(u.Len())
		}
	case *types.Map:
		t.Kind, t.Key, t.Elem = reflect.Map, d.describe(u.Key(), mention), d.describe(u.Elem(), mention)
	case *types.Chan:
		t.Kind = reflect.Chan
	case *types.Signature:
		t.Kind = reflect.Func
	case *types.Interface:
		if isResolved(u) {
			t.Kind, t.HasMethods = reflect.Interface, !u.Empty()
		}
	case *types.Struct:
		t.Kind = reflect.Struct
		for i := range u.NumFields() {
			t.Fields = append(t.Fields, d.field(u.Field(i), u.Tag(i)))
			if d.isRedeclared(u.Field(i)) {
				t.Err = fmt.Errorf("the field %s is declared twice", u.Field(i).Name())
			}
		}
	}
	// What a type that reads itself is made of does not matter.
	if t.Kind == reflect.Invalid && !t.ReadsJSON && !t.ReadsText {
		t.Err = d.explain(mention)
	}
}

func (d *describer) field(v *types.Var, tag string) goschema.Field {
	syntax := d.origins[v.Pos()].(*ast.Field)
	f := goschema.Field{
		Name: v.Name(), Tag: reflect.StructTag(tag), Embedded: v.Embedded(), Exported: v.Exported(),
		Place: d.placeOf(v), Doc: description(syntax.Doc, syntax.Comment),
	}
	if f.Exported || f.Embedded {
		f.Type = d.describe(v.Type(), syntax)
	}
	return f
}

// placeOf is empty in the standard library, so that an error points at the user's field.
func (d *describer) placeOf(object types.Object) string {
	if d.isStandard(object) {
		return ""
	}
	return place(d.fset, object.Pos())
}

// isResolved reports whether all that an interface embeds is known.
func isResolved(t *types.Interface) bool {
	return !slices.ContainsFunc(slices.Collect(t.EmbeddedTypes()), func(embedded types.Type) bool {
		inner, ok := embedded.Underlying().(*types.Interface)
		return isInvalid(embedded) || ok && !isResolved(inner)
	})
}

var basicKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.String: reflect.String,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16, types.Int32: reflect.Int32, types.Int64: reflect.Int64,
	types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16, types.Uint32: reflect.Uint32, types.Uint64: reflect.Uint64,
	types.Uintptr: reflect.Uintptr, types.UnsafePointer: reflect.UnsafePointer,
	types.Float32: reflect.Float32, types.Float64: reflect.Float64,
	types.Complex64: reflect.Complex64, types.Complex128: reflect.Complex128,
}

// give gives schemas to the types that are described, by their names. Unlike a type argument
// in Go, a name may be misspelt, so one that fits no type is an error.
func (d *describer) give(schemas map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		var named []*goschema.Type
		for _, t := range d.described {
			if t.Name != "" && (name == t.Name || name == t.Text || name == t.Package+"."+t.Name) {
				named = append(named, t)
			}
		}
		if len(named) != 1 {
			return fmt.Errorf("the schema for %s: %d of the types that occur have that name, and not one", name, len(named))
		}
		if err := named[0].Give(schemas[name]); err != nil {
			return fmt.Errorf("the schema for %s: %w", name, err)
		}
	}
	return nil
}
