package schema

import (
	"cmp"
	"math"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Form lists the alternatives of a conjunction by their kind. Each has some value, if
// its checks are left aside. A Form and all that it points to are immutable.
type Form struct {
	Null, False, True bool
	Numbers           []*decimal.Spelling
	Names             *Names // the strings that are listed one by one, or nil
	Texts             []Text // the other strings
	Arrays            []*Array
	Objects           []*Object

	Quoted bool              // it has strings, and all of them are quotations
	Points []decimal.Decimal // all of Numbers, if they are listed one by one

	First machine.ByteSet // has every byte that a value may start with
}

// Unbuilt stands for a form that a limit has kept from being built. It has no values, but all
// bytes may start it, so that a machine goes in and finds its meter's error.
var Unbuilt = &Form{First: machine.AllBytes}

// Form returns the conjunction's form, which the first call builds, or else [Unbuilt].
func (conj *Conjunction) Form(m *machine.Meter) *Form {
	if f := conj.form.Load(); f != nil {
		return f
	}
	return conj.buildForm(m)
}

func (conj *Conjunction) buildForm(m *machine.Meter) *Form {
	if conj.schema.build(m, func() { conj.schema.form(conj) }) != nil {
		return Unbuilt
	}
	return conj.form.Load()
}

// form is [Conjunction.Form] within a pass.
func (s *Schema) form(conj *Conjunction) *Form {
	if f := conj.form.Load(); f != nil {
		return f
	}
	f := s.scalars(conj)
	for _, d := range s.disjuncts(conj) {
		if d.kind == jsonvalue.Array {
			a := s.array(d)
			if a != nil {
				f.Arrays = append(f.Arrays, a)
				f.First.Add('[')
			}
		} else if d.kind == jsonvalue.Object {
			o := s.object(d)
			if o != nil {
				f.Objects = append(f.Objects, o)
				f.First.Add('{')
			}
		}
	}
	conj.form.Store(f)
	return f
}

var numberStarts = machine.SetOf("-0123456789")

// scalars returns the part of a conjunction's form that has no containers.
func (s *Schema) scalars(conj *Conjunction) *Form {
	f := new(Form)
	var names []string
	var rules []*stringRule
	var points []decimal.Decimal
	hasRange, hasUnquoted := false, false
	for _, d := range s.disjuncts(conj) {
		s.spend(1)
		switch {
		case d.kind == jsonvalue.Null:
			f.Null = true
			f.First.Add('n')
		case d.kind == jsonvalue.Bool && d.truth:
			f.True = true
			f.First.Add('t')
		case d.kind == jsonvalue.Bool:
			f.False = true
			f.First.Add('f')
		case d.kind == jsonvalue.Number:
			// Single numbers are gathered in one set, so that a machine follows them as one
			// alternative. Plain ones stay apart, since that set allows every spelling.
			values, arePoints := cmp.Or(d.numbers, decimal.All).Points()
			if arePoints {
				f.Points = append(f.Points, values...)
			}
			if arePoints && !s.isPlain(d) {
				s.spend(6 * len(values))
				points = append(points, values...)
				continue
			}
			spelling := s.spelling(d)
			if spelling != nil {
				f.Numbers = append(f.Numbers, spelling)
				hasRange = hasRange || !arePoints
			}
		case d.kind == jsonvalue.String && d.strings != nil && d.strings.finite:
			s.spend(len(d.strings.values) / 2)
			names = slices.Grow(names, len(d.strings.values))
			for _, text := range d.strings.values {
				if s.admits(d.strings, text) {
					names = append(names, text)
					hasUnquoted = hasUnquoted || d.strings.quote == nil || d.strings.quote.negated
				}
			}
		case d.kind == jsonvalue.String:
			rules = append(rules, d.strings)
		}
	}
	f.Texts = s.textsOf(rules)
	if points != nil {
		spelling := s.spelling(disjunct{numbers: decimal.Of(points)})
		if spelling != nil {
			f.Numbers = append(f.Numbers, spelling)
		}
	}
	if len(names) > 0 {
		f.Names = new(s.newNames(names))
	}
	if f.Numbers != nil {
		f.First.Union(&numberStarts)
	}
	if f.Names != nil || f.Texts != nil {
		f.First.Add('"')
		f.Quoted = !hasUnquoted && !slices.ContainsFunc(f.Texts, func(t Text) bool { return t.Place == nil })
	}
	if hasRange {
		f.Points = nil
	}
	return f
}

func (f *Form) isEmpty() bool { return f.First == machine.ByteSet{} }

var (
	anyNumber  = decimal.All.Spell(decimal.Style{})
	anyInteger = integers.Spell(decimal.Style{})
	negatives  = decimal.AtMost(decimal.Decimal{}, true)
	float64s   = decimal.AtLeast(decimal.FromFloat(-math.MaxFloat64), false).
			Intersect(decimal.AtMost(decimal.FromFloat(math.MaxFloat64), false))
)

// isPlain reports whether a disjunct's numbers are written with digits alone.
func (s *Schema) isPlain(d disjunct) bool {
	set := cmp.Or(d.numbers, decimal.All)
	if step := set.Step(); step.Sign() > 0 && step.IsInteger() {
		// encoding/json does not read 1.0 or 1e2 into an integer.
		return d.plain || s.options.GoSpelling || s.options.PlainIntegers
	}
	if s.options.PlainIntegers && !d.plain {
		values, arePoints := set.Points()
		return arePoints && !slices.ContainsFunc(values, func(v decimal.Decimal) bool { return !v.IsInteger() })
	}
	return d.plain
}

// spelling returns the ways to write a disjunct's numbers, or nil if there are none.
func (s *Schema) spelling(d disjunct) *decimal.Spelling {
	set := cmp.Or(d.numbers, decimal.All)
	style := decimal.Style{Plain: s.isPlain(d)}
	switch {
	case s.options.GoSpelling:
		// encoding/json refuses -0 for an unsigned integer, and what overflows a float64.
		style.Unsigned = set.Intersect(negatives).IsEmpty()
		set = set.Intersect(float64s)
	case set == decimal.All && !d.plain:
		return anyNumber
	case set == integers && !style.Plain:
		return anyInteger
	}
	s.spend(8 + set.Cost())
	return set.Spell(style)
}
