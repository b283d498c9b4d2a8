package schema

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file is an ordinary validator of whole values. It runs the checks, and judges the
// single strings and keys that come up while logic is multiplied out.

// A verdict is "maybe" where the truth is open, as for a string between a format's inner
// and outer pattern. Its negation is "maybe" too, so such a value passes neither way. With
// the verdicts in this order, "and" is min and "or" is max.
type verdict uint8

const (
	no verdict = iota
	maybe
	yes
)

func verdictOf(b bool) verdict {
	if b {
		return yes
	}
	return no
}

func (v verdict) not() verdict { return yes - v }

// A validator judges whole values against nodes, in the plain way. It only reads
// the nodes, so it needs no lock.
type validator struct{ *meter }

// node judges v. If evaluated is not nil, it marks there the members or items of
// v that n evaluates, provided that v matches.
func (x validator) node(n *node, v *jsonvalue.Value, evaluated []bool) verdict {
	if n == nil {
		return yes
	}
	x.descend()
	defer x.ascend()
	x.spend(len(n.own) / 8)
	// n gets marks of its own, since its unevaluated keywords must not see what its
	// neighbours evaluate, and since its marks count only if it matches.
	var mine []bool
	if evaluated != nil || n.logic != nil && n.hasUnevaluated() {
		x.spend(len(v.Items) / 16)
		mine = make([]bool, len(v.Items))
	}
	result := no
	for i := 0; i < len(n.own) && result != yes; i++ {
		result = max(result, x.disjunct(&n.own[i], v, mine))
	}
	if result != no && n.logic != nil {
		result = min(result, x.logic(n.logic, v, mine))
	}
	for i := range evaluated {
		evaluated[i] = evaluated[i] || mine[i] && result == yes
	}
	return result
}

func (x validator) logic(l *logic, v *jsonvalue.Value, evaluated []bool) verdict {
	result := yes
	for _, n := range l.all {
		result = min(result, x.node(n, v, evaluated))
		if result == no {
			return no
		}
	}
	// An open verdict on a branch leaves it open what was evaluated.
	unsure := false
	count := func(branches ...*node) (matches tally) {
		// All branches are tried, since each one that matches evaluates something.
		for _, n := range branches {
			matches.add(x.node(n, v, evaluated))
		}
		unsure = unsure || matches.surely != matches.possibly
		return matches
	}
	if l.any != nil {
		result = min(result, count(l.any...).between(1, Unbounded))
	}
	if l.one != nil {
		result = min(result, count(l.one...).between(1, 1))
	}
	if l.not != nil {
		result = min(result, x.node(l.not, v, nil).not())
	}
	for _, c := range l.conditions {
		passed := count(c.when)
		switch {
		case passed.surely == 1:
			result = min(result, x.node(c.then, v, evaluated))
		case passed.possibly == 0:
			result = min(result, x.node(c.otherwise, v, evaluated))
		case x.node(c.then, v, nil) != yes || x.node(c.otherwise, v, nil) != yes:
			// It is open which branch applies, so only passing both is sure.
			result = min(result, maybe)
		}
	}
	if result != no && evaluated != nil && (unsure || result == maybe) {
		return maybe
	}
	rest := l.unevaluatedProperties
	if v.Kind == jsonvalue.Array {
		rest = l.unevaluatedItems
	}
	for i := 0; rest != nil && i < len(v.Items); i++ {
		if !evaluated[i] {
			result = min(result, x.node(rest, &v.Items[i], nil))
			evaluated[i] = true
		}
	}
	return result
}

// A tally counts matches. The true count is from surely to possibly.
type tally struct{ surely, possibly int }

func (t *tally) add(v verdict) {
	if v == yes {
		t.surely++
	}
	if v != no {
		t.possibly++
	}
}

// between judges whether the count is from lo to hi.
func (t tally) between(lo, hi int) verdict {
	switch {
	case t.possibly < lo || t.surely > hi:
		return no
	case t.surely >= lo && t.possibly <= hi:
		return yes
	}
	return maybe
}

func (x validator) disjunct(d *disjunct, v *jsonvalue.Value, evaluated []bool) verdict {
	if d.kind != v.Kind {
		return no
	}
	result := yes
	switch v.Kind {
	case jsonvalue.Bool:
		return verdictOf(d.truth == v.IsTrue())
	case jsonvalue.Number:
		if d.numbers != nil && !d.numbers.Has(decimal.Parse(v.Text)) {
			return no
		}
		if d.plain && strings.ContainsAny(v.Text, ".eE") {
			return maybe // validators disagree on whether 1.0 is an integer in draft 4
		}
	case jsonvalue.String:
		return x.judge(d.strings, v.Text)
	}
	for _, rule := range d.arrays {
		result = min(result, x.array(rule, v.Items, evaluated))
	}
	for _, rule := range d.objects {
		result = min(result, x.object(rule, v, evaluated))
	}
	return result
}

// judge judges a string against a rule, which may be nil.
func (m *meter) judge(r *stringRule, text string) verdict {
	if r == nil {
		return yes
	}
	m.spend(1 + len(text)/64 + len(r.patterns)*(1+len(text)/16))
	if n := utf8.RuneCountInString(text); n < r.min || n > r.max {
		return no
	}
	if r.finite && !has(r.values, text) || has(r.excluded, text) {
		return no
	}
	if r.quote != nil {
		m.spend(len(text))
		if r.quote.source.Has(text) == r.quote.negated {
			return no
		}
	}
	result := yes
	for _, p := range r.patterns {
		verdict := verdictOf(must(p.inner.Match(m.Meter, text)))
		if verdict == no && p.outer != p.inner && must(p.outer.Match(m.Meter, text)) {
			verdict = maybe
		}
		if p.negated {
			verdict = verdict.not()
		}
		result = min(result, verdict)
	}
	return result
}

func has(sorted []string, text string) bool {
	_, ok := slices.BinarySearch(sorted, text)
	return ok
}

func (x validator) array(r *arrayRule, items []jsonvalue.Value, evaluated []bool) verdict {
	result := verdictOf(r.min <= len(items) && len(items) <= r.max)
	var matches tally
	seen := map[string]bool{}
	for i := 0; i < len(items) && result != no; i++ {
		item := &items[i]
		counts := no
		x.spend(1)
		result = min(result, x.node(r.item(i), item, nil))
		if c := r.contains; c != nil && i >= c.from {
			counts = x.node(c.node, item, nil)
			matches.add(counts)
		}
		applies := r.item(i) != nil || counts == yes && r.contains.evaluates
		if evaluated != nil && !r.evaluatesNothing && applies {
			evaluated[i] = true
		}
		if r.unique {
			key := string(AppendKey(nil, item))
			x.spend(2 + len(key)/8)
			result = min(result, verdictOf(!seen[key]))
			seen[key] = true
		}
	}
	if c := r.contains; c != nil {
		result = min(result, matches.between(c.min, c.max))
		// An open verdict on an item leaves it open whether the item was evaluated.
		if evaluated != nil && matches.surely != matches.possibly {
			result = min(result, maybe)
		}
	}
	return result
}

func (x validator) object(r *objectRule, v *jsonvalue.Value, evaluated []bool) verdict {
	result := verdictOf(r.min <= len(v.Items) && len(v.Items) <= r.max)
	if !x.hasKeys(v, r.required) {
		return no
	}
	witnessed := verdictOf(r.witness == nil)
	for i := 0; i < len(v.Items) && result != no; i++ {
		member := &v.Items[i]
		x.spend(1 + lookUpCost([]*objectRule{r}, member.Key))
		nodes := r.appendValue(x.Meter, nil, member.Key)
		for _, n := range nodes {
			result = min(result, x.node(n, member, nil))
		}
		if evaluated != nil && !r.evaluatesNothing && nodes != nil {
			evaluated[i] = true
		}
		result = min(result, x.key(r.names, member.Key))
		if witnessed != yes {
			keyFits := x.key(r.witness.key, member.Key)
			valueFits := x.node(r.witness.value, member, nil)
			witnessed = max(witnessed, min(keyFits, valueFits))
		}
	}
	return min(result, witnessed)
}

func (x validator) hasKeys(v *jsonvalue.Value, keys []string) bool {
	const few = 16
	x.spend(len(keys) + min(len(keys), few)*len(v.Items)/few)
	if len(keys) <= few {
		return !slices.ContainsFunc(keys, func(key string) bool { return v.Get(key) == nil })
	}
	given := make(map[string]bool, len(v.Items))
	for i := range v.Items {
		given[v.Items[i].Key] = true
	}
	return !slices.ContainsFunc(keys, func(key string) bool { return !given[key] })
}

func (x validator) key(n *node, key string) verdict {
	if n == nil {
		return yes
	}
	return x.node(n, &jsonvalue.Value{Kind: jsonvalue.String, Text: key}, nil)
}
