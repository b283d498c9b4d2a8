package grammar_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
)

var xgrammarVerdicts = flag.String("xgrammar", "testdata/xgrammar.jsonl", "what scripts/record_structural_tags.py has written")

// A recording is XGrammar's verdicts on one structural tag.
type recording struct {
	Tag            json.RawMessage
	EBNF           string   // as XGrammar prints the tag, if that was recorded
	Vocabulary     []string // if there is one, the texts are lists of its tokens
	Accept, Reject []json.RawMessage
}

func recordings(t testing.TB) (all []recording) {
	data, err := os.ReadFile(*xgrammarVerdicts)
	require.NoError(t, err)
	for line := range bytes.Lines(data) {
		all = append(all, recording{})
		require.NoError(t, json.Unmarshal(line, &all[len(all)-1]))
	}
	return all
}

func (r recording) check(t *testing.T, g *grammar.Grammar) {
	require.NotEmpty(t, r.Accept)
	for want, texts := range map[bool][]json.RawMessage{true: r.Accept, false: r.Reject} {
		for _, text := range texts {
			assert.Equal(t, want, r.accepts(t, g, text), "%s", text)
		}
	}
}

func (r recording) accepts(t *testing.T, g *grammar.Grammar, recorded json.RawMessage) bool {
	if r.Vocabulary == nil {
		var text string
		require.NoError(t, json.Unmarshal(recorded, &text))
		return g.IsComplete(text)
	}
	var tokens []int
	require.NoError(t, json.Unmarshal(recorded, &tokens))
	pieces := make([][]byte, len(r.Vocabulary)+1)
	for i, piece := range r.Vocabulary {
		pieces[i] = []byte(piece)
	}
	end := len(r.Vocabulary)
	v, err := constraint.NewVocabulary(pieces, end)
	require.NoError(t, err)
	c, err := constraint.New(g, v)
	require.NoError(t, err)
	m, mask := c.Start(), v.NewMask()
	for _, token := range append(tokens, end) {
		if require.NoError(t, m.Fill(mask)); !mask.Has(token) {
			return false
		}
		require.NoError(t, m.Accept(token))
	}
	return true
}

func TestStructuralTagsAgreeWithXGrammar(t *testing.T) {
	for i, r := range recordings(t) {
		t.Run(fmt.Sprint("line ", i+1), func(t *testing.T) {
			g, err := grammar.StructuralTag(r.Tag)
			require.NoError(t, err)
			r.check(t, g)
		})
	}
}

func TestPrintedEBNFAgreesWithXGrammar(t *testing.T) {
	for i, r := range recordings(t) {
		if r.EBNF == "" {
			continue
		}
		t.Run(fmt.Sprint("line ", i+1), func(t *testing.T) {
			g, err := grammar.GBNF(r.EBNF)
			require.NoError(t, err)
			r.check(t, g)
		})
	}
}
