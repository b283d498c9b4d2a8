package decode

import (
	"math"
	"regexp"
	"slices"

	"github.com/flangeway/flangeway/decode/internal/guess"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
)

// In a quotation, any run of whitespace stands for a space of the source. A model that has written
// that space and does not like the next word can therefore stay there until its tokens run out.

// space matches a whitespace character of a JSON string, as it is or as an escape.
const space = `(?:\p{Zs}|[\x{2028}\x{2029}]|\\[nrtf]|\\u(?i:00(?:0[9a-d]|20|a0)|1680|20(?:0[0-9a]|2[89f]|5f)|3000))`

var (
	longRun = regexp.MustCompile(space + `{8}$`)

	// A token that is blank has whitespace, and perhaps the start of an escape or a character that may be more.
	blank = regexp.MustCompile(`^` + space + `*(?:\\(?:u[[:xdigit:]]*)?|\x{FFFD}*)$`)
)

// leaveLongRun returns logits under which a quotation goes on with a word, if it ends in a long run of whitespace.
func (g *generation) leaveLongRun(logits []float32) []float32 {
	const longestRun = 8 * len(`\u0020`)
	if g.quoting == nil || !longRun.Match(g.text[max(len(g.text)-longestRun, 0):]) || !g.isInQuotation() {
		return logits
	}
	changed, hasWord := slices.Clone(logits), false
	for token := range g.mask.All {
		if token >= len(logits) {
			break
		} else if blank.Match(g.vocabulary.Piece(token)) {
			changed[token] = float32(math.Inf(-1))
		} else {
			hasWord = true
		}
	}
	if !hasWord {
		return logits
	}
	return changed
}

func (g *generation) isInQuotation() bool {
	begin, ok := guess.OpenValue(g.text)
	if !ok {
		return false
	}
	state := g.quoting.Start()
	machine.Feed(state, g.text[:begin])
	slot, _ := jsonmachine.NextSlot(state)
	return slot.Quoted
}
