package main

import (
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/grammar"
)

func compileCatalog(source file, _ []grammar.Option) (*format, error) {
	catalog, err := grammar.ParseCatalog([]byte(source.text))
	if err != nil {
		return nil, jsonError(source.name, 1, err)
	}
	g, err := grammar.Spec(catalog, grammar.Strict())
	if err != nil {
		return nil, inputError{source.name, err}
	}
	return &format{grammar: g, notes: describeCatalog(catalog)}, nil
}

// describeCatalog shows each op as the spec that calls it. The ranges and defaults
// are left out, so that the only numbers to copy are the question's.
func describeCatalog(c grammar.Catalog) string {
	var b strings.Builder
	b.WriteString("Turn the question into one line of JSON in one of these forms. " +
		"Each N is a number copied from the question; leave out those that it does not give.")
	for _, sim := range c.Sims {
		for _, op := range sim.Ops {
			fmt.Fprintf(&b, "\n"+`{"sim":"%s","op":"%s"`, sim.Name, op.Name)
			for _, p := range op.Params {
				fmt.Fprintf(&b, `,"%s":N`, p.Name)
			}
			b.WriteString("}")
		}
	}
	for _, name := range c.Meta {
		fmt.Fprintf(&b, "\n"+`{"sim":"%s"}`, name)
	}
	return b.String()
}
