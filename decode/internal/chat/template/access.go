package template

import (
	"strconv"
	"strings"

	"github.com/ardanlabs/jinja"
)

// attribute is v.name. As in Jinja a method wins, so a schema's "items" must be asked for in brackets.
func attribute(v value, name string) value {
	if read := readersOf(v)[name]; read != nil {
		return bound(name, plain(v), read)
	}
	if member, ok := lookUp(v, jinja.NewString(name)); ok {
		return member
	}
	return jinja.Undefined()
}

// callee is the v.name of v.name(). Only here are the methods seen that change a value, since
// to transformers "x.update is defined" is false.
func callee(v value, name string) value {
	if change := changersOf(v)[name]; change != nil {
		return bound(name, v, change)
	}
	return attribute(v, name)
}

// item is v[key]. As in Jinja, a method stands in for a key that is not there.
func item(v, key value) value {
	if member, ok := lookUp(v, key); ok {
		return member
	}
	if key.IsString() && readersOf(v)[key.AsString()] != nil {
		return attribute(v, key.AsString())
	}
	return jinja.Undefined()
}

func lookUp(v, key value) (member value, ok bool) {
	switch v, _ = unbox(namespace, plain(v)); {
	case v.IsUndefined():
		panic(faultf("an undefined value has no %s", repr(key)))
	case v.IsDict():
		return v.AsDict().Get(keyOf(key))
	case !isInt(key):
	case v.IsList():
		if i, ok := place(toInt(key), v.AsList().Len()); ok {
			return v.AsList().Get(i), true
		}
	case v.IsString():
		if i, ok := place(toInt(key), length(v)); ok {
			return jinja.NewString(substring(v.AsString(), i, i+1)), true
		}
	}
	return member, false
}

// place resolves an index that may count from the end.
func place(i, n int) (_ int, isInside bool) {
	if i < 0 {
		i += n
	}
	return i, 0 <= i && i < n
}

// follow reads a filter's attribute, such as "function.name" or 0. None stands for the value itself.
func follow(v, path value) value {
	switch {
	case path.IsNone():
		return v
	case !path.IsString():
		return item(v, path)
	}
	for part := range strings.SplitSeq(path.AsString(), ".") {
		v = item(v, keyOrIndex(part))
	}
	return v
}

func keyOrIndex(text string) value {
	if n, err := strconv.ParseUint(text, 10, 63); err == nil {
		return jinja.NewInt(int64(n))
	}
	return jinja.NewString(text)
}

// store is {% set v.name = member %}.
func store(v value, name string, member value) value {
	if v, _ = unbox(namespace, v); !v.IsDict() {
		panic(faultf("%s cannot be set on %s", name, describe(v)))
	}
	v.AsDict().Set(name, member)
	return jinja.NewString("")
}

func slice(v, start, stop, step value) value {
	if v = plain(v); v.IsUndefined() || v.IsNone() || v.IsDict() {
		panic(faultf("%s cannot be sliced", describe(v)))
	}
	n, stride := length(v), 1
	if !step.IsNone() {
		stride = min(max(toInt(step), -n-1), n+1)
	}
	if stride == 0 {
		panic(fault("a slice's step is 0"))
	}
	from, to := clamp(start, n, 0, 0), clamp(stop, n, n, 0)
	if stride < 0 {
		from, to = clamp(start, n, n-1, -1), clamp(stop, n, -1, -1)
	}
	if v.IsString() && stride == 1 {
		return jinja.NewString(substring(v.AsString(), from, max(from, to)))
	}
	var taken []value
	for i, items := from, iterate(v); stride > 0 && i < to || stride < 0 && i > to; i += stride {
		taken = append(taken, items[i])
	}
	if v.IsString() {
		return jinja.NewString(strings.Join(mapped(taken, str), ""))
	}
	return like(v, taken)
}

// clamp resolves a slice's bound among n items to a place from lowest to lowest+n.
func clamp(bound value, n, fallback, lowest int) int {
	if bound.IsNone() {
		return fallback
	}
	i, _ := place(toInt(bound), n)
	return min(max(i, lowest), lowest+n)
}

// substring counts in characters.
func substring(text string, from, to int) string {
	text = text[offset(text, from):]
	return text[:offset(text, to-from)]
}

// offset returns the number of bytes in the first n characters.
func offset(text string, n int) int {
	for i := range text {
		if n--; n < 0 {
			return i
		}
	}
	return len(text)
}
