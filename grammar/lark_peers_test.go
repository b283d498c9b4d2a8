package grammar_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

// The verdicts are those of llguidance 1.9.1 and Lark 1.3.1, from scripts/record_lark.py. Where
// both have judged a text and disagree, either will do.
func TestLarkAgreesWithItsPeers(t *testing.T) {
	data, err := os.ReadFile("testdata/lark-verdicts.jsonl")
	require.NoError(t, err)
	accepted := 0
	for line := range bytes.Lines(data) {
		var c struct {
			Grammar, Alphabet string
			Longest           int
			Verdicts          []string
		}
		require.NoError(t, json.Unmarshal(line, &c))
		first, _ := new(big.Int).SetString(c.Verdicts[0], 16)
		last, _ := new(big.Int).SetString(c.Verdicts[len(c.Verdicts)-1], 16)
		g, err := grammar.Lark(c.Grammar)
		if !errors.Is(err, grammar.ErrUnsatisfiable) {
			require.NoError(t, err, c.Grammar)
		}
		var wrong []string
		for i, text := range allTexts(c.Alphabet, c.Longest) {
			if got := g.IsComplete(text); first.Bit(i) == last.Bit(i) && got != (first.Bit(i) == 1) {
				wrong = append(wrong, map[bool]string{true: "+", false: "-"}[got]+text)
			} else if got {
				accepted++
			}
		}
		assert.Empty(t, wrong[:min(len(wrong), 8)], c.Grammar)
	}
	assert.Greater(t, accepted, 5000)
}

// allTexts lists the shorter ones first.
func allTexts(alphabet string, longest int) []string {
	all := []string{""}
	for i := 0; len(all[i]) < longest; i++ {
		for _, r := range alphabet {
			all = append(all, all[i]+string(r))
		}
	}
	return all
}
