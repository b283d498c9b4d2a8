package conformance

import (
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/corpus"
)

// maskBenchTarget is the percentage of schemas that must pass.
const maskBenchTarget = 98.5

// layouts starts with MaskBench's own.
var layouts = []corpus.Layout{corpus.Spaced, corpus.Compact, corpus.Indented}

// checkMaskBench counts schemas. The rate that must pass applies to a whole corpus only.
func checkMaskBench(cases []corpus.Case, whole bool) *report {
	r := &report{
		title: "MaskBench",
		input: corpus.Digest(cases),
		columns: []column{
			{"schemas", either}, {"pass", higher}, {"not compiled", lower}, {"refuse valid", lower}, {"accept invalid", lower},
		},
	}
	scores := mapCases(cases, scoreLayouts)
	for l, layout := range layouts {
		var pass, uncompiled, refuse, accept int
		for _, byLayout := range scores {
			s := byLayout[l]
			pass += tally(len(s.misses) == 0)
			uncompiled += tally(s.uncompiled)
			refuse += tally(s.validRefused > 0)
			accept += tally(s.invalidAccepted > 0)
			// A miss that the first layout has too is listed once.
			if first := byLayout[0]; l == 0 || s.validRefused != first.validRefused || s.invalidAccepted != first.invalidAccepted {
				for _, miss := range s.misses {
					r.missf("maskbench, %s: %s", layout.Name, miss)
				}
			}
		}
		r.rows = append(r.rows, row{layout.Name, []int{len(cases), pass, uncompiled, refuse, accept}})
		r.require(accept == 0, "MaskBench, %s: %d schemas accept an invalid instance", layout.Name, accept)
		r.require(!whole || percent(pass, len(cases)) >= maskBenchTarget, "MaskBench, %s: less than %v%% pass", layout.Name, maskBenchTarget)
	}
	return r
}

func scoreLayouts(c corpus.Case) []score {
	g, err := grammar.JSONSchema([]byte(c.Schema))
	scores := make([]score, len(layouts))
	for l, layout := range layouts {
		if err != nil {
			scores[l] = scoreUncompiled(c, err)
		} else {
			scores[l] = scoreInstances(g, c, layout)
		}
	}
	return scores
}
