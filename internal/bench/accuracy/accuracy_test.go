package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/engines/astro"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/bench/fewshot"
)

func TestEachSetIsValidNewAndCoversTheCatalog(t *testing.T) {
	registry, err := engines.New(astro.Sims()...)
	require.NoError(t, err)
	strict, err := registry.Grammar(grammar.Strict())
	require.NoError(t, err)
	seen := map[string]bool{}
	for _, sim := range astro.Sims() {
		for _, e := range sim.Examples {
			seen[e.Question] = true
		}
	}

	for _, set := range []string{"tuning", "held-out"} {
		questions, err := readQuestions(set)
		require.NoError(t, err)
		assert.GreaterOrEqual(t, len(questions), 60, set)

		var labels strings.Builder
		for _, q := range questions {
			_, err := registry.Validate(string(q.Spec))
			assert.NoError(t, err, q.Text)
			assert.NoError(t, strict.Check(string(q.Spec)), q.Text)
			assert.False(t, seen[q.Text], "%q is repeated, or is in the prompt", q.Text)
			seen[q.Text] = true
			labels.Write(q.Spec)
		}
		assert.Contains(t, labels.String(), `{"sim":"none"}`, set)
		for _, sim := range registry.Catalog().Sims {
			for _, op := range sim.Ops {
				for _, p := range op.Params {
					assert.Regexp(t, `"op":"`+op.Name+`"[^}]*"`+p.Name+`":`, labels.String(), set)
				}
			}
		}
	}
}

func TestUnknownSet(t *testing.T) {
	_, err := readQuestions("training")
	assert.EqualError(t, err, `unknown set "training", expected tuning or held-out`)
}

func TestExamineComparesMeaningNotSpelling(t *testing.T) {
	const label = `{"sim":"orbit","op":"hohmann","to_au":5}`
	answers := map[string]string{
		"same":         label,
		"respelled":    `{"sim":"orbit","op":"hohmann","to_au":5.0,"from_au":1}`,
		"wrong number": `{"sim":"orbit","op":"hohmann","to_au":5,"from_au":2}`,
		"wrong op":     `{"sim":"orbit","op":"period","a_au":5}`,
	}
	var questions []question
	for text := range answers {
		questions = append(questions, question{Text: text, Spec: json.RawMessage(label)})
	}
	model := &decodetest.Model{Context: 10000, Script: func(prompt, written string) string {
		text := strings.TrimSpace(prompt[strings.LastIndex(prompt, "user:")+len("user:"):])
		return strings.TrimPrefix(answers[text], written)
	}}

	var misses strings.Builder
	s, err := examine(t.Context(), model, questions, &misses)
	require.NoError(t, err)
	assert.Contains(t, s.String(), "2 of 4 exactly right (50%), 3 with the right sim and op")
	assert.Contains(t, misses.String(), "wrong op\n  got  "+answers["wrong op"]+"\n  want "+label+"\n")
	assert.NotContains(t, misses.String(), "respelled")
}

func TestExportHasThePromptsOfExamine(t *testing.T) {
	questions, err := readQuestions("tuning")
	require.NoError(t, err)
	registry, err := engines.New(astro.Sims()...)
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, export(dir, questions[:6], 2))

	catalog, err := os.ReadFile(filepath.Join(dir, "catalog.json"))
	require.NoError(t, err)
	parsed, err := grammar.ParseCatalog(catalog)
	require.NoError(t, err)
	assert.Equal(t, registry.Catalog(), parsed)

	lines, err := os.ReadFile(filepath.Join(dir, "questions.jsonl"))
	require.NoError(t, err)
	decoder := json.NewDecoder(bytes.NewReader(lines))
	for _, q := range []question{questions[0], questions[3]} {
		var l line
		require.NoError(t, decoder.Decode(&l))
		messages := []decode.Message{{Role: decode.System, Content: l.System}}
		for _, e := range l.Examples {
			messages = append(messages, decode.Message{Role: decode.User, Content: e.Prompt}, decode.Message{Role: decode.Assistant, Content: string(e.Expected)})
		}
		assert.Equal(t, fewshot.Messages(registry, q.Text), append(messages, decode.Message{Role: decode.User, Content: l.Prompt}))
		assert.Equal(t, q.Spec, l.Expected)
	}
	assert.False(t, decoder.More())
	assert.ErrorContains(t, export(dir, questions[:6], 7), "the set has 6 questions")
}
