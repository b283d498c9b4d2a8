//go:build native

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
)

// A transcript is the logits that a model gave while it wrote a spec, and the tokens chosen.
type transcript struct {
	decode.Model
	logits [][]float32
	tokens []int
}

func (t *transcript) Logits(ctx context.Context, sequences [][]int) ([][]float32, error) {
	rows, err := t.Model.Logits(ctx, sequences)
	if err == nil {
		t.logits = append(t.logits, slices.Clone(rows[0]))
	}
	return rows, err
}

// A chooser takes the best valid token at each step of one text.
type chooser func(logits []float32) (token int, err error)

func reportConstraint(ctx context.Context, model decode.Model, w workload) error {
	var transcripts []*transcript
	tokens := 0
	for i, prompt := range w.prompts {
		t := &transcript{Model: model}
		result, err := decode.Generate(ctx, t, decode.Tokens(prompt...), w.grammar, decode.NoForcedTokens())
		if err != nil {
			return fmt.Errorf("%q: %w", questions[i], err)
		}
		t.tokens = result.Tokens
		transcripts, tokens = append(transcripts, t), tokens+len(t.tokens)
	}

	fmt.Printf("\nMicroseconds to choose a valid token at k = 1, over %d of the model's own steps\n", tokens)
	for _, method := range []struct {
		name, note string
		start      func() chooser
	}{
		{"sort and re-parse", "", func() chooser { return naiveChooser(w.grammar, w.vocabulary) }},
		{"TopK and Accept", "   (target: under 40)", func() chooser { return matcherChooser(w.constraint.Start()) }},
	} {
		elapsed, err := best(func() (time.Duration, error) { return replay(transcripts, method.start) })
		if err != nil {
			return fmt.Errorf("%s: %w", method.name, err)
		}
		fmt.Printf("  %-32s %7.1f%s\n", method.name, elapsed.Seconds()*1e6/float64(tokens), method.note)
	}
	return nil
}

// replay returns the time spent choosing, and checks that the choices are the recorded ones.
func replay(transcripts []*transcript, start func() chooser) (time.Duration, error) {
	var total time.Duration
	for _, t := range transcripts {
		choose := start()
		for step, want := range t.tokens {
			logits := slices.Clone(t.logits[step]) // TopK overwrites them
			begin := time.Now()
			token, err := choose(logits)
			total += time.Since(begin)
			if err != nil {
				return 0, err
			}
			if token != want {
				return 0, fmt.Errorf("chose token %d at step %d, not %d", token, step, want)
			}
		}
	}
	return total, nil
}

func matcherChooser(m *constraint.Matcher) chooser {
	return func(logits []float32) (int, error) {
		kept, err := m.TopK(logits, 1)
		if err != nil {
			return 0, err
		}
		token := kept[0]
		return token, m.Accept(token)
	}
}

// naiveChooser sorts the vocabulary, and parses the whole text for each candidate.
func naiveChooser(g *grammar.Grammar, v *constraint.Vocabulary) chooser {
	text := ""
	return func(logits []float32) (int, error) {
		order := make([]int, len(logits))
		for token := range order {
			order[token] = token
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(logits[b], logits[a]), a-b) })
		for _, token := range order {
			if longer := text + string(v.Piece(token)); longer != text && g.Status(longer) != grammar.Invalid {
				text = longer
				return token, nil
			}
		}
		return 0, errors.New("no token is valid")
	}
}
