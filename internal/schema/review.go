package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/lint"
)

// This file looks for slips in a schema that has compiled. That would slow down compiling,
// and most callers never ask, so it is done on demand, on a second reading that is then dropped.

// A subschema is what reading has made of one object. Only a review keeps them.
type subschema struct {
	value  *jsonvalue.Value
	doc    *document
	node   *node
	object *objectRule // may be nil
}

// A review is a reading of a schema, with what was found in it.
type review struct {
	*Schema
	found []problem
}

// MostWarningBytes bounds the pointers in a list of warnings, since each may be as long as the schema.
const MostWarningBytes = 16 << 20

// ErrManyWarnings ends a list that has passed [MostWarningBytes].
var ErrManyWarnings = machine.Fixed(MostWarningBytes, "the pointers of further warnings have too many bytes")

// Warnings yields the probable slips, in the order of the text: what looks like a
// constraint and has no effect, and what can never be written.
func (s *Schema) Warnings(yield func(*Error) bool) {
	for _, warning := range s.options.Warnings {
		if !yield(new(*warning)) {
			return
		}
	}
	for _, p := range s.allWarnings() {
		if !yield(p.locate()) {
			return
		}
	}
}

func (s *Schema) findWarnings() []problem {
	// A subschema is read once for each context, and one slip may show in several ways.
	// The first warning about a value says the most.
	all := slices.Concat(s.warnings, s.review())
	slices.SortStableFunc(all, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.doc.uri, b.doc.uri), cmp.Compare(a.at.Offset, b.at.Offset))
	})
	return slices.CompactFunc(all, func(a, b problem) bool { return a.at == b.at })
}

func (s *Schema) review() []problem {
	options := s.optionsAgain(nil)
	options.Closed, options.Within = false, nil // the caller's narrowing is no slip of the author's
	r := review{Schema: newSchema(s.document, options)}
	r.isReview = true
	root, err := r.read(s.document)
	if err != nil {
		return nil // it was read before, so only a limit can have stopped it
	}
	subschemas := r.subschemas
	r.isReview = false
	r.checkRoot(root)

	// The schemas of a grammar share one limit on this work. Past it, the rest is not looked into.
	spent := &s.options.Budget.Reviewed
	meter := &machine.Meter{Automata: min(spent.Load()*bytesPerStep, int64(r.budget.AutomatonBytes))}
	before := meter.Automata
	_ = r.run(meter, int64(r.budget.Work)+s.share-spent.Load(), func() {
		r.checkProperties(subschemas)
		r.checkClosing(root, subschemas)
	})
	spent.Add(max(r.work-s.share, 0) + (meter.Automata-before)/bytesPerStep)

	r.checkKeywords(subschemas)
	return r.found
}

func (r *review) report(doc *document, at *jsonvalue.Value, keyword string, err error) {
	if err != nil {
		r.found = append(r.found, problem{doc.place(), at, keyword, err})
	}
}

// checkRoot warns of a root that allows everything. If it is only a reference, the target is at fault.
func (r *review) checkRoot(n *node) {
	// A review has no source, so to it a quotation is any value.
	if n.target() != r.anything() || r.hasQuotations {
		return
	}
	for n.onlyRefers() && n.all[0].source != nil {
		n = n.all[0]
	}
	r.report(n.doc, n.source, "", lint.Unconstrained(n.source))
}

func (r *review) checkKeywords(subschemas []subschema) {
	isRead, isChecked := map[*jsonvalue.Value]bool{}, map[*jsonvalue.Value]bool{}
	for _, sub := range subschemas {
		isRead[sub.value] = true
	}
	for _, sub := range subschemas {
		if isChecked[sub.value] {
			continue
		}
		isChecked[sub.value] = true
		for at, err := range lint.Subschema(sub.value, func(v *jsonvalue.Value) bool { return isRead[v] }) {
			r.report(sub.doc, at, at.Key, err)
		}
	}
}

// checkProperties warns of the properties that no value matches.
func (r *review) checkProperties(subschemas []subschema) {
	for _, sub := range subschemas {
		if sub.object == nil || sub.object.testOnly {
			continue
		}
		for _, p := range sub.object.properties {
			// The schema false is the way to forbid a key on purpose.
			if p.value.target() == r.nothing() || r.usable(p.value) != nil {
				continue
			}
			if n, at := r.findEmptyingKeyword(p.value); n != nil {
				at, err := lint.Unwritable(p.name, n.source, at)
				r.report(n.doc, at, at.Key, err)
			}
		}
	}
}

var errClosedElsewhere = errors.New(`"additionalProperties": false in another subschema of the same object does not know it; ` +
	`list the property there too, or put "unevaluatedProperties": false around both in its place`)

// checkClosing warns of the properties that are declared in one part of an object's schema,
// and forbidden by another, wherever that part is used.
func (r *review) checkClosing(root *node, subschemas []subschema) {
	isPart, declared := map[*node]bool{}, map[*objectRule]bool{}
	for _, sub := range subschemas {
		declared[sub.object] = sub.object != nil && !sub.object.testOnly
		if n := sub.node; n.logic != nil {
			for _, part := range slices.Concat(n.all, n.any, n.one) {
				isPart[part] = true
			}
		}
	}
	isForbidden := map[*property]bool{} // wherever it was seen so far
	isSeen := map[*node]bool{}
	for _, sub := range subschemas {
		// A part is judged within each whole. A lone reference makes a whole of its target.
		if whole := sub.node.target(); (sub.node == root || !isPart[sub.node]) && !isSeen[whole] {
			isSeen[whole] = true
			for _, d := range r.rawDisjuncts(r.conjunction(whole)) {
				rules := slices.DeleteFunc(slices.Clone(d.objects), func(rule *objectRule) bool { return !declared[rule] })
				r.noteForbidden(rules, isForbidden)
			}
		}
	}
	for _, sub := range subschemas {
		if !declared[sub.object] {
			continue
		}
		for i := range sub.object.properties {
			if p := &sub.object.properties[i]; isForbidden[p] && p.value.target() != r.nothing() {
				err := fmt.Errorf("the property %.60q can never be written, because %w", p.name, errClosedElsewhere)
				r.report(sub.doc, &sub.value.Get("properties").Items[i], "properties", err)
			}
		}
	}
}

// noteForbidden looks at the rules of one object.
func (r *review) noteForbidden(rules []*objectRule, isForbidden map[*property]bool) {
	for _, rule := range rules {
		for i := range rule.properties {
			p := &rule.properties[i]
			if always, seen := isForbidden[p]; seen && !always {
				continue
			}
			r.spend(lookUpCost(rules, p.name))
			isForbidden[p] = slices.ContainsFunc(rules, func(other *objectRule) bool {
				return other.additional == r.nothing() && other.property(p.name) == nil &&
					slices.Contains(other.appendValue(r.Meter, nil, p.name), r.nothing())
			})
		}
	}
}
