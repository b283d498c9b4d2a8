package translate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/decode/remote/internal/ebnf"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file writes a schema within a larger grammar as rules. Such a text is not respelled afterwards, so
// they have only the spelling that all options allow: keys in the schema's order, and no needless escape.

// A speller writes the values of the schemas that have the same options.
type speller struct {
	*converter
	space, anyNumber ebnf.Expr
	written          map[*shape]*ebnf.Rule
}

var (
	quote, minus = ebnf.Literal(`"`), ebnf.Literal("-")
	digit        = digitsFrom('0', '9')
	digits       = ebnf.Repeat(digit, 1, ebnf.Unbounded)
)

func digitsFrom(lo, hi byte) ebnf.Expr {
	if lo > hi {
		return ebnf.Nothing
	}
	return ebnf.Class(regex.Range{Lo: rune(lo), Hi: rune(hi)})
}

func (c *converter) json(m *jsonmachine.Machine, root *schema.Conjunction) ebnf.Expr {
	options := m.Options()
	if c.spellers[options] == nil {
		c.spellers[options] = c.newSpeller(options)
	}
	s := c.spellers[options]
	if options.NoLeadingSpace {
		return s.values(schema.Values{root})
	}
	return ebnf.Sequence(s.space, s.values(schema.Values{root}))
}

func (c *converter) newSpeller(options jsonmachine.Options) *speller {
	const mostSpace = 32
	s := &speller{converter: c, space: ebnf.Empty, written: map[*shape]*ebnf.Rule{}}
	if !options.Compact {
		s.space = ebnf.Shared(ebnf.Repeat(ebnf.OneOf(" \t\n\r"), 0, min(cmp.Or(options.MaxSpace, mostSpace), mostSpace)))
	}
	s.anyNumber = ebnf.Shared(ebnf.Sequence(
		ebnf.Optional(minus), integers(new(0), nil),
		ebnf.Optional(ebnf.Sequence(ebnf.Literal("."), digits)),
		ebnf.Optional(ebnf.Sequence(ebnf.OneOf("eE"), ebnf.Optional(ebnf.OneOf("+-")), digits)),
	))
	return s
}

var anyShape = &shape{
	Null: true, False: true, True: true, Ranges: []*decimal.Set{decimal.All}, Texts: []schema.TextOutline{anyText},
	Arrays:  []schema.ArrayOutline{{Max: schema.Unbounded, Rest: schema.AllValues}},
	Objects: []schema.ObjectOutline{{Max: schema.Unbounded, Others: schema.AllValues, Keys: regex.Anything}},
}

func (s *speller) values(values schema.Values) ebnf.Expr {
	if len(values) == 0 {
		return ebnf.Nothing
	}
	sh := cmp.Or(s.shapes.of(values), anyShape)
	if s.written[sh] == nil {
		s.written[sh] = s.later(func() ebnf.Expr { return s.shape(sh) })
	}
	return s.written[sh]
}

func (s *speller) shape(sh *shape) ebnf.Expr {
	var ways []ebnf.Expr
	for i, has := range []bool{sh.Null, sh.False, sh.True} {
		if has {
			ways = append(ways, ebnf.Literal([]string{"null", "false", "true"}[i]))
		}
	}
	for _, d := range sh.Points {
		if spelled := d.String(); strings.Contains(spelled, "e") {
			ways = append(ways, s.anyNumber) // an integer may have to be written out
		} else {
			ways = append(ways, ebnf.Literal(spelled))
		}
	}
	for _, numbers := range sh.Ranges {
		if isInteger(numbers) {
			ways = append(ways, integers(integerBounds(numbers)))
		} else {
			ways = append(ways, s.anyNumber)
		}
	}
	for _, name := range sh.Names {
		ways = append(ways, ebnf.Literal(jsonvalue.Quote(name)))
	}
	for _, t := range sh.Texts {
		ways = append(ways, s.text(t))
	}
	for _, a := range sh.Arrays {
		ways = append(ways, s.array(a))
	}
	for _, o := range sh.Objects {
		ways = append(ways, s.object(o))
	}
	return ebnf.Choice(ways...)
}

func (s *speller) text(t schema.TextOutline) ebnf.Expr {
	key := textKey(t)
	if s.patterns[key] == nil {
		chars := ebnf.Repeat(ebnf.AnyChar, t.Min, t.Max)
		if patterns := patternsOf(t); len(patterns) > 0 {
			chars = patterns[0]
		}
		s.size += ebnf.Size(chars)
		s.patterns[key] = ebnf.Shared(ebnf.Sequence(quote, s.inJSON(chars), quote))
	}
	return s.patterns[key]
}

// enclose puts items, of which there may be none, in brackets. Each item brings the space after it.
func (s *speller) enclose(open string, items ebnf.Expr, mayBeEmpty bool, end string) ebnf.Expr {
	if mayBeEmpty {
		items = ebnf.Optional(items)
	}
	return ebnf.Sequence(ebnf.Literal(open), s.space, items, ebnf.Literal(end))
}

func (s *speller) afterComma(item ebnf.Expr) ebnf.Expr {
	return ebnf.Sequence(ebnf.Literal(","), s.space, item)
}

// less subtracts from a greatest count, which may be none.
func less(hi, n int) int {
	if hi == schema.Unbounded {
		return hi
	}
	return hi - n
}

func (s *speller) array(a schema.ArrayOutline) ebnf.Expr {
	item := func(values schema.Values) ebnf.Expr { return ebnf.Sequence(s.values(values), s.space) }
	prefix := a.Prefix
	if len(prefix) == 0 {
		if a.Max == 0 {
			return s.enclose("[", ebnf.Nothing, true, "]")
		}
		prefix = []schema.Values{a.Rest}
	}
	rest := ebnf.Repeat(s.afterComma(item(a.Rest)), max(a.Min-len(prefix), 0), less(a.Max, len(prefix)))
	for i := len(prefix) - 1; i > 0; i-- {
		rest = ebnf.Shared(ebnf.Sequence(s.afterComma(item(prefix[i])), rest))
		if i >= a.Min {
			rest = ebnf.Optional(rest)
		}
	}
	return s.enclose("[", ebnf.Sequence(item(prefix[0]), rest), a.Min == 0, "]")
}

// object goes from the last member to the first, with the ways to start there and to go on there.
func (s *speller) object(o schema.ObjectOutline) ebnf.Expr {
	member := func(key ebnf.Expr, values schema.Values) ebnf.Expr {
		return ebnf.Shared(ebnf.Sequence(key, s.space, ebnf.Literal(":"), s.space, s.values(values), s.space))
	}
	s.size += 4 * len(o.Members)
	var starts []ebnf.Expr
	rest, mayBeEmpty := ebnf.Empty, o.Min == 0
	if len(o.Others) > 0 {
		other := member(s.otherKey(o), o.Others)
		rest = ebnf.Shared(ebnf.Repeat(s.afterComma(other), 0, ebnf.Unbounded))
		starts = append(starts, ebnf.Sequence(other, rest))
	}
	for _, m := range slices.Backward(o.Members) {
		known := member(ebnf.Literal(jsonvalue.Quote(m.Key)), m.Value)
		next := s.afterComma(known)
		if m.Required {
			starts, mayBeEmpty = nil, false
		} else {
			next = ebnf.Optional(next)
		}
		starts, rest = append(starts, ebnf.Sequence(known, rest)), ebnf.Shared(ebnf.Sequence(next, rest))
	}
	return s.enclose("{", ebnf.Choice(starts...), mayBeEmpty, "}")
}

// otherKey leaves out the known keys where it can, or the model could give one any value.
func (s *speller) otherKey(o schema.ObjectOutline) ebnf.Expr {
	keys := o.Keys
	if len(o.Members) > 0 {
		var known []string
		for _, m := range o.Members {
			known = append(known, m.Key)
		}
		keys = regex.And(keys, regex.Not(regex.Literals(known)))
	} else if keys == regex.Anything {
		return s.text(anyText)
	}
	return ebnf.Sequence(quote, s.strings(keys, ebnf.InJSON), quote)
}

// integers returns those from lo to hi in digits alone. A bound may be nil.
func integers(lo, hi *int) ebnf.Expr {
	// from returns the integers from the greater of least and a bound, on the side of a sign.
	from := func(least, sign int, near, far *int) ebnf.Expr {
		if near != nil {
			least = max(least, sign**near)
		}
		first := strconv.Itoa(least)
		if far == nil {
			longer := ebnf.Sequence(digitsFrom('1', '9'), ebnf.Repeat(digit, len(first), ebnf.Unbounded))
			return ebnf.Choice(between(first, strings.Repeat("9", len(first))), longer)
		} else if sign**far < least {
			return ebnf.Nothing
		}
		var ways []ebnf.Expr
		last := strconv.Itoa(sign * *far)
		for ; len(first) < len(last); first = "1" + strings.Repeat("0", len(first)) {
			ways = append(ways, between(first, strings.Repeat("9", len(first))))
		}
		return ebnf.Choice(append(ways, between(first, last))...)
	}
	return ebnf.Choice(from(0, 1, lo, hi), ebnf.Sequence(minus, from(1, -1, hi, lo)))
}

// between returns the rows of digits from lo to hi, which are equally long.
func between(lo, hi string) ebnf.Expr {
	if lo == hi {
		return ebnf.Literal(lo)
	} else if lo[0] == hi[0] {
		return ebnf.Sequence(ebnf.Literal(lo[:1]), between(lo[1:], hi[1:]))
	}
	n := len(lo) - 1
	zeros, nines := strings.Repeat("0", n), strings.Repeat("9", n)
	first, last := lo[0], hi[0]
	var ways []ebnf.Expr
	if lo[1:] != zeros {
		ways, first = append(ways, between(lo, lo[:1]+nines)), first+1
	}
	if hi[1:] != nines {
		ways, last = append(ways, between(hi[:1]+zeros, hi)), last-1
	}
	return ebnf.Choice(append(ways, ebnf.Sequence(digitsFrom(first, last), ebnf.Repeat(digit, n, n)))...)
}
