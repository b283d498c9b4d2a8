package trace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
)

// The loop does not ask the model for forced tokens, yet those are often where the model
// disagrees most. They are scored once the text is over, so that the extra calls cannot
// change it.

// placesPerCall is how many places share a forward pass.
const placesPerCall = 16

// A place is a step that waits for its odds.
type place struct {
	step    *Step
	before  []int // the prompt and the tokens up to it
	allowed constraint.Mask
}

// scoreSkipped gives odds to the steps that have none.
func (t *Trace) scoreSkipped(ctx context.Context, model decode.Model, g *grammar.Grammar) error {
	c, err := constraint.New(g, t.vocabulary)
	if err != nil {
		return err
	}
	matcher, sequence := c.Start(), slices.Clone(t.Prompt)
	var waiting []place
	wait := func(s *Step) {
		if s == nil || s.Odds != nil {
			return
		}
		allowed := t.vocabulary.NewMask()
		if err := matcher.Fill(allowed); err == nil || errors.Is(err, constraint.ErrDeadEnd) {
			waiting = append(waiting, place{s, slices.Clip(sequence), allowed})
		}
	}
	for i, s := range t.Steps {
		wait(&t.Steps[i])
		if err := matcher.Accept(s.Token); err != nil {
			return err
		}
		sequence = append(sequence, s.Token)
	}
	if err := score(ctx, model, waiting); err != nil {
		return err
	}
	// The last place goes alone, since it may be the one at which the model fails.
	waiting = nil
	wait(t.Last)
	return score(ctx, model, waiting)
}

func score(ctx context.Context, model decode.Model, places []place) error {
	for group := range slices.Chunk(places, placesPerCall) {
		sequences := make([][]int, len(group))
		for i, p := range group {
			sequences[i] = p.before
		}
		rows, err := model.Logits(ctx, sequences)
		if err != nil {
			return err
		}
		if len(rows) != len(group) {
			return fmt.Errorf("the model returned %d rows of logits for %d sequences", len(rows), len(group))
		}
		for i, p := range group {
			p.step.Odds = newDistribution(rows[i], p.allowed).oddsOf(p.step.Token)
		}
	}
	return nil
}
