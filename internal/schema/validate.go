package schema

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A verdict is "maybe" where a narrowed format leaves the truth open. With the
// verdicts in this order, "and" is min and "or" is max.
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
		if result = min(result, x.node(n, v, evaluated)); result == no {
			return no
		}
	}
	// An open verdict on a branch leaves it open what was evaluated.
	unsure := false
	tally := func(branches ...*node) (surely, possibly int) {
		for _, n := range branches {
			verdict := x.node(n, v, evaluated)
			surely, possibly = surely+int(verdict/yes), possibly+int(min(verdict, 1))
		}
		unsure = unsure || surely != possibly
		return surely, possibly
	}
	if l.any != nil {
		surely, possibly := tally(l.any...)
		result = min(result, between(surely, possibly, 1, Unbounded))
	}
	if l.one != nil {
		surely, possibly := tally(l.one...)
		result = min(result, between(surely, possibly, 1, 1))
	}
	if l.not != nil {
		result = min(result, x.node(l.not, v, nil).not())
	}
	for _, c := range l.conditions {
		switch surely, possibly := tally(c.when); {
		case surely == 1:
			result = min(result, x.node(c.then, v, evaluated))
		case possibly == 0:
			result = min(result, x.node(c.otherwise, v, evaluated))
		case x.node(c.then, v, nil) != yes || x.node(c.otherwise, v, nil) != yes:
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
			result, evaluated[i] = min(result, x.node(rest, &v.Items[i], nil)), true
		}
	}
	return result
}

// between judges whether a count, known to be from surely to possibly, is from lo to hi.
func between(surely, possibly, lo, hi int) verdict {
	switch {
	case possibly < lo || surely > hi:
		return no
	case surely >= lo && possibly <= hi:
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

func (m *meter) judge(r *stringRule, text string) verdict {
	if r == nil {
		return yes
	}
	m.spend(1 + len(text)/64 + len(r.patterns)*(1+len(text)/16))
	if n := utf8.RuneCountInString(text); n < r.min || n > r.max || r.finite && !has(r.values, text) || has(r.excluded, text) {
		return no
	}
	result := yes
	for _, p := range r.patterns {
		verdict := verdictOf(must(p.inner.Match(text)))
		if verdict == no && p.outer != p.inner && must(p.outer.Match(text)) {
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
	surely, possibly := 0, 0
	seen := map[string]bool{}
	for i := 0; i < len(items) && result != no; i++ {
		item, counts := &items[i], no
		x.spend(1)
		result = min(result, x.node(r.item(i), item, nil))
		if c := r.contains; c != nil && i >= c.from {
			counts = x.node(c.node, item, nil)
			surely, possibly = surely+int(counts/yes), possibly+int(min(counts, 1))
		}
		if evaluated != nil && !r.evaluatesNothing && (r.item(i) != nil || counts == yes && r.contains.evaluates) {
			evaluated[i] = true
		}
		if r.unique {
			key := string(AppendKey(nil, item))
			x.spend(2 + len(key)/8)
			result, seen[key] = min(result, verdictOf(!seen[key])), true
		}
	}
	if c := r.contains; c != nil {
		result = min(result, between(surely, possibly, c.min, c.max))
		if evaluated != nil && surely != possibly {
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
		nodes := r.appendValue(nil, member.Key)
		for _, n := range nodes {
			result = min(result, x.node(n, member, nil))
		}
		if evaluated != nil && !r.evaluatesNothing && nodes != nil {
			evaluated[i] = true
		}
		result = min(result, x.key(r.names, member.Key))
		if witnessed != yes {
			witnessed = max(witnessed, min(x.key(r.witness.key, member.Key), x.node(r.witness.value, member, nil)))
		}
	}
	return min(result, witnessed)
}

func (x validator) hasKeys(v *jsonvalue.Value, keys []string) bool {
	const few = 16
	if x.spend(len(keys) + min(len(keys), few)*len(v.Items)/few); len(keys) <= few {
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
