package trace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/request/observe"
)

// A summary is the few lines above the text.
type summary struct {
	Sampling string
	Outcome  string
	Failure  string
	Counts   string

	Overruled int         // the tokens at which the model's first wish was refused
	Hardest   []tokenView // those of them that lost the most
}

// mostHardest is how many tokens the summary links to.
const mostHardest = 5

var outcomes = map[decode.Stop]string{
	decode.StopDone:     "The grammar ended the text.",
	decode.StopEndToken: "The model ended the text.",
	decode.StopCutShort: "The text is valid, but was cut short.",
}

func (t *Trace) summarise(tokens []tokenView) summary {
	s := summary{Sampling: t.sampling(), Outcome: outcomes[t.Result.Stop], Counts: t.counts()}
	if errors.Is(t.Err, context.Canceled) {
		s.Failure = "interrupted"
	} else if t.Err != nil {
		s.Failure = strings.ToValidUTF8(strings.TrimPrefix(t.Err.Error(), "decode: "), "\uFFFD")
	}
	overruled := slices.DeleteFunc(slices.Clone(tokens), func(v tokenView) bool { return v.Odds == nil || v.Wanted[0].Allowed })
	slices.SortStableFunc(overruled, func(a, b tokenView) int { return cmp.Compare(a.Kept, b.Kept) })
	s.Overruled, s.Hardest = len(overruled), overruled[:min(len(overruled), mostHardest)]
	return s
}

// sampling has the seed, so that a text drawn without one can be drawn again.
func (t *Trace) sampling() string {
	o := t.options
	if o.Temperature == 0 {
		return "best token"
	}
	return fmt.Sprintf("temperature %v, top-k %d, top-p %v, min-p %v, seed %d", o.Temperature, o.TopK, o.TopP, o.MinP, o.Seed)
}

func (t *Trace) counts() string {
	if len(t.Steps) == 0 {
		return "No token was written."
	}
	by := map[observe.Cause]int{}
	for _, s := range t.Steps {
		by[s.Cause]++
	}
	var parts []string
	for cause, words := range []string{
		observe.Chosen: "chosen by the model", observe.Forced: "forced",
		observe.Limit: "for the token limit", observe.DeadEnd: "after a dead end", observe.Revised: "weighed as whole values",
	} {
		if n := by[observe.Cause(cause)]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, words))
		}
	}
	return count(len(t.Steps), "token") + ": " + strings.Join(parts, ", ") + "."
}
