package schema

import (
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file reads and checks the kinds of value that keywords have.

func (k *keywords) refuse(at *jsonvalue.Value, err error) { k.fail(k.scope, at, k.keyword, err) }

// want refuses a value of another kind, and returns v.
func (k *keywords) want(v *jsonvalue.Value, kind jsonvalue.Kind) *jsonvalue.Value {
	k.lossless(v)
	if v.Kind != kind {
		k.refuse(v, fmt.Errorf("found %s, expected %s", article(v.Kind), article(kind)))
	}
	k.countValues(k.scope, v, len(v.Items)+len(v.Text)/256)
	return v
}

// lossless refuses a key or a string that no valid UTF-8 can equal.
func (k *keywords) lossless(v *jsonvalue.Value) *jsonvalue.Value {
	if v.Lossy {
		k.refuse(v, fmt.Errorf("%w: half a surrogate pair", errors.ErrUnsupported))
	}
	return v
}

func (k *keywords) schema(v *jsonvalue.Value) *node {
	return k.subschema(k.lossless(v), k.keyword, k.context)
}

func (k *keywords) schemas(list *jsonvalue.Value) []*node {
	nodes := make([]*node, len(k.want(list, jsonvalue.Array).Items))
	for i := range nodes {
		nodes[i] = k.schema(&list.Items[i])
	}
	return nodes
}

func (k *keywords) names(list *jsonvalue.Value) []string {
	names := make([]string, len(k.want(list, jsonvalue.Array).Items))
	for i := range names {
		names[i] = k.want(&list.Items[i], jsonvalue.String).Text
	}
	return names
}

func (k *keywords) number(v *jsonvalue.Value) decimal.Decimal {
	d := decimal.Parse(k.want(v, jsonvalue.Number).Text)
	if d.Width() > k.budget.Digits {
		k.refuse(v, k.budget.Passed(machine.Digits, "written out, the number has too many digits"))
	}
	return d
}

// size reads a length or a count. One beyond any text's reach is no bound.
func (k *keywords) size(v *jsonvalue.Value) int {
	d := decimal.Parse(k.want(v, jsonvalue.Number).Text)
	if d.Sign() < 0 || !d.IsInteger() {
		k.refuse(v, fmt.Errorf("found %s, expected an integer that is not negative", v.Text))
	}
	return d.Clamp(Unbounded)
}

// leastSize is size for a lower bound, which cannot be dropped as an upper one can.
func (k *keywords) leastSize(v *jsonvalue.Value) int {
	n := k.size(v)
	if n == Unbounded {
		k.refuse(v, machine.Fixed(Unbounded-1, "no text can be that long"))
	}
	return n
}

func (k *keywords) pattern(at *jsonvalue.Value, source string) *regex.Pattern {
	p, err := k.automata.Search(source)
	if k.unused && errors.Is(err, errors.ErrUnsupported) {
		// The pattern is valid, and nothing will have to enforce it.
		return regex.And()
	}
	if err != nil {
		k.refuse(at, fmt.Errorf("%.1000q: %w", source, err))
	}
	return p
}

func (k *keywords) typeSet(v *jsonvalue.Value) (types typeSet) {
	if v.Kind == jsonvalue.Array {
		for i := range v.Items {
			types |= k.typeSet(k.want(&v.Items[i], jsonvalue.String))
		}
		return types
	}
	if k.want(v, jsonvalue.String).Text == "integer" {
		return integerType
	}
	for kind := jsonvalue.Null; kind <= jsonvalue.Object; kind++ {
		if v.Text == kind.String() {
			return typeOf(kind)
		}
	}
	k.refuse(v, fmt.Errorf("unknown type %q, expected null, boolean, integer, number, string, array or object", v.Text))
	return 0
}
