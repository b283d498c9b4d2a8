package kvcache

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// prefix spells out the sequence that ends at c.
func prefix(c *Cell) []int {
	if c.parent == nil {
		return nil
	}
	return append(prefix(c.parent), c.Token)
}

// TestRowsSeeExactlyTheirPrefixes runs a cache whose slots hold, in place of
// keys and values, the sequence that they were computed for.
func TestRowsSeeExactlyTheirPrefixes(t *testing.T) {
	const longest = 8
	for _, limit := range []int{longest, 20, 1000} {
		random := rand.New(rand.NewPCG(1, 2))
		var tree Tree
		store := make([]string, limit)
		for range 2000 {
			sequences := make([][]int, 1+random.IntN(4))
			for i := range sequences {
				for range 1 + random.IntN(longest) {
					sequences[i] = append(sequences[i], random.IntN(3))
				}
			}
			var ends []*Cell
			for _, sequence := range sequences[:Fit(sequences, limit)] {
				ends = append(ends, tree.Insert(sequence))
				require.Equal(t, sequence, prefix(ends[len(ends)-1]))
			}
			tree.Trim(limit)

			for _, end := range ends {
				end.Computed = false
			}
			for i, end := range ends {
				first := tree.Pending([]*Cell{end})[0]
				require.Equal(t, first.Position, tree.Computed(sequences[i]))
			}
			pending := tree.Pending(ends)
			require.Subset(t, prefixes(pending), prefixes(ends))
			for rows := range slices.Chunk(pending, 1+random.IntN(5)) {
				if random.IntN(10) == 0 {
					break // the call is cancelled
				}
				pass(t, &tree, rows, store)
			}
		}
	}
}

func prefixes(cells []*Cell) (spelled []string) {
	for _, c := range cells {
		spelled = append(spelled, fmt.Sprint(prefix(c)))
	}
	return spelled
}

func pass(t *testing.T, tree *Tree, rows []*Cell, store []string) {
	layout := tree.Arrange(rows)
	require.LessOrEqual(t, layout.Slots, len(store))
	old := slices.Clone(store)
	for _, s := range layout.Swaps {
		store[s.Front], store[s.Back] = old[s.Back], old[s.Front]
	}
	for _, c := range rows {
		store[c.Slot], c.Computed = fmt.Sprint(prefix(c)), true
	}
	for _, window := range []int{0, 3} {
		mask := Mask(rows, layout.Visible, window)
		for i, c := range rows {
			var want, got []string
			for n := range c.Position + 1 {
				want = append(want, fmt.Sprint(prefix(c)[:n+1]))
			}
			if window > 0 {
				want = want[max(0, len(want)-window):]
			}
			for slot := range layout.Visible {
				if mask[i*layout.Visible+slot] == 0 {
					got = append(got, store[slot])
				}
			}
			require.ElementsMatch(t, want, got)
		}
	}
	if len(rows) == 1 {
		require.Equal(t, rows[0].Position+1, layout.Visible, "a single row needs no mask")
	}
}

func TestTrimKeepsWhatWasUsedLast(t *testing.T) {
	var tree Tree
	shared := tree.Insert([]int{1, 2})
	stale := tree.Insert([]int{1, 2, 3, 4})
	fresh := tree.Insert([]int{1, 2, 5})
	tree.Trim(4)
	assert.Equal(t, 4, tree.Len())
	assert.Same(t, shared, tree.Insert([]int{1, 2}))
	assert.Same(t, fresh, tree.Insert([]int{1, 2, 5}))
	assert.Same(t, stale.parent, tree.Insert([]int{1, 2, 3}))
	assert.NotSame(t, stale, tree.Insert([]int{1, 2, 3, 4}))
}

func TestFitCountsASharedPrefixOnce(t *testing.T) {
	sequences := [][]int{{1, 2, 3}, {1, 2, 4}, {1, 2, 5}, {6, 7}}
	for limit, want := range map[int]int{0: 1, 3: 1, 4: 2, 6: 3, 7: 4} {
		assert.Equal(t, want, Fit(sequences, limit), "limit %d", limit)
	}
}
