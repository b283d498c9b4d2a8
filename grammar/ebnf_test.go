package grammar_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

// ebnfMeanings are what XGrammar's EBNF has beyond the notation of llama.cpp.
var ebnfMeanings = map[string]meaning{
	"a rule over lines": {"root ::= \"a\" b\n  # why\n  \"c\"\n  +\n\nb ::=\n  \"b\"\n  [0-9] b2\nb2 ::= \"\"", texts("ab1c", "ab1cc"), texts("ab1", "ab")},
	"a lookahead":       {"root ::= key \":\"\nkey ::= [a-z]+ (=\":\" | end)\nend ::= \"\"", texts("ab:"), texts("ab", "ab::")},
	"any character":     {`root ::= "A: " [^]*`, texts("A: ", "A: hi\nthere"), texts("hi")},
	"dotted names":      {"root ::= a.b a.a\na.b ::= \"x\"\na ::= \"a\"", texts("xa-a"), texts("xx", "a-ba-a")},
	"printed counts":    {`root ::= "a"{2, -1} "b"{0, 1}`, texts("aa", "aaaab"), texts("a", "aabb")},
	"escapes":           {`root ::= "\0\a\b\e\f\v\'\?\x9 \xe9a" [\0-\x1f]`, texts("\x00\a\b\x1b\f\v'?\t éa\n"), nil},
	"a macro's name":    {"root ::= Token (\"b\")\nToken ::= \"a\"", texts("ab"), texts("a")},
	"dispatch": {
		"root ::= TagDispatch(\n  (\"<a>\", a),\n  (\"<b>\", b),\n  loop_after_dispatch=true,\n  excludes=(\"!\",)\n)\na ::= [0-9]\nb ::= \"!\"",
		texts("", "x<a", "x<a>1y<b>!<a>2z"), texts("<a>", "<a>x", "x!", "<<a>1<b>"),
	},
	"dispatch once":        {"root ::= TagDispatch((\"=\", n), loop_after_dispatch=false)\nn ::= [0-9]", texts("a", "a=1"), texts("a=1b", "a=")},
	"the first trigger":    {"root ::= TagDispatch((\"``\", n), (\"x`\", n))\nn ::= [0-9]", texts("``1", "x`1`"), texts("```1", "x``1")},
	"an excluded overlap":  {"root ::= TagDispatch((\"bc\", n), (\"d!\", n), excludes=(\"ab\", \"!\"))\nn ::= [0-9]", texts("bc1a", "d"), texts("abc1", "d!1")},
	"only exclusions":      {`root ::= TagDispatch(excludes=("ab")) "ab"`, texts("ab", "baab"), texts("abab")},
	"a pattern":            {`root ::= Regex("a.\\d+") Regex("b.", flags="i")`, texts("a\n1B-"), texts("a-1b\n", "A-1b-")},
	"a pattern in JSON":    {`root ::= "\"" Regex(".+", json_string=true) "\""`, texts(`"a b"`), texts(`"a"b"`, `"\n"`, "\"\n\"")},
	"a substring":          {`root ::= "[" Substring("a ", "b ", "c") "]"`, texts("[]", "[b ]", "[b c]", "[a b c]"), texts("[a c]", "[b]")},
	"tokens":               {"root ::= \"a\" | Token(1, 2) | \"b\" ExcludeToken(3) | \"c\" TokenTagDispatch((1, root), excludes=(2))", texts("a", "bx", "cx"), texts("1", "b")},
	"a bound on the chars": {"root ::= w \"!\"\nw[max_chars=3, capture=\"w\"] ::= l+\nl ::= [a-zé]", texts("ééé!"), texts("!", "abcd!")},
	"a lazy rule":          {"root ::= w \"x\"\nw[lazy] ::= [^]* \";\"", texts("a;x"), texts("a;b;x")},
	"nested bounds":        {"root[max_chars=5] ::= w\nw[max_chars=2] ::= [a-z]*", texts("ab"), texts("abc")},
	"a printed repetition": {"root[max_chars=3] ::= ((w))\nw ::= (([a-z] w) | ([0-9]))", texts("1", "ab1"), texts("abc1", "ab")},
	"no tokens at all":     {"root ::= w \"!\"\nw[max_tokens=0] ::= [a-z]*", texts("!"), texts("a!")},
}

func TestEBNF(t *testing.T) { notation(grammar.GBNF).checkMeanings(t, ebnfMeanings) }

func TestEBNFCaptures(t *testing.T) {
	g, err := grammar.GBNF(`root ::= key "=" value ("," value)* end
		key[capture, temperature=0.5] ::= [a-z]+
		value[capture="v", max_chars=2] ::= [0-9]+
		end[capture, capture_hidden_suffix_bytes=1, stop_capture="s", lazy] ::= ";"`)
	require.NoError(t, err)
	captures, err := g.Captures("ab=1,23;")
	require.NoError(t, err)
	assert.Equal(t, map[string][]string{"key": {"ab"}, "v": {"1", "23"}}, captures)
}

func FuzzEBNF(f *testing.F) { notation(grammar.GBNF).fuzz(f, ebnfMeanings) }

func TestEBNFFaults(t *testing.T) {
	notation(grammar.GBNF).checkFaults(t, nil, map[string]string{
		`root ::= "a" (="b") ‸"c"`:              "the end of the rule",
		`root ::= "a" (=‸b)`:                    `"b" is not defined`,
		`root ::= "a"{‸-1}`:                     "expected a number",
		`root ::= "a"{1, -1‸2}`:                 "expected '}'",
		`root ::= TagDispatch((‸"", root))`:     "empty",
		`root ::= TagDispatch(‸("a"))`:          "a trigger and the name of a rule",
		`root ::= TagDispatch(("a", ‸b))`:       `"b" is not defined`,
		`root ::= TagDispatch(‸stop_eos=true)`:  "expected excludes or loop_after_dispatch",
		`root ::= TagDispatch(excludes=("a"‸`:   "expected ',' or ')'",
		`root ::= Token‸()`:                     "at least one id",
		`root ::= Token(‸"a")`:                  "expected a number",
		`root ::= Regex‸("(")`:                  "in the pattern",
		`root ::= Regex‸("a", "b")`:             "expected one",
		`root ::= Regex("a", json_string=‸yes)`: "true or false",
		`root[‸max_token=3] ::= "a"`:            "expected max_tokens",
	})
	notation(grammar.GBNF).checkFaults(t, errors.ErrUnsupported, map[string]string{
		`‸root[max_chars=9] ::= "(" root? ")"`:  "not one regular expression",
		`‸root[max_tokens=9] ::= Token(1)* "a"`: "not one regular expression",
		`root ::= Regex‸("a", flags="x")`:       "flags other than",
	})
}

func TestEBNFLimits(t *testing.T) {
	doubling := "root[lazy] ::= a\n"
	for name := "a"; len(name) < 60; name += "a" {
		doubling += name + " ::= " + name + "a " + name + "a\n"
	}
	notation(grammar.GBNF).checkLimits(t, map[string]string{
		"triggers":       "root ::= TagDispatch(" + strings.Repeat(`("<abcdefgh>", root),`, 20_000) + ")",
		"a long trigger": `root ::= TagDispatch(("` + strings.Repeat("a", 1000) + `", root))`,
		"a lazy rule":    doubling + strings.Repeat("a", 60) + ` ::= "a"`,
	})
}
