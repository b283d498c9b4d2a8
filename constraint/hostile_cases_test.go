package constraint_test

import (
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/grammar"
)

// An attack is a grammar and a text that are made to take much time or memory.
type attack struct {
	name  string
	limit string // that it passes: a field of Limits, fixed, or none
	make  func(n int) (compiler, string)
	n     int // at the default limits; if negative, its opposite at any limits
}

const none, fixed = "none", "fixed"

type compiler func(grammar.Option, grammar.Limits) (*grammar.Grammar, error)

func from(compile func(string, ...grammar.Option) (*grammar.Grammar, error)) func(...string) compiler {
	return func(parts ...string) compiler {
		source := strings.Join(parts, "")
		return func(o grammar.Option, _ grammar.Limits) (*grammar.Grammar, error) { return compile(source, o) }
	}
}

var (
	ofSchema = from(func(s string, o ...grammar.Option) (*grammar.Grammar, error) {
		return grammar.JSONSchema([]byte(s), o...)
	})
	ofRegexp = from(grammar.Regexp)
	ofGBNF   = from(grammar.GBNF)
	ofLark   = from(grammar.Lark)
	times    = strings.Repeat
)

func ofParts(part grammar.Part) compiler {
	return func(_ grammar.Option, l grammar.Limits) (*grammar.Grammar, error) {
		return grammar.ComposeWith(l, part)
	}
}

// list joins n copies of an item, in which § is the copy's number and ¶ the next one's.
func list(n int, item, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(strings.ReplaceAll(item, "§", fmt.Sprint(i)), "¶", fmt.Sprint(i+1))
	}
	return strings.Join(items, separator)
}

// chain is a schema of n definitions, each of which may refer to the next as @.
func chain(n int, each, last string) compiler {
	each = strings.ReplaceAll(each, "@", `{"$ref":"#/$defs/d¶"}`)
	return ofSchema(`{"$ref":"#/$defs/d0","$defs":{`, list(n, `"d§":`+each, ","), fmt.Sprintf(`,"d%d":%s}}`, n, last))
}

// noise is a text of a and b in which long runs do not repeat.
func noise(n int) string {
	text, x := make([]byte, n), uint32(1)
	for i := range text {
		x = x*1664525 + 1013904223
		text[i] = "ab"[x>>31]
	}
	return string(text)
}

// large are the grammars and texts that must work, and whose growth is measured.
var large = []attack{
	{"ambiguous operators", none, func(n int) (compiler, string) { return ofGBNF(`root ::= root "+" root | "1"`), times("1+", n) + "1" }, 100_000},
	{"ambiguous pairs", none, func(n int) (compiler, string) { return ofGBNF(`root ::= root root | . | ""`), times("a", n) }, 100_000},
	{"a count of a million", none, func(n int) (compiler, string) {
		return ofSchema(`{"pattern":"^[a-z]{0,1000000}$"}`), `"` + times("a", n) + `"`
	}, 1_000_000},
	{"ever new states", none, func(n int) (compiler, string) {
		return ofSchema(`{"pattern":"^[ab]*a[ab]{40}$"}`), `"` + noise(n) + times("a", 41) + `"`
	}, 100_000},
	{"enum of strings", none, func(n int) (compiler, string) {
		return ofSchema(`{"enum":[`, list(n, `"value §"`, ","), `]}`), `"value 77"`
	}, 200_000},
	{"enum of numbers", none, func(n int) (compiler, string) { return ofSchema(`{"enum":[`, list(n, `§.5`, ","), `]}`), `77.5` }, 200_000},
	{"enum of integers in a member", none, func(n int) (compiler, string) {
		return ofSchema(`{"type":"object","required":["a"],"properties":{"a":{"type":"integer","minimum":0,"enum":[`, list(n, `§`, ","), `]}}}`), `{"a":77}`
	}, 200_000},
	{"enum of objects", none, func(n int) (compiler, string) {
		return ofSchema(`{"enum":[`, list(n, `{"id":§}`, ","), `]}`), `{"id":77}`
	}, 200_000},
	{"enum of arrays", none, func(n int) (compiler, string) {
		return ofSchema(`{"enum":[`, list(n/2, `["a","v§"],[[§]]`, ","), `]}`), `["a","v77"]`
	}, 200_000},
	{"enum of unlike objects", none, func(n int) (compiler, string) {
		return ofSchema(`{"enum":[`, list(n, `{"id":§,"next":¶}`, ","), `]}`), `{"id":77,"next":78}`
	}, 10_000},
	{"anyOf of constants", none, func(n int) (compiler, string) {
		return ofSchema(`{"anyOf":[`, list(n, `{"const":"v§"}`, ","), `]}`), `"v77"`
	}, 200_000},
	{"oneOf of constants", none, func(n int) (compiler, string) {
		return ofSchema(`{"oneOf":[`, list(n, `{"const":§}`, ","), `]}`), `77`
	}, 50_000},
	{"enum in GBNF", none, func(n int) (compiler, string) { return ofGBNF(`root ::= `, list(n, `"value §"`, "|")), `value 77` }, 200_000},
	{"enum in Lark", none, func(n int) (compiler, string) { return ofLark(`start: `, list(n, `"value §"`, "|")), `value 77` }, 200_000},
	{"required keys", none, func(n int) (compiler, string) {
		return ofSchema(`{"properties":{`, list(n, `"k§":{"type":"integer","minimum":§}`, ","), `},"required":[`, list(n, `"k§"`, ","), `],"additionalProperties":false}`),
			"{" + list(n, `"k§":§`, ",") + "}"
	}, 100_000},
	{"optional keys", none, func(n int) (compiler, string) {
		return ofSchema(`{"properties":{`, list(n, `"k§":{"type":"integer"}`, ","), `}}`), "{" + list(n, `"k§":§`, ",") + "}"
	}, 100_000},
	{"other keys", none, func(n int) (compiler, string) {
		return ofSchema(`{"type":"object"}`), "{" + list(n, `"k§":§`, ",") + "}"
	}, 100_000},
	{"keys under a pattern", none, func(n int) (compiler, string) {
		return ofSchema(`{"propertyNames":{"pattern":"^k\\d+$"}}`), "{" + list(n, `"k§":§`, ",") + "}"
	}, 100_000},
	{"unique integers", none, func(n int) (compiler, string) {
		return ofSchema(`{"uniqueItems":true,"items":{"type":"integer"}}`), "[" + list(n, `§`, ",") + "]"
	}, 100_000},
	{"unique integers of a range", none, func(n int) (compiler, string) {
		return ofSchema(fmt.Sprintf(`{"uniqueItems":true,"items":{"type":"integer","minimum":0,"maximum":%d}}`, n)), "[" + list(n, `§`, ",") + "]"
	}, 100_000},
	{"unique numbers of an enum", none, func(n int) (compiler, string) {
		return ofSchema(`{"uniqueItems":true,"items":{"enum":[`, list(n, `§`, ","), `]}}`), "[" + list(n, `§`, ",") + "]"
	}, 100_000},
	{"unique strings", none, func(n int) (compiler, string) {
		return ofSchema(`{"uniqueItems":true}`), "[" + list(n, `"v§"`, ",") + "]"
	}, 100_000},
	{"unique strings of an enum", none, func(n int) (compiler, string) {
		return ofSchema(`{"uniqueItems":true,"items":{"enum":[`, list(n, `"v§"`, ","), `]}}`), "[" + list(n, `"v§"`, ",") + "]"
	}, 100_000},
	{"unique strings of a pattern", none, func(n int) (compiler, string) {
		return ofSchema(`{"uniqueItems":true,"items":{"type":"string","pattern":"^\\d{1,5}$"}}`), "[" + list(n, `"§"`, ",") + "]"
	}, 100_000},
	{"unique objects", none, func(n int) (compiler, string) {
		return ofSchema(`{"uniqueItems":true}`), "[" + list(n, `{"id":§}`, ",") + "]"
	}, 100_000},
	{"unique records", none, func(n int) (compiler, string) {
		return ofSchema(`{"uniqueItems":true}`), "[" + list(n, `{"id":§,"tags":["a","b"],"about":"`+times("x", 100)+`"}`, ",") + "]"
	}, 100_000},
	{"long equal items", none, func(n int) (compiler, string) {
		return ofSchema(`{"uniqueItems":true,"items":{"pattern":"^a*$"}}`), `["` + times("a", n) + `","` + times("a", n) + `a"]`
	}, 1_000_000},
	{"long key", none, func(n int) (compiler, string) { return ofSchema(`{}`), `{"` + times("a", n) + `":1}` }, 10_000_000},
	{"right recursion", none, func(n int) (compiler, string) { return ofGBNF(`root ::= [a-z] root | ""`), times("a", n) }, 200_000},
	{"right recursion in Lark", none, func(n int) (compiler, string) { return ofLark("start: \"a\" start?\n%ignore \" \""), times("a", n) }, 200_000},
	{"substrings", none, func(n int) (compiler, string) {
		return ofLark(`start: %regex {"substring_words": "`, list(n, "w§", " "), `"}`), list(n, "w§", " ")
	}, 20_000},
	{"left recursion", none, func(n int) (compiler, string) { return ofGBNF(`root ::= root [a-z] | ""`), times("a", n) }, 200_000},
	{"brackets", none, func(n int) (compiler, string) {
		return ofGBNF(`root ::= "(" root ")" | ""`), times("(", n) + times(")", n)
	}, 200_000},
	{"chain of rules", none, func(n int) (compiler, string) {
		return ofGBNF("root ::= r0\n", list(n, `r§ ::= "a" r¶`, "\n"), fmt.Sprintf("\nr%d ::= \"b\"", n)), times("a", n) + "b"
	}, 200_000},
	{"nested parts", none, func(n int) (compiler, string) {
		part := grammar.Literal("b")
		for range n {
			part = grammar.Sequence(grammar.Literal("a"), part)
		}
		return ofParts(part), times("a", n) + "b"
	}, 200_000},
	{"long string", none, func(n int) (compiler, string) {
		return ofSchema(`{"pattern":"^[a-z ]+$"}`), `"` + times("word ", n/5) + `"`
	}, 1_000_000},
	{"long array", none, func(n int) (compiler, string) {
		return ofSchema(`{"type":"array"}`), "[" + list(n, `{"a":[§]}`, ",") + "]"
	}, 100_000},
}

var attacks = []attack{
	// The size and the depth of a source.
	{"long source", "Size", func(n int) (compiler, string) { return ofSchema(times(" ", n), "{}"), "1" }, 20 << 20},
	{"many values", "Elements", func(n int) (compiler, string) { return ofSchema(`{"enum":[`, times("0,", n), `0]}`), "0" }, 8_000_000},
	{"many nested constants", "Elements", func(n int) (compiler, string) {
		return ofSchema(`{"enum":[`, list(n, `[§,§]`, ","), `]}`), "[0,0]"
	}, 340_000},
	{"many subschemas", "Elements", func(n int) (compiler, string) {
		return ofSchema(`{"anyOf":[`, list(n, `{"maxItems":¶}`, ","), `]}`), "[]"
	}, 280_000},
	{"deep schema", "Depth", func(n int) (compiler, string) { return ofSchema(times(`{"not":`, n), "{}", times("}", n)), "1" }, 200_000},
	{"deep schema in Lark", "Depth", func(n int) (compiler, string) {
		return ofLark("start: %json ", times(`{"not":`, n), "{}", times("}", n)), "1"
	}, 200_000},
	{"deep pattern", "Depth", func(n int) (compiler, string) {
		return ofSchema(`{"pattern":"`, times("(", n), times(")", n), `"}`), `""`
	}, 200_000},
	{"deep regexp", "Depth", func(n int) (compiler, string) { return ofRegexp(times("(", n), times(")", n)), "" }, 200_000},
	{"deep groups that flatten", "Depth", func(n int) (compiler, string) { return ofRegexp(times("(?:[)]", n), "a.", times(".)", n)), "" }, -20_000},
	{"long regexp in groups", none, func(n int) (compiler, string) {
		return ofLark("start: /", times("(?:", 990), times(".", n), times(".)", 990), "/"), times("a", n+990)
	}, 100_000},
	{"class names that never end", none, func(n int) (compiler, string) { return ofRegexp("[", times("[:a", n), "]"), "a" }, 300_000},
	{"many imports", "Elements", func(n int) (compiler, string) {
		return ofLark("start: T1\n", list(n, "%import common.ESCAPED_STRING -> T§", "\n")), `""`
	}, 100_000},
	{"deep GBNF", "Depth", func(n int) (compiler, string) { return ofGBNF("root ::= ", times("(", n), times(")", n)), "" }, 200_000},
	{"deep repetition", "Depth", func(n int) (compiler, string) { return ofGBNF(`root ::= "a"`, times("*", n)), "" }, 200_000},
	{"deep Lark", "Depth", func(n int) (compiler, string) { return ofLark("start: ", times("(", n), times(")", n)), "" }, 200_000},
	{"deep terminals", "Depth", func(n int) (compiler, string) {
		return ofLark("start: T0\n", list(n, `T§: T¶ "a"`, "\n"), fmt.Sprintf("\nT%d: \"b\"", n)), ""
	}, 100_000},
	{"deep text", "TextDepth", func(n int) (compiler, string) { return ofSchema(`{}`), times("[", n) }, 200_000},
	{"deep required values", "TextDepth", func(n int) (compiler, string) {
		return chain(n, `{"type":"array","minItems":1,"items":@}`, `{}`), "[[]]"
	}, 100_000},
	{"many classes", "Elements", func(n int) (compiler, string) { return ofGBNF("root ::= ", times("[ab]", n)), "a" }, 4_000_000},
	{"long literal", "Elements", func(n int) (compiler, string) { return ofGBNF(`root ::= "`, times("a", n), `"`), "a" }, 16_000_000},
	{"long literal in Lark", "Elements", func(n int) (compiler, string) { return ofLark(`start: "`, times("é", n), `"`), "é" }, 4_000_000},
	{"long regexp", "Elements", func(n int) (compiler, string) { return ofRegexp(times("é", n)), "é" }, 2_000_000},
	{"classes that may nest", "Elements", func(n int) (compiler, string) { return ofRegexp("--", times("[[a]", n)), "a" }, 100_000},
	{"many class operators", "Elements", func(n int) (compiler, string) { return ofRegexp(`[\pL`, times("&&[^a]", n), "]"), "b" }, 100_000},
	{"many lookbehinds", "AutomatonBytes", func(n int) (compiler, string) { return ofRegexp(".{99}", list(n, "(?<!§)", "")), "a" }, 100_000},
	{"exponential lookbehind", "AutomatonBytes", func(int) (compiler, string) { return ofRegexp(`[ab]*(?<=a.{40})(?<=b.{40})`), "a" }, -1},
	{"many keywords in a lookahead", "Elements", func(n int) (compiler, string) {
		return ofLark("start: /(?!", list(n, `§\u{1§}§;`, "|"), ").+/"), "a"
	}, 1000},
	{"many lookaheads out of a terminal", "Elements", func(n int) (compiler, string) {
		return ofLark("start: /", list(n, `(?!.*§;)`, ""), ".+/"), "a"
	}, 1000},
	{"many properties", "Elements", func(n int) (compiler, string) { return ofRegexp(times(`\pL`, n)), "a" }, 1_000_000},
	{"many properties in a pattern", "Elements", func(n int) (compiler, string) { return ofSchema(`{"pattern":"(?i)`, times(`\\p{L}`, n), `"}`), "1" }, 1_000_000},
	{"many shorthands", "Elements", func(n int) (compiler, string) { return ofLark(`start: /`, times(`\W\w`, n), `/i`), "a" }, 100_000},
	{"many folded ranges", "Elements", func(n int) (compiler, string) { return ofRegexp("(?i)", times(`[B-\x{1E942}]`, n)), "a" }, 100_000},
	{"many tokens", "Elements", func(n int) (compiler, string) { return ofGBNF("root ::= ", list(n, "!<[§]>", "|")), "a" }, 100_000},
	{"many schemas", "Alternatives", func(n int) (compiler, string) { return ofLark("start: ", list(n, `%json {"minimum":§}`, "|")), `"a"` }, 10_000},
	{"long names in a spec", "Elements", func(n int) (compiler, string) {
		return func(o grammar.Option, _ grammar.Limits) (*grammar.Grammar, error) {
			return grammar.Spec(grammar.Catalog{Meta: []string{times("a", n)}}, o)
		}, "{"
	}, 8_000_000},
	{"many parameters", none, func(n int) (compiler, string) {
		params := make([]grammar.Param, n)
		for i := range params {
			params[i] = grammar.Param{Name: fmt.Sprint("p", i), Min: new(float64(i)), OneOf: "g"}
		}
		return func(o grammar.Option, _ grammar.Limits) (*grammar.Grammar, error) {
			return grammar.Spec(grammar.Catalog{Sims: []grammar.Sim{{Name: "s", Ops: []grammar.Op{{Name: "o", Params: params}}}}}, o, grammar.Strict())
		}, `{"sim":"s","op":"o","p1":5}`
	}, 60_000},
	{"long ids", "Elements", func(n int) (compiler, string) {
		return ofSchema(`{"$id":"http://a/`, times("a", n), `/","anyOf":[`, list(n/10, `{"$id":"i§"}`, ","), `,{"$ref":"i0"}]}`), "1"
	}, 1_000_000},

	// References.
	{"references in a row", fixed, func(n int) (compiler, string) { return chain(n, `@`, `{}`), "1" }, -60_000},
	{"doubling allOf", none, func(n int) (compiler, string) { return chain(n, `{"allOf":[@,@]}`, `{"type":"integer"}`), "1" }, -100},
	{"doubling anyOf", "Work", func(n int) (compiler, string) { return chain(n, `{"anyOf":[@,@]}`, `{"minimum":1}`), "1" }, -100},
	{"doubling oneOf", none, func(n int) (compiler, string) { return chain(n, `{"oneOf":[@,{"not":@}]}`, `{"minLength":1}`), "1" }, -100},
	{"doubling members", none, func(n int) (compiler, string) {
		return chain(n, `{"properties":{"a":@,"b":@},"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `{}`), times(`{"a":`, n) + "1" + times("}", n)
	}, -100},
	{"doubling items", none, func(n int) (compiler, string) {
		return chain(n, `{"anyOf":[{"type":"null"},{"type":"array","minItems":2,"prefixItems":[@,@]}]}`, `{}`), "[null,null]"
	}, -100},
	{"references under a check", fixed, func(n int) (compiler, string) {
		return ofSchema(`{"allOf":[{"contains":{}},{"contains":{"$ref":"#/$defs/d0"}}],"$defs":{`, list(n, `"d§":{"$ref":"#/$defs/d¶"}`, ","),
			fmt.Sprintf(`,"d%d":{"items":{"$ref":"#/$defs/d0"}}}}`, n)), times("[", 1000) + times("]", 1000)
	}, -5000},
	{"doubling dynamic scopes", "Elements", func(n int) (compiler, string) {
		return ofSchema(`{"$id":"http://a/","$ref":"a0","$defs":{`,
			list(n, `"a§":{"$id":"a§","$dynamicAnchor":"x§","items":{"$dynamicRef":"#x§"},"properties":{"a":{"$ref":"a¶"},"b":{"$ref":"b¶"}}},`+
				`"b§":{"$id":"b§","$dynamicAnchor":"x§","properties":{"a":{"$ref":"a¶"},"b":{"$ref":"b¶"}}}`, ","),
			fmt.Sprintf(`,"a":{"$id":"a%d"},"b":{"$id":"b%[1]d"}}}`, n)), "1"
	}, -60},
	{"doubling terminals", "Elements", func(n int) (compiler, string) {
		return ofLark("start: T0\n", list(n, `T§: T¶ T¶`, "\n"), fmt.Sprintf("\nT%d: /\\w/", n)), "a"
	}, -100},
	{"doubling rules", none, func(n int) (compiler, string) {
		return ofGBNF("root ::= r0\n", list(n, `r§ ::= r¶ r¶ | "b"`, "\n"), fmt.Sprintf("\nr%d ::= \"a\"", n)), "bb"
	}, -100},

	// Products.
	{"product of objects", none, func(n int) (compiler, string) {
		return ofSchema(`{"allOf":[`, list(n, `{"anyOf":[{"required":["a§"]},{"required":["b§"]}]}`, ","), `]}`), "{" + list(n, `"a§":1`, ",") + "}"
	}, -30},
	{"product of patterns", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"allOf":[`, list(n, `{"anyOf":[{"pattern":"a§"},{"pattern":"b§"}]}`, ","), `]}`), `""`
	}, -40},
	{"product of numbers", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"allOf":[`, list(n, `{"anyOf":[{"minimum":§},{"multipleOf":¶}]}`, ","), `]}`), `1`
	}, -40},
	{"product in every member", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"anyOf":[`, list(n, `{"properties":{"a":{"items":{"minimum":§,"$ref":"#/$defs/p"}}}}`, ","),
			`],"$defs":{"p":{"allOf":[`, list(13, `{"anyOf":[{"minimum":§},{"maximum":10¶}]}`, ","), `]}}}`), `{"a":[1]}`
	}, -2000},
	{"product in every schema", "Work", func(n int) (compiler, string) {
		return ofLark("start: ", times(`%json {"allOf":[`+list(11, `{"anyOf":[{"minimum":§},{"maximum":10¶}]}`, ",")+`]} `, n)), `1`
	}, -500},
	{"long allOf", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"allOf":[`, list(n, `{"required":["k§"]}`, ","), `]}`), `1`
	}, 100_000},
	{"long oneOf", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"oneOf":[`, list(n, `{"required":["k§"]}`, ","), `]}`), `{}`
	}, 100_000},
	{"many dependencies", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"dependentRequired":{`, list(n, `"k§":["k¶"]`, ","), `}}`), `{}`
	}, 100_000},
	{"independent dependencies", none, func(n int) (compiler, string) {
		return ofSchema(`{"properties":{`, list(n, `"a§":{},"b§":{}`, ","), `},"dependentRequired":{`, list(n, `"a§":["b§"]`, ","), `}}`), `{"a499":1,"b499":1}`
	}, -500},
	{"a condition for each kind", none, func(n int) (compiler, string) {
		return ofSchema(`{"type":"object","required":["kind"],"properties":{"kind":{"enum":[`, list(n, `"k§"`, ","), `]}},"allOf":[`,
			list(n, `{"if":{"properties":{"kind":{"const":"k§"}}},"then":{"required":["v§"]}}`, ","), `]}`), `{"kind":"k499","v499":1}`
	}, -500},
	{"alternatives all along", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"type":"array","anyOf":[`, list(n, `{"maxItems":1000§}`, ","), `]}`), "[" + times("1,", 1000) + "1]"
	}, 40_000},
	{"long constant", none, func(n int) (compiler, string) {
		return ofSchema(`{"const":"`, times("a", n), `"}`), `"` + times("a", n) + `"`
	}, 15_000_000},
	{"many key patterns", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"patternProperties":{`, list(n, `"k§x":{"const":§}`, ","), `}}`), `{}`
	}, 10_000},
	{"enum under many patterns", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"enum":[`, list(n, `"v§"`, ","), `],"allOf":[`, list(1000, `{"pattern":"v|§"}`, ","), `]}`), `"v1"`
	}, 200_000},
	{"many live strings", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"anyOf":[`, list(n, `{"type":"array","items":{"maxLength":¶}}`, ","), `]}`), `["a"]`
	}, 50_000},
	{"alternatives at each level", "Alternatives", func(n int) (compiler, string) {
		return ofSchema(`{"anyOf":[`, list(n, `{"maxItems":¶,"items":{"$ref":"#"}}`, ","), `]}`), times("[", 1000)
	}, 10_000},

	{"enum in every member", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"properties":{`, list(1000, `"k§":{"$ref":"#/$defs/e","minLength":1}`, ","), `},"$defs":{"e":{"enum":[`, list(n, `"v§"`, ","), `]}}}`), `{"k1":"v1"}`
	}, 200_000},
	{"numbers in every member", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"properties":{`, list(1000, `"k§":{"$ref":"#/$defs/e","minimum":§}`, ","), `},"$defs":{"e":{"enum":[`, list(n, `§`, ","), `]}}}`), `{"k1":1}`
	}, 200_000},
	{"excluded enum", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"not":{"enum":[`, list(n, `"v§"`, ","), `]}}`), `"v"`
	}, 900_000},
	{"oneOf of patterns", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"oneOf":[`, list(n, `{"pattern":"a§b"}`, ","), `]}`), `"a1b"`
	}, 5000},
	{"unevaluated products", "Work", func(n int) (compiler, string) {
		return chain(n, `{"anyOf":[@,{"properties":{"a§":{}},"allOf":[@]}],"unevaluatedProperties":false}`, `{}`), `{}`
	}, -100},
	{"negated tuples", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"not":{"prefixItems":[`, list(n, `{"const":§}`, ","), `]}}`), `[1]`
	}, 100_000},
	{"many keys to choose from", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"type":"object","minProperties":500,"properties":{`, list(n, `"§":{}`, ","), `},"additionalProperties":false}`), "{" + list(500, `"§":1`, ",") + "}"
	}, 100_000},
	{"constant of many members", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"const":{`, list(n, `"§":§`, ","), `}}`), "{" + list(n, `"§":§`, ",") + "}"
	}, 200_000},
	{"enum of many unlike objects", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"enum":[`, list(n, `{"id":§,"next":¶}`, ","), `]}`), `{"id":77,"next":78}`
	}, 105_000},
	{"enum of deep and long constants", none, func(n int) (compiler, string) {
		return ofSchema(`{"enum":[`, list(2, times("[", 1900)+`"`+times("a", n)+`§"`+times("]", 1900), ","), `]}`),
			times("[", 1900) + `"` + times("a", n) + `1"` + times("]", 1900)
	}, 5_000_000},
	{"many live patterns", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"anyOf":[`, list(n, `{"type":"array","items":{"type":"string","pattern":"^([a-z]|[ A-Z][a-z]|§)*$"}}`, ","), `]}`), `["ab"]`
	}, 5000},
	{"many live lengths", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"anyOf":[`, list(n, `{"type":"array","items":{"type":"string","minLength":¶,"pattern":"^(..)*$"}}`, ","), `]}`), `["ab"]`
	}, 5000},
	{"many deep schemas", "Alternatives", func(n int) (compiler, string) {
		return ofLark("start: ", list(n, `%json {"anyOf":[`+list(50, `{"maxItems":¶,"items":{"$ref":"#"}}`, ",")+`]}`, "|")), times("[", 1900)
	}, 1000},
	{"many schemas in a row", none, func(n int) (compiler, string) {
		return ofLark("start: ", times(`%json {"minItems":5000,"type":"array"} `, n)), times("["+times("1,", 4999)+"1]", n)
	}, 500},

	// Containers that are judged as a whole.
	{"unique at each level", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"uniqueItems":true,"items":{"$ref":"#"}}`), times("[", 1900) + list(n, "§", ",") + times("]", 1900)
	}, 20_000},
	{"checks at each level", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"allOf":[{"contains":{}},{"contains":{"not":{"type":"null"}}}],"items":{"$ref":"#"}}`), times("[", 1900) + list(n, "§", ",") + times("]", 1900)
	}, 20_000},
	{"unique item of many values", "Elements", func(n int) (compiler, string) { return ofSchema(`{"uniqueItems":true}`), "[[" + times("0,", n) + "0]]" }, 2_000_000},

	// Numbers and counts.
	{"huge exponent", "Digits", func(int) (compiler, string) { return ofSchema(`{"maximum":1e999999999}`), "1" }, -1},
	{"many wide numbers", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"anyOf":[`, list(n, `{"type":"number","multipleOf":¶7e-990,"maximum":9e998}`, ","), `]}`), "0"
	}, 40_000},
	{"many wide steps", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"type":"number","anyOf":[`, list(n, `{"multipleOf":0.`+times("3", 990)+`§7,"minimum":1e998}`, ","), `]}`), "777"
	}, 2000},
	{"enum of wide numbers", none, func(n int) (compiler, string) { return ofSchema(`{"enum":[`, list(n, `¶e990`, ","), `]}`), "1e+990" }, 100_000},
	{"tiny step", "Digits", func(int) (compiler, string) { return ofSchema(`{"multipleOf":1e-999999999}`), "1" }, -1},
	{"huge constant", "Digits", func(int) (compiler, string) { return ofSchema(`{"const":[1e999999999]}`), "1" }, -1},
	{"wide numbers", none, func(n int) (compiler, string) {
		return ofSchema(`{"multipleOf":7e-999,"minimum":1e998,"maximum":9e998}`), "7" + times("0", 998)
	}, -1},
	{"common multiple", "Digits", func(n int) (compiler, string) {
		return ofSchema(`{"allOf":[`, list(n, `{"multipleOf":1`+times("0", 90)+`§1}`, ","), `]}`), "0"
	}, -1000},
	{"many excluded steps", "Work", func(n int) (compiler, string) {
		return ofSchema(`{"type":"integer","allOf":[`, list(n, `{"not":{"multipleOf":1§}}`, ","), `]}`), "1"
	}, 20_000},
	{"huge least count", fixed, func(int) (compiler, string) { return ofSchema(`{"minItems":1000000000000}`), "[]" }, -1},
	{"huge greatest counts", none, func(int) (compiler, string) {
		return ofSchema(`{"maxItems":1e12,"maxLength":1e999999999,"maxProperties":1e12,"contains":{},"maxContains":1e12}`), "[1]"
	}, -1},
	{"large least counts", none, func(int) (compiler, string) {
		return ofSchema(`{"minItems":2e9,"uniqueItems":true,"minLength":2e9,"pattern":"^(ab)*$","minProperties":2e9}`), "1"
	}, -1},
	{"huge count in a pattern", fixed, func(int) (compiler, string) { return ofSchema(`{"pattern":"^a{1000000000000}$"}`), `"a"` }, -1},
	{"huge nested counts", fixed, func(int) (compiler, string) { return ofRegexp(`(a{100000}){100000}`), "a" }, -1},
	{"huge count in GBNF", fixed, func(int) (compiler, string) { return ofGBNF(`root ::= "a"{1000000000000}`), "a" }, -1},
	{"large count of a rule", "Elements", func(int) (compiler, string) { return ofGBNF("root ::= r{2000000000}\nr ::= \"a\" r?"), "a" }, -1},
	{"nested counts", fixed, func(int) (compiler, string) { return ofGBNF(`root ::= (("a"{2000}){2000}){2000}`), "a" }, -1},
	{"nested optional counts", "AutomatonBytes", func(n int) (compiler, string) {
		return ofSchema(`{"pattern":"^`, times("(", 8), "a", times("{0,50}b?)", 8), `$"}`), `"` + times("a", n) + `"`
	}, 100_000},
	{"nested stars", none, func(n int) (compiler, string) { return ofRegexp(times("(", n), "a", times("*)", n)), times("a", 1000) }, -30},
	{"cycles of prime lengths", "AutomatonBytes", func(int) (compiler, string) {
		var cycles []string
		for i, p := range []int{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31} {
			cycles = append(cycles, fmt.Sprintf("%c(x{%d})*", 'a'+i, 2*p))
		}
		return ofSchema(`{"minLength":2000000000,"maxLength":2000000000,"pattern":"^(`, strings.Join(cycles, "|"), `)$"}`), `"a"`
	}, -1},

	// Automata.
	{"exponential pattern", "AutomatonBytes", func(n int) (compiler, string) {
		return ofSchema(`{"pattern":"^[ab]*a[ab]{4000}$"}`), `"` + noise(n) + `"`
	}, 1_000_000},
	{"exponential regexp", "AutomatonBytes", func(n int) (compiler, string) { return ofRegexp(`[ab]*a[ab]{1000}`), noise(n) }, 1_000_000},
	{"exponential masks", "AutomatonBytes", func(n int) (compiler, string) {
		return ofSchema(`{"pattern":"^(?=.*[a-m].{30}$)(?=.*[aeiou].{29}$)(?=.*[e-t].{28}$)"}`), `"` + strings.ReplaceAll(noise(n), "b", "z") + `"`
	}, 1_000_000},
	{"exponential intersection", "AutomatonBytes", func(int) (compiler, string) {
		return ofSchema(`{"allOf":[{"pattern":"^[ab]*a[ab]{40}$"},{"pattern":"^[ab]*b[ab]{40}$"}]}`), `"a"`
	}, -1},
	{"many lookaheads", "AutomatonBytes", func(n int) (compiler, string) {
		return ofSchema(`{"pattern":"x`, list(n, `(?=.*a§|.*b§)`, ""), `"}`), `"x"`
	}, -100},
	{"many large automata", "AutomatonBytes", func(n int) (compiler, string) {
		return ofSchema(`{"type":"array","minItems":1000,"prefixItems":[`, list(n, `{"type":"string","pattern":"^(?!b)§a{20000}\\b"}`, ","), `]}`), `["1"]`
	}, -1000},
	{"large alphabet", "AutomatonBytes", func(n int) (compiler, string) {
		var classes strings.Builder
		for i := range rune(n) {
			classes.WriteString("[^" + string(0x10000+2*i) + "]")
		}
		return ofRegexp(classes.String()), "a"
	}, 100_000},

	{"many patterns in a rule", none, func(n int) (compiler, string) { return ofLark("start: (", list(n, `/[a-z]+§/`, "|"), ")+"), "a1" }, 10_000},
	{"nested Lark grammars", "Depth", func(n int) (compiler, string) { return ofLark(times("start: %lark {", n)), "" }, 200_000},
	{"many references", "Elements", func(n int) (compiler, string) { return ofLark(`a: "a"`, "\nstart:", times(" a", n)), "a" }, 7_000_000},
	{"endless template", "Elements", func(int) (compiler, string) { return ofLark("start: a{\"a\"}\na{x}: x | a{(x x)}"), "a" }, 1},
	{"endless parameter", "Elements", func(int) (compiler, string) { return ofLark("start: a::0\na::_: \"a\" | a::incr(_)"), "a" }, 1},
	{"negation with many states", "AutomatonBytes", func(n int) (compiler, string) {
		return ofLark("start: A\n", `A: ~/.*a`, times(".", n), `/ "b"`), "b"
	}, -40},
	{"lazy rounds", "Elements", func(n int) (compiler, string) { return ofLark(fmt.Sprintf(`start: /(a*?b){%d}/`, n)), "b" }, 10_000_000},
	{"far lookbehind", "Elements", func(n int) (compiler, string) {
		return ofLark(`start: /[ab]*/ /(?<=a`, times(".", n), `)c/`), "a"
	}, -12},
	{"many lookaheads in Lark", "Elements", func(n int) (compiler, string) {
		return ofLark("start: (", list(n, `/[ab](?!.*§;)/`, "|"), ")+"), "a"
	}, -100},
	{"many rivals", "Elements", func(n int) (compiler, string) {
		return ofLark("start: (", list(n, `a§ | /.§/`, "|"), ")*\n", list(n, `a§[suffix="<§>"]: /.*/`, "\n")), "a"
	}, -900},
	{"many substrings", "Elements", func(n int) (compiler, string) {
		return ofLark(`start: %regex {"substring_chars": "`, list(n, "§", " "), `"}`), "1"
	}, 200_000},
	{"many comments", "Elements", func(n int) (compiler, string) {
		return ofLark("start: ", list(n, `"\n§"`, "|"), "\n", list(n, `%ignore /#§.*/`, "\n")), "\n1"
	}, 5000},
	{"growing completion", none, func(n int) (compiler, string) {
		return ofGBNF("root ::= r0 | \"x\" r0\n", list(n, `r§ ::= r¶ r¶ | "" | "b"`, "\n"), fmt.Sprintf("\nr%d ::= \"a\"", n)), "x"
	}, -100},

	// Ambiguity.
	{"ambiguous sums", "Work", func(n int) (compiler, string) { return ofGBNF(`root ::= root "+" root "+" root | "1"`), times("1+", n) }, 100_000},
	{"ambiguous triples", "Work", func(n int) (compiler, string) { return ofGBNF(`root ::= root root root | .`), times("a", n) }, 100_000},
	{"palindromes", "Work", func(n int) (compiler, string) { return ofGBNF(`root ::= "a" root "a" | ""`), times("a", n) }, 200_000},
	{"dangling ends", "Work", func(n int) (compiler, string) { return ofGBNF(`root ::= "a" root "b"? | ""`), times("a", n) }, 200_000},
	{"ambiguous and padded", "Work", func(n int) (compiler, string) {
		return ofGBNF(`root ::= root root root | "a" | "`, times("b", n), `"`), times("a", n)
	}, 1_000_000},
	{"wide and deep", "Alternatives", func(n int) (compiler, string) {
		return ofGBNF(`root ::= "(" (`, list(n, `root "§"`, "|"), `) | "x"`), times("(", 10_000)
	}, 50_000},
	{"long equal items near their end", "Work", func(n int) (compiler, string) {
		return ofSchema(fmt.Sprintf(`{"uniqueItems":true,"items":{"pattern":"^a*$","maxLength":%d}}`, n+1)), `["` + times("a", n) + `","` + times("a", n) + `a"]`
	}, 1_000_000},
}
