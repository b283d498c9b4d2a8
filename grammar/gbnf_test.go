package grammar_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

func ExampleGBNF() {
	g, err := grammar.GBNF(`
		root ::= root [-+] term | term  # left recursion is fine
		term ::= [0-9]{1,3} | "(" root ")"
	`)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(g.Status("1+(20-3)"), g.Status("1+(20"), g.Status("1+2000"))
	// Output: complete prefix invalid
}

var gbnfMeanings = map[string]meaning{
	"sequence and choice": {`root ::= "a" "b" | "c" ("d" | "e")`, texts("ab", "cd", "ce"), texts("a", "abd", "c")},
	"no space":            {`root::="a"b|[c]` + "\nb::=[b]", texts("ab", "c"), texts("ac")},
	"names":               {"root ::= Two-words 2_x\nTwo-words ::= \"a\"\n2_x ::= \"b\"", texts("ab"), texts("a")},
	"string escapes":      {`root ::= "\t\n\r\\\"\[\]\-\xE9\u4E2D\U0001F9A9\/"`, texts("\t\n\r\\\"[]-é中🦩/"), nil},
	"a string of lines":   {"root ::= \"a\n#b\"", texts("a\n#b"), texts("a")},
	"classes":             {`root ::= [a-cxぁ-ゟ] [^\n"#]`, texts("b🦩", "の]", "x "), texts("d ", "a\n", `a"`, "a#", "a\xff")},
	"dashes and carets":   {`root ::= [-a] [a-] [a\-c] [a^] [\]-\x5E]`, texts("---^]", "aaca^"), texts("--b^]")},
	"a backward range":    {`root ::= [+-*/]`, texts("/"), texts("+", "*", "-")},
	"empty brackets":      {`root ::= "a" [] [^]`, texts("ab", "a\n"), texts("a", "abc")},
	"beyond Unicode":      {`root ::= [\uD7FF-\UFFFFFFFF]`, texts("\uD7FF", "\U0010FFFF"), texts("a", "\xed\xa0\x80")},
	"any character":       {`root ::= . .`, texts("\n🦩"), texts("é", "abc")},
	"repetition":          {`root ::= "ab"* "c"+ "d" ?`, texts("c", "ababccd"), texts("abbc", "ab", "cdd")},
	"counts":              {`root ::= "a"{2} "b"{ 1 , 2 } "c"{2,} "d"{,1}`, texts("aabcc", "aabbccccd"), texts("abcc", "aabbbcc", "aabc", "aabccdd")},
	"a count of none":     {`root ::= "a"{0} "b"`, texts("b"), texts("ab")},
	"a large count":       {`root ::= "a"{0,2500}`, texts("a", strings.Repeat("a", 2500)), texts(strings.Repeat("a", 2501))},
	"stacked repetition":  {`root ::= "a"{2}+?`, texts("", "aaaa"), texts("aaa")},
	"empty alternatives":  {`root ::= | "a" ( | "b") ("c" | ) () ""`, texts("", "a", "abc"), texts("b")},
	"a bar at the end":    {"root ::= \"a\" b |\nb ::=\nc ::= \"c\"", texts("", "a"), texts("ac")},
	"line breaks":         {"# top\n\nroot ::= # why\n  \"a\" |\n\n  ( \"b\" # in\n  \"c\"\n  +\n  ) # end", texts("a", "bcc"), texts("", "ab")},
	"a bar at the start":  {"root ::= \"a\"\n  # or\n  | \"b\"", texts("a", "b"), texts("")},
	"BOM, CRLF and CR":    {"\uFEFFroot ::= a b # c\r\na ::= \"a\" # c\rb ::= \"b\"\r\n", texts("ab"), texts("a\r")},
	"recursion":           {`root ::= root root | "(" root? ")"`, texts("(())()"), texts("(()", "")},
	"token names":         {`root ::= <think> !</think>* </think> "a"`, texts("<think>hm</think>a"), texts("a")},
	"token ids":           {`root ::= "a" | <[7]> | <[1,3-5]> | "b" !<[7]>`, texts("a", "bc"), texts("<[7]>", "7", "b")},
}

func TestGBNF(t *testing.T) { notation(grammar.GBNF).checkMeanings(t, gbnfMeanings) }

func FuzzGBNF(f *testing.F) { notation(grammar.GBNF).fuzz(f, gbnfMeanings) }

func TestGBNFFaults(t *testing.T) {
	notation(grammar.GBNF).checkFaults(t, nil, map[string]string{
		"‸":                                  `no rule "root"`,
		`‸start ::= "a"`:                     `no rule "root"`,
		`root ‸= "a"`:                        "found '=', expected '::='",
		"‸\"b\"\nroot ::= \"a\"":             "expected a rule's name",
		`root ::= a a ‸::= "b"`:              "on a line of its own",
		`root ::= "é" ‸;`:                    "found ';', expected a name, a string",
		`root ::= ‸*`:                        "found '*'",
		`root ::= "a"‸)`:                     "found ')'",
		"root ::= ‸(\"a\"\n":                 "never closed, expected ')'",
		`root ::= ("a" ‸]`:                   "expected ')'",
		"root ::= ‸\"a\nb ::= c":             "string is never closed",
		`root ::= ‸[a-`:                      "class is never closed",
		`root ::= [\‸d]`:                     "after the backslash",
		`root ::= "\u12‸"`:                   "expected a hexadecimal digit",
		`root ::= "a‸\uD800"`:                "expected a Unicode character",
		`root ::= "a"{‸x}`:                   "expected a number",
		`root ::= "a"{1,2‸`:                  "the grammar ends, expected '}'",
		`root ::= "a"‸{3,2}`:                 "the smaller one first",
		"root ::= <think‸\n":                 "the line ends, expected '>'",
		`root ::= <‸>`:                       "expected a token's name",
		`root ::= <[1,‸5-3]>`:                "the smaller one first",
		`root ::= <[1‸>`:                     "expected ']'",
		`root ::= <[‸^1]>`:                   "!<[7]>",
		`root ::= !‸"a"`:                     "expected '<'",
		"root ::= \"‸\xff\"":                 "expected UTF-8",
		"root ::= ‸itme\nitem ::= \"a\"":     `"itme" is not defined; did you mean "item"?`,
		"root ::= \"a\"\nunused ::= ‸x x":    `"x" is not defined`,
		"\nroot ::= \"a\"\n‸root ::= \"b\"":  `"root" is defined twice, first on line 2`,
		"root ::= \"a\" x\n‸x ::= \"b\" x\n": "the rule x can never end",
	})
}

func TestGBNFPointsToWhatMayLackItsEnd(t *testing.T) {
	const hint = " that starts on line 2 spans lines"
	notation(grammar.GBNF).checkFaults(t, nil, map[string]string{
		"root ::= a b\na ::= \"x\nb ::= \"y\" c\nc ::= \"z\"\nd ::= \"w‸\"": "the string" + hint,
		"root ::= a ‸b\na ::= \"x\nb ::= \"y":                               "the string" + hint,
		"root ::= a b\na ::= \"x\nb ::= [\\‸d]":                             "the string" + hint,
		"root ::= a ‸b\na ::= [x\nb ::= [y]":                                "the class" + hint,
	})
	for _, source := range []string{`root ::= "a\n" ;`, "root ::= \"a\nb ::= c", "root ::= ;\na ::= \"\n\""} {
		_, err := grammar.GBNF(source)
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "spans lines")
	}
}

func TestGBNFLimits(t *testing.T) {
	const many = 1 << 20
	notation(grammar.GBNF).checkLimits(t, map[string]string{
		"groups":      "root ::= " + strings.Repeat("(", many),
		"repetitions": `root ::= "a"` + strings.Repeat("?", many),
		"both":        "root ::= " + strings.Repeat("(", 1200) + `"a"` + strings.Repeat(")??", 1200),
		"a count":     `root ::= "a"{99999999999999999999}`,
	})
}

func TestSyntaxErrorShowsNoControlCharacter(t *testing.T) {
	_, err := grammar.GBNF("root ::=\t\"\x1b[2J\" )")
	assert.ErrorContains(t, err, "\n\troot ::= \"\uFFFD[2J\" )\n\t                ^")
}
