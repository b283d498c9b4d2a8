package constraint_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func schemaGrammar(t testing.TB, schema string, opts ...grammar.Option) *grammar.Grammar {
	g, err := grammar.JSONSchema([]byte(schema), opts...)
	require.NoError(t, err)
	return g
}

// awkwardVocabulary has the single bytes, and then tokens cut at random from JSON
// texts: across values, inside escapes and characters, and through long gaps.
// Each caller gets its own, so that none finds its tables already built.
func awkwardVocabulary(t testing.TB) *constraint.Vocabulary { return vocabulary(t, awkwardPieces()) }

var awkwardPieces = sync.OnceValue(func() (pieces []string) {
	r := fixture.NewRandom(7)
	for b := range 256 {
		pieces = append(pieces, string([]byte{byte(b)}))
	}
	respell := []*strings.Replacer{
		strings.NewReplacer(),
		strings.NewReplacer(",", ", ", ":", ": "),
		strings.NewReplacer(",", " ,\n"+strings.Repeat(" ", 17), "}", "\t}"),
		strings.NewReplacer("b", `\u0062`, "é", `\u00E9`, "🦩", `\ud83e\udda9`, "c", `\/`, "0", "0.00e+1", "aaa", "a\u2028"),
	}
	for len(pieces) < 3000 {
		text := respell[r.IntN(len(respell))].Replace(r.Value(3))
		from := r.IntN(len(text))
		if piece := text[from:min(len(text), from+2+r.IntN(1+r.IntN(24)))]; !slices.Contains(pieces, piece) {
			pieces = append(pieces, piece)
		}
	}
	for n := range 200 {
		pieces = append(pieces, fmt.Sprint(n), fmt.Sprintf("%02d", n), strings.Repeat(" ", n%90), fmt.Sprintf("%c%c", 'a'+n%9, 'a'+n/9),
			strings.NewReplacer("0", "a", "1", "b").Replace(fmt.Sprintf("%b", n)))
	}
	return pieces
})

// checkWalk compares the masks of a random walk with the oracle, and returns how many it compared.
func checkWalk(t *testing.T, g *grammar.Grammar, v *constraint.Vocabulary, r fixture.Random, steps int) (masks int) {
	m, text, mask := start(t, g, v), "", v.NewMask()
	for masks < steps && !m.Done() {
		masks++
		want := fixture.NaiveMask(g, v, text)
		err := m.Fill(mask)
		if got := slices.Collect(mask.All); !slices.Equal(want, got) {
			for token := range v.Len() {
				require.Equal(t, slices.Contains(want, token), mask.Has(token), "%q after %q under %s", v.Piece(token), text, g.Schema())
			}
		}
		if len(want) == 0 {
			require.Equal(t, m.Complete(), err == nil)
			break
		}
		require.NoError(t, err)
		// Among a few tokens, one with a quote or punctuation makes for more structure.
		token := want[r.IntN(len(want))]
		for try := 0; try < 6 && !strings.ContainsAny(string(v.Piece(token)), `",:[{`); try++ {
			token = want[r.IntN(len(want))]
		}
		require.NoError(t, m.Accept(token))
		text += string(v.Piece(token))
	}
	return masks
}

// compiled reports whether a random schema gave a grammar. It may fail only by contradicting
// itself or by passing a limit.
func compiled(t testing.TB, err error) bool {
	if errors.Is(err, grammar.ErrUnsatisfiable) || errors.Is(err, grammar.ErrLimit) {
		return false
	}
	require.NoError(t, err)
	return true
}

func checkRandomSchema(t *testing.T, v *constraint.Vocabulary, seed uint64) (masks int) {
	r := fixture.NewRandom(seed)
	opts := [][]grammar.Option{nil, nil, {grammar.Compact()}, {grammar.DeclaredOrder()}, {grammar.ClosedObjects()}}
	schema := r.Schema(1 + r.IntN(2))
	if r.IntN(2) == 0 {
		schema = `{"type":"object","additionalProperties":{"type":"array","items":` + schema + `}}`
	}
	g, err := grammar.JSONSchema([]byte(schema), opts[r.IntN(len(opts))]...)
	if !compiled(t, err) {
		return 0
	}
	return checkWalk(t, g, v, r, 14)
}

func TestJSONMasksEqualTheOracle(t *testing.T) {
	t.Parallel()
	v := awkwardVocabulary(t)
	masks := 0
	for seed := range uint64(250) {
		masks += checkRandomSchema(t, v, seed)
	}
	assert.Greater(t, masks, 2000)
}

func FuzzJSONMasksEqualTheOracle(f *testing.F) {
	v := awkwardVocabulary(f)
	f.Add(uint64(1) << 40)
	f.Fuzz(func(t *testing.T, seed uint64) { checkRandomSchema(t, v, seed) })
}

// everydaySchemas reach the tables that only a real vocabulary fills.
var everydaySchemas = map[string]string{
	`{"type":"object","properties":{"name":{"type":"string","maxLength":30},"age":{"type":"integer","minimum":0,"maximum":130},
	  "tags":{"type":"array","items":{"enum":["a.","b-c"]},"uniqueItems":true},"n.":{"type":"number"}},"required":["name"]}`: `{"name": "Zoë \"Z\"", "age": 13, "tags": ["a.", "b-c"], "n.": 1.5e3, "x": {}}`,
	`{"type":"array","prefixItems":[{"format":"email"},{"format":"date"},{"pattern":"^[\\w -]{1,40}$"},{"pattern":"^\\S+\\.go$","maxLength":40},
	  {"pattern":"^.*$","minLength":3}],"items":{"type":"string"}}`: `["jo@ex.org","2024-02-29","a b-c","x/é.go","any."]`,
	`{"patternProperties":{"^[a-z_]+$":{"type":"integer","multipleOf":7}},"additionalProperties":false}`: `{"ab_":14,"ab":-7}`,
}

func TestRealVocabulariesGiveTheOracleMasks(t *testing.T) {
	t.Parallel()
	sentencePiece, err := fixture.SentencePiece(awkwardVocabulary(t), 4000)
	require.NoError(t, err)
	for _, v := range []*constraint.Vocabulary{llama3(t), sentencePiece} {
		byteTokens := map[byte]int{}
		for token := range 256 {
			byteTokens[v.Piece(token)[0]] = token
		}
		for schema, text := range everydaySchemas {
			g := schemaGrammar(t, schema)
			m := start(t, g, v)
			for i := range len(text) {
				require.True(t, slices.Equal(fixture.NaiveMask(g, v, text[:i]), allowed(t, m, v)), "after %s", text[:i])
				require.NoError(t, m.Accept(byteTokens[text[i]]))
			}
			assert.True(t, m.Done())
		}
	}
}

// wideObject has n keys that share their starts, and a text with all of them.
func wideObject(n int) (schema, text string) {
	var properties, members []string
	for _, i := range fixture.NewRandom(3).Perm(n) {
		key := fmt.Sprintf(`"%s%d."`, []string{"a", "ab", "name_", "é"}[i%4], i)
		properties, members = append(properties, key+`:{"type":"null"}`), append(members, key+":null")
	}
	return `{"type":"object","additionalProperties":false,"properties":{` + strings.Join(properties, ",") + "}}",
		"{" + strings.Join(members, ", ") + "}"
}

func TestManyNamesGiveTheOracleMasks(t *testing.T) {
	t.Parallel()
	v := awkwardVocabulary(t)
	object, text := wideObject(150)
	enum := `{"items":{"enum":[` + strings.ReplaceAll(text[1:len(text)-1], ":null", "") + `]}}`
	tight := `{"maxProperties":4,"required":["a0.","ab1."],` + object[1:]
	masks := 0
	for seed, schema := range []string{enum, tight, tight, `{"type":"array","items":` + object + `}`} {
		masks += checkWalk(t, schemaGrammar(t, schema), v, fixture.NewRandom(uint64(seed)), 150)
	}
	assert.Greater(t, masks, 60)
	for _, opts := range [][]grammar.Option{nil, {grammar.DeclaredOrder()}} {
		g := schemaGrammar(t, object, opts...)
		m := start(t, g, v)
		for i := range len(text) {
			require.NoError(t, m.Accept(int(text[i])))
			require.True(t, slices.Equal(fixture.NaiveMask(g, v, text[:i+1]), allowed(t, m, v)), text[:i+1])
		}
		require.NoError(t, m.Rollback(len(text)-2))
		assert.Equal(t, fixture.NaiveMask(g, v, text[:2]), allowed(t, m, v))
	}
}

func TestSmallestCacheGivesTheSameMasks(t *testing.T) {
	previous, err := constraint.SetCacheLimit(0)
	require.NoError(t, err)
	defer constraint.SetCacheLimit(previous)
	v := awkwardVocabulary(t)
	masks := 0
	for seed := range uint64(60) {
		masks += checkRandomSchema(t, v, seed)
	}
	assert.Greater(t, masks, 430)
	assert.Zero(t, cache.Used())
	_, err = constraint.SetCacheLimit(-1)
	assert.ErrorContains(t, err, "negative")
}

func TestGoroutinesShareALazySchema(t *testing.T) {
	for schema := range everydaySchemas {
		checkSharedByGoroutines(t, func() *grammar.Grammar { return schemaGrammar(t, schema) })
	}
}

func TestNumberIsCompleteBeforeItIsDone(t *testing.T) {
	v := vocabulary(t, []string{"1", ".", " ", ""}, 3)
	m := start(t, schemaGrammar(t, `{"type":"number"}`), v, 0)
	assert.True(t, m.Complete())
	assert.False(t, m.Done())
	assert.Equal(t, []int{0, 1, 3}, allowed(t, m, v))
	require.NoError(t, m.Accept(3))
	assert.True(t, m.Done())
	assert.Equal(t, []int{3}, allowed(t, m, v))
	assert.ErrorIs(t, m.Accept(0), constraint.ErrRefused)
}

func TestCapsHoldAcrossTokens(t *testing.T) {
	v := vocabulary(t, []string{"[", "[4.", "   ", "000", "]"})
	for _, tokens := range [][2]int{{0, 2}, {1, 3}} {
		m, count := start(t, schemaGrammar(t, `{"type":"array"}`), v, tokens[0]), 0
		for ; count < 1000 && slices.Contains(allowed(t, m, v), tokens[1]); count++ {
			require.NoError(t, m.Accept(tokens[1]))
		}
		assert.InDelta(t, 30, count, 10)
		assert.NoError(t, m.Accept(4))
	}
}

func TestPassedLimitIsNoDeadEnd(t *testing.T) {
	v := vocabulary(t, []string{"["})
	m := start(t, schemaGrammar(t, `true`), v, slices.Repeat([]int{0}, 2000)...)
	assert.ErrorIs(t, m.Fill(v.NewMask()), grammar.ErrLimit)
	assert.ErrorIs(t, m.Accept(0), grammar.ErrLimit)
}

func TestRollbackForgetsKeysAndItems(t *testing.T) {
	v := vocabulary(t, []string{`{"x":[`, `1,`, `2]`, `,"a":0`, `,"y":0`, `}`})
	m := start(t, schemaGrammar(t, `{"properties":{"a":true},"additionalProperties":{"uniqueItems":true}}`), v, 0, 1, 2, 3, 4)
	clone := m.Clone()
	assert.Equal(t, []int{5}, allowed(t, m, v))
	require.NoError(t, m.Rollback(2))
	assert.Equal(t, []int{3, 4, 5}, allowed(t, m, v))
	require.NoError(t, m.Rollback(1))
	assert.NotContains(t, allowed(t, m, v), 1)
	require.NoError(t, m.Rollback(1))
	assert.Contains(t, allowed(t, m, v), 1)
	assert.Equal(t, []int{5}, allowed(t, clone, v))
}

func TestTokenThatHoldsAKeyTwice(t *testing.T) {
	g := schemaGrammar(t, `{"propertyNames":{"pattern":"^[ab]$"}}`)
	v := vocabulary(t, []string{`{"`, `a":1,"a`, `a":1,"b`, `a":1,"b":2,`})
	assert.Equal(t, []int{2}, allowed(t, start(t, g, v, 0), v))
}
