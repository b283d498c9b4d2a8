package main

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/test/corpus"
	"github.com/flangeway/flangeway/internal/test/languages"
)

// replayHere replays a workload through the library without a new process.
func replayHere(t *testing.T, w *workload) *run {
	var job, results bytes.Buffer
	require.NoError(t, w.writeJob(&job, w.cases))
	require.NoError(t, replay(&job, &results, ""))
	var r run
	require.NoError(t, r.readResults(&results, w.cases))
	require.Len(t, r.outcomes, len(w.cases))
	return &r
}

func TestReplayReadsEachSyntax(t *testing.T) {
	w := smallWorkload(t).with(
		validCase("lark", `start: "[" /[0-9]+/ "]"`, "[10]"),
		validCase("schema", `{"type": "array"}`, "[10]"),
		validCase("gbnf", `root ::= "[" [0-9] "]"`, "[10]"),
	)
	w.syntaxes = map[string]languages.Syntax{"lark": languages.Lark, "gbnf": languages.GBNF}
	r := replayHere(t, w)
	for i, want := range []verdict{passed, passed, refusesValid} {
		assert.Equal(t, want, r.outcomes[i].verdict, w.cases[i].Name)
	}

	var list strings.Builder
	r.outcomes[0].printSlowestSteps(&list, w, w.cases[0], 4)
	assert.Contains(t, list.String(), "lark, test 0, step 2: `[1` then `0`")
}

func TestOnlyAnInstanceIsTimedInASetting(t *testing.T) {
	const instance = `{"a": 1}`
	plain := smallWorkload(t).with(
		corpus.Case{Name: "passes", Schema: `{"type": "object"}`, Instances: []corpus.Instance{{Text: "1"}, {Text: instance, Valid: true}}},
		validCase("refuses", `{"type": "object", "maxProperties": 0}`, instance),
	)
	plain.tokens[instance] = byteTokens(instance)
	require.NotEmpty(t, settings)
	for _, s := range settings {
		r := replayHere(t, s.surround(plain, map[string][]int64{s.before: byteTokens(s.before), s.after: byteTokens(s.after)}))
		require.Equal(t, passed, r.outcomes[0].verdict, s.title)
		require.Len(t, r.outcomes[0].steps, 1, "the invalid instance is left out")
		want := r.outcomes[0].steps[0][len(s.before):][:len(instance)]
		r.trim(len(s.before), len(s.after))
		assert.Equal(t, want, r.outcomes[0].steps[0], s.title)
		assert.Empty(t, r.outcomes[1].steps, s.title)
	}
}

func TestTrialsCompareWithTheBaseline(t *testing.T) {
	var tables strings.Builder
	printTrials(&tables, []corpus.Case{{Name: "sql"}}, [][]trial{{
		{library, outcome{steps: [][]int64{{3000}, {1000}}}, distribution{9000, 10_000, 90_000}},
		{allEngines[1], outcome{steps: [][]int64{{6000}, {24_000}}}, distribution{1000, 30_000, 31_000}},
	}})
	compact := strings.ReplaceAll(tables.String(), " ", "")
	assert.Contains(t, compact, "|sql,Flangeway|2|2.00|1.00|3.00|3.00|3.00|10.0|")
	assert.Contains(t, compact, "|sql|7.50|6.00|8.00|8.00|8.00|3.00|")
}

func TestGrowthComparesWindows(t *testing.T) {
	var steps []int64
	for n := range int64(windows + 1) {
		steps = append(steps, slices.Repeat([]int64{1000 * (n + 1)}, window)...)
	}
	assert.Equal(t, []float64{1, 1, 2, 2, 10, 10, 10, 5}, growthFigures(steps))
}

func TestMedians(t *testing.T) {
	assert.Equal(t, []float64{2, 30}, medians([][]float64{{9, 30}, {1, 40}, {2, 10}}))
}
