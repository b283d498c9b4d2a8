package gosource

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"
)

// spell writes a type as package reflect does: without aliases, so that one type
// has one spelling, and a definition gets the name that it has under reflection.
func spell(t types.Type, qualify types.Qualifier) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].String()
	case *types.Named:
		if t.Obj().Pkg() != nil {
			return qualify(t.Obj().Pkg()) + "." + t.Obj().Name() + spellArguments(t, qualify)
		}
	case *types.Pointer:
		return "*" + spell(t.Elem(), qualify)
	case *types.Slice:
		return "[]" + spell(t.Elem(), qualify)
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), spell(t.Elem(), qualify))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", spell(t.Key(), qualify), spell(t.Elem(), qualify))
	case *types.Struct:
		return spellStruct(t, qualify)
	case *types.Interface:
		if t.Empty() && isResolved(t) {
			return "interface {}"
		}
	}
	return types.TypeString(t, qualify)
}

func spellArguments(t *types.Named, qualify types.Qualifier) string {
	var arguments []string
	for argument := range t.TypeArgs().Types() {
		arguments = append(arguments, spell(argument, qualify))
	}
	if arguments == nil {
		return ""
	}
	return "[" + strings.Join(arguments, ",") + "]"
}

func spellStruct(t *types.Struct, qualify types.Qualifier) string {
	var fields []string
	for i := range t.NumFields() {
		field := spell(t.Field(i).Type(), qualify)
		if !t.Field(i).Embedded() {
			field = t.Field(i).Name() + " " + field
		}
		if t.Tag(i) != "" {
			field += " " + strconv.Quote(t.Tag(i))
		}
		fields = append(fields, field)
	}
	if fields == nil {
		return "struct {}"
	}
	return "struct { " + strings.Join(fields, "; ") + " }"
}

// linkedPath returns the path that a package has in a running program.
func linkedPath(p *types.Package) string {
	if p.Name() == "main" {
		return "main"
	}
	return p.Path()
}
