package gosource

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// Go does not say whether a type's constants are all its values or only notable
// ones. A wrong enum forbids right answers and a missing one forbids nothing, so a
// type that shows any sign of being open has none.

// A member is a constant of the type in question.
type member struct {
	*types.Const
	expr    ast.Expr // its own, or the one that it repeats
	counted bool     // the expression uses iota
}

// enum returns the values of a type in the order of their declarations, or nil if
// its constants do not list them all.
func (d *describer) enum(t *types.Named, spec *ast.TypeSpec) ([]constant.Value, error) {
	basic, _ := t.Underlying().(*types.Basic)
	isCandidate := basic != nil && basic.Info()&(types.IsString|types.IsInteger) != 0
	isForced := hasDirective(spec, "enum")
	if !isForced && (!isCandidate || d.isDeclaredOpen(t, spec)) {
		return nil, nil
	}
	members := withoutFences(d.members(t))
	if isForced && (!isCandidate || members == nil) {
		return nil, fmt.Errorf("%s: flangeway:enum needs a string or an integer type with constants", d.placeOf(t.Obj()))
	}
	if !isForced && (areLandmarks(members) || slices.ContainsFunc(members, d.isFlag)) {
		return nil, nil
	}
	for _, m := range members {
		if m.Val().Kind() == constant.Unknown {
			return nil, fmt.Errorf("the value of the constant %s is not known: %w", m.Name(), d.explain(&ast.Ident{NamePos: m.Pos(), Name: m.Name()}, d.origins[m.Pos()]))
		}
	}
	if !isForced && d.areUnits(members) {
		return nil, nil
	}
	return distinct(members), nil
}

// isDeclaredOpen reports whether a type is no enum whatever its constants are: it
// says so, has a text form of its own, or is a standard type such as time.Duration.
func (d *describer) isDeclaredOpen(t *types.Named, spec *ast.TypeSpec) bool {
	base, isNamed := types.Unalias(d.info.TypeOf(spec.Type)).(*types.Named)
	return hasDirective(spec, "noenum") || marshals(t) || d.isStandard(t.Obj()) || isNamed && d.isStandard(base.Obj())
}

// members returns the constants that the type's own package declares for it.
func (d *describer) members(t *types.Named) (members []member) {
	scope := t.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		c, ok := scope.Lookup(name).(*types.Const)
		if !ok {
			continue
		}
		spec := d.origins[c.Pos()].(*ast.ValueSpec)
		m := member{Const: c, expr: d.values[c.Pos()]}
		if types.Identical(c.Type(), t) || isInvalid(c.Type()) && spec.Type == nil && d.wouldHave(m.expr, t) {
			m.counted = m.expr != nil && d.usesIota(m.expr)
			members = append(members, m)
		}
	}
	slices.SortFunc(members, func(a, b member) int { return int(a.Pos() - b.Pos()) })
	return members
}

// wouldHave reports whether an expression that is not valid was meant to be a t.
func (d *describer) wouldHave(e ast.Expr, t types.Type) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return d.wouldHave(e.X, t) || d.wouldHave(e.Y, t)
	case *ast.CallExpr:
		return d.wouldHave(e.Fun, t)
	case *ast.Ident:
		return d.info.Uses[e] != nil && types.Identical(d.info.Uses[e].Type(), t)
	}
	return false
}

func (d *describer) usesIota(e ast.Expr) bool {
	return slices.ContainsFunc(slices.Collect(identifiers(e)), func(name *ast.Ident) bool {
		return d.info.Uses[name] == types.Universe.Lookup("iota")
	})
}

// operation returns the binary expression that e is, under any conversions, or nil.
func operation(e ast.Expr) *ast.BinaryExpr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && len(call.Args) == 1 {
		return operation(call.Args[0])
	}
	binary, _ := ast.Unparen(e).(*ast.BinaryExpr)
	return binary
}

// isFlag reports whether a constant is written like 1 << iota or Read | Write.
func (d *describer) isFlag(m member) bool {
	e := operation(m.expr)
	return e != nil && (e.Op == token.OR || e.Op == token.AND_NOT || e.Op == token.SHL && !d.usesIota(e.X))
}

// areUnits reports whether the constants are there to be multiplied or combined:
// they start at 1, and either one is written like 100 * Cent, or each of at least
// three divides the next, as 1, 2, 4 and 1, 60, 3600 do.
func (d *describer) areUnits(members []member) bool {
	var sizes []uint64
	for _, v := range distinct(members) {
		if n, ok := constant.Uint64Val(constant.ToInt(v)); ok && n > 0 {
			sizes = append(sizes, n)
		}
	}
	slices.Sort(sizes)
	if len(sizes) < 2 || sizes[0] != 1 || slices.ContainsFunc(members, func(m member) bool { return m.counted }) {
		return false
	}
	isMultiple := func(m member) bool {
		e := operation(m.expr)
		return e != nil && e.Op == token.MUL && d.wouldHave(e, m.Type())
	}
	return slices.ContainsFunc(members, isMultiple) || isLadder(sizes)
}

// isLadder reports whether each of at least three sizes divides the next. A last
// one that is the sum of the others, as a mask of all flags is, does not count.
func isLadder(sizes []uint64) bool {
	sum := sizes[0]
	for i := 1; i < len(sizes); i++ {
		if sizes[i]%sizes[i-1] != 0 {
			return i >= 3 && i == len(sizes)-1 && sizes[i] == sum
		}
		sum += sizes[i]
	}
	return len(sizes) >= 3
}

// areLandmarks reports whether fewer than two values are left without the defaults,
// limits and sentinels, such as DefaultPort, MaxPort and NoPort.
func areLandmarks(members []member) bool {
	choices := slices.DeleteFunc(slices.Clone(members), func(m member) bool {
		if m.Val().Kind() == constant.String {
			return constant.StringVal(m.Val()) == "" || words(m)[0] == "default"
		}
		return !m.counted && hasWord(m, "default", "min", "max", "minimum", "maximum", "no", "invalid", "unlimited", "unset")
	})
	return len(distinct(choices)) < 2
}

// withoutFences drops the constants that only count or bound a run of iota: a last
// numColours, or an unexported colourEnd among exported ones.
func withoutFences(members []member) (kept []member) {
	anyExported := slices.ContainsFunc(members, member.Exported)
	for i, m := range members {
		isCount := i == len(members)-1 && words(m)[0] == "num" && words(members[0])[0] != "num"
		isBound := anyExported && !m.Exported() &&
			hasWord(m, "n", "num", "count", "total", "min", "max", "beg", "begin", "start", "end", "first", "last", "limit", "sentinel")
		if !m.counted || !isCount && !isBound {
			kept = append(kept, m)
		}
	}
	return kept
}

var camelWord = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|.`)

// words splits a constant's name into at least one word, in lower case.
func words(m member) []string {
	parts := camelWord.FindAllString(m.Name(), -1)
	for i, part := range parts {
		parts[i] = strings.ToLower(part)
	}
	return parts
}

func hasWord(m member, wanted ...string) bool {
	return slices.ContainsFunc(words(m), func(word string) bool { return slices.Contains(wanted, word) })
}

// distinct returns each value once. One that is not known may be any.
func distinct(members []member) (values []constant.Value) {
	seen := map[string]bool{}
	for _, m := range members {
		if key := m.Val().ExactString(); !seen[key] || m.Val().Kind() == constant.Unknown {
			seen[key], values = true, append(values, m.Val())
		}
	}
	return values
}
