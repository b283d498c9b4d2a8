package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// A Beam is a search for the most probable legal scalars after a start.
type Beam struct {
	Start
	Budget int     // the most places at which the model may be asked, beyond those of one path
	Floor  float64 // the log probability below which a value is of no interest
	Slack  float64 // how far below the best value's log probability others are still wanted

	paths []path
	found map[string]*Value
	lost  bool
}

// IsLost reports whether the model gave no chance at all to any value, legal or not. A scripted
// model does so once the text has left its script.
func (b *Beam) IsLost() bool { return b.lost }

// A Value is a scalar that a search has found.
type Value struct {
	Text    string  // in JSON
	Tokens  []int   // after the start, with the one that ends it
	LogProb float64 // over all the ways to spell and end it that the search met
}

// width is how many paths go on at each step.
const width = 4

// Search runs some beams side by side, so that they share the model's passes. It returns
// the values of each, best first.
func (s *Searcher) Search(beams ...*Beam) ([][]Value, error) {
	for _, b := range beams {
		b.paths, b.found = []path{{text: b.Begun}}, map[string]*Value{}
	}
	for {
		var places []place
		for _, b := range beams {
			for _, p := range b.paths {
				places = append(places, place{&b.Start, p.tokens, noToken})
			}
		}
		if len(places) == 0 {
			break
		}
		all, err := s.oddsAt(places)
		if err != nil {
			return nil, err
		}
		for _, b := range beams {
			n := len(b.paths)
			b.prune(s.advance(b, all[:n]))
			all = all[n:]
		}
	}
	values := make([][]Value, len(beams))
	for i, b := range beams {
		for v := range maps.Values(b.found) {
			values[i] = append(values[i], *v)
		}
		slices.SortFunc(values[i], func(v, w Value) int {
			return cmp.Or(cmp.Compare(w.LogProb, v.LogProb), strings.Compare(v.Text, w.Text))
		})
	}
	return values, nil
}

// advance adds a token to each of a beam's paths in each likely way. It records the values
// that end, and returns the paths that go on.
func (s *Searcher) advance(b *Beam, all []*odds) (next []path) {
	for i, p := range b.paths {
		if len(p.tokens) == 0 {
			b.lost = all[i].allowed == impossible && all[i].bestEnding == byDelimiter
		}
		value, _ := p.value(&b.Start)
		way := endingAfter(value)
		if end := all[i].ends[way]; way != noEnding && end.token != noToken {
			if way == byQuote {
				value += `"`
			}
			b.record(value, s.extend(p, end))
		}
		for _, o := range all[i].best {
			longer := s.extend(p, o)
			value, ok := longer.value(&b.Start)
			switch end := ScalarEnd(value); {
			case way != noEnding && way == s.endingOf(o.token): // counted above
			case !ok || longer.text == p.text:
			case isOpening(value):
				longer.logProb = p.logProb + all[i].amongAllowed(o.logProb)
				next = append(next, longer)
			case end >= 0:
				b.record(value[:end], longer)
			default:
				next = append(next, longer)
			}
		}
	}
	return next
}

func (b *Beam) record(text string, p path) {
	if text == `""` {
		return // it is always short, and so would beat most values that say something
	}
	if v := b.found[text]; v != nil {
		v.LogProb = min(logAdd(v.LogProb, p.logProb), 0)
	} else {
		b.found[text] = &Value{text, p.tokens, p.logProb}
	}
}

// prune keeps the paths that are worth another step.
func (b *Beam) prune(paths []path) {
	slices.SortStableFunc(paths, func(p, q path) int { return cmp.Compare(q.logProb, p.logProb) })

	// A path only loses probability, so one that is below the bar now will end there.
	bar := b.Floor
	for v := range maps.Values(b.found) {
		bar = math.Max(bar, v.LogProb-b.Slack)
	}
	b.paths = b.paths[:0]
	for _, p := range paths {
		twin := slices.IndexFunc(b.paths, func(q path) bool { return q.text == p.text })
		switch {
		case twin >= 0:
			b.paths[twin].logProb = logAdd(b.paths[twin].logProb, p.logProb)
		case p.logProb <= bar || len(p.tokens) >= b.Room:
		case len(b.paths) == 0: // the best path is free, so that even no budget finds a value
			b.paths = append(b.paths, p)
		case len(b.paths) < width && b.Budget > 0:
			b.paths = append(b.paths, p)
			b.Budget--
		}
	}
}
