package decode

import (
	"slices"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/request"
)

// typedOption returns an option for [Ask] and its kin, which other calls refuse by its name.
func typedOption(name string, set func(*request.Typed)) Option {
	return func(o *options) {
		o.Typed.Given = append(o.Typed.Given, name)
		set(&o.Typed)
	}
}

// Source sets the text that quotations are from. By default that is the user's last message,
// or all of a [Text]. If no message holds the source, the model is shown it before the last one.
func Source(text string) Option {
	return typedOption("Source", func(t *request.Typed) { t.Source = &text })
}

// An Example is a prompt with its right answer.
type Example struct {
	Prompt string
	Output any // a value of the type asked for, or its JSON as a json.RawMessage
}

// Examples shows the model some answers, as turns of the chat before the user's last message.
// One that the schema does not allow is an error.
func Examples(examples ...Example) Option {
	examples = slices.Clone(examples)
	return typedOption("Examples", func(t *request.Typed) {
		for _, e := range examples {
			t.Examples = append(t.Examples, request.Example(e))
		}
	})
}

// Schema takes the place of the type's schema, with its keys in declared order and its objects
// closed. The answer is still read into the type, which may be map[string]any or json.RawMessage.
func Schema(schema []byte) Option {
	schema = slices.Clone(schema)
	return typedOption("Schema", func(t *request.Typed) { t.Schema = schema })
}

// GrammarOptions are for compiling the type or the [Schema]: [grammar.Enum] for values that
// are known only at run time, [grammar.Union] for an interface, limits, and so on.
func GrammarOptions(opts ...grammar.Option) Option {
	opts = slices.Clone(opts)
	return typedOption("GrammarOptions", func(t *request.Typed) { t.GrammarOptions = append(t.GrammarOptions, opts...) })
}

// WithGrammar takes the place of the type's grammar. Unless it is a schema's or a spec's, the
// type must be a string, which gets the text as it stands. A nil grammar allows any text.
func WithGrammar(g *grammar.Grammar) Option {
	return typedOption("WithGrammar", func(t *request.Typed) { t.Grammar = g })
}

// HideSchema leaves the schema out of the prompt, for a wording of your own.
func HideSchema() Option {
	return typedOption("HideSchema", func(t *request.Typed) { t.HideSchema = true })
}

// Validate has a function judge the value. Its error goes back to the model, which answers
// again up to so many times. After that the error is [ErrRejected].
func Validate[T any](check func(T) error, retries int) Option {
	return typedOption("Validate", func(t *request.Typed) { t.Validate, t.Retries = check, retries })
}

// MinConfidence leaves out an optional value whose confidence is below p, or makes it null
// if it is required and may be. That is beside the values that the text does not state.
func MinConfidence(p float64) Option {
	return typedOption("MinConfidence", func(t *request.Typed) { t.MinConfidence = p })
}

// SearchBudget is how many tokens the model may score for one value, beyond those of one way
// to write it. The default is 48. With 0, each value is written token by token.
func SearchBudget(tokens int) Option {
	return typedOption("SearchBudget", func(t *request.Typed) { t.SearchBudget = tokens })
}

// Uncorrected chooses a label by its probability as it is. Use it where a label such as
// "other" is the right answer to an empty text, since the correction would hold that against it.
func Uncorrected() Option {
	return typedOption("Uncorrected", func(t *request.Typed) { t.Uncorrected = true })
}

// KeepUnstated keeps the optional values that the text does not state, apart from quotations. Use
// it where the model is to compose or to infer them.
func KeepUnstated() Option {
	return typedOption("KeepUnstated", func(t *request.Typed) { t.KeepUnstated = true })
}
