//go:build native

package torch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// BenchmarkStep times one call that adds some tokens to a cached prompt.
func BenchmarkStep(b *testing.B) {
	m := load(b, realModel)
	random := rand.New(rand.NewPCG(1, 2))
	for _, cached := range []int{40, 800} {
		prompt := randomTokens(random, cached)
		for _, rows := range []int{1, 2, 4, 8, 16, 32, 128} {
			b.Run(fmt.Sprintf("cached=%d/rows=%d", cached, rows), func(b *testing.B) {
				logits(b, m, prompt)
				for b.Loop() {
					logits(b, m, slices.Concat(prompt, randomTokens(random, rows)))
				}
			})
		}
	}
}
