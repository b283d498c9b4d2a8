package earley

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file lets a special token stand for the marker of a [machine.Marked] submachine, which reads only bytes.

// A markerToken is such a token with its spelling.
type markerToken struct {
	token    int
	spelling string
}

func (c *compiler) noteMarker(m machine.Machine) {
	marked, ok := m.(machine.Marked)
	if !ok {
		return
	}
	if c.namesTokens = true; c.vocabulary == nil {
		return
	}
	token, ok := c.vocabulary.Special(marked.Marker())
	if marker := (markerToken{token, marked.Marker()}); ok && !slices.Contains(c.markerTokens, marker) {
		c.markerTokens = append(c.markerTokens, marker)
	}
}

// takesMarker reports whether a submachine under way has a marker next.
func (s *state) takesMarker(m markerToken) bool {
	return slices.ContainsFunc(s.live(), func(a activation) bool {
		marked, ok := a.State.(machine.Marked)
		return ok && marked.Marker() == m.spelling && machine.Takes(a.State, m.spelling)
	})
}

// markerOf returns the spelling of a token that may stand for a submachine's marker here.
func (s *state) markerOf(token int) (spelling string, ok bool) {
	for _, m := range s.machine.markerTokens {
		if m.token == token && s.takesMarker(m) {
			return m.spelling, true
		}
	}
	return "", false
}
