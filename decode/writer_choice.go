package decode

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"weak"

	"github.com/flangeway/flangeway/decode/internal/search"
	"github.com/flangeway/flangeway/internal/cache"
)

// A chosen is the label that won.
type chosen struct {
	text          string
	share, runner float64 // its probability, and that of the next best
}

func (c chosen) verdict(mayGo bool) verdict {
	const leastLead = 2 // over the next best label, for the text to have decided between them
	switch {
	case c.text == "null":
		return empty
	case mayGo && c.share < leastLead*c.runner:
		return unstated
	}
	return stated
}

// chooseLabel writes and reads the best of the values that may come next. It reports false if
// that cannot be written.
func (w *writer) chooseLabel(p position, texts []string) (chosen, bool) {
	begin := w.at
	shares := w.weigh(begin, texts, w.liking(p.opening, texts), false)
	if shares == nil {
		return chosen{}, false
	}
	best := slices.Index(shares, slices.Max(shares))
	c := chosen{text: texts[best], share: shares[best]}
	c.runner = slices.Max(slices.Delete(shares, best, best+1))

	// A number has no last byte of its own, so the model could add digits to it.
	text := c.text
	if isNumber := !strings.ContainsAny(text[:1], `"tfn`); isNumber && p.pointer != "" {
		text += w.afterNumber(begin, text)
	}
	if text == "" || !w.rewrite(begin, text) {
		return chosen{}, false
	}
	if p.pointer == "" {
		w.ended = true
	} else if text[0] == '"' {
		w.heal()
	}
	w.at = begin + len(c.text)
	return c, w.err == nil
}

// afterNumber returns the punctuation that the model prefers after a number at an offset.
func (w *writer) afterNumber(offset int, number string) string {
	ways := slices.DeleteFunc([]string{number + ",", number + "}", number + "]"}, func(way string) bool { return !w.takes(offset, way) })
	return strings.TrimPrefix(w.prefer(offset, ways), number)
}

// prefer returns the likeliest of some texts to follow an offset, or "" if there is none.
func (w *writer) prefer(offset int, texts []string) string {
	if len(texts) < 2 {
		return strings.Join(texts, "")
	}
	shares := w.weigh(offset, texts, nil, false)
	if shares == nil {
		return ""
	}
	return texts[slices.Index(shares, slices.Max(shares))]
}

// weigh returns the probabilities of some texts at an offset, less their biases if there are any.
// It returns nil if there is no room for them all, or after an error.
func (w *writer) weigh(offset int, texts []string, biases []float64, exact bool) []float64 {
	keep, from := w.tokenAt(max(offset-1, 0))
	labels := w.labels(w.text[:from], string(w.text[from:offset]), texts)
	if size := w.model.ContextLength(); w.err != nil || size > 0 && w.prompt+keep+search.Longest(labels) > size {
		return nil
	}
	for i, bias := range biases {
		labels[i].Bias = bias
	}
	scores, err := w.search.Scores(w.sequence[:w.prompt+keep], labels, exact)
	if !w.check(err) {
		return nil
	}
	return search.Softmax(scores)
}

func (w *writer) labels(before []byte, lead string, texts []string) []search.Label {
	labels := make([]search.Label, len(texts))
	for i, text := range texts {
		labels[i] = search.NewLabel(lead, text, func(text string) []int { return w.spell(before, text) })
	}
	return labels
}

// mostLiking bounds a correction, in nats. A model that ignores the prompt, as a scripted one
// may, likes its answer as much without content, and a full correction would cancel it.
const mostLiking = 15

// liking returns how much the model likes each label when there is nothing to go by: its mean
// log probability under the blank prompts, after an opening. Earlier values would give the content
// away, so that has none, but its whitespace matters. It returns nil if there is to be no correction.
func (w *writer) liking(opening string, texts []string) []float64 {
	if w.question.Uncorrected {
		return nil
	}
	labels := w.labels(nil, opening, texts)
	blanks := w.blanks(search.Longest(labels))
	if len(blanks) == 0 {
		return nil
	}
	const manyLabels = 64 // from which one blank must do, as each costs a row for each token
	if len(texts) >= manyLabels {
		blanks = blanks[:1]
	}
	key, canKeep := newLikingKey(w.model, blanks, opening, texts)
	if biases := likings.Get(key); biases != nil {
		return *biases
	}
	biases := make([]float64, len(texts))
	for _, blank := range blanks {
		scores, err := w.search.Scores(blank, labels, true)
		if !w.check(err) {
			return nil
		}
		best := slices.Max(scores)
		for i, score := range scores {
			if score != best { // also where both are infinite and have no difference
				biases[i] += max(score-best, -mostLiking) / float64(len(blanks))
			}
		}
	}
	if canKeep {
		likings.Put(nil, key, &biases, 8*len(biases))
	}
	return biases
}

// likings are the same for every request of a schema, so their cost is paid once.
var likings cache.Map[likingKey, []float64]

type likingKey struct {
	model   weak.Pointer[byte] // so that the cache does not keep a model alive
	content [sha256.Size]byte
}

// newLikingKey reports false for a model that is no pointer, and so has no identity.
func newLikingKey(model Model, blanks [][]int, opening string, texts []string) (key likingKey, ok bool) {
	v := reflect.ValueOf(model)
	if v.Kind() != reflect.Pointer {
		return key, false
	}
	key.model = weak.Make((*byte)(v.UnsafePointer()))
	key.content = sha256.Sum256(fmt.Appendf(nil, "%T %v %q %q", model, blanks, opening, texts))
	return key, true
}

// classify returns the exact probability of each label as the value of an object's one key.
func (w *writer) classify(texts []string) ([]float64, error) {
	// The model writes up to the value, since the whitespace is its own choice.
	for w.peek() != ':' && w.peek() != 0 {
		w.at++
	}
	w.skip(spaces + ":")
	if w.err != nil {
		return nil, w.err
	}
	shares := w.weigh(w.at, texts, w.liking(string(w.text[:w.at]), texts), true)
	if shares == nil {
		w.check(fmt.Errorf("%w: it leaves no room for the longest label", ErrPromptTooLong))
	}
	return shares, w.err
}
