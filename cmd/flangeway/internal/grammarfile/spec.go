package grammarfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/grammar"
)

const specInstructions = "Turn each question into one line of JSON that names a sim, an op and the numbers given in the question. " +
	"Copy the numbers; never calculate."

// mostExamples keeps a large catalog's examples from filling the model's context.
const mostExamples = 24

// Spec compiles the strict spec of a catalog. It takes no options.
func Spec(source files.File, _ ...grammar.Option) (*Format, error) {
	catalog, err := grammar.ParseCatalog([]byte(source.Text))
	if err != nil {
		return nil, files.Locate(source.Name, 1, err)
	}
	g, err := grammar.Spec(catalog, grammar.Strict())
	if err != nil {
		return nil, files.At(source.Name).Wrap(err)
	}
	// A bound may have no spelling in a spec, and such an example would mislead.
	examples := slices.DeleteFunc(catalogExamples(catalog), func(e Example) bool { return !g.IsComplete(e.Answer) })
	f := &Format{Grammar: g, Catalog: catalog}
	f.Instructions, f.Examples = describeCatalog(catalog), examples[:min(len(examples), mostExamples)]
	for _, warning := range loneMembers(catalog) {
		f.Warnings = append(f.Warnings, files.At(source.Name).Wrap(warning))
	}
	return f, nil
}

// loneMembers finds the exclusive groups of one, which come of a misspelt group name.
func loneMembers(c grammar.Catalog) (warnings []error) {
	for _, sim := range c.Sims {
		for _, op := range sim.Ops {
			for _, p := range op.Params {
				isRival := func(q grammar.Param) bool { return q.OneOf == p.OneOf && q.Name != p.Name }
				if p.OneOf != "" && !slices.ContainsFunc(op.Params, isRival) {
					warnings = append(warnings, fmt.Errorf("sim %q: op %q: parameter %q is alone in the oneOf group %q, and so is required", sim.Name, op.Name, p.Name, p.OneOf))
				}
			}
		}
	}
	return warnings
}

// describeCatalog lists every op with its parameters.
func describeCatalog(c grammar.Catalog) string {
	lines := []string{specInstructions, ""}
	for _, sim := range c.Sims {
		for _, op := range sim.Ops {
			names := make([]string, len(op.Params))
			for i, p := range op.Params {
				names[i] = p.Name
			}
			lines = append(lines, fmt.Sprintf("%s %s(%s)", sim.Name, op.Name, strings.Join(names, ", ")))
		}
	}
	return strings.Join(append(lines, c.Meta...), "\n")
}

// catalogExamples makes up a question for each op from its names. Given only a list,
// a small model takes the first op and invents the numbers.
func catalogExamples(c grammar.Catalog) (examples []Example) {
	for _, sim := range c.Sims {
		for _, op := range sim.Ops {
			asked := fmt.Sprintf("What is the %s %s", sim.Name, op.Name)
			spec := fmt.Sprintf(`{"sim":"%s","op":"%s"`, sim.Name, op.Name)
			for i, p := range needed(op.Params) {
				x := within(p, float64(2+len(examples)+i))
				asked += fmt.Sprintf(" for %s %v", p.Name, x)
				spec += fmt.Sprintf(`,"%s":%v`, p.Name, x)
			}
			examples = append(examples, Example{strings.ReplaceAll(asked, "_", " ") + "?", spec + "}"})
		}
	}
	return examples
}

// needed returns the required parameters, and the first of each exclusive group.
func needed(params []grammar.Param) (chosen []grammar.Param) {
	for _, p := range params {
		isRival := func(q grammar.Param) bool { return q.OneOf == p.OneOf }
		if p.Required || p.OneOf != "" && !slices.ContainsFunc(chosen, isRival) {
			chosen = append(chosen, p)
		}
	}
	return chosen
}

// within returns the number in a parameter's range that is nearest to x.
func within(p grammar.Param, x float64) float64 {
	if p.Min != nil {
		x = max(x, *p.Min)
	}
	if p.Max != nil {
		x = min(x, *p.Max)
	}
	return x
}
