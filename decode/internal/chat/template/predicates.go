package template

// Jinja's tests, as in "x is string".

// comparisons are the tests that stand for an operator.
var comparisons = map[string]string{
	"==": "==", "eq": "==", "equalto": "==", "!=": "!=", "ne": "!=", "in": "in",
	"<": "<", "lt": "<", "lessthan": "<", "<=": "<=", "le": "<=",
	">": ">", "gt": ">", "greaterthan": ">", ">=": ">=", "ge": ">=",
}

var predicates = map[string]func(value) bool{
	"defined":   func(v value) bool { return !v.IsUndefined() },
	"undefined": value.IsUndefined,
	"none":      value.IsNone,
	"boolean":   value.IsBool,
	"true":      func(v value) bool { return v.IsBool() && v.AsBool() },
	"false":     func(v value) bool { return v.IsBool() && !v.AsBool() },
	"integer":   func(v value) bool { return isWhole(v) && !v.IsBool() },
	"float":     value.IsFloat,
	"number":    isNumber,
	"string":    func(v value) bool { return plain(v).IsString() },
	"escaped":   func(v value) bool { return is(markup, v) },
	"mapping":   value.IsDict,
	"sequence":  isSequence,
	"iterable":  func(v value) bool { return isSequence(v) || is(generator, v) },
	"callable":  func(v value) bool { return isFunction(v) || v.IsUndefined() },
	"upper":     func(v value) bool { return isUpper(str(v)) },
	"lower":     func(v value) bool { return isLower(str(v)) },
	"even":      func(v value) bool { return leaves(v, newInt(2), 0) },
	"odd":       func(v value) bool { return leaves(v, newInt(2), 1) },
	"filter":    func(v value) bool { return filters[str(v)] != nil },
}

func test(name string, v value, a arguments) bool {
	switch {
	case predicates[name] != nil:
		return predicates[name](v)
	case comparisons[name] != "":
		return compare(v, comparisons[name], a.required(0, "other"))
	case name == "sameas":
		return isSame(v, a.required(0, "other"))
	case name == "divisibleby":
		return leaves(v, a.required(0, "num"), 0)
	}
	panic(faultf("the test %s is not supported", name))
}

// isSequence is true of all that has a length and items, as Jinja's undefined value has.
func isSequence(v value) bool {
	return v.IsList() || v.IsDict() || plain(v).IsString() || v.IsUndefined()
}

func leaves(v, divisor value, remainder int) bool {
	return equal(operate(v, "%", divisor), newInt(remainder), 0)
}

// isSame compares lists and dicts by their address, and 0 is not False.
func isSame(a, b value) bool { return !a.IsUndefined() && !a.IsCallable() && a == b }
