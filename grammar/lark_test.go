package grammar_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
)

func ExampleLark() {
	g, err := grammar.Lark(`
		start: "set"i CNAME "=" value
		value: %json {"type": "array", "items": {"type": "integer"}}

		%import common (CNAME, WS)
		%ignore WS
	`)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(g.Status("SET sizes = [1, 2]"), g.Status("set x=["), g.Status("set x = [true"))
	// Output: complete prefix invalid
}

var larkMeanings = map[string]meaning{
	"prefixes":            {"?start: a _b\n!a: \"a\"\n?!_b: \"b\"", texts("ab"), texts("a")},
	"aliases":             {"start: a-b->one\n | \"b\" -> two\na-b: \"a\"", texts("a", "b"), texts("ab")},
	"priorities":          {"start.2: A\nA.-1: \"a\"", texts("a"), texts("")},
	"optional":            {`start: ["a" | "b" "c"] "d"?`, texts("", "a", "bcd"), texts("b", "aa")},
	"repetition":          {`start: "a"* ("b" | "c")+`, texts("b", "aacb"), texts("a")},
	"tilde":               {`start: "a"~2 "b" ~ 1..2`, texts("aab", "aabb"), texts("ab", "aabbb")},
	"braces":              {"start: a{2} a{,1} B{ 2, }\na: \"a\"\nB: \"b\"", texts("aabb", "aaabbb"), texts("abb", "aaaabb", "aab")},
	"recursion":           {"start: start \"+\" start | \"1\" |", texts("1+1+", ""), texts("11")},
	"lines":               {"\uFEFF// top\r\nstart: \"a\" # c\r\n\r\n  // or\r\n  | \"b\" \\\r\n (\"c\"\n \"//#\")", texts("a", "bc//#"), texts("b")},
	"string escapes":      {`start: "\"\\\n\t\f\r\xe9\u4e2d\U0001F9A9\ud83e\udda9\d"`, texts("\"\\\n\t\f\ré中🦩🦩\\d"), nil},
	"escapes of JSON":     {`start: "a\/b\b" "\\b"`, texts("a/b\b\\b"), texts(`a\/b\b\b`)},
	"either case":         {"start: \"sé\"i \"b\"item\nitem: \"\"", texts("SÉb", "séb"), texts("séB")},
	"ranges":              {`start: "a".."c" "\x30" .. "9"`, texts("b7"), texts("d7")},
	"terminals":           {"start: A\nA: [\"-\"] _D~1..2 (\".\" _D+ |)\n_D: /[0-9]/", texts("-1", "12.50"), texts("123", "1.")},
	"no greedy lexer":     {"start: A \"ps\"\nA: /car(pet)?/", texts("carps", "carpetps"), texts("carpet")},
	"ignore":              {"start: \"a\" B+\nB: \"b\" \"c\"\n%ignore \" \"\n%ignore /<.*?>/", texts("abc", " a <x> bc  bc<>"), texts("ab c", "a<>>bc")},
	"ignored and needed":  {"start: \"a\" WS \"b\"\n%import common.WS\n%ignore WS", texts("a b", " a\n\tb "), texts("ab")},
	"ignore in a comment": {"start: \"a\" \"b\" // %ignore \" \"", texts("ab"), texts("a b")},
	"line comments": {"start: \"a\" \"b\"\n%import common (WS, SH_COMMENT)\n%ignore WS | SH_COMMENT",
		texts("#\na # b\n#\nb #"), texts("a#b", "a # b", "#ab")},
	"comments before a line break in a rule": {"start: (\"a\" /\\r?\\n/)+ \"b\"\nC: \"--\" /[^\\r\\n]/*\n%ignore C",
		texts("a--\r\na--b\nb--"), texts("a\n--b", "--\na\nb")},
	"comments that hold the line break": {"start: \"a\" \"b\"?\n%ignore /\\s*#.*/", texts("a #\n#b"), texts("a#\nb")},
	"imports": {"start: INT N WORD W\n%import common.INT\n%import common.LF -> N\n%import common (INT,\n WORD)\nW: INT \"!\"",
		texts("1\nab2!"), texts("1ab2!")},
	"json": {"start: \"=\" %json {\n\"enum\": [\"}\", [1]]\n} \";\"", texts(`="}";`, "=[ 1 ];"), texts(`= "}";`, `=[1] ;`, "=[2];")},
	"json and ignore": {"start: %json {\"type\": \"integer\"}+\n%ignore \"_\"",
		texts("_1_23_"), texts("-_1", " 1")},
	"special tokens": {`start: <|a|> /x*/ </think> | <[1]> | <[1-5,9]> | "b" <[^3]> | "c" <[*]>`, texts("<|a|>xx</think>", "bb", "cc"), texts("1", "b")},
	"no options":     {"%llguidance {}\nstart: \"a\"", texts("a"), texts("")},
}

var larkRegexps = map[string]meaning{
	"flags":                 {`start: /a./i /./s /b/mu`, texts("Ax\nb"), texts("a\n\nb", "ax\nB")},
	"inline flags":          {`start: /(?i:a)(?s).(?u)b(?#c)/`, texts("A\nb"), texts("A\nB")},
	"verbose":               {"start: /a + # (\n [ #] \\ b/x /(?x) c d/", texts("aa# bcd"), texts("a#bcd")},
	"escapes":               {`start: /\/\u00e9\U0001F9A9\x41\u{42}\x{43}\"\é\0\101[\b]\pL\p{Greek}/`, texts("/é🦩ABC\"é\x00A\bxα"), nil},
	"Unicode shorthands":    {`start: /\d\w\s/`, texts("٣é\u00a0", "1_\v"), texts("a_ ", "1- ", "1_x")},
	"properties":            {`start: /\p{Script=Greek}\p{sc=Greek}\p{gc=Lu}\p{Alphabetic}/`, texts("αβÉⅣ"), texts("aβÉa", "αβéa", "αβÉ1")},
	"negated properties":    {`start: /\P{sc=Greek}[\P{Alphabetic}a][^\p{^gc=Lu}]/`, texts("a1A", "aaA"), texts("α1A", "abA", "a1a")},
	"their opposites":       {`start: /\D\W\S/`, texts("a-x"), texts("٣-x", "aéx", "a-\u00a0")},
	"shorthands in a class": {`start: /[^\W\d][\s\S][\w.-]/`, texts("é\n-"), texts("1a-", "-a-", "aa/")},
	"corners of a class":    {`start: /[]^$][^][][[:digit:][][+--]/`, texts("]a1,", "$a[-"), texts("a", "][1,")},
	"counts":                {`start: /ab{2}(c|d){,2}[e]{1,}f{x}/`, texts("abbef{x}", "abbcdeef{x}"), texts("ababef{x}", "abbcccef{x}")},
	"a count beyond 1,000":  {`start: /(.|\n){1001,3000}/`, texts(strings.Repeat("a", 1001)), texts(strings.Repeat("a", 1000), strings.Repeat("a", 3001))},
	"named groups":          {`start: /(?P<a>x)*(?<b>y)/`, texts("xxy"), texts("x")},
	"lazy":                  {`start: /".*?"/ "!"`, texts(`"a"!`, `""!`), texts(`"a"b"!`)},
	"lazy to the end":       {"start: C\nC: \"/*\" BODY \"*/\"\nBODY: /(.|\\n)*?/", texts("/*\n**/"), texts("/**/*/")},
	"lazy branches":         {"start: S\nS: /'.+?'|[a-z]+/ | /<.{1,3}?>/", texts("'''", "abc", "<>>"), texts("'a'b'", "<a>>")},
}

func TestLark(t *testing.T) {
	notation(grammar.Lark).checkMeanings(t, larkMeanings)
	notation(grammar.Lark).checkMeanings(t, larkRegexps)
}

func FuzzLark(f *testing.F) {
	seeds := maps.Clone(larkMeanings)
	maps.Copy(seeds, larkRegexps)
	maps.Copy(seeds, larkAdditions)
	notation(grammar.Lark).fuzz(f, seeds)
}

func TestLarkCommon(t *testing.T) {
	cases := map[string]meaning{}
	add := func(name string, accept, reject []string) {
		cases[name] = meaning{"start: T\n%import common." + name + " -> T", accept, reject}
	}
	add("DIGIT", texts("7"), texts("77", "٣"))
	add("HEXDIGIT", texts("7", "a", "F"), texts("g"))
	add("INT", texts("007"), texts("-1"))
	add("SIGNED_INT", texts("+1", "-1", "1"), texts("-"))
	add("DECIMAL", texts("1.", ".5", "1.5"), texts("1", ".", "1.e1"))
	add("_EXP", texts("e1", "E-10"), texts("e"))
	add("FLOAT", texts("1e5", "1.", ".5E-3"), texts("1", "-1."))
	add("SIGNED_FLOAT", texts("-1.", "1e5"), texts("-1"))
	add("NUMBER", texts("1", "1.e+5"), texts("+1", "e5"))
	add("SIGNED_NUMBER", texts("+1", "-.5"), texts("--1"))
	add("ESCAPED_STRING", texts(`""`, `"\"\q\\"`), texts(`"\"`, `"a"b"`, "\"\n\""))
	add("LCASE_LETTER", texts("a"), texts("A"))
	add("UCASE_LETTER", texts("A"), texts("a"))
	add("LETTER", texts("a", "Z"), texts("é"))
	add("WORD", texts("aZ"), texts("a1"))
	add("CNAME", texts("_a1"), texts("1a"))
	add("WS_INLINE", texts(" \t"), texts("\n"))
	add("WS", texts(" \t\f\r\n"), texts("", "\v"))
	add("CR", texts("\r"), texts("\n"))
	add("LF", texts("\n"), texts("\r"))
	add("NEWLINE", texts("\r\n\n"), texts("\r"))
	add("SH_COMMENT", texts("# a"), texts("#\n"))
	add("CPP_COMMENT", texts("// a"), texts("/ a"))
	add("SQL_COMMENT", texts("-- a"), texts("- a"))
	add("C_COMMENT", texts("/**/", "/*/\n***/"), texts("/*/", "/**/*/"))
	notation(grammar.Lark).checkMeanings(t, cases)
}

func TestLarkPassesOptionsToSchemas(t *testing.T) {
	g, err := grammar.Lark(`start: %json {"type": "array"}`, grammar.Compact())
	require.NoError(t, err)
	assert.True(t, g.IsComplete("[1,2]"))
	assert.False(t, g.IsPrefix("[1, "))
}

func TestLarkEnforcesOrRefusesGuidance(t *testing.T) {
	const compact, flexible = `%json {"x-guidance": {"whitespace_flexible": false}}`, `%json {"x-guidance": {"whitespace_flexible": true}}`
	read := notation(grammar.Lark)
	read.checkMeanings(t, map[string]meaning{
		"what changes nothing": {`start: %json {"oneOf": [{"type": "array"}, {"maxItems": 0}], "x-guidance": {"whitespace_flexible": false,
			"item_separator": ",", "key_separator": ":", "whitespace_pattern": null, "lenient": true, "coerce_one_of": true}}`, texts("[1,2]"), texts("[1, 2]", "[]")},
		"each schema has its own": {"start: " + compact + flexible, texts("[1,2][1, 2]"), texts("[1, 2][1,2]")},
	})
	read.checkFaults(t, errors.ErrUnsupported, map[string]string{
		`start: %json {"x-guidance": {"whitespace_flexible": false, "item_separator": ‸", "}}`: `the setting "item_separator"`,
	})
	read.checkFaults(t, nil, map[string]string{
		`start: %json {"x-guidance": ‸[]}`:                         "expected an object",
		`start: %json {"x-guidance": {"whitespace_flexible": ‸0}}`: "expected true or false",
	})
	g, err := grammar.Lark("start: "+flexible, grammar.Compact())
	require.NoError(t, err)
	assert.False(t, g.IsPrefix("[1, "))
}

func TestLarkKeepsASchemasError(t *testing.T) {
	_, err := grammar.Lark(`start: %json {"items": {"minimum": "3"}}`)
	e, ok := errors.AsType[*grammar.SchemaError](err)
	require.True(t, ok, err)
	assert.Equal(t, "/items/minimum", e.Pointer)
	assert.Equal(t, 1, strings.Count(err.Error(), "grammar: "), err)
}

func TestLarkRefuses(t *testing.T) {
	notation(grammar.Lark).checkFaults(t, errors.ErrUnsupported, map[string]string{
		`‸%declare A`:                               "%declare",
		`start: ‸@other`:                            "@",
		`%import ‸python.NAME`:                      "%import",
		`%import ‸.common.INT`:                      "%import",
		`start: /(a)‸\1/`:                           "a backreference",
		`start: /(?P<a>a)‸(?P=a)/`:                  "a backreference",
		`start: /‸(?>a|bc)/`:                        "an atomic group",
		`start: /(a)?‸(?(1)b)/`:                     "a conditional group",
		`start: /(a|bc)‸*+/`:                        "a possessive quantifier",
		`start: /‸\N{DASH}/`:                        `\N`,
		`start: /[a‸\p{Age=6.0}]/`:                  `the Unicode property "Age=6.0"`,
		`start: ‸/a/l`:                              "the flag l",
		`start: ‸%int_ranges {}`:                    "%int_ranges",
		`%llguidance {"allow_invalid_utf8": ‸true}`: "allow_invalid_utf8",
		`start[max_tokens=5]: ‸%json {}`:            "max_tokens on %json",
		`a::_‸[lazy]: "a"`:                          "a rule with parameters",
		`‸start: /a(?!b)/ %json {}`:                 "%json where a terminal's lookahead",
	})
}

func TestLarkFaults(t *testing.T) {
	notation(grammar.Lark).checkFaults(t, nil, map[string]string{
		`‸root: "a"`:                   `no rule "start"`,
		`start ‸"a"`:                   "expected ':'",
		`start ‸::= "a"`:               "as in GBNF",
		`‸Start: "a"`:                  "lower case for a rule",
		`start: "é" ‸'b'`:              "expected a name, a string",
		`start: "a"*‸?`:                "found '?'",
		"start: \"a\"\n ‸\"b\"":        "expected the name of a rule",
		"start: ‸\"a\nb: \"b\"":        "string is never closed",
		"start: ‸/a\nb: /b/":           "not closed on its line",
		`start: ‸["a"`:                 "never closed, expected ']'",
		`start: "a" ‸~ 3..2`:           "the smaller one first",
		`start: "a" -> ‸`:              "expected an alias",
		`start: ‸"z".."a"`:             "expected a range",
		`start: ‸"ab".."c"`:            "expected a range",
		`start: "‸\ud800"`:             "expected a Unicode character",
		`start: /a|‸*/`:                "something to repeat",
		`start: /a‸[b/`:                "missing closing ]",
		`start: /a[‸z-a]/`:             "invalid character class range",
		`start: /\p{‸Greek/`:           "missing closing }",
		`start: /a‸\q/`:                "invalid escape",
		`start: /(a‸/`:                 "missing closing )",
		"start: \"‸\xff\"":             "expected UTF-8",
		"start: ‸name\nNAME: \"a\"":    `"name" is not defined; did you mean "NAME"?`,
		"start: ‸INT":                  "add %import common.INT",
		"start: A\nA: \"a\"\n‸A: /b/":  "defined twice, first on line 2",
		"WS: /a/\n%import common.‸WS":  "defined twice",
		"%import common.‸INTEGER":      "expected one of common's terminals: CNAME, ",
		"%import common.INT -> ‸int":   "in upper case",
		"%import common.INT ‸x":        "expected the end of the line",
		"%ignore‸":                     "expected a terminal to ignore",
		"%ignore ‸start":               "the rule start in a terminal",
		"A: ‸<|a|>":                    "a special token in a terminal",
		"A: ‸%json {}":                 "%json in a terminal",
		"start: A\n‸A: B\nB: \"b\" A?": "the terminal A holds itself",
		"start: %json ‸[]":             "expected a JSON Schema",
		"start: %json ‸{\"a\": 1":      "schema is never closed",
		"start: %json {\n\"a\": 1,‸}":  "the schema is not JSON",

		"start‸[stop_capture=\"a\"]: /a/":          "needs stop or suffix",
		`start[stop="a", ‸suffix="b"]: /a/`:        "a second stop or suffix",
		`start[‸lazzy]: /a/`:                       "expected capture, lazy",
		"start[lazy]: ‸a\na: /a/":                  "the rule a in a terminal",
		`A‸[lazy]: /a/`:                            "only a rule",
		`start: ~‸`:                                "a terminal to negate",
		"start: A\n‸A: /a/ & /b/":                  "nothing can match the rule A",
		`‸start: /a(?=b)/ "c"`:                     "nothing can match the rule start",
		"start: ‸a{\"x\"}\na{x, y}: x y":           "takes 2 arguments in braces, and is given 1",
		`a{x, ‸x}: x`:                              "named twice",
		"start: ‸a\na::_: \"a\"":                   "needs a value",
		"start: ‸a::1\na: \"a\"":                   "is not defined as a::_",
		`start: "a" ‸%if bit_set(0)`:               "needs a parameter",
		`a::_: a::set_bit(‸64)`:                    "the bits from 0 to 63",
		`a::_: "a" %if ‸odd(_)`:                    "expected a condition",
		`a::_: a::‸0x10000000000000000`:            "at most 64 bits",
		`%extend ‸a: "a"`:                          "not defined before this %extend",
		`start: %regex ‸{}`:                        "just one of",
		`start: %regex {"substring_chunks": ‸[1]}`: "an array of strings",
		`%llguidance {"no_force": ‸true}`:          "expected allow_initial_skip",
		`start: %lark ‸{ start: "a"`:               "never closed",
		"start: %lark {\nstart: ‸a\n}\na: \"a\"":   `"a" is not defined`,

		"start: %json {\"items\":\n {\"minimum\": ‸\"3\"}}": "expected a number",
	})
}

func TestLarkLimits(t *testing.T) {
	const many = 1 << 18
	chain := func(n int, line string) string {
		source := []byte("start: A0\n")
		for i := range n {
			source = fmt.Appendf(source, line+"\n", i, i+1)
		}
		return fmt.Sprintf(`%sA%d: "a"`, source, n)
	}
	notation(grammar.Lark).checkLimits(t, map[string]string{
		"groups":                  "start: " + strings.Repeat("([", many),
		"groups of an expression": "start: /" + strings.Repeat("(", many) + "/",
		"classes":                 "start: /" + strings.Repeat(`\W`, many) + "/",
		"a count":                 `start: "a" ~ 99999999999`,
		"a chain of terminals":    chain(2000, "A%d: A%d"),
		"terminals that double":   chain(60, "A%d: A%d A%[2]d"),
	})
}

func TestLarkOpensNoCommentThatCannotEnd(t *testing.T) {
	g, err := grammar.Lark("start: \"a\" /[b\\r]/\n%ignore /#.*/")
	require.NoError(t, err)
	assert.False(t, g.IsPrefix("a#"), "nothing allows the line feed that would end it")
	assert.True(t, g.IsComplete("ab#"))
}

func TestLarkReadsANamedTokenOnlyAsThatToken(t *testing.T) {
	const letter, digit, marker, end = 0, 1, 2, 3
	v, err := constraint.NewVocabulary([][]byte{letter: []byte("a"), digit: []byte("1"), marker: []byte("</think>"), end: nil}, end)
	require.NoError(t, err)
	g, err := grammar.Lark(`start: /(.|\n)*/ </think> /[0-9]+/`)
	require.NoError(t, err)
	c, err := constraint.New(g, v)
	require.NoError(t, err)

	m := c.Start()
	require.NoError(t, m.Accept(letter))
	require.NoError(t, m.Accept(marker))
	mask := v.NewMask()
	require.NoError(t, m.Fill(mask))
	assert.Equal(t, []int{digit}, slices.Collect(mask.All))
}
