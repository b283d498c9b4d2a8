package engines

import (
	"regexp"
	"slices"
	"strings"
)

// A topic is an op or a meta sim that has examples, with the terms that its
// description and their questions use.
type topic struct {
	sim, op  string
	examples []Example
	uses     map[string]float64 // by term
}

const (
	descriptionUses = 2   // a description's words were chosen; many of a question's are incidental
	metaHeadStart   = 0.5 // a question that resembles nothing is for no engine
	stemLength      = 6   // "evaporate" and "evaporation" are one term
)

// topicOf finds or adds the topic of a spec, whose op is nil for a meta sim.
func (r *Registry) topicOf(spec Spec, op *Op) *topic {
	i := slices.IndexFunc(r.topics, func(t topic) bool { return t.sim == spec.Sim && t.op == spec.Op })
	if i >= 0 {
		return &r.topics[i]
	}
	t := topic{sim: spec.Sim, op: spec.Op, uses: map[string]float64{}}
	if op != nil {
		for _, word := range words(op.Description) {
			t.uses[word] = descriptionUses
		}
	}
	r.topics = append(r.topics, t)
	return &r.topics[len(r.topics)-1]
}

func (t *topic) add(e Example) {
	t.examples = append(t.examples, e)
	for _, term := range terms(e.Question) {
		t.uses[term]++
	}
}

// closest lets each term of the question vote for the topics in proportion to their
// uses of it. One use more goes to no topic, so a term seen only once has half a vote.
func closest(topics []topic, question string) topic {
	votes := make([]float64, len(topics))
	for i, t := range topics {
		if t.op == "" {
			votes[i] = metaHeadStart
		}
	}
	for _, term := range terms(question) {
		total := 1.0
		for _, t := range topics {
			total += t.uses[term]
		}
		for i, t := range topics {
			votes[i] += t.uses[term] / total
		}
	}
	return topics[slices.Index(votes, slices.Max(votes))]
}

var (
	wordPattern     = regexp.MustCompile(`\pL+`)
	quantityPattern = regexp.MustCompile(`\d(?:[\d.,]|e-?\d)*[ -]?(\pL*)`)
)

// terms returns a question's words, and what says most about the op that it needs:
// the units of its numbers, or that it has no number. None is repeated.
func terms(question string) []string {
	found := words(question)
	quantities := quantityPattern.FindAllStringSubmatch(question, -1)
	if len(quantities) == 0 {
		found = append(found, "no number")
	}
	for _, q := range quantities {
		found = append(found, "unit "+stem(q[1]))
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func words(text string) []string {
	found := wordPattern.FindAllString(text, -1)
	for i, word := range found {
		found[i] = stem(word)
	}
	return found
}

func stem(word string) string {
	letters := []rune(strings.TrimSuffix(strings.ToLower(word), "s"))
	return string(letters[:min(len(letters), stemLength)])
}
