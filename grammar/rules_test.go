package grammar_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flangeway/flangeway/grammar"
)

func TestWhatNothingCanMatchIsNamed(t *testing.T) {
	const ruleB = "nothing can match the rule b"
	notation(grammar.GBNF).checkFaults(t, nil, map[string]string{
		"root ::= a b\na ::= \"x\"\n‸b ::= [z-a]":                  ruleB,
		"root ::= a? (a | \"x\") b{2,}\na ::= [z-a]\n‸b ::= [z-a]": ruleB,
		"root ::= <x> a\na ::= [z-a] | b\n‸b ::= [z-a]":            ruleB,
		"root ::= (\"x\" | a) b\na ::= \"(\" root\n‸b ::= [z-a]":   ruleB,
		"\n‸root ::= [z-a]":                                        "nothing can match the rule root",
	})
	notation(grammar.Lark).checkFaults(t, nil, map[string]string{
		"start: \"a\" b\n‸b: /[^\\s\\S]/\n%ignore \" \"": ruleB,
		"start: \"a\" B\n‸B: /[^\\s\\S]/":                "nothing can match the rule B",
	})
	_, err := grammar.Regexp("a^b")
	assert.EqualError(t, err, "grammar: nothing can match the pattern from end to end")
	assert.ErrorIs(t, err, grammar.ErrUnsatisfiable)
}
