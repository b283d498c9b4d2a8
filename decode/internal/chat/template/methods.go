package template

import (
	"slices"

	"github.com/ardanlabs/jinja"
)

// A method is also the form of a filter, whose input is self.
type method = func(self value, a arguments) value

func bound(name string, self value, m method) value {
	return newFunction(name, func(a arguments) value { return m(self, a) })
}

// readersOf returns the methods that leave a value as it is.
func readersOf(v value) map[string]method {
	switch {
	case v.IsDict():
		return dictReaders
	case v.IsList():
		return listReaders
	case plain(v).IsString():
		return stringMethods
	}
	return nil
}

// changersOf returns the methods that transformers forbids, and that templates for llama.cpp use.
func changersOf(v value) map[string]method {
	switch {
	case v.IsDict():
		return dictChangers
	case v.IsList() && !isTuple(v):
		return listChangers
	}
	return nil
}

var dictReaders = map[string]method{
	"items": func(d value, _ arguments) value { return jinja.NewList(pairsOf(d)) },
	"keys":  func(d value, _ arguments) value { return jinja.NewList(iterate(d)) },
	"copy":  func(d value, _ arguments) value { return dictOf(pairsOf(d)) },
	"values": func(d value, _ arguments) value {
		return jinja.NewList(mapped(d.AsDict().Keys, func(key string) value { return d.AsDict().Data[key] }))
	},
	"get": func(d value, a arguments) value {
		if v, ok := lookUp(d, a.required(0, "key")); ok {
			return v
		}
		return a.optional(1, "default")
	},
}

var dictChangers = map[string]method{
	"update": func(d value, a arguments) value {
		merge(d.AsDict(), newDict(a).AsDict())
		return jinja.None()
	},
	"pop": func(d value, a arguments) value {
		if key := keyOf(a.required(0, "key")); d.AsDict().Has(key) {
			return remove(d.AsDict(), key)
		}
		return a.required(1, "default")
	},
}

var listReaders = map[string]method{
	"copy": func(l value, _ arguments) value { return jinja.NewList(slices.Clone(iterate(l))) },
	"count": func(l value, a arguments) value {
		differs := func(v value) bool { return !equal(v, a.required(0, "value"), 0) }
		return newInt(len(slices.DeleteFunc(slices.Clone(iterate(l)), differs)))
	},
	"index": func(l value, a arguments) value {
		wanted, n := a.required(0, "value"), length(l)
		for i := clamp(a.optional(1, "start"), n, 0, 0); i < clamp(a.optional(2, "stop"), n, n, 0); i++ {
			if equal(l.AsList().Get(i), wanted, 0) {
				return newInt(i)
			}
		}
		panic(faultf("%s is not in the list", repr(wanted)))
	},
}

var listChangers = map[string]method{
	"append": func(l value, a arguments) value { return insert(l, length(l), a.required(0, "object")) },
	"extend": func(l value, a arguments) value { return insert(l, length(l), iterate(a.required(0, "iterable"))...) },
	"insert": func(l value, a arguments) value {
		return insert(l, clamp(a.required(0, "index"), length(l), 0, 0), a.required(1, "object"))
	},
	"pop": func(l value, a arguments) value {
		items := iterate(l)
		i, ok := place(a.number(0, "index", -1), len(items))
		if !ok {
			panic(fault("there is no such item to pop"))
		}
		l.AsList().Items = slices.Concat(items[:i], items[i+1:]) // A loop may be reading the old ones.
		return items[i]
	},
}

func insert(l value, at int, items ...value) value {
	l.AsList().Items = slices.Insert(l.AsList().Items, at, items...)
	checkSize(l)
	return jinja.None()
}
