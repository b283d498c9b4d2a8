package translate_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/languages"
)

// A sample is a grammar with texts, which it may or may not allow.
type sample struct {
	name    string
	grammar *grammar.Grammar
	texts   []string
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func schema(source string, opts ...grammar.Option) *grammar.Grammar {
	return must(grammar.JSONSchema([]byte(source), opts...))
}

// textsUpTo lists all the texts of some characters.
func textsUpTo(length int, alphabet string) []string {
	texts := []string{""}
	for i := 0; len([]rune(texts[i])) < length; i++ {
		for _, r := range alphabet {
			texts = append(texts, texts[i]+string(r))
		}
	}
	return texts
}

// trickyChars are those that some engine escapes, or takes for the rest of an escape.
var trickyChars = []rune("\x00\x01\t\n\x1F \"#$&(-./09:AFZ[\\]^_`af{|~\x7F\u0080éÿ\u2028\uD7FF\uE000🦩\U0010FFFF")

// randomPattern returns one that Go and ECMAScript read alike, and the few characters that it is made of.
func randomPattern(r *rand.Rand) (pattern, alphabet string) {
	var chars []rune
	for _, i := range r.Perm(len(trickyChars))[:4] {
		chars = append(chars, trickyChars[i])
	}
	char := func() rune { return chars[r.IntN(len(chars))] }
	var expr func(depth int) string
	expr = func(depth int) string {
		switch n := r.IntN(8); {
		case depth > 0 && n < 2:
			return expr(depth-1) + expr(depth-1)
		case depth > 0 && n == 2:
			return "(" + expr(depth-1) + "|" + []string{"", expr(depth - 1)}[min(r.IntN(4), 1)] + ")"
		case depth > 0 && n < 5:
			return "(" + expr(depth-1) + ")" + []string{"*", "+", "?", "{2}", "{1,3}", "{2,}", "*?"}[r.IntN(7)]
		case n%2 == 0:
			return fmt.Sprintf(`\u{%X}`, char())
		}
		a, b := char(), char()
		return fmt.Sprintf(`[%s\u{%X}-\u{%X}\u{%X}]`, "^"[:r.IntN(4)/3], min(a, b), max(a, b), char())
	}
	return expr(3), string(chars)
}

func patternSamples(count int) (samples []sample) {
	for _, pattern := range []string{
		``, `^a+b?$`, `^a|b$|`, `(?i)ab*`, `[[:digit:]]{3}`, `\p{Lu}+`, `\Aa\z`, `(?P<n>a)1`, `[\w-.]+`, `a{,2}`, `b{0}a`, `.\n?`, `(?s).{2}`,
		`\d\W`, `(a*)*1`, `a\b.*`, `(?=.*1)[a-z1]+`, `(?!ab)\w+`, `(a|b1|1){1,500}`, `(\s|\S)É`,
	} {
		samples = append(samples, sample{pattern, must(grammar.Regexp(pattern)), textsUpTo(3, "abA1.\nÉ")})
	}
	r := rand.New(rand.NewPCG(1, 1))
	for len(samples) < count {
		pattern, alphabet := randomPattern(r)
		if g, err := grammar.Regexp(pattern); err == nil {
			samples = append(samples, sample{pattern, g, textsUpTo(3, alphabet+"5")})
		}
	}
	return samples
}

// randomGBNF is rich in left recursion and in rules that may be empty.
func randomGBNF(r *rand.Rand) string {
	names := []string{"root", "x", "y"}
	var expr func(depth int) string
	expr = func(depth int) string {
		switch n := r.IntN(9); {
		case depth > 0 && n < 3:
			return expr(depth-1) + " " + expr(depth-1)
		case depth > 0 && n == 3:
			return "(" + expr(depth-1) + " | " + expr(depth-1) + ")"
		case depth > 0 && n == 4:
			return "(" + expr(depth-1) + ")" + []string{"*", "+", "?", "{2}", "{0,2}"}[r.IntN(5)]
		case n%2 == 0:
			return names[r.IntN(len(names))]
		}
		return []string{`"a"`, `"b"`, `"ab"`, `[bc]`, `"c"`, `""`}[r.IntN(6)]
	}
	var source strings.Builder
	for _, name := range names {
		fmt.Fprintf(&source, "%s ::= %s | %s\n", name, expr(2), expr(2))
	}
	return source.String()
}

// ruleSamples can all be written exactly.
func ruleSamples(count int) (samples []sample) {
	until := must(grammar.Compose(grammar.Until("aab"), grammar.Choice(grammar.Literal("c"), grammar.FreeText("c", "ba"))))
	samples = append(samples, sample{"free text", until, textsUpTo(6, "abc")})
	for _, source := range []string{`root ::= . "\x41B"{,3}`, "root ::= word \"B\"\nword ::= [AB]+", `root ::= root "\n" root | [^\n]`} {
		samples = append(samples, sample{source, must(grammar.GBNF(source)), textsUpTo(5, "AB\n")})
	}
	r := rand.New(rand.NewPCG(2, 2))
	for len(samples) < count {
		source := randomGBNF(r)
		if g, err := grammar.GBNF(source); err == nil {
			samples = append(samples, sample{source, g, textsUpTo(4, "abc")})
		}
	}
	return samples
}

// writtenSamples are grammars as people write them, of every language but JSON Schema. Their
// JSON has its keys in the schema's order.
func writtenSamples(t *testing.T) (samples []sample) {
	for _, l := range languages.All() {
		samples = append(samples, sample{l.Name, must(l.Grammar()), l.Texts[:1]})
	}
	samples = append(samples, sample{
		"an ambiguous condition", must(grammar.GBNF(`root ::= root " OR " root | root " AND " root | "NOT " root | "(" root ")" | [a-z]+`)),
		[]string{"a" + strings.Repeat(" OR b AND NOT (c OR d)", 5), "a OR"},
	})
	syntaxes := map[string]languages.Syntax{"regex": languages.Regexp, "gbnf": languages.GBNF, "lark": languages.Lark}
	for _, file := range []string{"field-cases", "as-written", "xgrammar", "lark-verdicts"} {
		data, err := os.ReadFile("../../../../grammar/testdata/" + file + ".jsonl")
		require.NoError(t, err)
		for i, line := range slices.Collect(bytes.Lines(data)) {
			var c struct {
				Kind, Alphabet string
				Grammar, Tag   json.RawMessage
				Accept, Reject []string
			}
			if json.Unmarshal(line, &c) != nil {
				continue // its texts are lists of tokens
			}
			syntax, source, texts := syntaxes[c.Kind], string(c.Tag), slices.Concat(c.Accept, c.Reject)
			switch {
			case c.Tag != nil:
				syntax = languages.StructuralTag
			case json.Unmarshal(c.Grammar, &source) != nil || c.Kind == "jsonschema":
				continue
			case c.Alphabet != "":
				syntax, texts = languages.Lark, textsUpTo(3, c.Alphabet)
			}
			if g, err := syntax.Compile([]byte(source)); err == nil {
				samples = append(samples, sample{fmt.Sprint(file, ":", i+1), g, texts})
			}
		}
	}
	return samples
}
