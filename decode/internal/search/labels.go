package search

import (
	"math"
	"slices"
)

// A Label is one of a few texts that may follow a sequence.
type Label struct {
	tokens []int
	ending ending  // that must follow the tokens
	Bias   float64 // is taken off its log probability

	scored  int // of its steps, which are its tokens and its ending
	logProb float64
}

// NewLabel returns the label of a text that follows a lead. For a JSON scalar, ending there
// is a part of the label, or "book" would get the probability of "book_table" too.
func NewLabel(lead, text string, tokenise func(string) []int) Label {
	var way ending
	switch first := text[0]; {
	case first == '"' && ScalarEnd(text) == len(text):
		text, way = text[:len(text)-1], byQuote
	case first == '-' || '0' <= first && first <= '9':
		way = byDelimiter
	}
	return Label{tokens: tokenise(lead + text), ending: way}
}

func (l *Label) steps() int {
	if l.ending == noEnding {
		return len(l.tokens)
	}
	return len(l.tokens) + 1
}

func (l *Label) isScored() bool { return l.scored == l.steps() }

// score is exact once the label is scored, and until then an upper bound.
func (l *Label) score() float64 { return l.logProb - l.Bias }

// Scores returns the log probability of each label after a sequence, less its bias. The
// tokens that all labels start with are left out, as they would change all alike.
//
// Unless exact is set, a label is followed only for as long as it could be the best. The
// best score is then still exact, and the others are upper bounds.
func (s *Searcher) Scores(sequence []int, labels []Label, exact bool) ([]float64, error) {
	labels = slices.Clone(labels)
	shared := sharedTokens(labels)
	for i := range labels {
		labels[i].scored = shared
	}
	for first := true; ; first = false {
		reach := reachOf(labels, exact, first)
		if len(reach) == 0 {
			break
		}
		if err := s.follow(sequence, labels, reach); err != nil {
			return nil, err
		}
	}
	scores := make([]float64, len(labels))
	for i := range labels {
		scores[i] = labels[i].score()
	}
	return scores, nil
}

func sharedTokens(labels []Label) int {
	shared := labels[0].tokens
	for _, l := range labels {
		n := 0
		for n < min(len(shared), len(l.tokens)) && shared[n] == l.tokens[n] {
			n++
		}
		shared = shared[:n]
	}
	return len(shared)
}

// reachOf says, by their indexes, up to which step labels are to be scored next. The first
// step of all is one row. After that the leader goes to its end, which sets the bar, and
// those that could pass the bar take one step each.
func reachOf(labels []Label, exact, first bool) map[int]int {
	bar, leader := impossible, 0
	for i := range labels {
		if labels[i].isScored() {
			bar = max(bar, labels[i].score())
		}
		if labels[i].score() > labels[leader].score() {
			leader = i
		}
	}
	reach := map[int]int{}
	for i := range labels {
		switch l := &labels[i]; {
		case l.isScored():
		case exact, i == leader && !first:
			reach[i] = l.steps()
		case first, bar > impossible && l.score() > bar:
			reach[i] = l.scored + 1
		}
	}
	return reach
}

// follow scores further steps of some labels. Those that start alike share their rows.
func (s *Searcher) follow(sequence []int, labels []Label, reach map[int]int) error {
	type use struct {
		label *Label
		step  int
	}
	var sequences [][]int
	var uses [][]use
	index := map[string]int{}
	for i := range labels {
		for l := &labels[i]; l.scored < reach[i]; l.scored++ {
			key := Key(l.tokens[:l.scored])
			at, ok := index[key]
			if !ok {
				at = len(sequences)
				index[key] = at
				sequences, uses = append(sequences, slices.Concat(sequence, l.tokens[:l.scored])), append(uses, nil)
			}
			uses[at] = append(uses[at], use{l, l.scored})
		}
	}
	return s.eachRow(sequences, func(i int, r row) error {
		for _, u := range uses[i] {
			if u.step < len(u.label.tokens) {
				u.label.logProb += r.logProb(u.label.tokens[u.step])
			} else {
				u.label.logProb += r.ends[u.label.ending]
			}
		}
		return nil
	})
}

// Softmax turns scores into probabilities that add up to 1.
func Softmax(scores []float64) []float64 {
	best, sum := slices.Max(scores), 0.0
	shares := make([]float64, len(scores))
	for i, score := range scores {
		shares[i] = 1 // also where all are impossible
		if score != best {
			shares[i] = math.Exp(score - best)
		}
		sum += shares[i]
	}
	for i := range shares {
		shares[i] /= sum
	}
	return shares
}

// Longest returns the most tokens that any of the labels has.
func Longest(labels []Label) (tokens int) {
	for _, l := range labels {
		tokens = max(tokens, len(l.tokens))
	}
	return tokens
}
