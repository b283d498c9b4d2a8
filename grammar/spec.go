package grammar

import "github.com/flangeway/flangeway/internal/specmachine"

// Spec returns the grammar of a catalog's specs. A spec is a line of JSON
// without whitespace or escapes, in one of two forms:
//
//	{"sim":"none"}
//	{"sim":"orbit","op":"period","a_au":5.2,"star_msun":1}
//
// The first names a meta sim. The second names a sim, one of its ops, and any of
// the op's parameters, in any order and each at most once. A number has at most
// 12 characters, and neither "+" nor "E".
func Spec(c Catalog, opts ...Option) (*Grammar, error) {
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
				params[i] = specmachine.Param{Name: p.Name}
			}
			ops = append(ops, specmachine.Op{Sim: sim.Name, Name: op.Name, Params: params})
		}
	}
	return newGrammar(specmachine.New(ops), nil), nil
}
