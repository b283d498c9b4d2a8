package main

import (
	"bytes"
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/test/corpus"
)

// smallWorkload has one case for each verdict that an engine can earn, and a token for each byte.
func smallWorkload(t *testing.T) *workload {
	pieces := make([][]byte, 257)
	for b := range 256 {
		pieces[b] = []byte{byte(b)}
	}
	vocabulary, err := constraint.NewVocabulary(pieces, 256)
	require.NoError(t, err)
	const array = `{"type": "array", "maxItems": 1}`
	w := &workload{vocabulary: vocabulary, tokens: map[string][]int64{}, cases: []corpus.Case{
		{Name: "malformed", Schema: `{"type": 7}`, Instances: []corpus.Instance{{Text: "1"}}},
		{Name: "passes", Schema: array, Instances: []corpus.Instance{{Text: "[10]", Valid: true}, {Text: "[1, 2]"}, {Text: "["}}},
		{Name: "refuses", Schema: array, Instances: []corpus.Instance{{Text: "1", Valid: true}}},
		{Name: "accepts", Schema: array, Instances: []corpus.Instance{{Text: "[]"}, {Text: "1", Valid: true}}},
	}}
	for _, text := range []string{"1", "[10]", "[1, 2]", "[", "[]"} {
		w.tokens[text] = byteTokens(text)
	}
	return w
}

func byteTokens(text string) (tokens []int64) {
	for _, b := range []byte(text) {
		tokens = append(tokens, int64(b))
	}
	return tokens
}

func TestReplay(t *testing.T) {
	w := smallWorkload(t)
	var job, results bytes.Buffer
	require.NoError(t, w.writeJob(&job, w.cases))
	require.NoError(t, replay(&job, &results, ""))

	var whole run
	require.NoError(t, whole.readResults(bytes.NewReader(results.Bytes()), w.cases))
	require.Len(t, whole.outcomes, 4)
	for i, want := range []verdict{uncompiled, passed, refusesValid, acceptsInvalid} {
		assert.Equal(t, want, whole.outcomes[i].verdict, w.cases[i].Name)
	}
	for i, steps := range []int{4, 3, 1} {
		assert.Len(t, whole.outcomes[1].steps[i], steps, "a refused token is the last step")
	}

	var cut run
	require.NoError(t, cut.readResults(bytes.NewReader(results.Bytes()[:results.Len()-1]), w.cases))
	assert.Equal(t, whole.outcomes[:3], cut.outcomes)

	var list strings.Builder
	whole.printSlowest(&list, w, 5)
	assert.Contains(t, list.String(), "passes, 8 steps")
}

func TestRoundCoversWhatAllPass(t *testing.T) {
	r := round{runs: []*run{
		{engine: allEngines[0], outcomes: []outcome{
			{firstMask: 10_000, total: 14_000, steps: [][]int64{{3000}, {1000}}},
			{firstMask: 1, total: 2, steps: [][]int64{{1}}},
		}},
		{engine: allEngines[1], outcomes: []outcome{
			{firstMask: 30_000, total: 56_000, steps: [][]int64{{6000}, {20_000}}},
			{verdict: lost},
		}},
	}}
	assert.Equal(t, timing{allEngines[0], distribution{1000, 3000}, distribution{10_000}, 14_000}, r.timings()[0])

	var tables strings.Builder
	r.print(&tables, 2)
	assert.Contains(t, strings.ReplaceAll(tables.String(), " ", ""), "|Flangeway|6.50|6.00|6.67|6.67|6.67|3.00|3.00|3.00|3.00|4.00|")

	var chart struct {
		Curves []struct{} `xml:"g>polyline"`
	}
	require.NoError(t, xml.Unmarshal(r.draw(), &chart))
	assert.Len(t, chart.Curves, 4)
}

func TestQuantile(t *testing.T) {
	var d distribution
	for i := range int64(200) {
		d = append(d, i+1)
	}
	assert.Equal(t, []float64{1, 100, 198, 200}, []float64{d.quantile(0), d.quantile(0.5), d.quantile(0.99), d.quantile(1)})
}
