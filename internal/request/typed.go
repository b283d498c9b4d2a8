package request

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/grammar"
)

// Typed is what the options for typed answers set. Each field has the name of its option.
type Typed struct {
	Given []string // the names of those that were given, so that a call can refuse one

	Source         *string
	Examples       []Example
	Schema         []byte
	Grammar        *grammar.Grammar // under WithGrammar, where nil is plain text
	GrammarOptions []grammar.Option
	HideSchema     bool
	Validate       any // a func(T) error
	Retries        int
	MinConfidence  float64
	SearchBudget   int
	Uncorrected    bool
	KeepUnstated   bool

	Classifies bool // no option, but set by decode.Classify
}

// An Example is a decode.Example.
type Example struct {
	Prompt string
	Output any
}

// DefaultSearchBudget is the default of decode.SearchBudget.
const DefaultSearchBudget = 48

// NewTyped applies opts, and returns and checks the part that is for typed answers.
func NewTyped[O ~func(*Options)](opts []O) (Typed, error) {
	o := Options{Typed: Typed{SearchBudget: DefaultSearchBudget}}
	apply(&o, opts)
	switch t := o.Typed; {
	case !(0 <= t.MinConfidence && t.MinConfidence <= 1):
		return t, fmt.Errorf("decode: the least confidence is %v, and must be from 0 to 1", t.MinConfidence)
	case t.SearchBudget < 0:
		return t, fmt.Errorf("decode: the search budget is %d, and must not be negative", t.SearchBudget)
	case t.Retries < 0:
		return t, fmt.Errorf("decode: the number of retries is %d, and must not be negative", t.Retries)
	case t.Has("WithGrammar") && (t.Has("Schema") || t.Has("GrammarOptions")):
		return t, errors.New("decode: WithGrammar gives a grammar that is compiled already, so it excludes Schema and GrammarOptions")
	}
	return o.Typed, nil
}

// Has reports whether the option of a name was given.
func (t Typed) Has(option string) bool { return slices.Contains(t.Given, option) }

// TypedApplied is the option by which a typed call says that it has seen to the typed options
// before it. Without that, a generation refuses them.
func TypedApplied() func(*Options) { return func(o *Options) { o.Typed.Given = nil } }
