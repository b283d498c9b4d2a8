package schema

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/decimal"
	"github.com/flangeway/flangeway/internal/jsonvalue"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// This file reads and checks the kinds of value that keywords have.

func (k *keywords) refuse(at *jsonvalue.Value, err error) { k.fail(k.scope, at, k.keyword, err) }

func (k *keywords) want(v *jsonvalue.Value, kind jsonvalue.Kind) *jsonvalue.Value {
	if k.whole(v); v.Kind != kind {
		k.refuse(v, fmt.Errorf("found %s, expected %s", article(v.Kind), article(kind)))
	}
	k.countValues(k.scope, v, len(v.Items)+len(v.Text)/256)
	return v
}

// whole refuses a key or a string that no valid UTF-8 can equal.
func (k *keywords) whole(v *jsonvalue.Value) *jsonvalue.Value {
	if v.Lossy {
		k.refuse(v, fmt.Errorf("%w: half a surrogate pair", errors.ErrUnsupported))
	}
	return v
}

func (k *keywords) schema(v *jsonvalue.Value) *node {
	return k.subschema(k.whole(v), k.keyword, k.context)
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
		return regex.And()
	} else if err != nil {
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

// constant returns the shapes of exactly these values.
func (k *keywords) constant(values []jsonvalue.Value) []shape {
	var shapes []shape
	var numbers []decimal.Decimal
	var texts []string
	for i := range values {
		if items := values[i].Items; values[i].Kind >= jsonvalue.Array {
			k.countValues(k.scope, &values[i], 8+5*len(items))
			if shapes == nil {
				shapes = make([]shape, 0, len(values)-i)
			}
		}
		switch v := k.whole(&values[i]); v.Kind {
		case jsonvalue.Number:
			numbers = append(numbers, k.number(v))
		case jsonvalue.String:
			if texts == nil {
				texts = make([]string, 0, len(values)-i)
			}
			texts = append(texts, v.Text)
		case jsonvalue.Array:
			rule := arrayRule{min: len(v.Items), max: len(v.Items), silent: true}
			for j := range v.Items {
				rule.prefix = append(rule.prefix, k.newNode(k.constant(v.Items[j:j+1])...))
			}
			shapes = append(shapes, arrayShape(rule))
		case jsonvalue.Object:
			rule := objectRule{max: Unbounded, additional: k.nothing(), silent: true}
			for j, m := range v.Items {
				rule.required = append(rule.required, m.Key)
				rule.properties = append(rule.properties, property{m.Key, k.newNode(k.constant(v.Items[j : j+1])...)})
			}
			shapes = append(shapes, objectShape(rule))
		default:
			shapes = append(shapes, shape{kind: v.Kind, truth: v.IsTrue()})
		}
	}
	if numbers != nil {
		shapes = append(shapes, shape{kind: jsonvalue.Number, numbers: decimal.Of(numbers)})
	}
	if texts != nil {
		slices.Sort(texts)
		shapes = append(shapes, stringShape(stringRule{max: Unbounded, finite: true, values: slices.Compact(texts)}))
	}
	return shapes
}
