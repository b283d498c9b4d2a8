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

// longestDraft bounds the tokens that are lost to one wrong guess.
const longestDraft = 16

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
	sequence := slices.Clone(g.sequence)
	g.stops = []stop{{sequence: sequence, wanted: ifFew(g.mask)}}
	drafting, ok := model.(DraftingModel)
	if !ok {
		return
	}
	cost := drafting.DraftCost()
	if !(cost < 1) {
		return
	}
	text, mask := slices.Clone(g.text), g.vocabulary.NewMask()
	defer func() { _ = g.matcher.Rollback(len(sequence) - len(g.sequence)) }() // it has accepted these
	accept := func(token int) bool {
		if g.matcher.Accept(token) != nil {
			return false
		}
		sequence, text = append(sequence, token), append(text, g.vocabulary.Piece(token)...)
		return true
	}

	end := min(g.prompt+g.limit, len(sequence)+longestDraft)
	for reached := 1.0; len(sequence) < end; {
		from := &g.stops[len(g.stops)-1]
		next := g.guesser.Next(text)
		tokens := g.tokeniseAfter(text, wholeCharacters(next.Text))
		if len(tokens) == 0 || !accept(tokens[0]) {
			return
		}
		reason, chance := g.guesser.Weakest(next, len(g.vocabulary.Piece(tokens[0])))
		from.hasGuess, from.guess, from.reason = true, tokens[0], reason
		for _, token := range g.forcedAfter(text, g.prompt+g.limit-len(sequence)) {
			accept(token)
		}

		// If the stop is reached, a pass is saved, all but the cost of its tokens. If not, those are wasted.
		reached *= chance
		added := float64(len(sequence) - len(from.sequence))
		if reached*(1-cost) <= (1-reached)*cost*added || len(sequence) > end || g.matcher.Done() || g.matcher.Fill(mask) != nil {
			return
		}
		g.stops = append(g.stops, stop{sequence: sequence, wanted: ifFew(mask)})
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
	return g.stops[0].logits, true
}

// setLogits gives each stop its row, and returns the rest.
func (g *generation) setLogits(rows [][]float32) [][]float32 {
	for i := range g.stops {
		g.stops[i].logits = rows[i]
	}
	return rows[len(g.stops):]
}
