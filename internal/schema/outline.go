package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file serves other engines, which know no logic. An outline is a form without what
// only our machine can follow, so it holds every valid value and perhaps more.

// An Outline lists the alternatives of a value by their kind.
type Outline struct {
	Null, False, True bool
	Points            []decimal.Decimal // the numbers that are listed one by one
	Ranges            []*decimal.Set    // the other numbers
	Names             []string          // the strings that are listed one by one
	Texts             []TextOutline     // the other strings
	Arrays            []ArrayOutline
	Objects           []ObjectOutline
}

// Values are those of any of some conjunctions. A nil one stands for all values.
type Values []*Conjunction

// AllValues holds every JSON value.
var AllValues = Values{nil}

// A TextOutline is the strings of some lengths that match all of some patterns.
type TextOutline struct {
	Min, Max int
	Patterns []*regex.Pattern // with that of the format
	Format   string           // "" for none
}

// An ArrayOutline is one alternative for an array. Its prefix is no longer than Max.
type ArrayOutline struct {
	Min, Max int
	Prefix   []Values
	Rest     Values // empty if no item can follow the prefix
}

// An ObjectOutline is one alternative for an object.
type ObjectOutline struct {
	Min, Max int
	Members  []MemberOutline // in the schema's order
	Barred   []string        // the known keys that cannot be used
	Others   Values          // of the other keys; empty if there are none
	Keys     *regex.Pattern  // holds the other keys
	Source   *jsonvalue.Value
}

// A MemberOutline is a known key that can be used.
type MemberOutline struct {
	Key      string
	Value    Values
	Required bool
	Source   *jsonvalue.Value // the subschema that declares it, or nil
}

// Outline returns that of a conjunction. It is nil if all values match, or if a limit is passed.
func (conj *Conjunction) Outline(m *machine.Meter) *Outline {
	if conj == nil {
		return nil
	}
	s, form, isAll := conj.schema, conj.Form(m), false
	o := &Outline{Null: form.Null, False: form.False, True: form.True}
	err := s.build(m, func() {
		disjuncts := s.disjuncts(conj)
		isAll = isEverything(disjuncts)
		for _, d := range disjuncts {
			if !d.isContainer() && s.disjunctSatisfiable(d) {
				s.outlineScalar(o, d)
			}
		}
	})
	if err != nil || isAll {
		return nil
	}
	for _, a := range form.Arrays {
		o.Arrays = append(o.Arrays, a.outline())
	}
	for _, object := range form.Objects {
		o.Objects = append(o.Objects, object.outline(m))
	}
	return o
}

// IsOfGoType reports whether s was made from a Go type.
func (s *Schema) IsOfGoType() bool { return s.options.GoSpelling }

// Document returns the first document as it was compiled. The caller must not change it.
func (s *Schema) Document() *jsonvalue.Value { return s.document.Root }

func (s *Schema) outlineScalar(o *Outline, d disjunct) {
	switch r := d.strings; {
	case d.kind == jsonvalue.Number:
		set := cmp.Or(d.numbers, decimal.All)
		if points, ok := set.Points(); ok {
			o.Points = append(o.Points, points...)
		} else {
			o.Ranges = append(o.Ranges, set)
		}
	case d.kind != jsonvalue.String:
	case r == nil:
		o.Texts = append(o.Texts, TextOutline{Max: Unbounded})
	case r.finite:
		s.spend(len(r.values) / 2)
		o.Names = append(o.Names, slices.DeleteFunc(slices.Clone(r.values), func(text string) bool { return !s.admits(r, text) })...)
	default:
		t := TextOutline{Min: r.min, Max: r.max}
		for _, p := range r.patterns {
			if p.negated {
				continue
			}
			t.Patterns = append(t.Patterns, p.inner)
			if name, isFormat := strings.CutPrefix(p.inner.String(), formatLabel); isFormat {
				t.Format = name
			}
		}
		o.Texts = append(o.Texts, t)
	}
}

func (a *Array) outline() ArrayOutline {
	o := ArrayOutline{Min: a.min, Max: a.max}
	if a.counts != nil {
		o.Min = max(o.Min, a.counts.min)
	}
	for _, slot := range a.slots[:min(len(a.slots), a.max)] {
		// Without a greatest count, the items that are counted are among the others.
		item := Values{slot.other}
		if slot.other == nil {
			item = Values{slot.counted}
		} else if slot.counted != nil && a.counts.max != Unbounded {
			item = append(item, slot.counted)
		}
		o.Prefix = append(o.Prefix, item)
	}
	if last := len(o.Prefix) - 1; len(o.Prefix) < a.max || last == 0 {
		o.Prefix, o.Rest = o.Prefix[:last], o.Prefix[last]
	}
	return o
}

func (o *Object) outline(m *machine.Meter) ObjectOutline {
	outline := ObjectOutline{Min: int(o.Min), Max: int(o.Max), Keys: regex.Anything}
	sources := map[string]*jsonvalue.Value{}
	for _, r := range slices.Backward(o.disjunct.objects) {
		if r.source == nil || r.testOnly {
			continue
		}
		outline.Source = r.source
		properties := r.source.Get("properties")
		for i := range properties.Items {
			sources[properties.Items[i].Key] = &properties.Items[i]
		}
	}
	for _, i := range o.Declared {
		key := o.Key(i)
		outline.Members = append(outline.Members, MemberOutline{key, Values{o.Members[i].Value}, HasBit(o.Required, i), sources[key]})
	}
	for i, member := range o.Members {
		if member.Value == nil {
			outline.Barred = append(outline.Barred, o.Key(int32(i)))
		}
	}
	others, err := o.OtherKeys(m)
	if err != nil {
		m.EndStep()
		outline.Others = AllValues
	} else if len(others) == 1 {
		outline.Keys = others[0].Keys
	}
	for _, other := range others {
		outline.Others = append(outline.Others, other.Value)
	}
	return outline
}
