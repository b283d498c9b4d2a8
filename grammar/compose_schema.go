package grammar

import "github.com/flangeway/flangeway/internal/schema/goschema"

// This file finds the schema of a composition that only chooses among schemas, so that a model
// can be shown it.

// schemasOf returns the grammars that some parts choose among, each once, or nil unless all are schemas.
func schemasOf(parts ...Part) (all []*Grammar) {
	seen := map[*Grammar]bool{}
	for _, p := range parts {
		var more []*Grammar
		if g, ok := p.(*Grammar); ok && g.Schema() != nil {
			more = []*Grammar{g}
		} else if p, ok := p.(piece); ok {
			more = p.schemas
		}
		if more == nil {
			return nil
		}
		for _, g := range more {
			if !seen[g] {
				seen[g], all = true, append(all, g)
			}
		}
	}
	return all
}

func anyOf(schemas []*Grammar) string {
	var sources []string
	for _, g := range schemas {
		sources = append(sources, string(g.Schema()))
	}
	switch len(sources) {
	case 0:
		return ""
	case 1:
		return sources[0]
	}
	return goschema.AnyOf(sources)
}
