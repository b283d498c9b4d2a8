package engines

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
)

// An Answer is what became of a question.
type Answer struct {
	Spec   Spec
	Result Result  // empty for a meta sim
	Doubts []Doubt // the spec's numbers that the question does not give

	// Confidence is that of [decode.Answer], for "/sim", "/op" and each parameter that the model wrote.
	Confidence map[string]float64
	Generation decode.Result // its Text is the spec
}

// Ask has a model turn a question into a strict spec, and runs that. Look at the answer's
// doubts before you trust its result. If the spec was written and its engine fails, the
// answer comes with the error.
func (r *Registry) Ask(ctx context.Context, model decode.Model, question string, opts ...decode.Option) (Answer, error) {
	g, err := r.Grammar(grammar.Strict())
	if err != nil {
		return Answer{}, err
	}
	// A search would trade a number that is out of range for an example's, which is more probable and no more right.
	defaults := []decode.Option{decode.WithGrammar(g), decode.SearchBudget(0)}
	written, err := decode.Ask[json.RawMessage](ctx, model, r.Prompt(question), slices.Concat(defaults, opts)...)
	if err != nil && err != decode.ErrCutShort { // which the generation's Stop says too
		return Answer{}, err
	}
	answer, err := r.answer(ctx, question, written.Result)
	answer.Confidence = written.Confidence
	return answer, err
}

// Prompt returns the chat in which [Registry.Ask] puts a question: the [Registry.Instructions],
// the [Registry.ExamplesFor] it as turns, and the question.
func (r *Registry) Prompt(question string) decode.Prompt {
	messages := []decode.Message{{Role: decode.System, Content: r.Instructions()}}
	for _, e := range r.ExamplesFor(question) {
		messages = append(messages,
			decode.Message{Role: decode.User, Content: e.Question},
			decode.Message{Role: decode.Assistant, Content: e.Spec})
	}
	return decode.Chat(append(messages, decode.Message{Role: decode.User, Content: question})...)
}

// answer runs the spec that was generated for a question.
func (r *Registry) answer(ctx context.Context, question string, generation decode.Result) (answer Answer, err error) {
	answer.Generation = generation
	spec, op, err := r.resolve(generation.Text)
	if err != nil {
		return answer, err
	}
	answer.Spec, answer.Doubts = spec, doubtsAbout(question, spec, op)
	answer.Result, err = r.Run(ctx, generation.Text)
	return answer, err
}
