package grammar_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

type limited func(grammar.Limits) (*grammar.Grammar, error)

func schemaUnder(source string, opts ...grammar.Option) limited {
	return func(l grammar.Limits) (*grammar.Grammar, error) {
		return grammar.JSONSchema([]byte(source), append(opts, grammar.WithLimits(l))...)
	}
}

func sourceUnder(compile func(string, ...grammar.Option) (*grammar.Grammar, error), source string) limited {
	return func(l grammar.Limits) (*grammar.Grammar, error) { return compile(source, grammar.WithLimits(l)) }
}

// check returns the error of compiling a grammar, or else that of checking a text.
func (compile limited) check(l grammar.Limits, text string) error {
	g, err := compile(l)
	if err != nil {
		return err
	}
	return g.Check(text)
}

func TestEachLimitCanBeSetForEachConstructor(t *testing.T) {
	word := grammar.Literal("abcdefghijklmnopqrstuvwxyz")
	spec := func(l grammar.Limits) (*grammar.Grammar, error) {
		return grammar.Spec(grammar.Catalog{Meta: []string{"none"}}, grammar.WithLimits(l))
	}
	loader := grammar.Loader(func(string) ([]byte, error) { return []byte(`{"title": "long enough"}`), nil })
	for i, c := range []struct {
		compile limited
		text    string
		limit   string
		value   int
	}{
		{schemaUnder(`{"type":"null"}`), "null", "Size", 14},
		{schemaUnder(`{"$ref":"b"}`, loader), "null", "Size", 30},
		{schemaUnder(`{"enum":[1,2,3]}`), "1", "Elements", 19},
		{schemaUnder(`{"items":{"items":{}}}`), "[]", "Depth", 2},
		{schemaUnder(`{"pattern":"(((a)))"}`), `"a"`, "Depth", 2},
		{schemaUnder(`{}`), "[[[]]]", "TextDepth", 2},
		{schemaUnder(`{"maximum":1000}`), "1", "Digits", 3},
		{schemaUnder(`{"pattern":"^a{99}"}`), `"` + strings.Repeat("a", 99) + `"`, "AutomatonBytes", 5000},
		{schemaUnder(`{"anyOf":[{"maxItems":1},{"maxItems":2},{"maxItems":3}]}`), "[]", "Alternatives", 2},
		{schemaUnder(`{"oneOf":[{"required":["a"]},{"required":["b"]},{"required":["c"]}]}`), `{"a":1}`, "Work", 10},
		{func(l grammar.Limits) (*grammar.Grammar, error) { return grammar.For[[][]bool](grammar.WithLimits(l)) }, "[[]]", "TextDepth", 1},
		{spec, `{"sim":"none"}`, "Size", 3},
		{spec, `{"sim":"none"}`, "Elements", 3},
		{sourceUnder(grammar.Regexp, `abc`), "abc", "Size", 2},
		{sourceUnder(grammar.Regexp, `(((a)))`), "a", "Depth", 2},
		{sourceUnder(grammar.Regexp, `a{0,99}`), strings.Repeat("a", 99), "AutomatonBytes", 5000},
		{sourceUnder(grammar.GBNF, `root ::= "a"`), "a", "Size", 11},
		{sourceUnder(grammar.GBNF, `root ::= ((("a")))`), "a", "Depth", 2},
		{sourceUnder(grammar.GBNF, `root ::= "a" | "b" | "c"`), "a", "Alternatives", 2},
		{sourceUnder(grammar.GBNF, `root ::= root root root | "a"`), strings.Repeat("a", 31), "Work", 200},
		{sourceUnder(grammar.Lark, `start: "a"`), "a", "Elements", 5},
		{sourceUnder(grammar.Lark, `start: %json {}`), "[[]]", "TextDepth", 1},
		{func(l grammar.Limits) (*grammar.Grammar, error) { return grammar.ComposeWith(l, word) }, "abcdefghijklmnopqrstuvwxyz", "Elements", 20},
		{func(l grammar.Limits) (*grammar.Grammar, error) {
			return grammar.Reasoning(".", 5, word, grammar.WithLimits(l))
		}, ".abcdefghijklmnopqrstuvwxyz", "Elements", 20},
	} {
		var limits grammar.Limits
		*map[string]*int{
			"Size": &limits.Size, "Elements": &limits.Elements, "Depth": &limits.Depth, "TextDepth": &limits.TextDepth, "Digits": &limits.Digits,
			"AutomatonBytes": &limits.AutomatonBytes, "Alternatives": &limits.Alternatives, "Work": &limits.Work,
		}[c.limit] = c.value
		for range 3 { // what other grammars have built makes no difference
			assert.NoError(t, c.compile.check(grammar.Limits{}, c.text), i)
			err := c.compile.check(limits, c.text)
			passed, ok := errors.AsType[*grammar.LimitError](err)
			require.True(t, ok, "case %d: %v", i, err)
			assert.Equal(t, []any{c.limit, c.value}, []any{passed.Limit, passed.Value}, i)
			assert.ErrorIs(t, err, grammar.ErrLimit)
			assert.ErrorContains(t, err, fmt.Sprintf("(Limits.%s is %d)", c.limit, c.value))
		}
		assert.EqualError(t, c.compile.check(grammar.Limits{Work: -1}, ""), "grammar: the limit Work is -1, and must be from 0 to 1073741824")
		assert.EqualError(t, c.compile.check(grammar.Limits{Depth: 10_001}, ""), "grammar: the limit Depth is 10001, and must be from 0 to 10000")
	}
}

func TestAPassedLimitSpoilsNoOtherGoroutinesText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(n int) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = "ab"[random.IntN(2)]
		}
		return `"` + string(text) + "a" + strings.Repeat("b", 30) + `"`
	}
	g, err := schemaUnder(`{"pattern":"^[ab]*a[ab]{30}$"}`)(grammar.Limits{AutomatonBytes: 1 << 20})
	require.NoError(t, err)
	for range 5 {
		long, short := text(20_000), text(100)
		var both sync.WaitGroup
		both.Go(func() { assert.ErrorIs(t, g.Check(long), grammar.ErrLimit) })
		both.Go(func() { assert.NoError(t, g.Check(short)) })
		both.Wait()
		assert.NotErrorIs(t, g.Check(`"c"`), grammar.ErrLimit)

		// The text that met the limit can go on too, since the limit is on a step.
		s := g.Start()
		for rest := long; rest != ""; {
			n := s.Feed(rest)
			require.Positive(t, n)
			rest = rest[n:]
		}
		assert.Equal(t, grammar.Complete, s.Status())
	}
}

func TestASchemaOfEndlessFormsLivesOn(t *testing.T) {
	var patterns []string
	for _, letter := range "abcdefghijklmnop" {
		patterns = append(patterns, fmt.Sprintf(`"%c":{"properties":{"%[1]c":{"type":"integer"}}}`, letter))
	}
	g, err := schemaUnder(`{"patternProperties":{` + strings.Join(patterns, ",") + `}}`)(grammar.Limits{Work: 20_000})
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	// Each set of letters in a key has a form of its own, and together they take far more than Work.
	for range 3000 {
		key := "a"
		for range 8 {
			key += string(rune('a' + random.IntN(16)))
		}
		require.NoError(t, g.Check(`{"`+key+`":{"a":1}}`))
		require.Equal(t, grammar.Invalid, g.Status(`{"`+key+`":{"a":null}}`))
	}
}

// The stack is held to what Go allows on 32-bit platforms, which is a quarter of what it allows on others.
func TestRaisedLimitsDoNotOverflowTheStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(250_000_000))
	const deep, most = 9990, 1 << 30
	limits := grammar.Limits{Size: most, Elements: most, Depth: 10_000, TextDepth: 10_000, Digits: 100_000, AutomatonBytes: most, Alternatives: most, Work: most}
	nest := func(open, inside, closing string) string {
		return strings.Repeat(open, deep) + inside + strings.Repeat(closing, deep)
	}
	arrays := nest("[", "", "]")
	for i, c := range []struct {
		compile limited
		text    string
	}{
		{schemaUnder(nest(`{"not":`, `{}`, `}`)), "1"},
		{schemaUnder(nest(`{"type":"array","minItems":1,"items":`, `{"const":1}`, `}`)), nest("[", "1", "]")},
		{schemaUnder(`{"const":` + arrays + `}`), arrays},
		{schemaUnder(`{"uniqueItems":true}`), arrays},
		{schemaUnder(`{"allOf":[{"contains":{}},{"contains":{"$ref":"#/$defs/a"}}],"$defs":{"a":{"items":{"$ref":"#/$defs/a"}}}}`), arrays},
		{schemaUnder(`{"pattern":"` + nest("(?=", "a", ")") + `"}`), `"a"`},
		{schemaUnder(`{"pattern":"^` + nest("(a|", "b", ")") + `"}`), `"b"`},
		{sourceUnder(grammar.GBNF, "root ::= "+nest(`("a" `, "", ")")), nest("a", "", "")},
		{sourceUnder(grammar.Lark, "start: A\nA: "+nest(`("a" | `, `"b"`, ")")), "b"},
	} {
		assert.NoError(t, c.compile.check(limits, c.text), i)
		assert.ErrorIs(t, c.compile.check(grammar.Limits{}, c.text), grammar.ErrLimit, i)
	}

	// The chain is read from its end, a piece at a time, so that no one search sees how long it is.
	const length, piece = 120_000, 10_000
	var starts, links []string
	for i := range length {
		links = append(links, fmt.Sprintf(`"%d":{"$ref":"#/$defs/%d","type":"null"}`, i+1, i))
		if (i+1)%piece == 0 {
			starts = append(starts, fmt.Sprintf(`"p%d":{"$ref":"#/$defs/%d"}`, i, i+1))
		}
	}
	chain := schemaUnder(`{"properties":{` + strings.Join(starts, ",") + `},"$defs":{"0":{},` + strings.Join(links, ",") + `}}`)
	assert.ErrorContains(t, chain.check(limits, "{}"), "one within another (the limit is 50000)")
}

func TestMayDeadEndLeavesTextsTheirBudget(t *testing.T) {
	product := strings.Repeat(`{"anyOf":[{"minimum":1},{"maximum":9}]},`, 30)
	g, err := schemaUnder(`{"properties":{"easy":{"items":{"maximum":5}},"hard":{"items":{"allOf":[` + product + `{}]}}}}`)(grammar.Limits{Work: 10_000})
	require.NoError(t, err)
	assert.True(t, g.MayDeadEnd())
	assert.ErrorIs(t, g.Check(`{"hard":[1]}`), grammar.ErrLimit)
	assert.NoError(t, g.Check(`{"easy":[1]}`))
}

func TestARepeatedKeyHasItsPlace(t *testing.T) {
	for source, want := range map[string][2]string{
		`{"type":"null","type":"null"}`:                          {"type", "/type"},
		`{"properties":{"a/b":{},"a/b":{}}}`:                     {"properties", "/properties/a~1b"},
		`{"properties":{"items":{"minimum":1,"minimum":2}}}`:     {"minimum", "/properties/items/minimum"},
		`{"anyOf":[{},{"not":{"enum":[1],"enum":[2]}}]}`:         {"enum", "/anyOf/1/not/enum"},
		`{"items":{"const":{"properties":{"a":{"b":1,"b":2}}}}}`: {"const", "/items/const/properties/a/b"},
	} {
		_, err := grammar.JSONSchema([]byte(source))
		e, ok := errors.AsType[*grammar.SchemaError](err)
		require.True(t, ok, source)
		assert.Equal(t, want, [2]string{e.Keyword, e.Pointer}, source)
	}
}

func TestAnUnsatisfiableSchemaSaysWhatCannotMatch(t *testing.T) {
	_, err := grammar.JSONSchema([]byte(`false`))
	assert.EqualError(t, err, "grammar: schema: nothing can match the schema")
	_, err = grammar.JSONSchema([]byte(`{"type":"integer","minimum":2,"maximum":1}`))
	assert.EqualError(t, err, "grammar: schema: maximum at #/maximum: nothing can match the schema, since this keyword leaves no value")
}

func TestGuidanceBelowTheRootIsAWarning(t *testing.T) {
	const setting = `"x-guidance":{"whitespace_flexible":false}`
	g, err := grammar.Lark(`start: %json {` + setting + `,"items":{` + setting + `},"properties":{"x-guidance":{}}}`)
	require.NoError(t, err)
	require.Len(t, g.Warnings(), 1)
	assert.Equal(t, "/items/x-guidance", g.Warnings()[0].Pointer)
}

func TestStateTellsALimitFromAnInvalidByte(t *testing.T) {
	s := compile(t, `{}`, grammar.WithLimits(grammar.Limits{TextDepth: 2})).Start()
	assert.Equal(t, 2, s.Feed("[[x"))
	assert.NoError(t, s.Err())
	assert.False(t, s.Step('['))
	assert.ErrorIs(t, s.Clone().Err(), grammar.ErrLimit)
	assert.ErrorIs(t, s.Err(), grammar.ErrLimit)
	assert.NoError(t, new(grammar.State).Err())
}

func TestMessagesAreShort(t *testing.T) {
	long := strings.Repeat("k", 100_000)
	for i, err := range []error{
		schemaUnder(`{"const":"`+long+`"}`).check(grammar.Limits{}, "1"),
		schemaUnder(`{}`).check(grammar.Limits{}, `{"`+long+`":x`),
		schemaUnder(`{"properties":{"`+long+`":{"type":"`+long+`"}}}`).check(grammar.Limits{}, ""),
		sourceUnder(grammar.GBNF, "root ::= "+long).check(grammar.Limits{}, ""),
		new(grammar.SchemaError), new(grammar.SyntaxError), new(grammar.TextError), new(grammar.LimitError),
	} {
		assert.Less(t, len(err.Error()), 10_000, i)
	}
}

func TestWarningsOfAllSchemasAreBoundedTogether(t *testing.T) {
	schema := `%json {"properties":{"` + strings.Repeat("k", 10_000) + `":{"anyOf":[` + strings.Repeat(`{"format":"x"},`, 999) + `{}]}}} `
	g, err := grammar.Lark("start: " + strings.Repeat(schema, 5))
	require.NoError(t, err)
	warnings := g.Warnings()
	assert.InDelta(t, 1670, len(warnings), 10)
	assert.ErrorIs(t, warnings[len(warnings)-1], grammar.ErrLimit)
}

func TestConditionsHoldHoweverManyThereAre(t *testing.T) {
	var conditions []string
	for i := range 300 {
		conditions = append(conditions, fmt.Sprintf(`{"if":{"properties":{"kind":{"const":%d}}},"then":{"required":["v%[1]d"]}}`, i))
	}
	g := compile(t, `{"required":["kind"],"allOf":[`+strings.Join(conditions, ",")+`]}`)
	for i := 0; i < 300; i += 13 {
		assert.NoError(t, g.Check(fmt.Sprintf(`{"kind":%d,"v%[1]d":0}`, i)))
		assert.Equal(t, grammar.Invalid, g.Status(fmt.Sprintf(`{"kind":%d,"v%d":0}`, i, i+1)))
	}
}
