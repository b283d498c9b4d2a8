package constraint_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

// A replay takes the tokens of one text again and again.
type replay struct {
	matcher *constraint.Matcher
	mask    constraint.Mask
	tokens  []int
}

var llama3IDs = sync.OnceValue(func() map[string]int {
	v, _ := fixture.Llama3()
	ids := map[string]int{}
	for token := range v.Len() {
		ids[string(v.Piece(token))] = token
	}
	return ids
})

// newReplay cuts the text into the longest tokens that fit.
func newReplay(t testing.TB, schema, text string) *replay {
	v := llama3(t)
	r := &replay{matcher: start(t, schemaGrammar(t, schema), v), mask: v.NewMask(), tokens: longestTokens(text)}
	require.NoError(t, r.run())
	return r
}

func (r *replay) run() error {
	if err := r.advance(); err != nil {
		return err
	}
	return r.matcher.Rollback(len(r.tokens))
}

func (r *replay) advance() error {
	for _, token := range r.tokens {
		if err := r.matcher.Fill(r.mask); err != nil {
			return err
		}
		if err := r.matcher.Accept(token); err != nil {
			return err
		}
	}
	return nil
}

func TestSteadyStepsDoNotAllocate(t *testing.T) {
	if raceDetector || *noCache {
		t.Skip("no step is steady where pools or caches drop what they are given")
	}
	cases := map[string]string{
		`{"items":{"type":"object","patternProperties":{"^x-":{"type":"string"}},"properties":{
		  "id":{"type":"integer","minimum":1,"maximum":500},"at":{"format":"date-time"},"kind":{"enum":["a","b"]},
		  "price":{"type":"number","exclusiveMinimum":0},"tags":{"items":{"type":["string","number"],"maxLength":9},"uniqueItems":true},
		  "to":{"oneOf":[{"required":["a"]},{"required":["b"]}]}}}}`: `[{"id": 412, "at": "2024-02-29T10:00:00Z", "kind": "b", "price": 12.5e1,
		  "tags": ["é", "a\nb"], "to": {"b": null}, "x-y": "z", "other": [true]}, {}]`,
	}
	schema, text := wideObject(100)
	cases[schema] = text
	for schema, text := range cases {
		r := newReplay(t, schema, text)
		assert.Zero(t, testing.AllocsPerRun(20, func() { _ = r.run() }))
	}
}

// BenchmarkScale shows how a step's time changes when one thing grows tenfold.
func BenchmarkScale(b *testing.B) {
	const record = `{"name": "Ada Lovelace", "born": 1815}`
	records := func(n int) string { return "[" + strings.Repeat(record+", ", n) + record + "]" }
	for _, c := range []struct {
		name  string
		usual int
		make  func(n int) (schema, text string)
	}{
		{"text", 100, func(n int) (string, string) { return `{"items":{"required":["name"]}}`, records(n) }},
		{"maxLength", 7000, func(n int) (string, string) {
			return fmt.Sprintf(`{"items":{"properties":{"name":{"maxLength":%d}}}}`, n), records(10)
		}},
		{"maxItems", 1000, func(n int) (string, string) { return fmt.Sprintf(`{"maxItems":%d}`, n), records(10) }},
		{"enum", 2000, func(n int) (string, string) {
			_, text := wideObject(n)
			names := strings.Split(strings.ReplaceAll(text[1:len(text)-1], ":null", ""), ", ")
			return `{"items":{"enum":[` + strings.Join(names, ",") + `]}}`, "[" + strings.Join(names[:100], ", ") + "]"
		}},
		{"object", 100, wideObject},
	} {
		for _, n := range []int{c.usual, 10 * c.usual} {
			b.Run(fmt.Sprint(c.name, "=", n), func(b *testing.B) {
				schema, text := c.make(n)
				r := newReplay(b, schema, text)
				for b.Loop() {
					_ = r.run()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(r.tokens)), "ns/step")
			})
		}
	}
}

// BenchmarkLongArray compares the steps of an array's first tenth with those of its last.
func BenchmarkLongArray(b *testing.B) {
	const items = 5000
	for _, c := range []struct{ name, schema, item string }{
		{"unique integers of an enum", `"uniqueItems":true,"items":{"enum":[` + list(100_000, "§", ",") + `]}`, `§`},
		{"unique integers of a range", `"uniqueItems":true,"items":{"type":"integer","minimum":0,"maximum":100000}`, `§`},
		{"unique short strings", `"uniqueItems":true,"items":{"type":"string","maxLength":12}`, `"item §"`},
		{"unique strings of a pattern", `"uniqueItems":true,"items":{"type":"string","pattern":"^[a-z]+ \\d{1,5}$"}`, `"item §"`},
		{"a wide oneOf", `"items":{"oneOf":[` + list(1000, `{"type":"object","properties":{"is":{"const":§},"k§":{}},"required":["is"]}`, ",") + `]}`, `{"is":7,"k7":§}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			v, tokens := llama3(b), longestTokens("["+list(items, c.item, ",")+"]")
			var times [10]time.Duration
			for b.Loop() {
				r := replay{matcher: startWithin(b, schemaGrammar(b, `{"type":"array",`+c.schema+`}`), v, 0), mask: v.NewMask()}
				for i := range times {
					r.tokens = tokens[i*len(tokens)/len(times) : (i+1)*len(tokens)/len(times)]
					started := time.Now()
					require.NoError(b, r.advance())
					times[i] += time.Since(started)
				}
			}
			steps := float64(b.N * len(tokens) / len(times))
			b.ReportMetric(float64(times[0].Microseconds())/steps, "µs/first-step")
			b.ReportMetric(float64(times[len(times)-1].Microseconds())/steps, "µs/last-step")
		})
	}
}

// BenchmarkShared gives each of the goroutines of -cpu a matcher of one constraint.
func BenchmarkShared(b *testing.B) {
	first := newReplay(b, `{"items":{"properties":{"id":{"type":"integer","maximum":999},"day":{"format":"date"}}}}`,
		`[{"id": 412, "day": "2024-02-29", "note": "Leaves on the line, again."}, {"id": 7}]`)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		r := replay{first.matcher.Clone(), llama3(b).NewMask(), first.tokens}
		for pb.Next() {
			_ = r.run()
		}
	})
	b.ReportMetric(float64(b.N*len(first.tokens))/b.Elapsed().Seconds(), "masks/s")
}

func BenchmarkApply(b *testing.B) {
	r, v := fixture.NewRandom(1), llama3(b)
	mask, logits := v.NewMask(), make([]float32, v.Len())
	for i := range mask {
		mask[i] = r.Uint32()
	}
	for b.Loop() {
		mask.Apply(logits)
	}
}

func BenchmarkParseVocabulary(b *testing.B) {
	path, err := fixture.Llama3File()
	require.NoError(b, err)
	data, err := os.ReadFile(path)
	require.NoError(b, err)
	for b.Loop() {
		_, err := constraint.ParseVocabulary(data)
		require.NoError(b, err)
	}
}
