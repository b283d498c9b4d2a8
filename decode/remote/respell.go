package remote

import (
	"slices"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// respell writes a JSON text's value without whitespace, and with its keys in an order that g allows.
func respell(text string, g *grammar.Grammar) (respelled string, ok bool) {
	v, err := jsonvalue.Parse(text)
	if err != nil {
		return "", false
	}
	a := arranger{machine.Of(g).Machine.Start(), workPerByte*len(text) + baseWork}
	a.value(v)
	respelled = jsonvalue.Write(v)
	return respelled, g.IsComplete(respelled)
}

// The bytes that an arranger may try.
const baseWork, workPerByte = 1 << 20, 256

// An arranger finds the order of keys by asking the grammar, because which of a schema's
// orders applies may depend on the values.
type arranger struct {
	state machine.State
	work  int
}

func (a *arranger) feed(text string) bool {
	a.work -= len(text)
	return a.work >= 0 && machine.Feed(a.state, text) == len(text)
}

// try reports whether f succeeds, and takes back what it fed.
func (a *arranger) try(f func() bool) bool {
	defer a.state.Rewind(a.state.Mark())
	return f()
}

// value puts the members in v in order, and feeds it to the state.
func (a *arranger) value(v *jsonvalue.Value) bool {
	if text := jsonvalue.Write(v); len(v.Items) == 0 || a.try(func() bool { return a.feed(text) }) {
		return a.feed(text)
	}
	if v.Kind == jsonvalue.Object {
		return a.feed("{") && a.members(v.Items)
	}
	before := "["
	for i := range v.Items {
		if !a.feed(before) || !a.value(&v.Items[i]) {
			return false
		}
		before = ","
	}
	return a.feed("]")
}

// members puts the rest of an object in order, and feeds it. Where a schema's alternatives have
// different orders, the likeliest member may lead nowhere, and then each of the others is tried.
func (a *arranger) members(rest []jsonvalue.Value) bool {
	leads := func(i int) bool {
		mark := a.state.Mark()
		bringForward(rest, i)
		if a.key(&rest[0]) && a.value(&rest[0]) && (len(rest) == 1 && a.feed("}") || len(rest) > 1 && a.feed(",") && a.members(rest[1:])) {
			return true
		}
		a.state.Rewind(mark)
		return false
	}
	if leads(a.likeliest(rest)) {
		return true
	}
	var keys []string
	for _, m := range rest[1:] {
		keys = append(keys, m.Key)
	}
	return slices.ContainsFunc(keys, func(key string) bool {
		return a.work >= 0 && leads(slices.IndexFunc(rest, func(m jsonvalue.Value) bool { return m.Key == key }))
	})
}

func (a *arranger) key(member *jsonvalue.Value) bool {
	return a.feed(jsonvalue.Quote(member.Key) + ":")
}

// likeliest returns the index of the member that seems to come next. That a key
// is allowed does not make it the one: it may skip an optional key, which then cannot follow.
func (a *arranger) likeliest(members []jsonvalue.Value) int {
	first := -1
	for i := range members {
		m := &members[i]
		if !a.try(func() bool { return a.key(m) }) {
			continue
		}
		if first < 0 || !a.try(func() bool { return a.key(&members[first]) && a.value(&members[first]) && a.feed(",") && a.key(m) }) {
			first = i
		}
	}
	return max(first, 0)
}

func bringForward(members []jsonvalue.Value, i int) {
	m := members[i]
	copy(members[1:], members[:i])
	members[0] = m
}
