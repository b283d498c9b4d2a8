package constraint_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func startWithin(t testing.TB, g *grammar.Grammar, v *constraint.Vocabulary, rollback int) *constraint.Matcher {
	c, err := constraint.New(g, v, constraint.MaxRollback(rollback))
	require.NoError(t, err)
	return c.Start()
}

func TestMaxRollbackCountsFromTheFurthestPoint(t *testing.T) {
	g, v := regexpGrammar(t, `a*`), byteVocabulary(t)
	m := startWithin(t, g, v, 3)
	for range 100 {
		require.NoError(t, m.Accept('a'))
	}
	assert.EqualError(t, m.Rollback(4), "constraint: cannot roll back 4 tokens, since MaxRollback(3) leaves 3")
	require.NoError(t, m.Rollback(2))
	assert.EqualError(t, m.Clone().Rollback(2), "constraint: cannot roll back 2 tokens, since MaxRollback(3) leaves 1")
	assert.NoError(t, m.Rollback(1))

	_, err := constraint.New(g, v, constraint.MaxRollback(-1))
	assert.EqualError(t, err, "constraint: MaxRollback is -1, and must not be negative")
}

func TestAShortHistoryChangesNoAnswer(t *testing.T) {
	t.Parallel()
	v := awkwardVocabulary(t)
	steps := 0
	for seed := range uint64(40) {
		r := fixture.NewRandom(seed)
		g, err := grammar.JSONSchema([]byte(`{"type":"array","minItems":40,"items":{"additionalProperties":` + r.Schema(2) + `}}`))
		if !compiled(t, err) {
			continue
		}
		if seed%3 == 0 {
			g = composed(t, grammar.Repeat(grammar.Sequence(randomPart(t, r, 1), grammar.Literal(";")), 30, 30), g)
		}
		kept := r.IntN(6)
		short, whole, canUndo := startWithin(t, g, v, kept), start(t, g, v), 0
		for range 150 {
			want, got := v.NewMask(), v.NewMask()
			err := whole.Fill(want)
			require.Equal(t, err, short.Fill(got))
			require.Equal(t, want, got)
			tokens := slices.Collect(want.All)
			if len(tokens) == 0 {
				break
			}
			refused := r.IntN(v.Len())
			if !want.Has(refused) {
				require.Equal(t, whole.Accept(refused), short.Accept(refused))
			}
			token := tokens[r.IntN(len(tokens))]
			require.NoError(t, whole.Accept(token))
			require.NoError(t, short.Accept(token))
			canUndo, steps = min(canUndo+1, kept), steps+1
			if r.IntN(10) == 0 {
				n := r.IntN(canUndo + 1)
				require.NoError(t, whole.Rollback(n))
				require.NoError(t, short.Rollback(n))
				short, canUndo = short.Clone(), canUndo-n
			}
		}
	}
	assert.Greater(t, steps, 4000)
}

func TestEndTokensMayBeForgotten(t *testing.T) {
	m := startWithin(t, regexpGrammar(t, `a+`), vocabulary(t, []string{"a", ""}, 1), 2)
	for i := range 200 {
		require.NoError(t, m.Accept(min(i/20, 1)))
	}
	require.NoError(t, m.Rollback(2))
	assert.True(t, m.Done())
	assert.ErrorIs(t, m.Accept(0), constraint.ErrRefused)
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // Pools let go only at the second.
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryIsFlatInTheText(t *testing.T) {
	branches := list(300, `{"type":"object","properties":{"kind":{"const":"k§"},"v§":{}},"required":["kind"]}`, ",")
	for name, c := range map[string]struct {
		compile     compiler
		begin, part string
		parts       int
	}{
		"items of many kinds": {ofSchema(`{"items":{"oneOf":[`, branches, `]}}`), "[", `{"kind":"k7"},`, 1000},
		"numbers":             {ofSchema(`{}`), `{"a":[`, `12345,`, 30_000},
		"one string":          {ofSchema(`{"pattern":"^[a-z ]*$"}`), `"`, `some words `, 20_000},
		"rules":               {ofGBNF(`root ::= "(" root ")" root | ""`), "", `(())`, 30_000},
		"submachines":         {ofLark(`start: (%json {"type":"array"} ";")*`), "", `[1];`, 10_000},
		"one submachine":      {ofLark(`start: %json {"type":"array"} ";"`), "[", `{"a":1},`, 20_000},
	} {
		g, err := c.compile(grammar.WithLimits(grammar.Limits{}), grammar.Limits{})
		require.NoError(t, err)
		m := startWithin(t, g, byteVocabulary(t), 8)
		write := func(text string, count int) int64 {
			for range count {
				for _, b := range []byte(text) {
					if err := m.Accept(int(b)); err != nil {
						require.NoError(t, err, name)
					}
				}
			}
			return liveHeap()
		}
		write(c.begin, 1)
		before := write(c.part, 100)
		assert.Less(t, write(c.part, c.parts)-before, int64(64<<10), name)
		runtime.KeepAlive(m)
	}
}
