package decode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/internal/request"
	"github.com/flangeway/flangeway/internal/request/prompts"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Label is a possible answer, with its probability.
type Label struct {
	Name        string  `json:"name"`
	Probability float64 `json:"probability"`
}

// Classify returns all the labels, the likeliest first, with probabilities that add up to 1.
// They are those by which [Ask] chooses from an enum: the model is asked for {"label": "..."}.
//
// Of the options it takes [Source], [HideSchema], [Uncorrected] and [Examples], whose outputs are labels.
// On a server the probabilities come from the likeliest tokens that it reports, and are not corrected.
func Classify(ctx context.Context, model Model, prompt Prompt, labels []string, opts ...Option) ([]Label, error) {
	spelled, err := spellLabels(labels)
	if err != nil {
		return nil, err
	}
	q, err := labelQuestion(prompt, spelled, opts)
	if err != nil {
		return nil, err
	}
	r := Request{Prompt: newPrompt(q.Prompt), Grammar: q.Grammar, Options: append(slices.Clip(opts), request.TypedApplied())}
	var shares []float64
	if s, ok := serverOf(model); ok {
		shares, err = s.Classify(ctx, r, spelled)
	} else {
		var t task
		t.start(ctx, func() { shares, err = newWriter(start(ctx, model, r), q, model, t.score).classify(spelled) })
		defer t.stop()
		t.finish(ctx, model)
	}
	if err != nil {
		return nil, err
	}
	ranked := make([]Label, len(labels))
	for i, name := range labels {
		ranked[i] = Label{name, shares[i]}
	}
	slices.SortStableFunc(ranked, func(a, b Label) int { return cmp.Compare(b.Probability, a.Probability) })
	return ranked, nil
}

func spellLabels(labels []string) (spelled []string, err error) {
	if len(labels) == 0 {
		return nil, errors.New("decode: there are no labels")
	}
	seen := map[string]bool{}
	for _, label := range labels {
		if seen[label] || !utf8.ValidString(label) {
			return nil, fmt.Errorf("decode: the label %q is repeated, or is not valid UTF-8", label)
		}
		seen[label] = true
		spelled = append(spelled, jsonvalue.Quote(label))
	}
	return spelled, nil
}

func labelQuestion(prompt Prompt, spelled []string, opts []Option) (*typed.Question, error) {
	o, err := request.NewTyped(opts)
	if err != nil {
		return nil, err
	}
	for _, name := range o.Given {
		if !slices.Contains([]string{"Source", "HideSchema", "Uncorrected", "Examples"}, name) {
			return nil, fmt.Errorf("decode: %w: the option %s is not for Classify", errors.ErrUnsupported, name)
		}
	}
	for i, e := range o.Examples {
		o.Examples[i].Output = map[string]any{"label": e.Output}
	}
	o.Given, o.Classifies = append(o.Given, "Schema"), true
	o.Schema = typed.LabelSchema(spelled)
	return typed.New[any](prompts.Of(prompt), o)
}
