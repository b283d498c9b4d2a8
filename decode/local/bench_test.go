package local

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
)

var benchModel = flag.String("model", "HuggingFaceTB/SmolLM2-360M-Instruct", "the `name` of the model to time")

var random = rand.New(rand.NewPCG(1, 2))

func randomTokens(n int) (tokens []int) {
	for range n {
		tokens = append(tokens, 1000+random.IntN(20_000))
	}
	return tokens
}

func loadToTime(b *testing.B) Model {
	m, err := Load(b.Context(), *benchModel)
	require.NoError(b, err)
	b.Cleanup(func() { m.Close() })
	return m
}

// write generates exactly so many tokens of text, and returns the seconds.
func write(b *testing.B, m Model, prompt []int, tokens int) float64 {
	g, err := grammar.Regexp(`[a-z ]{1000}`)
	assert.NoError(b, err)
	began := time.Now()
	_, err = decode.Generate(b.Context(), undrafted{m}, decode.Tokens(prompt...), g, decode.MaxTokens(tokens))
	assert.ErrorAs(b, err, new(*decode.UnfinishedError))
	return time.Since(began).Seconds()
}

// undrafted hides all but a model's plain methods. After a random prompt it repeats itself, which drafts would exploit.
type undrafted struct{ decode.Model }

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		m, err := Load(b.Context(), *benchModel)
		require.NoError(b, err)
		require.NoError(b, m.Close())
	}
}

// BenchmarkPass times one call that adds some tokens to a cached prompt, and scores each.
func BenchmarkPass(b *testing.B) {
	m, prompt := loadToTime(b), randomTokens(300)
	for _, rows := range []int{1, 2, 3, 4, 8, 16} {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			write(b, m, prompt, 1)
			for b.Loop() {
				sequences := make([][]int, rows)
				longest := slices.Concat(prompt, randomTokens(rows))
				for i := range sequences {
					sequences[i] = longest[:len(prompt)+1+i]
				}
				_, err := m.Logits(b.Context(), sequences)
				require.NoError(b, err)
			}
		})
	}
}

func BenchmarkPrompt(b *testing.B) {
	const tokens = 512
	m := loadToTime(b)
	for b.Loop() {
		write(b, m, randomTokens(tokens), 1)
	}
	b.ReportMetric(float64(b.N*tokens)/b.Elapsed().Seconds(), "tokens/s")
}

// BenchmarkGoroutines compares eight requests at once with one at a time.
func BenchmarkGoroutines(b *testing.B) {
	const requests, prompt, tokens = 8, 16, 64
	m := loadToTime(b)
	var alone, together float64
	for b.Loop() {
		alone += requests * write(b, m, randomTokens(prompt), tokens)
		began := time.Now()
		var all sync.WaitGroup
		for range requests {
			own := randomTokens(prompt)
			all.Go(func() { write(b, m, own, tokens) })
		}
		all.Wait()
		together += time.Since(began).Seconds()
	}
	b.ReportMetric(float64(b.N*requests*tokens)/together, "tokens/s")
	b.ReportMetric(alone/together, "times-one-at-a-time")
}

// BenchmarkShortBesideLong gives the time that a long prompt adds to a whole short request, as a share of its own.
func BenchmarkShortBesideLong(b *testing.B) {
	const long, short, tokens = 2000, 30, 20
	m := loadToTime(b)
	var added, longTime float64
	for b.Loop() {
		longTime += write(b, m, randomTokens(long), 1)
		added -= write(b, m, randomTokens(short), tokens)
		var reading sync.WaitGroup
		prompt := randomTokens(long)
		reading.Go(func() { write(b, m, prompt, 1) })
		time.Sleep(time.Second)
		added += write(b, m, randomTokens(short), tokens)
		reading.Wait()
	}
	b.ReportMetric(added/longTime, "share-waited")
}
