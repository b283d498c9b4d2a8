package grammar

import (
	"github.com/flangeway/flangeway/internal/machine/settings"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/passage"
)

// An Option changes how a grammar is compiled. One that is about another kind of
// grammar has no effect: a spec is compact anyway, and a schema always strict.
type Option func(*options)

type options = settings.Grammar

func newOptions(opts []Option) (o options) {
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	return o
}

// Strict makes [Spec] enforce ranges, required parameters and exclusive ones, so
// that every complete spec passes validation.
func Strict() Option { return func(o *options) { o.Strict = true } }

// Compact allows no whitespace in JSON.
func Compact() Option { return func(o *options) { o.Machine.Compact = true } }

// DeclaredOrder asks for an object's keys in the order in which the schema
// declares them, followed by any others. Optional keys can still be left out.
func DeclaredOrder() Option { return func(o *options) { o.Machine.Ordered = true } }

// ClosedObjects allows an object only the keys that its schema declares or
// requires, unless the schema mentions additionalProperties or
// unevaluatedProperties, or lacks the keyword properties. It only ever narrows: what
// is complete with it is valid without it.
func ClosedObjects() Option { return func(o *options) { o.Schema.Closed = true } }

// FormatsAsAnnotations leaves the keyword format unenforced.
func FormatsAsAnnotations() Option { return func(o *options) { o.Schema.FormatsAnnotate = true } }

// MinimalEscapes gives every JSON string and key one spelling, which escapes only the quote,
// the backslash and control characters, each in its shortest way and in lower case.
func MinimalEscapes() Option { return func(o *options) { o.Machine.MinimalEscapes = true } }

// Source gives a schema the text to quote from. A string under "x-quote": true can then only
// be a passage of it: not empty, in the same case, and from a word's edge to a word's edge.
// Any run of whitespace in the string stands for any run in the text. Without this option the
// keyword is not enforced, and [Grammar.Warnings] says so.
//
// The text must be UTF-8, and counts against [Limits].Size. Grammars that are compiled with
// the same Option value share one index of it.
func Source(text string) Option {
	source := passage.NewSource(text)
	return func(o *options) { o.Schema.Source = source }
}

// A Draft is a version of JSON Schema.
type Draft int

// The drafts that [JSONSchema] reads.
const (
	Draft4    = Draft(schema.Draft4)
	Draft6    = Draft(schema.Draft6)
	Draft7    = Draft(schema.Draft7)
	Draft2019 = Draft(schema.Draft2019)
	Draft2020 = Draft(schema.Draft2020)
)

// DefaultDraft sets the draft of a schema that names none in $schema. Without
// this option that is [Draft2020].
func DefaultDraft(d Draft) Option { return func(o *options) { o.Schema.Draft = schema.Draft(d) } }

// Loader lets a schema refer to other documents. While the schema is compiled,
// load is called once for each, with its URI made absolute as far as $id allows,
// and otherwise relative to the schema itself.
// Without a loader such a reference is an error: nothing is ever fetched.
func Loader(load func(uri string) ([]byte, error)) Option {
	return func(o *options) { o.Load = load }
}
