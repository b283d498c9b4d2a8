package template

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/ardanlabs/jinja"
)

// No caller survives an overflow of the stack, so all that recurses is bounded, far above what chat templates need.
const (
	maxSource     = 128 << 10
	maxDepth      = 100 // of blocks, of brackets, and of calls
	maxValueDepth = 1000
	maxTokens     = 2000    // in one tag, apart from strings, commas and colons
	maxRange      = 100_000 // as in Jinja's sandbox

	maxCopied = 64 << 20 // bytes, while translating
	maxText   = 64 << 20 // bytes in a string
	maxItems  = 1 << 20  // in a list

	// A step is one operation. A long conversation gets more of them, since
	// templates like to search all messages for each message, and some read each character.
	baseSteps     = 1_000_000
	stepsPerValue = 10_000
	stepsPerByte  = 100
)

// A sandbox is the state of one rendering.
type sandbox struct {
	line  int   // of the tag that runs
	calls int   // that are under way
	steps int64 // that are left
}

// operations are the functions of the translation that need no state.
var operations = map[string]func(args []value) value{
	"print":     func(a []value) value { return jinja.NewString(str(a[0])) },
	"tuple":     newTuple,
	"dict":      func(a []value) value { return dictOf(iterate(a[0])) },
	"pairs":     func(a []value) value { return jinja.NewList(pairsOf(a[0])) },
	"iterate":   func(a []value) value { return jinja.NewList(iterate(a[0])) },
	"attribute": func(a []value) value { return attribute(a[0], a[1].AsString()) },
	"callee":    func(a []value) value { return callee(a[0], a[1].AsString()) },
	"item":      func(a []value) value { return item(a[0], a[1]) },
	"slice":     func(a []value) value { return slice(a[0], a[1], a[2], a[3]) },
	"sign":      func(a []value) value { return signed(a[0].AsString(), a[1]) },
	"operate":   operateAll,
	"compare":   compareAll,
	"filter":    func(a []value) value { return filter(a[1].AsString(), a[0], argumentsOf(a[2], a[3])) },
	"test":      func(a []value) value { return jinja.NewBool(test(a[1].AsString(), a[0], argumentsOf(a[2], a[3]))) },
	"unpack":    func(a []value) value { return jinja.NewList(unpack(a[0], toInt(a[1]))) },
	"store":     func(a []value) value { return store(a[0], a[1].AsString(), a[2]) },
	"bind":      func(a []value) value { return bind(a[0], a[1], a[2]) },
	"take":      func(a []value) value { return remove(a[0].AsDict(), a[1].AsString()) },
}

// scope returns all that a translated template can call.
func (s *sandbox) scope() map[string]value {
	scope := maps.Clone(globals)
	define := func(name string, run func(args []value, kwargs map[string]value) value) {
		scope[reserved+name] = jinja.NewCallable(name, func(args []value, kwargs map[string]value) (value, error) {
			if s.steps--; s.steps < 0 {
				panic(fault("the template takes too many steps"))
			}
			return checkSize(run(args, kwargs)), nil
		})
	}
	for name, run := range operations {
		define(name, func(args []value, _ map[string]value) value { return run(args) })
	}
	define("call", s.call)
	define("line", func(args []value, _ map[string]value) value {
		s.line = toInt(args[0])
		return jinja.None()
	})
	return scope
}

// call calls a macro, a method or a global. kwargs has the body of a call block.
func (s *sandbox) call(args []value, kwargs map[string]value) value {
	if !isFunction(args[0]) {
		panic(faultf("%s cannot be called", describe(args[0])))
	}
	if s.calls++; s.calls > maxDepth {
		panic(faultf("macros call each other more than %d deep", maxDepth))
	}
	function, line := args[0].AsCallable(), s.line
	passed := []value{args[1], dictOf(iterate(args[2]))}
	if function.Name == "loop.cycle" { // the one function of the library's that a template can reach
		passed = iterate(args[1])
	}
	result, err := function.Fn(passed, kwargs)
	if err != nil {
		panic(fault(err.Error()))
	}
	s.calls, s.line = s.calls-1, line
	return result
}

// bind gives a macro's positional arguments their names, and returns those that are left over.
func bind(positional, named, names value) value {
	rest := iterate(positional)
	for _, name := range iterate(names) {
		if len(rest) > 0 {
			named.AsDict().Set(name.AsString(), rest[0])
			rest = rest[1:]
		}
	}
	return newTuple(rest)
}

func checkSize(v value) value {
	if v.IsString() {
		checkLength(len(v.AsString()), maxText)
	} else if v.IsList() {
		checkLength(v.AsList().Len(), maxItems)
	}
	return v
}

func checkLength(n, limit int) int {
	if n > limit {
		panic(faultf("a value is longer than %d", limit))
	}
	return n
}

// deeper is for each level of a walk through a value.
func deeper(depth int) int {
	if depth >= maxValueDepth {
		panic(faultf("a value holds itself, or nests more than %d deep", maxValueDepth))
	}
	return depth + 1
}

// admit converts a caller's variable.
func (s *sandbox) admit(variable any) value {
	s.steps += stepsPerValue
	switch variable := variable.(type) {
	case nil, bool, int, float64:
		return jinja.FromGoValue(variable)
	case string:
		s.steps += stepsPerByte * int64(len(variable))
		return jinja.NewString(variable)
	case json.Number:
		return parseNumber(string(variable))
	case json.RawMessage:
		parsed, err := ParseJSON(variable)
		if err != nil {
			panic(exception(err.Error()))
		}
		return s.admit(parsed)
	case []any:
		return jinja.NewList(mapped(variable, s.admit))
	case Object:
		dict := jinja.NewDict()
		for _, member := range variable {
			dict.AsDict().Set(member.Key, s.admit(member.Value))
		}
		return dict
	case map[string]any:
		member := func(key string) Member { return Member{key, variable[key]} }
		return s.admit(Object(mapped(slices.Sorted(maps.Keys(variable)), member)))
	}
	panic(exception(faultf("a template cannot take a %T", variable)))
}
