package engines

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
)

// Examples are chosen for a question by two votes, first among the topics and then among
// the winner's forms. Each term of the question (terms.go) has a weight, which it shares
// out among the candidates whose examples use it. A term that all of them use thus decides
// nothing, and one that a single candidate uses counts most.

// A topic is an op or a meta sim that has examples.
type topic struct {
	sim, op string
	uses    usage // by its description and its questions
	forms   []form
}

// A form is those examples of a topic that are answered alike: their specs give the same
// parameters, and either all copy their numbers from the question or all convert one.
type form struct {
	params   []string // sorted
	converts bool
	examples []Example
	uses     usage
}

// A usage counts how often each term is used.
type usage map[term]float64

const (
	descriptionUses = 2   // a description's words were chosen; many of a question's are incidental
	metaHeadStart   = 0.5 // a question that resembles nothing is for no engine
	abstention      = 0.5 // the share that goes to no candidate, so that a term seen once counts for less
)

// topicOf finds or adds the topic of a spec, whose op is nil for a meta sim.
func (r *Registry) topicOf(spec Spec, op *Op) *topic {
	i := slices.IndexFunc(r.topics, func(t topic) bool { return t.sim == spec.Sim && t.op == spec.Op })
	if i >= 0 {
		return &r.topics[i]
	}
	t := topic{sim: spec.Sim, op: spec.Op, uses: usage{}}
	if op != nil {
		for _, word := range words(op.Description) {
			t.uses[word] = descriptionUses
		}
	}
	r.topics = append(r.topics, t)
	return &r.topics[len(r.topics)-1]
}

func (t *topic) add(e Example) error {
	f, err := t.formOf(e)
	if err != nil {
		return err
	}
	f.examples = append(f.examples, e)
	for _, term := range terms(e.Question) {
		t.uses[term]++
		f.uses[term]++
	}
	return nil
}

// formOf finds or adds the form of an example.
func (t *topic) formOf(e Example) (*form, error) {
	var written map[string]any // unlike a Spec, without defaults
	if err := json.Unmarshal([]byte(e.Spec), &written); err != nil {
		return nil, err
	}
	delete(written, "sim")
	delete(written, "op")
	f := form{params: slices.Sorted(maps.Keys(written)), uses: usage{}}
	given := quantities(e.Question)
	for _, number := range written {
		f.converts = f.converts || !slices.ContainsFunc(given, func(q quantity) bool { return q.number == number })
	}
	i := slices.IndexFunc(t.forms, func(g form) bool { return g.converts == f.converts && slices.Equal(g.params, f.params) })
	if i < 0 {
		i, t.forms = len(t.forms), append(t.forms, f)
	}
	return &t.forms[i], nil
}

// closestTopic goes mostly by what a question is about: its words.
func closestTopic(topics []topic, question []term) topic {
	uses := make([]usage, len(topics))
	for i, t := range topics {
		uses[i] = t.uses
	}
	votes := vote(question, uses, map[termKind]float64{wordTerm: 1, unitTerm: 1, countTerm: 1})
	for i, t := range topics {
		if t.op == "" {
			votes[i] += metaHeadStart
		}
	}
	return topics[slices.Index(votes, slices.Max(votes))]
}

// closestForm goes mostly by what a question gives: its numbers.
func (t topic) closestForm(question []term) form {
	uses := make([]usage, len(t.forms))
	for i, f := range t.forms {
		uses[i] = f.uses
	}
	votes := vote(question, uses, map[termKind]float64{wordTerm: 1, unitTerm: 2, countTerm: 4})
	return t.forms[slices.Index(votes, slices.Max(votes))]
}

// vote shares the weight of each term among the candidates, in proportion to the root of
// their uses of it: a candidate must not win the common words by having many examples.
func vote(question []term, candidates []usage, weights map[termKind]float64) []float64 {
	votes := make([]float64, len(candidates))
	for _, term := range question {
		total := abstention
		for _, uses := range candidates {
			total += math.Sqrt(uses[term])
		}
		for i, uses := range candidates {
			votes[i] += weights[term.kind] * math.Sqrt(uses[term]) / total
		}
	}
	return votes
}
