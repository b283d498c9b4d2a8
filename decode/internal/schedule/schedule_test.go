package schedule

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/internal/kvcache"
)

// A fake is a runtime whose logits spell their sequence. A pass takes a
// fixed time and some for each row, on the clock of [synctest].
type fake struct {
	t      *testing.T
	limits Limits
	tree   kvcache.Tree
	passes []int // their rows
	fail   error
}

const fixedTime, rowTime = 35 * time.Millisecond, 6 * time.Millisecond

func start(t *testing.T, cache int) (*Scheduler, *fake) {
	f := &fake{t: t, limits: Limits{Vocabulary: 1000, Context: 4000, Cache: cache, Rows: 128}}
	s := New(f, f.limits)
	t.Cleanup(s.Close)
	return s, f
}

func (f *fake) Cached(sequence []int) int { return f.tree.Computed(sequence) }

func (f *fake) Pass(parts []Part, interrupted func() error) ([][]float32, error) {
	limit, logits := f.limits.Cache, make([][]float32, len(parts))
	var ends []*kvcache.Cell
	for i, p := range parts {
		limit, ends = max(limit, len(p.Tokens)), append(ends, f.tree.Insert(p.Tokens))
		if p.Scored {
			ends[i].Computed, logits[i] = false, spell(p.Tokens)
		}
	}
	f.tree.Trim(limit)
	rows := f.tree.Pending(ends)
	assert.NotEmpty(f.t, rows)
	assert.LessOrEqual(f.t, len(rows), f.limits.Rows)
	time.Sleep(fixedTime + time.Duration(len(rows))*rowTime)
	if err := cmp.Or(interrupted(), f.fail); err != nil {
		return nil, err
	}
	for _, c := range rows {
		c.Computed = true
	}
	for _, p := range parts {
		assert.Equal(f.t, len(p.Tokens), f.tree.Computed(p.Tokens), "the parts fit together")
	}
	f.passes = append(f.passes, len(rows))
	return logits, nil
}

func (f *fake) rows() (sum int) {
	for _, n := range f.passes {
		sum += n
	}
	return sum
}

func spell(tokens []int) (row []float32) {
	for _, token := range tokens {
		row = append(row, float32(token))
	}
	return row
}

func ask(ctx context.Context, s *Scheduler, sequences ...[]int) ([][]float32, error) {
	return s.Logits(ctx, sequences, make([][]int, len(sequences)))
}

// generate takes some steps after a prompt of its own, and returns the time.
func generate(t *testing.T, s *Scheduler, id, prompt, steps int) time.Duration {
	began := time.Now()
	for n := range steps {
		sequence := slices.Repeat([]int{id}, prompt+n)
		rows, err := ask(t.Context(), s, sequence)
		assert.NoError(t, err)
		assert.Equal(t, [][]float32{spell(sequence)}, rows)
		time.Sleep(time.Duration(1+id%8) * 100 * time.Microsecond) // for the mask
	}
	return time.Since(began)
}

func together(n int, f func(i int)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { f(i) })
	}
	all.Wait()
}

func TestGoroutinesSharePasses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, f := start(t, 10_000)
		together(8, func(i int) { generate(t, s, i, 5, 50) })
		assert.LessOrEqual(t, len(f.passes), 51, "the first caller may start alone")
	})
}

func TestALoneCallerNeverWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := start(t, 10_000)
		assert.Equal(t, 20*(fixedTime+rowTime+100*time.Microsecond), generate(t, s, 0, 1, 20))
	})
}

func TestAShortRequestPassesALongPrompt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := start(t, 10_000)
		long, short := generate(t, s, 0, 2000, 1), generate(t, s, 1, 30, 20)
		together(2, func(i int) {
			if i == 0 {
				assert.Less(t, generate(t, s, 2, 2000, 1), long+short)
			} else {
				time.Sleep(time.Second)
				assert.Less(t, generate(t, s, 3, 30, 20)-short, long/5)
			}
		})
	})
}

func TestAFullCacheMakesCallersWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const prompt, steps = 300, 30
		s, f := start(t, 1000)
		together(8, func(i int) { generate(t, s, i, prompt, steps) })
		assert.Less(t, f.rows(), 8*(prompt+steps)*11/10, "hardly a token is computed twice")
	})
}

func TestNoCallerWaitsForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := start(t, 500)
		var answered atomic.Bool
		together(2, func(i int) {
			for n := 0; i == 0 && !answered.Load(); n++ {
				require.Less(t, n, 2*mostPassed)
				_, err := ask(t.Context(), s, []int{n % 999})
				assert.NoError(t, err)
			}
			if i == 1 {
				generate(t, s, 999, 500, 1)
				answered.Store(true)
			}
		})
	})
}

func TestCancellingLeavesTheOthersAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, f := start(t, 10_000)
		together(2, func(i int) {
			if i == 0 {
				generate(t, s, 0, 10, 40)
				return
			}
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			began, sequence := time.Now(), slices.Repeat([]int{1}, 3000)
			_, err := ask(ctx, s, sequence)
			clear(sequence)
			assert.ErrorIs(t, err, context.DeadlineExceeded)
			assert.Equal(t, time.Second, time.Since(began))
		})
		assert.Less(t, f.rows(), 500)
	})
}

func TestFailuresAndClosing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, f := start(t, 10_000)
		f.fail = errors.New("out of memory")
		_, err := ask(t.Context(), s, []int{1})
		assert.EqualError(t, err, "out of memory")
		f.fail = nil
		generate(t, s, 1, 1, 2)

		time.AfterFunc(time.Second, s.Close)
		together(3, func(i int) {
			_, err := ask(t.Context(), s, slices.Repeat([]int{i}, 2000))
			assert.ErrorIs(t, err, ErrClosed)
		})
	})
}

func TestRandomCallsGetTheirOwnRows(t *testing.T) {
	for _, cache := range []int{0, 200, 10_000} {
		synctest.Test(t, func(t *testing.T) {
			s, _ := start(t, cache)
			together(5, func(i int) {
				random := rand.New(rand.NewPCG(uint64(i), 0))
				seen := [][]int{{0}}
				for range 20 {
					var sequences [][]int
					var want [][]float32
					for range []int{1, 1, 3, 150}[random.IntN(4)] {
						old := seen[random.IntN(len(seen))]
						sequence := slices.Concat(old[:1+random.IntN(len(old))], slices.Repeat([]int{random.IntN(3)}, []int{0, 1, 1, 2, 140}[random.IntN(5)]))
						sequences, want, seen = append(sequences, sequence), append(want, spell(sequence)), append(seen, sequence)
					}
					rows, err := ask(t.Context(), s, sequences...)
					assert.NoError(t, err)
					assert.Equal(t, want, rows)
				}
			})
		})
	}
}

func TestDraftsCostMoreInACrowd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := start(t, 100)
		_, err := ask(t.Context(), s, []int{1}, []int{1, 2}, []int{1, 2, 3})
		require.NoError(t, err)
		timeOf := func(rows int) float64 { return 4 + float64(rows) }
		assert.InDelta(t, 1.2, s.PassCost(2, timeOf), 1e-9)
		_, err = ask(t.Context(), s, []int{1}, []int{2}, []int{3}, []int{4})
		require.NoError(t, err)
		assert.InDelta(t, 1.5, s.PassCost(2, timeOf), 1e-9)
	})
}

func TestSlowOrBranchingCallersKeepTheirPlace(t *testing.T) {
	for _, c := range []struct {
		branches int
		away     time.Duration
	}{{12, 0}, {1, 100 * time.Millisecond}} {
		synctest.Test(t, func(t *testing.T) {
			const prompt, steps = 600, 20
			s, f := start(t, 1000)
			together(2, func(i int) {
				sequence := slices.Repeat([]int{i}, prompt)
				for range steps {
					var all [][]int
					for token := range c.branches {
						all = append(all, append(slices.Clip(sequence), token))
					}
					_, err := ask(t.Context(), s, all...)
					assert.NoError(t, err)
					sequence = all[0]
					time.Sleep(c.away)
				}
			})
			assert.Less(t, f.rows(), 2*(prompt+steps*c.branches)*11/10, c)
		})
	}
}

func TestNoHoldDelaysALoneCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := start(t, 1000)
		assert.Equal(t, generate(t, s, 0, 600, 2), generate(t, s, 8, 600, 2))
	})
}

func TestStepsThatFillThePassesStarveNoPrompt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := start(t, 100_000)
		var answered atomic.Bool
		together(131, func(i int) {
			if i == 130 {
				time.Sleep(2 * time.Second)
				assert.Less(t, generate(t, s, i, 200, 1), 30*time.Second)
				answered.Store(true)
			}
			for n := 0; n < 100 && !answered.Load(); n++ {
				generate(t, s, i, 1, 1)
			}
		})
	})
}
