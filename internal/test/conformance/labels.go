package conformance

import (
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/corpus"
)

// A score says how a grammar agrees with the labels of a case.
type score struct {
	uncompiled      bool
	right           int
	validRefused    int
	invalidAccepted int
	misses          []string
}

// scoreInstances judges the instances of c, in one layout, by g.
func scoreInstances(g *grammar.Grammar, c corpus.Case, layout corpus.Layout) (s score) {
	for i, instance := range c.Instances {
		text := instance.In(layout)
		switch err := g.Check(text); {
		case instance.Valid == (err == nil):
			s.right++
		case instance.Valid:
			s.validRefused++
			s.misses = append(s.misses, fmt.Sprintf("valid refused: %s: test %d: %s: %s", c.Name, i, brief(err), around(text, err)))
		default:
			s.invalidAccepted++
			s.misses = append(s.misses, fmt.Sprintf("INVALID ACCEPTED: %s: test %d: %s: %s", c.Name, i, brief(instance.Description), brief(text)))
		}
	}
	return s
}

func scoreUncompiled(c corpus.Case, err error) score {
	return score{uncompiled: true, misses: []string{fmt.Sprintf("not compiled: %s: %s", c.Name, brief(err))}}
}

// around quotes the part of text in which err found a fault.
func around(text string, err error) string {
	if e, ok := errors.AsType[*grammar.TextError](err); ok {
		text = text[max(0, e.Offset-60):min(len(text), e.Offset+30)]
	}
	return brief(text)
}
