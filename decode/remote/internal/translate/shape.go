package translate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/decimal"
)

// A shape is the outline of some values, with few enough alternatives for an engine. Nil is any value.
type shape = schema.Outline

// shapes finds the shape of some values. Equal values get the same one, so a recursion ends.
type shapes struct {
	numbers map[*schema.Conjunction]int
	known   map[string]*shape
	written int   // the cost of the outlines so far
	built   int64 // the steps of multiplying out, of which a schema keeps the results
}

func newShapes() *shapes {
	return &shapes{numbers: map[*schema.Conjunction]int{}, known: map[string]*shape{}}
}

// These bound one translation. What lies beyond may be any value. Only a hostile schema should
// reach the second, since it makes a later translation go further than the first.
const mostWritten, mostBuilt = 500_000, 8_000_000

func (s *shapes) of(values schema.Values) *shape {
	if slices.Contains(values, nil) {
		return nil
	}
	for _, conj := range values {
		s.numbers[conj] = cmp.Or(s.numbers[conj], len(s.numbers)+1)
	}
	values = slices.Compact(slices.SortedFunc(slices.Values(values), func(a, b *schema.Conjunction) int { return s.numbers[a] - s.numbers[b] }))
	var key strings.Builder
	for _, conj := range values {
		fmt.Fprint(&key, s.numbers[conj], " ")
	}
	found, ok := s.known[key.String()]
	if !ok {
		found = s.union(values)
		s.known[key.String()] = found
	}
	return found
}

func (s *shapes) union(values schema.Values) *shape {
	all := new(shape)
	for _, conj := range values {
		if s.written > mostWritten || s.built > mostBuilt {
			return nil
		}
		var meter machine.Meter
		o := conj.Outline(&meter)
		if s.built += meter.Logic; o == nil {
			return nil
		}
		s.written += cost(o)
		all.Null, all.False, all.True = all.Null || o.Null, all.False || o.False, all.True || o.True
		all.Points, all.Ranges = append(all.Points, o.Points...), append(all.Ranges, o.Ranges...)
		all.Names, all.Texts = append(all.Names, o.Names...), append(all.Texts, o.Texts...)
		all.Arrays, all.Objects = append(all.Arrays, o.Arrays...), append(all.Objects, o.Objects...)
	}
	simplify(all)
	return all
}

// cost is the work of writing an outline.
func cost(o *shape) int {
	const perShape, perMember, perText, bytesPerStep = 32, 16, 64, 8
	work := perShape + len(o.Points) + perText*len(o.Texts)
	for _, name := range o.Names {
		work += 1 + len(name)/bytesPerStep
	}
	for _, a := range o.Arrays {
		work += perMember * (1 + len(a.Prefix))
	}
	for _, object := range o.Objects {
		for _, m := range object.Members {
			work += perMember + len(m.Key)/bytesPerStep
		}
	}
	return work
}

// mostAlternatives is how many ranges, patterns or arrays an engine follows side by side.
const mostAlternatives = 16

var anyText = schema.TextOutline{Max: schema.Unbounded}

func isAnyText(t schema.TextOutline) bool {
	return t.Min == 0 && t.Max == schema.Unbounded && t.Patterns == nil
}

func textKey(t schema.TextOutline) string {
	return fmt.Sprintln(t.Min, t.Max, regex.And(t.Patterns...).Key())
}

func simplify(s *shape) {
	s.Points = uniqueBy(s.Points, decimal.Decimal.String)
	s.Ranges = uniqueBy(s.Ranges, (*decimal.Set).String)
	if len(s.Ranges) > mostAlternatives || slices.Contains(s.Ranges, decimal.All) {
		s.Points, s.Ranges = nil, []*decimal.Set{decimal.All}
	}
	s.Names = uniqueBy(s.Names, same)
	s.Texts = uniqueBy(s.Texts, textKey)
	if len(s.Texts) > mostAlternatives || slices.ContainsFunc(s.Texts, isAnyText) {
		s.Names, s.Texts = nil, []schema.TextOutline{anyText}
	}
	if len(s.Arrays) > mostAlternatives {
		s.Arrays = []schema.ArrayOutline{joinArrays(s.Arrays...)}
	}
	if repeatEachOther(s.Objects) {
		s.Objects = []schema.ObjectOutline{joinObjects(s.Objects)}
	}
}

// uniqueBy keeps the first of the items that have the same key.
func uniqueBy[T any, K comparable](items []T, key func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		k := key(item)
		isRepeat := seen[k]
		seen[k] = true
		return isRepeat
	})
}

func countMembers(objects []schema.ObjectOutline) (count int) {
	for _, o := range objects {
		count += len(o.Members)
	}
	return count
}

// repeatEachOther tells the alternatives that multiplying out has made, each with nearly
// the same members, from those of a union that was written so.
func repeatEachOther(objects []schema.ObjectOutline) bool {
	type member struct {
		key   string
		value *schema.Conjunction
	}
	distinct := map[member]bool{}
	for _, o := range objects {
		for _, m := range o.Members {
			distinct[member{m.Key, m.Value[0]}] = true
		}
	}
	return len(objects)+countMembers(objects) > 64+6*len(distinct)
}

// joinArrays returns one array, whose items are all alike, that holds all of some others.
func joinArrays(arrays ...schema.ArrayOutline) schema.ArrayOutline {
	all := schema.ArrayOutline{Min: schema.Unbounded}
	for _, a := range arrays {
		all.Min, all.Max = min(all.Min, a.Min), max(all.Max, a.Max)
		all.Rest = append(append(all.Rest, slices.Concat(a.Prefix...)...), a.Rest...)
	}
	return all
}

// joinObjects returns one object that holds all of some others.
func joinObjects(objects []schema.ObjectOutline) schema.ObjectOutline {
	if len(objects) == 1 {
		return objects[0]
	}
	all := schema.ObjectOutline{Max: schema.Unbounded, Keys: regex.Anything, Source: objects[0].Source}
	index, required := map[string]int{}, map[string]int{}
	open, knownTo := 0, map[string]int{} // how many objects have other keys, and how many of those know a key
	for _, o := range objects {
		isOpen := min(len(o.Others), 1)
		open, all.Others = open+isOpen, append(all.Others, o.Others...)
		for _, key := range o.Barred {
			knownTo[key] += isOpen
		}
		for _, m := range o.Members {
			if _, ok := index[m.Key]; !ok {
				index[m.Key], all.Members = len(all.Members), append(all.Members, schema.MemberOutline{Key: m.Key, Source: m.Source})
			}
			joined := &all.Members[index[m.Key]]
			joined.Value = append(joined.Value, m.Value...)
			if knownTo[m.Key] += isOpen; m.Required {
				required[m.Key]++
			}
		}
	}
	if all.Others = uniqueBy(all.Others, same); len(all.Others) > mostAlternatives {
		all.Others = schema.AllValues
	}
	for i := range all.Members {
		m := &all.Members[i]
		m.Required = required[m.Key] == len(objects)
		if knownTo[m.Key] < open { // to some object it is an other key
			m.Value = append(m.Value, all.Others...)
		}
	}
	return all
}

func same[T any](v T) T { return v }

// isInteger reports whether a range has only integers.
func isInteger(numbers *decimal.Set) bool {
	step := numbers.Step()
	return step.Sign() > 0 && step.IsInteger()
}
