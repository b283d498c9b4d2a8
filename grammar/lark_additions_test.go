package grammar_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

func lines(all ...string) string { return strings.Join(all, "\n") }

const spaces = `%ignore " "`

var larkAdditions = map[string]meaning{
	"words stay apart": {lines(`start: "GET" NAME "FROM" NAME`, `NAME: /[A-Za-z]+/`, spaces),
		texts("GET a FROM b", "GETa FROMb"), texts("GET aFROM b")},
	"words across rules": {lines(`start: sum "as" N`, `sum: N ("+" N)* | "(" sum ")"`, `N: /[a-z]+/`, spaces),
		texts("a+b as c", "(a)as c"), texts("a+bas c")},
	"words among boundaries": {lines(`start: /\bGET\b/ NAME "FROM" NAME`, `NAME: /[A-Za-z]+/`, spaces),
		texts("GET a FROM b"), texts("GET aFROM b", "GETa FROM b")},
	"words beyond ASCII":       {lines(`start: /\w+/ ("из" | "→") /\w+/`, spaces), texts("я из б", "я→б"), texts("яиз б")},
	"numbers and units":        {lines(`start: N N? "px"`, `N: /[0-9]+/`, spaces), texts("12px", "1 2px"), texts("1 2 3px")},
	"numbers side by side":     {lines(`start: N N`, `N: /[0-9]{1,2}/`, spaces), texts("1 2", "123"), texts("12")},
	"a word before JSON":       {lines(`start: /[a-z0-9]+/ %json {"type": "integer"}`, spaces), texts("a 1", "a-1"), texts("a1")},
	"a word before a part":     {lines(`start: /[a-c]+/ /[b-e]+/`, spaces), texts("ad", "a b", "adb"), texts("ab")},
	"free text is no word":     {lines(`start: /.*/ "end"`, spaces), texts("the end", "friend"), nil},
	"no words without %ignore": {`start: /[a-z]+/ "s"`, texts("cats"), texts("s")},
	"nor without a separator":  {lines(`start: /[a-z]+/ "s"`, `%ignore /<.*?>/`), texts("cats", "cat<>s"), texts("s")},

	"lazy": {lines(`start: lead %json {"type": "integer"} "</n>"`, `lead[lazy]: /(.|\n)*/ "<n>"`),
		texts("so <n>4</n>"), texts("a <n>x <n>4</n>")},
	"lazy wins over free text": {lines(`start: (foo | bar)* TEXT`, `TEXT: /(.|\n)*/`, `foo: f "=foo>" TEXT "."`, `bar: b "=bar>" /[0-9]+/`,
		`f[lazy]: TEXT "<f"`, `b[lazy]: TEXT "<f"`), texts("hi", "a<f=bar>1 b", "<f=foo><f."), texts("a<f", "<f=baz>", "<f=bar>1<f=bar>x")},
	"suffix":         {lines(`start: why /yes|no/`, `why[suffix="=>"]: /.*/`), texts("hm =>yes"), texts("a=>b=>no", "yes")},
	"suffix by name": {lines(`start: a "!"`, `a[suffix=END, temperature=0.7]: /.*/`, `END: /[0-9]x/`), texts("a12x!"), texts("1x2x!")},
	"stop":           {lines(`start: a "b"`, `a[stop=";"]: /.*/`), texts("x;b", ";b"), texts("xb", "x;;b")},
	"stop that a string shares": {lines(`start: line ("\n-" line)* /z*/ "\n"`, `line[stop="\n"]: /.*/`),
		texts("a\n", "a\n-b\n", "a\nz\n"), texts("a\n\n", "a\n\n-b\n", "a")},
	"stop twice":    {lines(`start: a a`, `a[stop=","]: /.*/`), texts("x,,", ",y,"), texts("x,")},
	"an empty stop": {lines(`start: a "!"`, `a[stop=""]: /[a-z]*/`), texts("abc!"), nil},
	"max_tokens":    {lines(`start: a b`, `a[max_tokens=1]: /a+/`, `b[max_tokens=0]: /b+/`), texts("aaa"), texts("ab")},

	"and, not":        {lines(`start: W`, `W: /[a-z]+/ & ~/if|else/ | "1"`), texts("iffy", "1"), texts("if", "")},
	"not within":      {lines(`start: W`, `W: ("<" (/[a-z]*/ & ~"x") ">")+ & ~"<y>"`), texts("<>", "<y><xx>"), texts("<x>", "<y>", "<a><x>")},
	"not in a rule":   {`start: "a" ~/b*/ "c"~2`, texts("abxcc"), texts("abcc", "acc")},
	"not in a suffix": {lines(`start: a`, `a[suffix="."]: /[a-z.]+/ & ~"no"`), texts("yes.", "no.x."), texts("no.", "a.b.")},

	"chunks": {`start: %regex {"substring_chunks": ["abc", "de", "", "fg"]}`, texts("", "de", "abcdefg"), texts("ab", "cde", "abcfg")},
	"words":  {lines(`start: S`, `S: "<" %regex {"substring_words": "é bar. baz"} ">"`), texts("<bar. >", "<é>"), texts("<ba>", "<é baz>")},
	"chars":  {lines(`start: S`, `S: %regex {"substring_chars": "aé c"} & /.{2,}/`), texts("é c"), texts("a", "ac")},

	"a permutation": {lines(`start: p::0x0`, `p::_: "" %if is_ones([0:3])`, `| "a" p::set_bit(0) %if bit_clear(0)`,
		`| "b" p::set_bit(1) %if not(bit_set(1))`, `| "c" p::bit_or(4) %if eq([2:3], 0)`), texts("abc", "cab"), texts("ab", "aabc")},
	"counters": {lines(`start: n::0`, `n::_: "(" n::incr([4:6]) %if lt([4:6], 2) | ")" n::decr([4:6]) %if gt(_, 0) | "." %if is_zeros(_)`),
		texts("(())().", "."), texts("((())).", "(.", ").")},
	"counts of bits": {lines(`start: s::0xf`, `s::_: "a" s::clear_bit(0) %if bit_set(0) | "b" s::bit_and(0xd) %if bit_set(1) | e::_`,
		`e::_: "." %if and(bit_count_le(_, 3), or(ne(_, 12), true))`), texts("a.", "ba."), texts(".", "aa.")},

	"a nested grammar": {lines(`start: A (%lark {`, `start: A A`, `A: /[b-c]+/`, spaces, `}) %lark { start: "d" }`, `A: "a"`),
		texts("ab cd"), texts("abcd", "a b cd")},
	"ignoring once":  {lines(`%llguidance {"ignore_once": true, "no_forcing": true}`, `%ignore / {1,2}/`, `start: "a" "!"`), texts("a  !"), texts("a   !")},
	"no leading gap": {lines(`%llguidance {"allow_initial_skip": false}`, spaces, `start: "a"`), texts("a "), texts(" a")},

	"a template": {lines(`start: "<" many{D, ";"} ">"`, `many{x, sep}: x (sep x)*`, `D: /[0-9]/`), texts("<1;2>"), texts("<1;>")},
	"templates that nest and recurse": {lines(`start: list{pair{"a", b}}`, `list{x}: x | x "," list{x}`, `pair{k, v}: k "=" v`, `b: "b"+`, spaces),
		texts("a=b, a = bb"), texts("a=b,", "a")},
	"extend and override": {lines(`start: A b`, `%import common.INT -> A`, `b: "b"`, `%extend A: "x"`, `%override b: "c"`), texts("1c", "xc"), texts("1b")},

	"a lazy end":             {`start: "<n>" /[a-z ]+?/ "</n>"`, texts("<n>two words</n>"), texts("<n></n>")},
	"lazy after a prefix":    {`start: /~~~[a-z]*\n[\s\S]*?~~~/`, texts("~~~go\nx~~~"), texts("~~~go\nx", "~~~\n~~~x~~~")},
	"lazy rounds":            {lines(`start: A`, `A: /<.*?>/~2..3`), texts("<a><b>", "<a>b><c>"), texts("<a><b>c>", "<><><><>")},
	"lazy to a lookahead":    {`start: /.+?(?=;)/ ";" /x*/`, texts("a;x"), texts("a;b;x")},
	"a lookahead within":     {`start: /\(\*(?:(?!\*\)).)*\*\)/`, texts("(* a *)"), texts("(* a *) b *)")},
	"a lookbehind within":    {`start: /'.*?(?<!\\)'/`, texts(`'a\'b'`), texts("'a", "'a'b'")},
	"Python's strings":       {`start: /"(?!"").*?(?<!\\)(\\\\)*?"/`, texts(`""`, `"\\"`, `"\""`), texts(`"\"`, `"""`, `"a"b"`)},
	"no keyword":             {`start: /(?!if\b)[a-z]+(?!1)/ /[12]/`, texts("iffy2", "if2"), texts("a1")},
	"out of the middle":      {`start: /(?!if )[a-z]+/ /[ ;]/`, texts("if;", "i ", "iff "), texts("if ")},
	"up to a marker":         {`start: /(?:(?!aab).)*/ "ab"`, texts("ab", "bab"), texts("aab", "aabab")},
	"back out of the middle": {`start: "a"? /b?(?<!ab|\.)c/`, texts("bc", "ac"), texts("abc")},
	"no such word":           {`start: "x"? /(?!.*\bno\b)[a-z ]+/ "1"?`, texts("a not", "xno", "no1"), texts("no", "a no b")},
	"many keywords":          {`start: /(?!(if|else|while|return|break|continue)\b)[a-z]+/ /[;1]/`, texts("iffy;", "els;"), texts("else;", "a1")},
	"boundaries":             {`start: /[a-z ]*/ /\bif\b/ /[a-z ]*/`, texts("if", "a if b"), texts("aif", "ifb")},
	"a far lookahead":        {`start: /a(?=b*c)/ "b"* /[cd]/`, texts("ac", "abbc"), texts("abd")},
	"a far lookbehind":       {`start: ("a" | "b")~1..3 /(?<=ab)c/`, texts("abc", "babc"), texts("bc", "abbc")},
}

func TestLarkAdditions(t *testing.T) { notation(grammar.Lark).checkMeanings(t, larkAdditions) }

func TestLarkStartsNothingThatALookaroundRulesOut(t *testing.T) {
	g, err := grammar.Lark(lines(`start: a "b" | a "c" "d"`, `a: /x(?!b)/ | /y(?=ce)/`))
	require.NoError(t, err)
	assert.True(t, g.IsComplete("xcd"))
	assert.False(t, g.IsPrefix("y"))
}

func TestLarkSubstringsAreThoseOfTheText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func(n int) (text string) {
		for range n {
			text += "ab"[r.IntN(2):][:1]
		}
		return text
	}
	for range 30 {
		source := random(r.IntN(20))
		g, err := grammar.Lark(fmt.Sprintf(`start: %%regex {"substring_chars": %q}`, source))
		require.NoError(t, err)
		for range 60 {
			text := random(r.IntN(8))
			assert.Equal(t, strings.Contains(source, text), g.IsPrefix(text), "%s in %s", text, source)
		}
	}
}

func ExampleGrammar_Captures() {
	g, err := grammar.Lark(`
		start: why ("," item)+
		why[capture, suffix=" so"]: /.*/
		item[capture]: /[a-z]+/
		%ignore " "
	`)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(g.Captures("it rains so, boots , hat"))
	// Output: map[item:[boots hat] why:[it rains]] <nil>
}

func TestCaptures(t *testing.T) {
	type captures = map[string][]string
	for _, c := range []struct {
		source, text string
		want         captures
	}{
		{lines(`start[capture="all"]: a ";"`, `a[capture]: N N`, `N: /[a-z]+/`, spaces), " x  y ; ", captures{"all": {"x  y ;"}, "a": {"x  y"}}},
		{lines(`start[capture]: a "<e>"`, `a[capture, stop="<e>", stop_capture="s"]: /.*/`), "foo<e>", captures{"start": {"foo<e>"}, "a": {"foo"}, "s": {"<e>"}}},
		{`start[capture, suffix=/[0-9]+x/, stop_capture="s"]: /.*/`, "é12x", captures{"start": {"é"}, "s": {"12x"}}},
		{`start[capture, lazy]: /.*>/`, "a>", captures{"start": {"a>"}}},
		{lines(`start: a b b`, `a[capture]: /[a-z]+/`, `b[capture]: /[a-z]*/`), "xyz", captures{"a": {"xyz"}, "b": {"", ""}}},
		{lines(`start: a | b`, `a[capture]: "x"`, `b[capture]: "x"`), "x", captures{"a": {"x"}}},
		{lines(`start: a "!" | b "?"`, `a[capture]: "x"`, `b[capture]: "x"`), "x?", captures{"b": {"x"}}},
		{`start[capture]: start "+" "1" | "1"`, "1+1", captures{"start": {"1", "1+1"}}},
		{lines(`start: <|a|> v+`, `v[capture]: %json {"type": "array"}`), "<|a|>[1][ ]", captures{"v": {"[1]", "[ ]"}}},
		{lines(`start: a /.+/`, `a[capture]: /[a-z]+(?!1)/`), "xy1", captures{"a": {"x"}}},
		{lines(`start: "x" a?`, `a[capture]: "a"`), "x", captures{}},
		{`start: "x"`, "y", nil},
	} {
		g, err := grammar.Lark(c.source)
		require.NoError(t, err, c.source)
		got, err := g.Captures(c.text)
		require.NoError(t, err, c.source)
		assert.Equal(t, c.want, got, c.source)
	}
}

func TestCapturesOfACompositionAndTheirErrors(t *testing.T) {
	part, err := grammar.Lark(`start[capture="n"]: /[0-9]+/`)
	require.NoError(t, err)
	g, err := grammar.Compose(grammar.Repeat(grammar.Sequence(part, grammar.Literal(";")), 1, grammar.Unbounded))
	require.NoError(t, err)
	got, err := g.Captures(strings.Repeat("12;", 10_000))
	require.NoError(t, err)
	assert.Len(t, got["n"], 10_000)

	_, err = g.Captures("1;x")
	var textError *grammar.TextError
	require.ErrorAs(t, err, &textError)
	assert.Equal(t, 2, textError.Offset)

	g, err = grammar.Lark(`start[capture]: start start | "a"`)
	require.NoError(t, err)
	_, err = g.Captures(strings.Repeat("a", 1000))
	assert.ErrorIs(t, err, grammar.ErrLimit)
}
