package grammar

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// ParseCatalog reads and checks a catalog file, keeping its order:
//
//	{
//	  "meta": ["none"],
//	  "sims": {
//	    "orbit": {
//	      "period": [
//	        {"name": "a_au", "min": 0.001, "max": 1e6, "required": true},
//	        {"name": "star_msun", "min": 0.01, "max": 1000, "default": 1}
//	      ]
//	    }
//	  }
//	}
//
// An unknown field is an error, so that a misspelt bound is not ignored. The file
// must be within the default [Limits].
func ParseCatalog(data []byte) (Catalog, error) {
	budget, err := openBudget(machine.Limits{}, len(data))
	if err != nil {
		return Catalog{}, err
	}
	r := catalogReader{source: string(data)}
	root, err := jsonvalue.ParseWithin(r.source, budget)
	if err != nil {
		return Catalog{}, fmt.Errorf("grammar: catalog: %w", err)
	}
	c := r.catalog(root)
	if err := c.checkSims(); err != nil {
		r.fail(root.Follow(pointerOf(err)), "%w", err)
	}
	if r.err != nil {
		return Catalog{}, r.err
	}
	return c, nil
}

// A catalogReader keeps the first error and reads on, to no effect.
type catalogReader struct {
	source string
	err    error
}

func (r *catalogReader) fail(v *jsonvalue.Value, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("grammar: catalog: %w", v.ErrorAt(r.source, fmt.Errorf(format, args...)))
	}
}

func (r *catalogReader) want(v *jsonvalue.Value, kind jsonvalue.Kind, what string) *jsonvalue.Value {
	if v.Kind != kind {
		r.fail(v, "%s has type %v, expected %v", what, v.Kind, kind)
	}
	return v
}

func (r *catalogReader) catalog(root *jsonvalue.Value) (c Catalog) {
	for _, field := range r.want(root, jsonvalue.Object, "the catalog").Items {
		switch field.Key {
		case "meta":
			for _, name := range r.want(&field, jsonvalue.Array, `"meta"`).Items {
				c.Meta = append(c.Meta, r.want(&name, jsonvalue.String, "a meta sim").Text)
			}
		case "sims":
			for _, sim := range r.want(&field, jsonvalue.Object, `"sims"`).Items {
				c.Sims = append(c.Sims, r.sim(&sim))
			}
		default:
			r.fail(&field, `unknown field %q, expected "meta" or "sims"`, field.Key)
		}
	}
	return c
}

func (r *catalogReader) sim(v *jsonvalue.Value) Sim {
	sim := Sim{Name: v.Key}
	for _, field := range r.want(v, jsonvalue.Object, fmt.Sprintf("sim %q", v.Key)).Items {
		op := Op{Name: field.Key}
		for _, p := range r.want(&field, jsonvalue.Array, fmt.Sprintf("op %q", op.Name)).Items {
			op.Params = append(op.Params, r.param(&p, op.Name))
		}
		sim.Ops = append(sim.Ops, op)
	}
	return sim
}

func (r *catalogReader) param(v *jsonvalue.Value, op string) (p Param) {
	owner := fmt.Sprintf("a parameter of op %.200q", op)
	if name := v.Get("name"); name != nil && name.Kind == jsonvalue.String {
		owner = fmt.Sprintf("parameter %.200q", name.Text)
	}
	for _, field := range r.want(v, jsonvalue.Object, owner).Items {
		what := fmt.Sprintf("%q of %s", field.Key, owner)
		switch field.Key {
		case "name":
			p.Name = r.want(&field, jsonvalue.String, what).Text
		case "min":
			p.Min = r.number(&field, what)
		case "max":
			p.Max = r.number(&field, what)
		case "default":
			p.Default = r.number(&field, what)
		case "required":
			p.Required = r.want(&field, jsonvalue.Bool, what).IsTrue()
		case "oneOf":
			p.OneOf = r.want(&field, jsonvalue.String, what).Text
		default:
			r.fail(&field, "unknown field %s, expected name, min, max, required, default or oneOf", what)
		}
	}
	return p
}

func (r *catalogReader) number(v *jsonvalue.Value, what string) *float64 {
	x, err := strconv.ParseFloat(r.want(v, jsonvalue.Number, what).Text, 64)
	if err != nil {
		r.fail(v, "%s is not a finite number", what)
	}
	return &x
}

// UnmarshalJSON is [ParseCatalog].
func (c *Catalog) UnmarshalJSON(data []byte) error {
	parsed, err := ParseCatalog(data)
	if err == nil {
		*c = parsed
	}
	return err
}

// MarshalJSON checks the catalog and writes it as a catalog file.
func (c Catalog) MarshalJSON() ([]byte, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	// A checked catalog has no number that json.Marshal refuses, and no name to escape.
	meta, _ := json.Marshal(append([]string{}, c.Meta...))
	var sims [][]byte
	for _, sim := range c.Sims {
		var ops [][]byte
		for _, op := range sim.Ops {
			params, _ := json.Marshal(append([]Param{}, op.Params...))
			ops = append(ops, fmt.Appendf(nil, `"%s":%s`, op.Name, params))
		}
		sims = append(sims, fmt.Appendf(nil, `"%s":{%s}`, sim.Name, bytes.Join(ops, []byte(","))))
	}
	return fmt.Appendf(nil, `{"meta":%s,"sims":{%s}}`, meta, bytes.Join(sims, []byte(","))), nil
}
