package decode

import (
	"slices"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode/internal/guess"
	"github.com/flangeway/flangeway/internal/machine"
)

// A pass over several tokens costs little more than one over a single token. So with the
// logits after its text, a generation asks for those after a draft of how the text will go on. It
// still draws every token from the model's own logits, in the same order. Where it draws the drafted
// token, the next logits are there already. So a draft changes the time, and never the text.

// A stop is a sequence whose logits are asked for.
type stop struct {
	sequence []int
	wanted   []int // the tokens that the grammar allows there, or nil if they are many
	logits   []float32

	// What is guessed to come next, also where that was not worth drafting.
	hasGuess bool
	guess    int
	reason   guess.Reason
}

const (
	longestDraft = 16   // bounds the tokens that are lost to one wrong guess
	leastChance  = 0.1  // no stop beyond pays on any runtime
	stepWorth    = 0.85 // of its time without a draft
)

func newGuesser(m machine.Machine, prompt []int, v *constraint.Vocabulary) *guess.Guesser {
	var text []byte
	for _, token := range prompt {
		piece := v.Piece(token)
		if len(piece) == 0 {
			piece = []byte("\n") // a control token ends a passage
		}
		text = append(text, piece...)
	}
	return guess.New(m, text)
}

// draft sets the stops of the next pass: the present sequence, and those that are worth a guess.
func (g *generation) draft(model Model) {
	// The model has yet to see what was added since the stop that was used last.
	unseen := max(len(g.sequence)-g.seen, 1)
	g.stops, g.seen = []stop{{sequence: slices.Clone(g.sequence), wanted: ifFew(g.mask)}}, len(g.sequence)
	drafting, ok := model.(DraftingModel)
	if !ok {
		return
	}
	keep, saved, best := 1, 0.0, 0.0
	for next, chance := range g.guesses {
		// A stop that is reached saves a step, but one that could have had a draft of its own.
		saved += chance * stepWorth * drafting.PassCost(len(next.sequence)-len(g.stops[len(g.stops)-1].sequence))
		spent := drafting.PassCost(unseen+len(next.sequence)-g.seen) - drafting.PassCost(unseen)
		g.stops = append(g.stops, next)
		if saved-spent > best {
			keep, best = len(g.stops), saved-spent
		}
	}
	g.stops = g.stops[:keep]
}

// guesses yields the stops after the last one, each with the chance that the text gets there. Each
// has one guessed token, and those that are then forced.
func (g *generation) guesses(yield func(stop, float64) bool) {
	sequence, text, mask := slices.Clone(g.sequence), slices.Clone(g.text), g.vocabulary.NewMask()
	defer func() { _ = g.matcher.Rollback(len(sequence) - len(g.sequence)) }() // it has accepted these
	accept := func(token int) bool {
		if g.matcher.Accept(token) != nil {
			return false
		}
		sequence, text = append(sequence, token), append(text, g.vocabulary.Piece(token)...)
		return true
	}

	end := min(g.prompt+g.limit, len(sequence)+longestDraft)
	for reached := 1.0; reached > leastChance; {
		next := g.guesser.Next(text)
		tokens := g.tokeniseAfter(text, wholeCharacters(next.Text))
		if len(tokens) == 0 || !accept(tokens[0]) {
			return
		}
		reason, chance := g.guesser.Weakest(next, len(g.vocabulary.Piece(tokens[0])))
		from := &g.stops[len(g.stops)-1]
		from.hasGuess, from.guess, from.reason = true, tokens[0], reason
		for _, token := range g.forcedAfter(text, g.prompt+g.limit-len(sequence)) {
			accept(token)
		}
		reached *= chance
		if len(sequence) > end || g.matcher.Done() || g.matcher.Fill(mask) != nil || !yield(stop{sequence: sequence, wanted: ifFew(mask)}, reached) {
			return
		}
	}
}

// nextStop returns the logits after the present sequence, if the last pass has given them.
func (g *generation) nextStop() (logits []float32, ok bool) {
	if len(g.stops) == 0 {
		return nil, false
	}
	left := g.stops[0]
	if at := len(left.sequence); left.hasGuess && at < len(g.sequence) && slices.Equal(left.sequence, g.sequence[:at]) {
		g.guesser.Learn(left.reason, g.sequence[at] == left.guess)
	}
	g.stops = g.stops[1:]
	if len(g.stops) == 0 || !slices.Equal(g.stops[0].sequence, g.sequence) {
		g.stops = nil
		return nil, false
	}
	g.seen = len(g.sequence)
	return g.stops[0].logits, true
}

// setLogits gives each stop its row, and returns the rest.
func (g *generation) setLogits(rows [][]float32) [][]float32 {
	for i := range g.stops {
		g.stops[i].logits = rows[i]
	}
	return rows[len(g.stops):]
}
