package grammar

import (
	"github.com/flangeway/flangeway/grammar/internal/gbnf"
	"github.com/flangeway/flangeway/internal/machine"
)

// GBNF returns the grammar of the texts that match the rule "root", in the notation of
// llama.cpp or the EBNF of XGrammar, with its macros. Left recursion, empty alternatives
// and ambiguity all work.
//
// The error for a fault at some place of the source is a [*SyntaxError].
func GBNF(source string, opts ...Option) (*Grammar, error) {
	budget, err := openBudget(newOptions(opts).Limits, len(source))
	if err != nil {
		return nil, err
	}
	origin := machine.Source{Language: machine.GBNF, Text: source}
	root, err := gbnf.Parse(source, budget)
	if err != nil {
		return nil, locate(origin, err)
	}
	return compileRules(root, origin, budget)
}
