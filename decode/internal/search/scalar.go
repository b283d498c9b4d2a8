package search

import (
	"errors"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/constraint"
)

// A Start is the last boundary between tokens before a value, or just after its opening quote.
type Start struct {
	Sequence []int               // the prompt and the tokens so far
	Matcher  *constraint.Matcher // after those tokens; it is left as it is
	Lead     string              // the bytes from here to the value, which its first token may share
	Begun    string              // what the sequence has of the value already
	Room     int                 // the most tokens that may follow
}

// ScalarEnd returns the length of the JSON scalar that a valid text starts with, or -1 if
// the text does not show that it has ended.
func ScalarEnd[T string | []byte](text T) int {
	if len(text) == 0 {
		return -1
	}
	for i := 1; i < len(text); i++ {
		switch {
		case text[0] != '"':
			if isDelimiter(text[i]) {
				return i
			}
		case text[i] == '\\':
			i++
		case text[i] == '"':
			return i + 1
		}
	}
	return -1
}

// A path is some tokens after a start.
type path struct {
	tokens  []int
	text    string // of the tokens, after the start's Begun
	logProb float64
}

// value returns what a path has of the value and beyond. It reports false if the path has
// left the lead, or has begun something else than a scalar.
func (p path) value(start *Start) (text string, ok bool) {
	if len(p.text) <= len(start.Lead) {
		return "", strings.HasPrefix(start.Lead, p.text)
	}
	text, ok = strings.CutPrefix(p.text, start.Lead)
	return text, ok && !isDelimiter(text[0]) && text[0] != '{' && text[0] != '['
}

// isOpening reports whether the start of a value says no more than its kind. A model may well have
// wanted an object there, which is nothing against one string or another. So a token that gets no
// further is weighed only among those that are allowed.
func isOpening(value string) bool { return value == "" || value == `"` }

// endingAfter returns how the next token could end a value that is under way.
func endingAfter(value string) ending {
	switch {
	case value == "":
		return noEnding
	case value[0] != '"':
		return byDelimiter
	case ScalarEnd(value+`"`) < 0:
		return noEnding // a quote would be escaped
	}
	return byQuote
}

func (s *Searcher) extend(p path, o option) path {
	return path{append(slices.Clip(p.tokens), o.token), p.text + string(s.vocabulary.Piece(o.token)), p.logProb + o.logProb}
}

// A place is where odds are wanted.
type place struct {
	start  *Start
	tokens []int
	next   int // a token whose probability must be among them, or noToken
}

// oddsAt returns the odds at each place, and asks the model for those that are not known.
func (s *Searcher) oddsAt(places []place) ([]*odds, error) {
	all := make([]*odds, len(places))
	var missing []int
	var sequences [][]int
	for i, p := range places {
		sequence := slices.Concat(p.start.Sequence, p.tokens)
		all[i] = s.known[Key(sequence)]
		known := all[i] != nil
		if known && p.next != noToken {
			_, known = all[i].find(p.next)
		}
		if !known {
			missing, sequences = append(missing, i), append(sequences, sequence)
		}
	}
	return all, s.eachRow(sequences, func(i int, r row) error {
		p := places[missing[i]]
		if err := s.fillMask(p); err != nil {
			return err
		}
		o := s.oddsOf(r, s.mask)
		if _, ok := o.find(p.next); !ok && p.next != noToken {
			o.best = append(o.best, option{p.next, r.logProb(p.next)})
		}
		all[missing[i]], s.known[Key(sequences[i])] = o, o
		return nil
	})
}

// Reach is how many tokens the matcher of a [Start] must be able to take back.
const Reach = 256

func (s *Searcher) fillMask(p place) error {
	m, accepted := p.start.Matcher, 0
	if len(p.tokens) > Reach {
		m = m.Clone() // It will not get back, and need not.
	}
	defer func() { _ = m.Rollback(accepted) }() // it has accepted exactly these
	for _, token := range p.tokens {
		if err := m.Accept(token); err != nil {
			return err
		}
		accepted++
	}
	err := m.Fill(s.mask)
	if errors.Is(err, constraint.ErrDeadEnd) {
		return nil // the mask is empty, which ends this path and no other
	}
	return err
}

// A Rating is what the model thought of a value.
type Rating struct {
	LogProb   float64 // of its tokens, and of its ending there
	Overruled bool    // at some token, the grammar refused the model's best
	Tokens    []int   // those that spell it, without one that only ends it
	Spelled   float64 // the log probability of just those
}

// Rate rates the value that some tokens write after a start. They may go on beyond it.
func (s *Searcher) Rate(start Start, tokens []int) (Rating, error) {
	var places []place
	var values []string // what there is of the value at each place, and after the last
	p := path{text: start.Begun}
	for _, token := range tokens {
		value, _ := p.value(&start)
		if ScalarEnd(value) >= 0 {
			break
		}
		places, values = append(places, place{&start, p.tokens, token}), append(values, value)
		p = s.extend(p, option{token: token})
	}
	whole, _ := p.value(&start)
	values = append(values, whole)
	all, err := s.oddsAt(places)
	if err != nil {
		return Rating{}, err
	}
	var r Rating
	for i, o := range all {
		if way := endingAfter(values[i]); way != noEnding && way == s.endingOf(tokens[i]) {
			// A model that wanted to end the value has had its way, even if not with what follows.
			r.Overruled = r.Overruled || o.refusedBest && o.bestEnding != way
			r.LogProb += o.ends[way].logProb
			break
		}
		logProb, _ := o.find(tokens[i])
		r.Spelled += logProb
		r.Tokens = tokens[:i+1]
		if isOpening(values[i+1]) {
			r.LogProb += o.amongAllowed(logProb)
		} else {
			r.LogProb += logProb
			r.Overruled = r.Overruled || o.refusedBest
		}
	}
	return r, nil
}

// LogProb returns the log probability that some tokens follow a sequence, whatever the grammar.
func (s *Searcher) LogProb(sequence, tokens []int) (sum float64, err error) {
	sequences := make([][]int, len(tokens))
	for i := range tokens {
		sequences[i] = slices.Concat(sequence, tokens[:i])
	}
	err = s.eachRow(sequences, func(i int, r row) error {
		sum += r.logProb(tokens[i])
		return nil
	})
	return sum, err
}
