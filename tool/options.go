package tool

import (
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/toolform"
)

// An Option changes which texts a [Set] allows. With none, the tool choice is auto:
// the model either answers in words or writes one call in plain JSON,
//
//	{"name": "get_weather", "arguments": {"city": "Oslo"}}
//
// The first character that is not whitespace decides which. After { or [ only a valid
// call can follow, and after any other the text is free.
type Option func(*options)

type options struct {
	required, parallel bool
	form               Form
	named              *string
	thought            *thought
	limits             grammar.Limits
}

type thought struct {
	marker string
	budget int
}

func (o options) with(opts []Option) options {
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	return o
}

// Auto undoes [Required] and [Named], for [Set.With].
func Auto() Option { return func(o *options) { o.required, o.named = false, nil } }

// Required makes the model call a tool, and write nothing else.
func Required() Option { return func(o *options) { o.required = true } }

// Named is [Required] for one tool of the set. The model is not shown the others.
func Named(name string) Option { return func(o *options) { o.required, o.named = true, &name } }

// Parallel allows several calls in one text. In plain JSON they are an array, even
// if there is only one.
func Parallel() Option { return func(o *options) { o.parallel = true } }

// Reasoning lets the model think before it replies, as [grammar.Reasoning] does: the text
// is free up to the marker, such as "</think>", for at most budget tokens. A model that
// thinks needs this, or its thoughts are taken for its reply. A [Form] that knows the marker
// already takes only the budget.
func Reasoning(marker string, budget int) Option {
	return func(o *options) { o.thought = &thought{marker, budget} }
}

// WithLimits sets the limits that all of a set's tools share. Only a tool that was given
// [grammar.WithLimits] has its own instead.
func WithLimits(l grammar.Limits) Option { return func(o *options) { o.limits = l } }

// Tagged puts each call between tags, as Qwen and Hermes models write it:
//
//	<tool_call>
//	{"name": "get_weather", "arguments": {"city": "Oslo"}}
//	</tool_call>
//
// Unless a call is required, the text is free up to the first <tool_call>, and need
// not have one. A tag may be one special token, or spelled with ordinary ones.
func Tagged() Option {
	form := toolform.Hermes
	form.Implicit = true
	return InForm(toolform.Wrap[Form](form))
}

// InForm has calls written in a form, whichever is the model's own.
func InForm(form Form) Option { return func(o *options) { o.form = form } }
