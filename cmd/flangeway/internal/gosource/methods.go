package gosource

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/flangeway/flangeway/internal/schema/goschema"
)

var (
	byteSlice = types.NewSlice(types.Typ[types.Byte])
	errorType = types.Universe.Lookup("error").Type()

	// unmarshalSignature is func([]byte) error.
	unmarshalSignature = types.NewSignatureType(nil, nil, nil,
		types.NewTuple(types.NewParam(token.NoPos, nil, "", byteSlice)),
		types.NewTuple(types.NewParam(token.NoPos, nil, "", errorType)), false)
)

// method returns a method of a pointer to t, or nil.
func method(t types.Type, name string) *types.Selection {
	return types.NewMethodSet(types.NewPointer(t)).Lookup(nil, name)
}

func reads(t types.Type, name string) bool {
	m := method(t, name)
	return m != nil && types.Identical(m.Type(), unmarshalSignature)
}

func (d *describer) describeMethods(t *goschema.Type, source types.Type) {
	t.ReadsJSON, t.ReadsText = reads(source, unmarshalJSON), reads(source, unmarshalText)
	if m := method(source, jsonSchema); m != nil {
		isInherited := len(m.Index()) > 1
		t.Supply(func() ([]byte, error) { return d.evaluate(m.Obj().(*types.Func)) }, isInherited)
	}
	for m := range types.NewMethodSet(types.NewPointer(source)).Methods() {
		f, returnsSlice := m.Obj().(*types.Func).Signature(), false
		if f.Results().Len() > 0 {
			_, returnsSlice = f.Results().At(0).Type().Underlying().(*types.Slice)
		}
		t.NoteMethod(m.Obj().Name(), f.Params().Len(), returnsSlice)
	}
}

// evaluate returns what a method JSONSchema would, if its source says so outright.
func (d *describer) evaluate(m *types.Func) ([]byte, error) {
	at := place(d.fset, m.Pos())
	results := m.Signature().Results()
	mayFail := results.Len() == 2 && types.Identical(results.At(1).Type(), errorType)
	if m.Signature().Params().Len() != 0 || results.Len() != 1 && !mayFail {
		return nil, fmt.Errorf("%s: %w", at, goschema.ErrSignature)
	}
	if result := soleResult(d.origins[m.Pos()]); result != nil {
		if text, ok := d.schemaText(result, results.At(0).Type()); ok {
			return []byte(text), nil
		}
		if v, ok := d.literal(result); ok {
			return json.Marshal(v)
		}
	}
	return nil, fmt.Errorf("%s: it would have to be run; only the return of a constant, or of a map literal of constants, can be read", at)
}

// soleResult returns the expression of a function that declares constants and returns, without an error.
func soleResult(node ast.Node) ast.Expr {
	function, ok := node.(*ast.FuncDecl)
	if !ok || function.Body == nil {
		return nil
	}
	statements := slices.DeleteFunc(slices.Clone(function.Body.List), func(s ast.Stmt) bool {
		declaration, ok := s.(*ast.DeclStmt)
		return ok && declaration.Decl.(*ast.GenDecl).Tok == token.CONST
	})
	if len(statements) == 1 {
		if only, ok := statements[0].(*ast.ReturnStmt); ok && (len(only.Results) == 1 || len(only.Results) == 2 && types.ExprString(only.Results[1]) == "nil") {
			return ast.Unparen(only.Results[0])
		}
	}
	return nil
}

// schemaText returns a constant that is returned as a string, a []byte or a json.RawMessage.
func (d *describer) schemaText(e ast.Expr, result types.Type) (text string, ok bool) {
	if types.IsInterface(result) {
		result = types.Default(d.info.TypeOf(e))
	}
	textTypes := []string{"string", "[]uint8", "encoding/json.RawMessage", "encoding/json/jsontext.Value"}
	if result == nil || !slices.Contains(textTypes, spell(result, (*types.Package).Path)) {
		return "", false
	}
	for {
		if v := d.info.Types[e].Value; v != nil && v.Kind() == constant.String {
			return constant.StringVal(v), true
		}
		conversion, ok := e.(*ast.CallExpr)
		if !ok || !d.info.Types[conversion.Fun].IsType() || len(conversion.Args) != 1 {
			return "", false
		}
		e = ast.Unparen(conversion.Args[0])
	}
}

// literal returns the value of a constant, or of a map or slice literal of such,
// unless a method or base64 would change how it is marshalled.
func (d *describer) literal(e ast.Expr) (v any, ok bool) {
	typed, ok := d.info.Types[e]
	switch {
	case !ok || typed.IsNil():
		return nil, ok
	case marshals(typed.Type), types.Identical(typed.Type.Underlying(), byteSlice):
		return nil, false
	case typed.Value != nil:
		return constantValue(typed)
	}
	if composite, ok := ast.Unparen(e).(*ast.CompositeLit); ok {
		switch typed.Type.Underlying().(type) {
		case *types.Map:
			return d.mapLiteral(composite)
		case *types.Slice:
			return d.sliceLiteral(composite)
		}
	}
	return nil, false
}

func (d *describer) mapLiteral(composite *ast.CompositeLit) (map[string]any, bool) {
	members := map[string]any{}
	for _, element := range composite.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			return nil, false
		}
		key, _ := d.literal(pair.Key)
		name, isString := key.(string)
		if members[name], ok = d.literal(pair.Value); !ok || !isString {
			return nil, false
		}
	}
	return members, true
}

func (d *describer) sliceLiteral(composite *ast.CompositeLit) (items []any, ok bool) {
	items = make([]any, len(composite.Elts))
	for i, element := range composite.Elts {
		if items[i], ok = d.literal(element); !ok {
			return nil, false
		}
	}
	return items, true
}

func constantValue(c types.TypeAndValue) (v any, ok bool) {
	switch {
	case spell(c.Type, (*types.Package).Path) == "encoding/json.Number":
		return json.Number(constant.StringVal(c.Value)), true
	case c.Type.Underlying() == types.Typ[types.Float32]:
		v, _ = constant.Float32Val(c.Value)
	case c.Value.Kind() == constant.Float:
		v, _ = constant.Float64Val(c.Value)
	default:
		v = constant.Val(c.Value) // nil if it is complex or unknown
	}
	return v, v != nil
}

// marshals reports whether a type writes its own JSON or text.
func marshals(t types.Type) bool {
	return method(t, marshalJSON) != nil || method(t, marshalText) != nil
}
