package constraint_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

var quotingSchemas = []string{
	`{"type":"array","minItems":3,"items":{"type":"string","x-quote":true}}`,
	`{"type":"array","minItems":2,"items":{"type":"string","x-quote":true,"minLength":3,"maxLength":6}}`,
	`{"type":"array","minItems":4,"uniqueItems":true,"items":{"type":"string","x-quote":true,"maxLength":2}}`,
	`{"type":"array","minItems":2,"items":{"anyOf":[{"type":"string","x-quote":true,"pattern":"\\d"},{"enum":["a","b0"]}]}}`,
	`{"type":"array","minItems":2,"items":{"type":"string","x-quote":true,"pattern":"^\\S+\\s\\s\\S+$"}}`,
	`{"type":"object","minProperties":2,"propertyNames":{"x-quote":true,"maxLength":3},"properties":{"a":{"type":"null"}},"additionalProperties":{"x-quote":true}}`,
}

// quotingVocabulary adds to the awkward one tokens that are cut from quotations of a source.
func quotingVocabulary(t testing.TB, source string) *constraint.Vocabulary {
	r, awkward := fixture.NewRandom(5), awkwardVocabulary(t)
	var pieces []string
	for token := range 1000 {
		pieces = append(pieces, string(awkward.Piece(token)))
	}
	for range 1500 {
		text := jsonvalue.Spell(source)
		text = strings.NewReplacer(" ", r.Pick([]string{" ", " ", "  ", `\n`, "\u00a0", `\u0020`}), "/", r.Pick([]string{"/", `\/`})).Replace(text)
		from := r.IntN(len(text))
		piece := text[from:min(len(text), from+1+r.IntN(6))]
		pieces = append(pieces, r.Pick([]string{"", "", "", `"`, `","`})+piece+r.Pick([]string{"", "", `"`, `",`, `"]`, `":`}))
	}
	return vocabulary(t, pieces)
}

const awkwardSource = "a b/c \"é\" 1,000.5 a\\b 東京 ab a\n🦩 \x01 a/ b0 a a. a, a b aaa a-b 12 a"

func TestQuotationMasksEqualTheOracle(t *testing.T) {
	v := quotingVocabulary(t, awkwardSource)
	for _, schema := range quotingSchemas {
		for _, spelling := range []grammar.Option{nil, grammar.MinimalEscapes()} {
			g := schemaGrammar(t, schema, grammar.Source(awkwardSource), spelling, grammar.Compact())
			for seed := range uint64(12) {
				checkWalk(t, g, v, fixture.NewRandom(seed), 16)
			}
		}
	}
}

func TestMinimalEscapesMasksEqualTheOracle(t *testing.T) {
	v := quotingVocabulary(t, awkwardSource)
	for seed := range uint64(100) {
		r := fixture.NewRandom(seed)
		schema := `{"type":"object","additionalProperties":{"type":"array","items":` + r.Schema(1) + `}}`
		checkWalk(t, schemaGrammar(t, schema, grammar.MinimalEscapes()), v, r, 14)
	}
	for _, pattern := range []string{`^[\\x00-\\x1f/]+$`, `^[^\\n]{2,9}$`, `/`} {
		g := schemaGrammar(t, `{"type":"array","items":{"type":"string","pattern":"`+pattern+`"}}`, grammar.MinimalEscapes(), grammar.Compact())
		for seed := range uint64(10) {
			checkWalk(t, g, v, fixture.NewRandom(seed), 14)
		}
	}
}

func TestQuotationMasksOfARealVocabulary(t *testing.T) {
	const source, text = `He said: "Zoë's (東京) is open." It is. It is not.`, `["said: \"Zoë's (東京)", "It\nis."]`
	v := llama3(t)
	g := schemaGrammar(t, `{"items":{"x-quote":true}}`, grammar.Source(source), grammar.MinimalEscapes())
	m := start(t, g, v)
	for i := range len(text) {
		require.True(t, slices.Equal(fixture.NaiveMask(g, v, text[:i]), allowed(t, m, v)), "after %s", text[:i])
		require.NoError(t, m.Accept(llama3IDs()[text[i:i+1]]))
	}
}

func TestEveryQuotationHasACompletion(t *testing.T) {
	v := quotingVocabulary(t, awkwardSource)
	for _, schema := range quotingSchemas {
		g := schemaGrammar(t, schema, grammar.Source(awkwardSource), grammar.Compact())
		require.False(t, g.MayDeadEnd(), schema)
		for seed := range uint64(8) {
			m, r := start(t, g, v), fixture.NewRandom(seed)
			for step := 0; step < 12 && !m.Done(); step++ {
				tokens, err := m.Completion(200)
				require.NoError(t, err, schema)
				finished := m.Clone()
				for _, token := range tokens {
					require.NoError(t, finished.Accept(token))
				}
				require.True(t, finished.Complete())
				next := allowed(t, m, v)
				require.NoError(t, m.Accept(next[r.IntN(len(next))]))
			}
		}
	}
}

func TestTheRestOfAWordIsForced(t *testing.T) {
	g := schemaGrammar(t, `{"x-quote":true}`, grammar.Source("Zoë Zanzibar"), grammar.MinimalEscapes())
	assert.Equal(t, `nzibar"`, string(start(t, g, byteVocabulary(t), '"', 'Z', 'a').Forced()))
}

func TestGoroutinesShareASource(t *testing.T) {
	for _, schema := range quotingSchemas[3:5] {
		checkSharedByGoroutines(t, func() *grammar.Grammar { return schemaGrammar(t, schema, grammar.Source(awkwardSource)) })
	}
}

func TestSourcesStayOutOfTheSharedCaches(t *testing.T) {
	v := byteVocabulary(t)
	request := func(n int) {
		g := schemaGrammar(t, `{"x-quote":true,"pattern":"\\d"}`, grammar.Source(fmt.Sprint("order number ", n)))
		m := start(t, g, v)
		for _, b := range []byte(fmt.Sprintf(`"number %d`, n)) {
			require.NoError(t, m.Accept(int(b)))
			require.NotEmpty(t, allowed(t, m, v))
		}
	}
	if *noCache {
		t.Skip("nothing stays in the caches")
	}
	// What earlier tests have left would be dropped meanwhile.
	previous, err := constraint.SetCacheLimit(0)
	require.NoError(t, err)
	_, err = constraint.SetCacheLimit(previous)
	require.NoError(t, err)

	// The pattern is shared from its second use on.
	for n := range 3 {
		request(n)
	}
	before := cache.Used()
	for n := range 50 {
		request(n)
	}
	assert.Equal(t, before, cache.Used())
}

// prose writes about size bytes in which words have the frequencies of a natural language.
func prose(t testing.TB, size int) string {
	v, r := llama3(t), rand.New(rand.NewPCG(1, 0))
	var words []string
	for token := range v.Len() {
		word, ok := strings.CutPrefix(string(v.Piece(token)), " ")
		if ok && word != "" && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz") == "" {
			words = append(words, word)
		}
	}
	ranks := rand.NewZipf(r, 1.05, 2, uint64(len(words)-1))
	var text strings.Builder
	for n := 1; text.Len() < size; n++ {
		text.WriteString(words[ranks.Uint64()])
		switch {
		case n%60 == 0:
			fmt.Fprintf(&text, " %d-%02d-%02d.\n", 1900+r.IntN(200), 1+r.IntN(12), 1+r.IntN(28))
		case n%9 == 0:
			text.WriteString(", ")
		default:
			text.WriteString(" ")
		}
	}
	return text.String()
}

// longestTokens cuts a text into the longest of Llama 3's tokens that fit.
func longestTokens(text string) (tokens []int) {
	for text != "" {
		for n := min(len(text), 16); n > 0; n-- {
			if token, ok := llama3IDs()[text[:n]]; ok {
				tokens, text = append(tokens, token), text[n:]
				break
			}
		}
	}
	return tokens
}

// BenchmarkQuotation times a request: compiling, the first mask inside the string, which is then
// kept, and steps through passages from all over the source. A mask is timed once for a grammar, as
// it comes, so no step profits from an earlier round.
func BenchmarkQuotation(b *testing.B) {
	v := llama3(b)
	for _, size := range []int{500, 1 << 20} {
		source := prose(b, size)
		words := strings.Fields(source)
		for _, c := range []struct{ name, keywords string }{
			{"free", ``}, {"maxLength", `,"maxLength":60`}, {"class", `,"pattern":"^[\\w ,.-]{1,60}$"`},
			{"unanchored", `,"pattern":"\\d{4}"`}, {"date", `,"format":"date"`},
		} {
			compile := func() *grammar.Grammar {
				return schemaGrammar(b, `{"type":"string","x-quote":true`+c.keywords+`}`, grammar.Source(source), grammar.MinimalEscapes())
			}
			b.Run(fmt.Sprintf("%d/%s/compile", size, c.name), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					compile()
				}
			})
			b.Run(fmt.Sprintf("%d/%s/steps", size, c.name), func(b *testing.B) {
				const passages = 100
				g, r, mask := compile(), fixture.NewRandom(2), v.NewMask()
				var texts [][]int
				for len(texts) < passages {
					at := r.IntN(len(words))
					text := `"` + strings.TrimSuffix(strings.Join(words[at:min(len(words), at+1+r.IntN(8))], " "), ".")
					if g.IsPrefix(text) {
						texts = append(texts, longestTokens(text[1:]))
					}
				}
				var first time.Duration
				steps := 0
				for b.Loop() {
					b.StopTimer()
					m := start(b, compile(), v, llama3IDs()[`"`])
					began := time.Now()
					require.NoError(b, m.Fill(mask))
					first += time.Since(began)
					b.StartTimer()
					for _, tokens := range texts {
						for _, token := range tokens {
							if err := errors.Join(m.Fill(mask), m.Accept(token)); err != nil {
								b.Fatal(err)
							}
						}
						require.NoError(b, m.Rollback(len(tokens)))
						steps += len(tokens)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(steps), "ns/step")
				b.ReportMetric(float64(first.Nanoseconds())/float64(b.N), "ns/first")
			})
		}
	}
}
