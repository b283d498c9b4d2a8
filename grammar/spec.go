package grammar

import (
	"cmp"
	"fmt"
	"math"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/specmachine"
	"github.com/flangeway/flangeway/internal/schema/decimal"
)

// Spec returns the grammar of a catalog's specs. A spec is a line of JSON
// without whitespace or escapes, in one of two forms:
//
//	{"sim":"none"}
//	{"sim":"orbit","op":"period","a_au":5.2,"star_msun":1}
//
// The first names a meta sim. The second names a sim, one of its ops, and any of
// the op's parameters, in any order and each at most once. A number has at most
// 12 characters, and neither "+" nor "E".
//
// Ranges, required and exclusive parameters are enforced only with [Strict].
func Spec(c Catalog, opts ...Option) (*Grammar, error) {
	o := newOptions(opts)
	size, elements := c.measure()
	budget, err := openBudget(o.Limits, size)
	if err != nil {
		return nil, err
	}
	if err := budget.Count(elements); err != nil {
		return nil, fmt.Errorf("grammar: catalog: %w", err)
	}
	if err := c.check(); err != nil {
		return nil, err
	}
	var ops []specmachine.Op
	for _, name := range c.Meta {
		ops = append(ops, specmachine.Op{Sim: name})
	}
	for _, sim := range c.Sims {
		for _, op := range sim.Ops {
			params := make([]specmachine.Param, len(op.Params))
			for i, p := range op.Params {
				if params[i].Name = p.Name; !o.Strict {
					continue
				}
				params[i].Required, params[i].Group = p.Required, p.OneOf
				if params[i].Numbers = p.spellings(); params[i].Numbers == nil {
					return nil, fmt.Errorf("grammar: catalog: sim %q: op %q: parameter %q: %w: no number in its range fits in %d characters",
						sim.Name, op.Name, p.Name, ErrUnsatisfiable, specmachine.MaxNumber)
				}
			}
			ops = append(ops, specmachine.Op{Sim: sim.Name, Name: op.Name, Params: params})
		}
	}
	return machine.Wrap[Grammar](specmachine.New(ops), machine.Source{Language: machine.Spec}), nil
}

// measure returns the bytes of the names in a catalog's specs, and the elements that they make.
func (c Catalog) measure() (size, elements int) {
	const perByte, perParam = 4, 32
	var bytes, params int64
	for _, name := range c.Meta {
		bytes += int64(len(name))
	}
	for _, sim := range c.Sims {
		for _, op := range sim.Ops {
			bytes, params = bytes+int64(len(sim.Name)+len(op.Name)), params+int64(len(op.Params))
			for _, p := range op.Params {
				bytes += int64(len(p.Name) + len(p.OneOf))
			}
		}
	}
	return int(min(bytes, math.MaxInt32)), int(min(perByte*bytes+perParam*params, math.MaxInt32))
}

// spellings returns the ways to write a number in the parameter's range. Rounding
// keeps order, so what is in range as a decimal is in range as a float64 too.
func (p Param) spellings() *decimal.Spelling {
	lo, hi := cmp.Or(p.Min, new(-math.MaxFloat64)), cmp.Or(p.Max, new(math.MaxFloat64))
	within := decimal.AtLeast(decimal.FromFloat(*lo), false).Intersect(decimal.AtMost(decimal.FromFloat(*hi), false))
	return within.Spell(decimal.Style{Length: specmachine.MaxNumber})
}
