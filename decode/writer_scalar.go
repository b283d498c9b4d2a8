package decode

import (
	"math"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/decode/internal/search"
	"github.com/flangeway/flangeway/internal/schema/passage"
)

// longValue is the most tokens of a value that is searched for, unless it is a quotation. A
// longer one is prose, of which the most probable is merely the shortest.
const longValue = 32

// scalar reads a string, a number or a literal, and puts the best value in its place.
func (w *writer) scalar(p position) verdict {
	defer w.search.Forget()
	begin := w.at
	slot := w.slotAt(begin)
	if len(slot.Labels) > 1 && w.revises() {
		if choice, ok := w.chooseLabel(p, slot.Labels); ok {
			return w.accept(p, choice.text, choice.share, choice.verdict(p.optional && !w.question.KeepUnstated))
		}
	}

	first, _ := w.tokenAt(begin)
	isLong := func() bool { return !slot.Quoted && w.count()-first > longValue }
	maySearch := func() bool { return w.revises() && w.question.SearchBudget > 0 && len(slot.Labels) != 1 && !isLong() }
	flows := false // the value is final as it grows
	w.overruled = false
	text := w.readScalar(begin, func() bool {
		if isLong() && (!p.optional || w.question.MinConfidence == 0) {
			flows = true
			w.final = beforeOpenEscape(w.text[:w.at])
		}
		// A model that is turned away from its passage can wander through the rest of the source.
		return !(slot.Quoted && w.overruled && maySearch())
	})
	start, keep := w.startAt(begin)
	searched := text != "" && text[0] == '"' && search.ScalarEnd(text) < 0 && w.err == nil
	if searched {
		w.searchAgain(start, keep, math.Inf(-1))
		w.at = begin
		text = w.readScalar(begin, func() bool { return true })
	}
	if text == "" {
		return empty
	}
	if len(slot.Labels) == 1 {
		return w.accept(p, text, 1, empty) // the grammar wrote it, so it says nothing of the source
	}

	rating, err := w.search.Rate(start, w.tokens()[keep:])
	if w.check(err) && rating.Overruled && !searched && maySearch() && w.searchAgain(start, keep, rating.LogProb) {
		w.at = begin
		text = w.readScalar(begin, func() bool { return true })
		rating, err = w.search.Rate(start, w.tokens()[keep:])
	}
	if !w.check(err) {
		return empty
	}

	v := stated
	switch content := contentOf(text); {
	case text == "null":
		v = empty
	case flows || !p.optional || !w.revises():
	case slot.Quoted && rating.LogProb < math.Log(search.Absent):
		v = unstated
	case !slot.Quoted && !w.question.KeepUnstated && !w.standsInSource(content) && w.isInvented(start, rating):
		v = unstated
	}
	return w.accept(p, text, math.Exp(rating.LogProb), v)
}

// accept records the scalar that has just been read.
func (w *writer) accept(p position, text string, confidence float64, v verdict) verdict {
	if p.optional && confidence < w.question.MinConfidence && text != "null" {
		v = unstated
	}
	w.values = append(w.values, readValue{p.pointer, w.at, true, min(confidence, 1)})
	w.settle(v)
	return v
}

// searchAgain replaces the tokens after a start with those of the most probable legal value. It
// reports false if it finds none whose log probability is above a floor.
func (w *writer) searchAgain(start search.Start, keep int, floor float64) bool {
	found, err := w.search.Search(&search.Beam{Start: start, Budget: w.question.SearchBudget, Floor: floor})
	return w.check(err) && len(found[0]) > 0 && found[0][0].LogProb > floor && w.replace(keep, found[0][0].Tokens)
}

func (w *writer) standsInSource(content string) bool {
	_, _, ok := passage.Find(strings.ToLower(w.question.Source), strings.ToLower(content))
	return ok
}

// isInvented reports whether the model would about as soon write a value without having read
// the text, as it does a placeholder, a zero or a likely name.
func (w *writer) isInvented(start search.Start, rating search.Rating) bool {
	const leastGain = 10 // by how much reading the text must raise the probability
	blanks := w.blanks(len(start.Sequence) - w.prompt + len(rating.Tokens))
	if len(blanks) == 0 {
		return false
	}
	blind, err := w.search.LogProb(slices.Concat(blanks[0], start.Sequence[w.prompt:]), rating.Tokens)
	// If nothing changes at all, the model does not read prompts, like a scripted one. That is no evidence.
	return w.check(err) && blind != rating.Spelled && rating.Spelled-blind < math.Log(leastGain)
}

// blanks returns the tokens of the prompts without content that leave room for so many more.
func (w *writer) blanks(room int) (all [][]int) {
	for _, blank := range w.question.Blanks() {
		// A blank may be refused where the prompt was not, as an empty one is. It then has no say.
		tokens, err := newPrompt(blank).encode(w.tokenizer)
		if size := w.model.ContextLength(); err == nil && (size == 0 || len(tokens)+room <= size) {
			all = append(all, tokens)
		}
	}
	return all
}
