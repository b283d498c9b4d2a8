package decode

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"github.com/flangeway/flangeway/decode/internal/search"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/request/observe"
)

// more lets the generation go on, by forced tokens if there are any, and else by the model's next.
func (w *writer) more() {
	before := w.count()
	w.advance()
	if w.isOver() || w.count() != before {
		return
	}
	logits, err := w.nextLogits()
	if !w.check(err) {
		return
	}
	logits = slices.Clone(logits)
	overruled := w.search.Note(w.sequence, logits, w.mask)
	if overruled && w.unescape(`\`) {
		return
	}
	w.overruled = w.overruled || overruled
	w.choose(logits)
	w.unescape(`\u`) // now, since the grammar would force the zeros that follow
}

// nextLogits returns those after the text, from the last pass if that drafted so far.
func (w *writer) nextLogits() ([]float32, error) {
	if logits, ok := w.nextStop(); ok {
		return logits, nil
	}
	w.draft(w.model)
	var sequences [][]int
	for _, s := range w.stops {
		sequences = append(sequences, s.sequence)
	}
	rows, err := w.score(sequences)
	if err != nil {
		return nil, err
	}
	w.setLogits(rows)
	return rows[0], nil
}

// peek returns the next byte to read, or 0 if there is none. It reads only settled text, which
// the generation will not take back for a dead end.
func (w *writer) peek() byte {
	for w.at >= len(w.settledText()) && !w.isOver() {
		w.more()
	}
	if w.err != nil || w.at >= len(w.text) {
		return 0
	}
	return w.text[w.at]
}

func (w *writer) skip(bytes string) {
	for strings.IndexByte(bytes, w.peek()) >= 0 {
		w.at++
	}
}

// readScalar reads on in the key or scalar that starts at begin, to its end or for as long as
// goesOn says so. It returns the text so far.
func (w *writer) readScalar(begin int, goesOn func() bool) string {
	for w.peek() != 0 {
		settled := len(w.settledText())
		if w.ended {
			settled = len(w.text)
		}
		if length := search.ScalarEnd(w.text[begin:settled]); length >= 0 {
			w.at = begin + length
			break
		}
		w.at = settled
		if !goesOn() {
			break
		}
	}
	if w.err != nil {
		return ""
	}
	return string(w.text[begin:w.at])
}

// stateAt returns the grammar's state at an offset of the text. It holds until the next call.
func (w *writer) stateAt(offset int) machine.State {
	if w.state == nil || offset < w.fed {
		w.state, w.fed = machine.Of(w.question.Grammar).Machine.Start(), 0
	}
	machine.Feed(w.state, w.text[w.fed:offset])
	w.fed = offset
	return w.state
}

// slotAt describes the value that comes next at an offset. Under a spec it says nothing.
func (w *writer) slotAt(offset int) jsonmachine.Slot {
	slot, _ := jsonmachine.NextSlot(w.stateAt(offset))
	return slot
}

// takes reports whether the grammar would take a text at an offset.
func (w *writer) takes(offset int, text string) bool { return machine.Takes(w.stateAt(offset), text) }

// tokenAt returns the index of the generated token that holds a byte, and where that starts.
// At the end of the text, it is the token that is to come.
func (w *writer) tokenAt(offset int) (index, start int) {
	index = sort.SearchInts(w.starts, offset+1) - 1
	if index < 0 || offset >= len(w.text) {
		return sort.SearchInts(w.starts, offset), offset
	}
	return index, w.starts[index]
}

// startAt returns the start for a search of the value at an offset, and the tokens before it.
func (w *writer) startAt(offset int) (start search.Start, keep int) {
	keep, from := w.tokenAt(offset)
	matcher := w.rolledBack(w.matcher.Clone(), keep)
	return search.Start{
		Sequence: slices.Clone(w.sequence[:w.prompt+keep]), Matcher: matcher,
		Lead: string(w.text[from:offset]), Room: w.limit - keep,
	}, keep
}

// spell returns the tokens of a text that follows another, as the tokenizer cuts them if it can.
func (w *writer) spell(before []byte, text string) []int {
	if tokens := w.tokeniseAfter(before, []byte(text)); len(tokens) > 0 {
		return tokens
	}
	var tokens []int
	for rest := []byte(text); len(rest) > 0; {
		best, longest := 0, 0
		for token := range w.vocabulary.Len() {
			if piece := w.vocabulary.Piece(token); len(piece) > longest && bytes.HasPrefix(rest, piece) {
				best, longest = token, len(piece)
			}
		}
		if longest == 0 {
			return nil
		}
		tokens, rest = append(tokens, best), rest[longest:]
	}
	return tokens
}

// rewrite replaces all from an offset on with a text, and reports whether it could. It
// tokenises the token before that again too, as the two may join.
func (w *writer) rewrite(offset int, text string) bool {
	keep, from := w.tokenAt(max(offset-1, 0))
	tokens := w.spell(w.text[:from], string(w.text[from:offset])+text)
	return len(tokens) > 0 && w.replace(keep, tokens)
}

// replace puts tokens in the place of all but the first keep. If the grammar refuses them, or the
// text could then not be finished, it reports false and changes nothing.
func (w *writer) replace(keep int, tokens []int) bool {
	old := w.tokens()[keep:]
	for len(tokens) > 0 && len(old) > 0 && tokens[0] == old[0] {
		keep, tokens, old = keep+1, tokens[1:], old[1:]
	}
	if w.err != nil || keep+len(tokens) > w.limit {
		return false
	}
	old, choices, way, ended := slices.Clone(old), slices.Clone(w.choices), w.fallback, w.ended
	if keep < w.count() && w.starts[keep] < w.fed {
		w.state = nil
	}
	if w.putAfter(keep, tokens) {
		return true
	}
	w.putAfter(keep, old)
	w.choices, w.fallback, w.ended = choices, way, ended
	return false
}

func (w *writer) putAfter(keep int, tokens []int) bool {
	w.truncate(keep, observe.Revised)
	w.fallback, w.ended, w.wantsMore, w.banned = fallback{at: keep, bytes: len(w.text)}, false, false, nil
	for _, token := range tokens {
		if w.push(token, observe.Revised) != nil {
			return false
		}
	}
	return w.lookAhead() == nil && w.fallback.at == w.count()
}

// heal lets the model choose the last token again, among those that start with its bytes. A
// model has seldom seen a closing quote as a token of its own, and goes on badly after one.
func (w *writer) heal() {
	last := w.count() - 1
	piece := w.vocabulary.Piece(w.tokens()[last])
	matcher := w.matcher.Clone()
	if matcher.Rollback(1) != nil || matcher.Fill(w.mask) != nil {
		return
	}
	var longer []int
	for token := range w.mask.All {
		if bytes.HasPrefix(w.vocabulary.Piece(token), piece) {
			longer = append(longer, token)
		}
	}
	if len(longer) < 2 {
		return
	}
	rows, err := w.score([][]int{w.sequence[:w.prompt+last]})
	if !w.check(err) {
		return
	}
	best := w.tokens()[last]
	for _, token := range longer {
		if max(token, best) < len(rows[0]) && rows[0][token] > rows[0][best] {
			best = token
		}
	}
	w.replace(last, []int{best})
}
