package schema

import (
	"cmp"
	"math"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Form lists the alternatives of a term by their kind. Each holds some value.
// A Form and all that it points to are immutable.
type Form struct {
	Null, False, True bool
	Numbers           []*decimal.Spelling
	Names             *Names // the strings that are listed one by one, or nil
	Texts             []Text // the other strings
	Arrays            []*Array
	Objects           []*Object

	First machine.ByteSet // the bytes that a value may start with
	Err   error           // the limit that left the form empty
}

// Form returns the term's form, which the first call builds.
func (t *Conjunction) Form() *Form {
	if f := t.form.Load(); f != nil {
		return f
	}
	if err := t.schema.build(func() { t.schema.form(t) }); err != nil {
		t.form.CompareAndSwap(nil, &Form{First: machine.AllBytes, Err: err})
	}
	return t.form.Load()
}

func (s *Schema) form(t *Conjunction) *Form {
	if f := t.form.Load(); f != nil {
		must(f, f.Err)
		return f
	}
	f := s.scalars(t)
	for _, sh := range s.shapes(t) {
		if sh.kind == jsonvalue.Array {
			if a := s.array(sh); a != nil {
				f.Arrays = append(f.Arrays, a)
				f.First.Add('[')
			}
		} else if sh.kind == jsonvalue.Object {
			if o := s.object(sh); o != nil {
				f.Objects = append(f.Objects, o)
				f.First.Add('{')
			}
		}
	}
	t.form.Store(f)
	return f
}

var numberStarts = machine.SetOf("-0123456789")

// scalars returns the part of a term's form that has no containers.
func (s *Schema) scalars(t *Conjunction) *Form {
	f := new(Form)
	var names []string
	var rules []*stringRule
	var points []decimal.Decimal
	for _, sh := range s.shapes(t) {
		switch s.spend(1); {
		case sh.kind == jsonvalue.Null:
			f.Null = true
			f.First.Add('n')
		case sh.kind == jsonvalue.Bool && sh.truth:
			f.True = true
			f.First.Add('t')
		case sh.kind == jsonvalue.Bool:
			f.False = true
			f.First.Add('f')
		case sh.kind == jsonvalue.Number:
			if values, ok := cmp.Or(sh.numbers, decimal.All).Points(); ok && !s.isPlain(sh) {
				s.spend(6 * len(values))
				points = append(points, values...)
			} else if spelling := s.spelling(sh); spelling != nil {
				f.Numbers = append(f.Numbers, spelling)
			}
		case sh.kind == jsonvalue.String && sh.strings != nil && sh.strings.finite:
			s.spend(len(sh.strings.values) / 2)
			names = slices.Grow(names, len(sh.strings.values))
			for _, text := range sh.strings.values {
				if s.admits(sh.strings, text) {
					names = append(names, text)
				}
			}
		case sh.kind == jsonvalue.String:
			rules = append(rules, sh.strings)
		}
	}
	f.Texts = s.textsOf(rules)
	if points != nil {
		if spelling := s.spelling(shape{numbers: decimal.Of(points)}); spelling != nil {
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

// isPlain reports whether a shape's numbers are written with digits alone.
func (s *Schema) isPlain(sh shape) bool {
	step := cmp.Or(sh.numbers, decimal.All).Step()
	return sh.plain || s.options.GoSpelling && step.Sign() > 0 && step.IsInteger()
}

// spelling returns the ways to write a shape's numbers, or nil if there are none.
func (s *Schema) spelling(sh shape) *decimal.Spelling {
	set, style := cmp.Or(sh.numbers, decimal.All), decimal.Style{Plain: s.isPlain(sh)}
	switch {
	case s.options.GoSpelling:
		style.Unsigned = set.Intersect(negatives).IsEmpty()
		set = set.Intersect(float64s)
	case set == decimal.All && !sh.plain:
		return anyNumber
	case set == integers && !sh.plain:
		return anyInteger
	}
	s.spend(8 + set.Cost())
	return set.Spell(style)
}
