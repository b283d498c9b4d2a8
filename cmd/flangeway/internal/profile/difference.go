package profile

import (
	"errors"
	"fmt"
	"math"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/profile/hotelling"
)

// A Method says how outputs are compared.
type Method struct {
	Sampled bool    `json:"sampled"` // or else greedy, where any change is a difference and needs no test
	Alpha   float64 `json:"alpha"`   // the rate of false alarms that each comparison may have
	Seed    uint64  `json:"seed"`
}

const shuffles = 9999

// LeastAlpha is the smallest rate of false alarms that the shuffles can resolve.
const LeastAlpha = 0.001

// A Verdict says whether a configuration's outputs differ from the baseline's.
type Verdict string

// No verdict says "the same": other prompts or more samples might show a difference.
const (
	Different Verdict = "different"
	NotFound  Verdict = "no difference found"
	TooFew    Verdict = "too few samples"
)

// A Difference is a verdict with its grounds.
type Difference struct {
	Verdict Verdict `json:"verdict"`
	Changed *int    `json:"changed,omitzero"` // greedy: how many prompts got another text
	Test    *Test   `json:"test,omitzero"`    // sampled, unless the samples are too few
}

// A Test is the outcome of Hotelling's test.
type Test struct {
	T2       *float64 `json:"t2"`       // nil for infinity, which JSON lacks
	Features int      `json:"features"` // those that vary independently
	P        float64  `json:"p"`        // by permutation; it decides the verdict
	NormalP  float64  `json:"normal_p"` // by the F distribution
}

func (m Method) difference(baseline, other [][]Output) (Difference, error) {
	if !m.Sampled {
		return changes(baseline, other), nil
	}
	blocks := make([]hotelling.Block, len(baseline))
	for i := range blocks {
		blocks[i] = features(baseline[i], other[i])
	}
	r, err := hotelling.Test(blocks...)
	if errors.Is(err, hotelling.ErrTooFew) || err == nil && r.LeastP() > m.Alpha {
		return Difference{Verdict: TooFew}, nil
	} else if err != nil {
		return Difference{}, err
	}
	d := Difference{Verdict: NotFound, Test: &Test{Features: r.DF1, P: r.ShuffledP(shuffles, m.Seed), NormalP: r.NormalP}}
	if !math.IsInf(r.T2, 1) {
		d.Test.T2 = &r.T2
	}
	if d.Test.P <= m.Alpha {
		d.Verdict = Different
	}
	return d, nil
}

func changes(baseline, other [][]Output) Difference {
	d := Difference{Verdict: NotFound, Changed: new(0)}
	for i := range baseline {
		if a, b := baseline[i][0], other[i][0]; a.Text != b.Text || a.Valid != b.Valid {
			d.Verdict = Different
			*d.Changed++
		}
	}
	return d
}

func (d Difference) String() string {
	switch {
	case d.Changed != nil:
		return fmt.Sprintf("%s (%d changed)", d.Verdict, *d.Changed)
	case d.Test == nil:
		return string(d.Verdict)
	case d.Test.T2 == nil:
		return fmt.Sprintf("%s (T² ∞, p %.2g)", d.Verdict, d.Test.P)
	}
	return fmt.Sprintf("%s (T² %.1f, p %.2g)", d.Verdict, *d.Test.T2, d.Test.P)
}
