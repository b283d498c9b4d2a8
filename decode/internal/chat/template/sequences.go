package template

// The filters for lists and dicts.

import (
	"slices"
	"strings"

	"github.com/ardanlabs/jinja"
)

func first(v value, _ arguments) value {
	items := iterate(v)
	if len(items) == 0 {
		return jinja.Undefined()
	}
	if rest, ok := unbox(generator, v); ok {
		rest.AsList().Items = items[1:]
	}
	return items[0]
}

func itemsFilter(v value, _ arguments) value {
	if v.IsUndefined() {
		return newGenerator(nil)
	}
	return newGenerator(pairsOf(v))
}

func joinFilter(v value, a arguments) value {
	spell := func(item value) string { return str(follow(item, a.optional(1, "attribute"))) }
	return jinja.NewString(join(iterate(v), str(a.or(0, "d", jinja.NewString(""))), spell))
}

func reverseFilter(v value, _ arguments) value {
	if plain(v).IsString() {
		return jinja.NewString(reverse(str(v)))
	}
	items := slices.Clone(iterate(v))
	slices.Reverse(items)
	return newGenerator(items)
}

// itemsIfTrue is for the filters to which False and 0 are as good as an empty list.
func itemsIfTrue(v value) []value {
	if !v.IsTruthy() {
		return nil
	}
	return iterate(v)
}

func mapFilter(v value, a arguments) value {
	if len(a.positional) > maxDepth { // map('map', 'map', …) recurses
		panic(faultf("map has more than %d arguments", maxDepth))
	}
	return newGenerator(mapped(itemsIfTrue(v), func(item value) value {
		if len(a.positional) > 0 {
			return filter(toString(a.positional[0]), item, a.after(1))
		}
		return followOr(item, a.required(0, "attribute"), a.optional(1, "default"))
	}))
}

// followOr is follow with a default for each step, unless that is None.
func followOr(v, path, fallback value) value {
	if fallback.IsNone() {
		return follow(v, path)
	}
	for part := range strings.SplitSeq(str(path), ".") {
		if v = item(v, keyOrIndex(part)); v.IsUndefined() {
			v = fallback
		}
	}
	return v
}

func selector(keepsPassing, byAttribute bool) method {
	return func(v value, a arguments) value {
		path := jinja.None()
		if byAttribute {
			if len(a.positional) == 0 {
				panic(fault("the name of the attribute is missing"))
			}
			path, a = a.positional[0], a.after(1)
		}
		return newGenerator(slices.DeleteFunc(slices.Clone(itemsIfTrue(v)), func(item value) bool {
			if item = follow(item, path); len(a.positional) == 0 {
				return item.IsTruthy() != keepsPassing
			}
			return test(toString(a.positional[0]), item, a.after(1)) != keepsPassing
		}))
	}
}

// A sortKey gives what an item is compared by.
type sortKey func(item value) value

func keyAt(path value, caseSensitive bool) sortKey {
	return func(item value) value {
		if item = follow(item, path); !caseSensitive && plain(item).IsString() {
			return jinja.NewString(lower(str(item)))
		}
		return item
	}
}

func (key sortKey) order(a, b value) int { return order(key(a), key(b), 0) }

func (key sortKey) sorted(items []value, descending bool) []value {
	return slices.SortedStableFunc(slices.Values(items), func(a, b value) int {
		if descending {
			a, b = b, a
		}
		return key.order(a, b)
	})
}

func sortFilter(v value, a arguments) value {
	paths := []value{a.optional(2, "attribute")}
	if paths[0].IsString() {
		paths = mapped(strings.Split(paths[0].AsString(), ","), jinja.NewString)
	}
	var key sortKey = func(item value) value {
		return jinja.NewList(mapped(paths, func(path value) value { return keyAt(path, a.flag(1, "case_sensitive"))(item) }))
	}
	return jinja.NewList(key.sorted(iterate(v), a.flag(0, "reverse")))
}

func sortDict(v value, a arguments) value {
	by := slices.Index([]string{"key", "value"}, str(a.or(1, "by", jinja.NewString("key"))))
	if by < 0 {
		panic(fault("dictsort sorts by key or by value"))
	}
	return jinja.NewList(keyAt(newInt(by), a.flag(0, "case_sensitive")).sorted(pairsOf(v), a.flag(2, "reverse")))
}

func unique(v value, a arguments) value {
	key, seen := keyAt(a.optional(1, "attribute"), a.flag(0, "case_sensitive")), map[string]bool{}
	var items []value
	for _, item := range iterate(v) {
		if spelling := keyOf(key(item)); !seen[spelling] {
			seen[spelling], items = true, append(items, item)
		}
	}
	return newGenerator(items)
}

func extreme(pick func([]value, func(a, b value) int) value) method {
	return func(v value, a arguments) value {
		items := iterate(v)
		if len(items) == 0 {
			return jinja.Undefined()
		}
		return pick(items, keyAt(a.optional(1, "attribute"), a.flag(0, "case_sensitive")).order)
	}
}

func sum(v value, a arguments) value {
	total := a.or(1, "start", newInt(0))
	for _, item := range iterate(v) {
		total = checkSize(operate(total, "+", follow(item, a.optional(0, "attribute"))))
	}
	return total
}

func batch(v value, a arguments) value {
	size, fill := checkLength(max(toInt(a.required(0, "linecount")), 1), maxItems), a.optional(1, "fill_with")
	var rows []value
	for row := range slices.Chunk(slices.Clone(iterate(v)), size) {
		for len(row) < size && !fill.IsNone() {
			row = append(row, fill)
		}
		rows = append(rows, jinja.NewList(row))
	}
	return newGenerator(rows)
}
