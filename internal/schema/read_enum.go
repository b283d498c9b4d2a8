package schema

import (
	"encoding/binary"
	"slices"

	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file turns the values of an enum into disjuncts.
//
// All its strings are one disjunct, and so are its numbers. An array or an object is a
// disjunct of its own, which a machine has to follow beside all the others. So those that
// differ in only one place are joined in a family: [1,"a"] and [2,"a"] become one disjunct,
// whose first item is 1 or 2. Joining at two places would allow combinations that the enum
// does not have.

// joinedLevels is how deep in a value containers are joined. Comparing them reads all that
// they hold, so without a bound the time would be a value's size times its depth.
const joinedLevels = 4

// enum returns the disjuncts of exactly these values.
func (k *keywords) enum(values []jsonvalue.Value) []disjunct {
	k.allLossless(values)
	pointers := make([]*jsonvalue.Value, len(values))
	for i := range values {
		pointers[i] = &values[i]
	}
	return k.constants(pointers, 0)
}

// allLossless comes before joining, which could hide a lossy string behind a lossless one
// that is spelt the same.
func (k *keywords) allLossless(values []jsonvalue.Value) {
	for i := range values {
		k.lossless(&values[i])
		k.allLossless(values[i].Items)
	}
}

func (k *keywords) constants(values []*jsonvalue.Value, level int) []disjunct {
	var disjuncts []disjunct
	var containers []*jsonvalue.Value
	var numbers []decimal.Decimal
	var texts []string
	for i, v := range values {
		switch v.Kind {
		case jsonvalue.Number:
			numbers = append(numbers, k.number(v))
		case jsonvalue.String:
			if texts == nil {
				texts = make([]string, 0, len(values)-i)
			}
			texts = append(texts, v.Text)
		case jsonvalue.Array, jsonvalue.Object:
			containers = append(containers, v)
		default:
			disjuncts = append(disjuncts, disjunct{kind: v.Kind, truth: v.IsTrue()})
		}
	}
	join := level < joinedLevels
	for _, f := range families(containers, join) {
		disjuncts = append(disjuncts, k.familyDisjunct(f, level))
	}
	if numbers != nil {
		disjuncts = append(disjuncts, disjunct{kind: jsonvalue.Number, numbers: decimal.Of(numbers)})
	}
	if texts != nil {
		slices.Sort(texts)
		disjuncts = append(disjuncts, stringDisjunct(stringRule{max: Unbounded, finite: true, values: slices.Compact(texts)}))
	}
	return disjuncts
}

// A family is containers that are spelt the same, but for their item at one place.
type family struct {
	members []*jsonvalue.Value
	place   int
}

// itemsAt returns what the members have at a place.
func (f family) itemsAt(place int) []*jsonvalue.Value {
	members := f.members
	if place != f.place {
		members = members[:1]
	}
	items := make([]*jsonvalue.Value, len(members))
	for i, m := range members {
		items[i] = &m.Items[place]
	}
	return items
}

// familyDisjunct returns the disjunct of exactly a family's members. An enum is no
// "properties" or "items", so its rule evaluates nothing.
func (k *keywords) familyDisjunct(f family, level int) disjunct {
	first := f.members[0]
	k.countValues(k.scope, first, 8+5*len(first.Items))
	nodes := make([]*node, len(first.Items))
	for i := range nodes {
		nodes[i] = k.newNode(k.constants(f.itemsAt(i), level+1)...)
	}
	if first.Kind == jsonvalue.Array {
		return arrayDisjunct(arrayRule{min: len(nodes), max: len(nodes), prefix: nodes, evaluatesNothing: true})
	}
	rule := objectRule{max: Unbounded, additional: k.nothing(), evaluatesNothing: true}
	for i, m := range first.Items {
		rule.required = append(rule.required, m.Key)
		rule.properties = append(rule.properties, property{m.Key, nodes[i]})
	}
	return objectDisjunct(rule)
}

// families sorts containers into few families if join is set, and otherwise into one for each.
func families(containers []*jsonvalue.Value, join bool) (all []family) {
	if !join || len(containers) < 2 {
		for i := range containers {
			all = append(all, family{members: containers[i : i+1]})
		}
		return all
	}
	for _, alike := range groupBy(containers, appendLayout) {
		place := mostVaried(alike)
		appendOthers := func(key []byte, v *jsonvalue.Value) []byte {
			for i := range v.Items {
				if i != place {
					key = append(jsonvalue.Append(key, &v.Items[i]), ',')
				}
			}
			return key
		}
		for _, members := range groupBy(alike, appendOthers) {
			all = append(all, family{members, place})
		}
	}
	return all
}

// appendLayout appends a container's kind, and its keys in their order. An array's are empty.
func appendLayout(key []byte, v *jsonvalue.Value) []byte {
	key = append(key, byte(v.Kind))
	for _, item := range v.Items {
		key = append(binary.AppendUvarint(key, uint64(len(item.Key))), item.Key...)
	}
	return key
}

// mostVaried returns the place at which containers of one layout have the most different items.
func mostVaried(alike []*jsonvalue.Value) (place int) {
	most, spellings := 1, map[string]bool{}
	for i := 0; i < len(alike[0].Items) && most < len(alike); i++ {
		clear(spellings)
		for _, v := range alike {
			spellings[jsonvalue.Write(&v.Items[i])] = true
		}
		if len(spellings) > most {
			place, most = i, len(spellings)
		}
	}
	return place
}

// groupBy gathers the values that have the same key, in the order in which the keys first occur.
func groupBy(values []*jsonvalue.Value, appendKey func([]byte, *jsonvalue.Value) []byte) (groups [][]*jsonvalue.Value) {
	var key []byte
	index := map[string]int{}
	for _, v := range values {
		key = appendKey(key[:0], v)
		i, ok := index[string(key)]
		if !ok {
			i = len(groups)
			groups = append(groups, nil)
			index[string(key)] = i
		}
		groups[i] = append(groups[i], v)
	}
	return groups
}
