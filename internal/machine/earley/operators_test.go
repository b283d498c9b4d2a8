package earley_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

func TestAmbiguousOperatorsTakeAnyNumberOfTerms(t *testing.T) {
	const ending = "\nNAME: /[a-z]+/\n%ignore \" \""
	text := strings.Repeat("a OR NOT b AND (c OR d) OR ", 1000) + "e"
	for _, source := range []string{
		`start: start "OR" start | start "AND" start | "NOT" start | "(" start ")" | NAME`,
		`start: start ("OR" | "AND") start | "NOT" start | "(" start ")" | NAME`,
		`start: start ("OR" start)+ | start ("AND" start)* | "NOT" start | "(" start ")" | NAME`,
		"start: or | and | not | \"(\" start \")\" | NAME\nor: start \"OR\" start\nand: start \"AND\" start\nnot: \"NOT\" start",
		"start: start \"OR\" start | term\nterm: term \"AND\" term | \"NOT\" term | \"(\" start \")\" | NAME",
		`start: start start | "OR" | "AND" | "NOT" | "(" start ")" | NAME`,
	} {
		g, err := grammar.Lark(source + ending)
		require.NoError(t, err, source)
		assert.NoError(t, g.Check(text), source)
		assert.Equal(t, grammar.Invalid, g.Status(text+")"), source)
	}
}

func TestOperandsThatMayEndTheirRuleTakeAThousandTerms(t *testing.T) {
	text := strings.Repeat("1 +(2+3)*4+", 334) + "5"
	for _, source := range []string{
		`root ::= term (" "? [+*] root)*`,
		`root ::= term (ws "+" root)* (ws "*" root)*`,
		`root ::= root [+*] root ws | term ws`,
		`root ::= term rest*` + "\n" + `rest ::= ws [+*] root`,
	} {
		g, err := grammar.GBNF(source + "\nterm ::= [0-9]+ | \"(\" root \")\"\nws ::= \" \"*")
		require.NoError(t, err, source)
		assert.NoError(t, g.Check(text), source)
		assert.Equal(t, grammar.Invalid, g.Status(text+")"), source)
	}
}
