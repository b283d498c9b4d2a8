package main

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/grammarfile"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/question"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/request"
)

// answerFlags say how the values under a schema are weighed.
type answerFlags struct {
	plain, uncorrected, keepUnstated bool
	minConfidence                    float64
	searchBudget                     int

	given func(flag string) bool
}

// weighingFlags are those that need the model's logits, and a schema. Only run has the first.
var weighingFlags = []string{"confidence", "min-confidence", "search-budget", "uncorrected", "keep-unstated"}

func (f *answerFlags) register(flags *pflag.FlagSet) {
	f.given = flags.Changed
	flags.BoolVar(&f.plain, "plain", false, "only mask a schema's tokens: no quotations, search or leaving out")
	flags.Float64Var(&f.minConfidence, "min-confidence", 0, "leave out an optional value whose confidence is below `P`")
	flags.IntVar(&f.searchBudget, "search-budget", request.DefaultSearchBudget, "score at most `N` further tokens to find a value")
	flags.BoolVar(&f.uncorrected, "uncorrected", false, "do not correct for the model's liking for a label")
	flags.BoolVar(&f.keepUnstated, "keep-unstated", false, "keep optional values that the prompt does not state, apart from quotations")
}

func (f *answerFlags) check() error {
	switch {
	case !(0 <= f.minConfidence && f.minConfidence <= 1):
		return usagef("--min-confidence is %v, and must be from 0 to 1", f.minConfidence)
	case f.searchBudget < 0:
		return usagef("--search-budget is %d, and must not be negative", f.searchBudget)
	case f.plain:
		return refuse(f.given, "does not apply with --plain", weighingFlags...)
	case f.given("server"):
		return refuse(f.given, "needs the model's logits, so it does not apply with --server", weighingFlags...)
	}
	return nil
}

// isTyped reports whether the texts of a format are asked for with [decode.Ask].
func (f *answerFlags) isTyped(format *grammarfile.Format) bool {
	return !f.plain && format.Schema != nil
}

// checkFormats refuses the flags that bear on none of the formats that a command will use.
func (f *answerFlags) checkFormats(formats ...*grammarfile.Format) error {
	if slices.ContainsFunc(formats, f.isTyped) {
		return nil
	}
	if slices.ContainsFunc(formats, hasTools) {
		return refuse(f.given, "applies only under --schema", "min-confidence", "search-budget", "keep-unstated")
	}
	return refuse(f.given, "applies only under --schema", weighingFlags...)
}

// request returns the request for a run's nth question. If its format is typed, it is for [decode.Ask].
func (f *answerFlags) request(g *generationFlags, layout question.Layout, q question.Question, n int) decode.Request {
	if !f.isTyped(q.Format) {
		return g.request(layout, q, n)
	}
	r := layout.Typed(q)
	r.Options = append(r.Options, g.sampling.options(n)...)
	if f.given("min-confidence") {
		r.Options = append(r.Options, decode.MinConfidence(f.minConfidence))
	}
	if f.given("search-budget") {
		r.Options = append(r.Options, decode.SearchBudget(f.searchBudget))
	}
	if f.uncorrected {
		r.Options = append(r.Options, decode.Uncorrected())
	}
	if f.keepUnstated {
		r.Options = append(r.Options, decode.KeepUnstated())
	}
	return r
}
