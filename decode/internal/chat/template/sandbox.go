package template

import (
	"errors"
	"fmt"

	"github.com/ardanlabs/jinja"
)

// The library recurses into blocks, expressions, calls and values without any bound, and no caller
// survives an overflow of the stack. So each is bounded here, far above what chat templates need.
const (
	maxSource = 128 << 10
	maxDepth  = 100     // of blocks, of brackets, of macro calls, and of a variable's value
	maxTokens = 2000    // in one tag
	maxRange  = 100_000 // as in Jinja's sandbox

	// A value can also grow at its far end, where no variable's depth shows it. So this bounds the
	// depths of all that is stored into lists and dicts, taken together.
	maxStored = 200_000
)

// The names by which a rewritten template calls its sandbox.
const (
	guardFunction  = "flangeway_guard"
	checkFunction  = "flangeway_check"
	storedFunction = "flangeway_stored"
	methodFilter   = "flangeway_method"
)

type (
	arguments = []jinja.Value
	keywords  = map[string]jinja.Value
)

// A sandbox enforces the limits for one rendering.
type sandbox struct {
	calls, stored int
	err           error // the passed limit; it is kept because the library drops errors within slices
}

func (s *sandbox) functions() map[string]jinja.Value {
	return map[string]jinja.Value{
		guardFunction: jinja.NewCallable("macro", s.guard),
		methodFilter:  jinja.NewCallable("method", s.method),
		"range":       jinja.NewCallable("range", boundedRange),
		checkFunction: jinja.NewCallable("set", func(args arguments, _ keywords) (jinja.Value, error) {
			s.measure(args[0], false)
			return jinja.NewString(""), s.err
		}),
		storedFunction: jinja.NewCallable("set", func(args arguments, _ keywords) (jinja.Value, error) {
			return jinja.NewString(""), s.noteStored(args)
		}),
	}
}

// guard returns a macro whose calls are counted.
func (s *sandbox) guard(args arguments, _ keywords) (jinja.Value, error) {
	if !args[0].IsCallable() {
		return args[0], nil
	}
	macro := args[0].AsCallable()
	return jinja.NewCallable(macro.Name, func(args arguments, named keywords) (jinja.Value, error) {
		s.calls++
		defer func() { s.calls-- }()
		if s.calls > maxDepth {
			s.err = fmt.Errorf("macros call each other more than %d deep", maxDepth)
		}
		if s.err != nil {
			return jinja.Undefined(), s.err
		}
		return macro.Fn(args, named)
	}), nil
}

// noteStored is for values that have just been put into a list or a dict. If that has closed
// a circle, then they are on it.
func (s *sandbox) noteStored(values arguments) error {
	for _, v := range values {
		if s.stored += s.measure(v, true); s.stored > maxStored {
			s.err = errors.New("too many lists and dicts are stored into others")
		}
	}
	return s.err
}

// measure returns how deep a value nests.
func (s *sandbox) measure(value jinja.Value, isStored bool) int {
	depths := map[jinja.Value]int{} // of lists and dicts, which are pointers and may be shared
	var depthOf func(v jinja.Value, above int) int
	depthOf = func(v jinja.Value, above int) int {
		if !v.IsList() && !v.IsDict() || s.err != nil {
			return 0
		}
		if depth, known := depths[v]; known || above+depth >= maxDepth {
			if above+max(depth, 1) > maxDepth {
				s.err = fmt.Errorf("a value holds itself, or nests more than %d deep", maxDepth)
			}
			return depth
		}
		deepest := 0
		if v.IsList() {
			for _, item := range v.AsList().Items {
				deepest = max(deepest, depthOf(item, above+1))
			}
		} else {
			for _, member := range v.AsDict().Data {
				// The library changes these by itself, which could close a circle later.
				if isStored && member.IsCallable() {
					s.err = errors.New("a loop or a cycler cannot be stored")
				}
				deepest = max(deepest, depthOf(member, above+1))
			}
		}
		depths[v] = deepest + 1
		return deepest + 1
	}
	return depthOf(value, 0)
}

func boundedRange(args arguments, _ keywords) (jinja.Value, error) {
	errUsage := errors.New("range takes one to three integers, and a step that is not 0")
	if len(args) < 1 || len(args) > 3 {
		return jinja.Undefined(), errUsage
	}
	if len(args) == 1 {
		args = []jinja.Value{jinja.NewInt(0), args[0]}
	}
	bounds := [3]int64{2: 1}
	for i, arg := range args {
		if !arg.IsInt() {
			return jinja.Undefined(), errUsage
		}
		bounds[i] = arg.AsInt()
	}
	start, stop, step := bounds[0], bounds[1], bounds[2]
	if step == 0 {
		return jinja.Undefined(), errUsage
	}
	var items []jinja.Value
	for i := start; step > 0 && i < stop || step < 0 && i > stop; i += step {
		if len(items) == maxRange {
			return jinja.Undefined(), fmt.Errorf("a range has more than %d items", maxRange)
		}
		items = append(items, jinja.NewInt(i))
	}
	return jinja.NewList(items), nil
}
