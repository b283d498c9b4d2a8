package template

import (
	"slices"
	"time"

	"github.com/ardanlabs/jinja"
)

// arguments are those of a call. Each is asked for by its place and its name.
type arguments struct {
	positional []value
	named      *jinja.Dict
}

// argumentsOf takes the two lists that the translation writes for a call.
func argumentsOf(positional, pairs value) arguments {
	return arguments{iterate(positional), dictOf(iterate(pairs)).AsDict()}
}

func (a arguments) or(i int, name string, fallback value) value {
	if i < len(a.positional) {
		return a.positional[i]
	}
	if v, ok := a.named.Get(name); ok {
		return v
	}
	return fallback
}

func (a arguments) required(i int, name string) value {
	if i >= len(a.positional) && !a.named.Has(name) {
		panic(faultf("the argument %s is missing", name))
	}
	return a.optional(i, name)
}

func (a arguments) optional(i int, name string) value { return a.or(i, name, jinja.None()) }
func (a arguments) flag(i int, name string) bool      { return a.optional(i, name).IsTruthy() }
func (a arguments) text(i int, name string) string    { return toString(a.required(i, name)) }

func (a arguments) number(i int, name string, fallback int) int {
	return toInt(a.or(i, name, newInt(fallback)))
}

// after returns the arguments without the first n, which must be there.
func (a arguments) after(n int) arguments { return arguments{a.positional[n:], a.named} }

// newFunction makes a value that [sandbox.call] can call.
func newFunction(name string, run func(arguments) value) value {
	return jinja.NewCallable(name, func(passed []value, _ map[string]value) (value, error) {
		return run(arguments{iterate(passed[0]), passed[1].AsDict()}), nil
	})
}

var globals = map[string]value{
	"raise_exception": newFunction("raise_exception", func(a arguments) value { panic(exception(str(a.required(0, "message")))) }),
	"strftime_now": newFunction("strftime_now", func(a arguments) value {
		return jinja.NewString(strftime(time.Now(), a.text(0, "format")))
	}),
	"range":     newFunction("range", newRange),
	"dict":      newFunction("dict", newDict),
	"namespace": newFunction("namespace", func(a arguments) value { return box(namespace, newDict(a)) }),
	"joiner":    newFunction("joiner", newJoiner),
	"cycler":    newFunction("cycler", newCycler),
}

func newRange(a arguments) value {
	bounds := a.positional
	if len(bounds) == 1 {
		bounds = []value{newInt(0), bounds[0]}
	}
	if len(bounds) == 2 {
		bounds = append(bounds, newInt(1))
	}
	if len(bounds) != 3 || slices.ContainsFunc(bounds, func(v value) bool { return !isInt(v) }) || toInt(bounds[2]) == 0 {
		panic(fault("range takes one to three integers, and a step that is not 0"))
	}
	var items []value
	for i, stop, step := toInt64(bounds[0]), toInt64(bounds[1]), toInt64(bounds[2]); step > 0 && i < stop || step < 0 && i > stop; i += step {
		if len(items) == maxRange {
			panic(faultf("a range has more than %d items", maxRange))
		}
		items = append(items, jinja.NewInt(i))
	}
	return jinja.NewList(items)
}

// newDict takes a dict or pairs, and named arguments.
func newDict(a arguments) value {
	var pairs []value
	if len(a.positional) > 0 && a.positional[0].IsDict() {
		pairs = pairsOf(a.positional[0])
	} else if len(a.positional) > 0 {
		pairs = iterate(a.positional[0])
	}
	dict := dictOf(pairs)
	merge(dict.AsDict(), a.named)
	return dict
}

func merge(into, from *jinja.Dict) {
	for _, key := range from.Keys {
		into.Set(key, from.Data[key])
	}
}

func newJoiner(a arguments) value {
	next, separator := jinja.NewString(""), a.or(0, "sep", jinja.NewString(", "))
	return newFunction("joiner", func(arguments) (result value) {
		result, next = next, separator
		return result
	})
}

func newCycler(a arguments) value {
	cycler, at := box(namespace, jinja.NewDict()), 0
	moveTo := func(i int) {
		at = i
		store(cycler, "current", a.required(at, "items"))
	}
	store(cycler, "next", newFunction("next", func(arguments) value {
		current := a.positional[at]
		moveTo((at + 1) % len(a.positional))
		return current
	}))
	store(cycler, "reset", newFunction("reset", func(arguments) value {
		moveTo(0)
		return jinja.None()
	}))
	moveTo(0)
	return cycler
}
