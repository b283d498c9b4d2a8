package grammar

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
)

// Captures returns what the rules that [Lark] or [GBNF] marks as captures have matched in a
// complete text: for each name its texts, in the order in which they end. Where the text can be
// read in several ways, an earlier alternative is preferred, and an earlier terminal takes as much
// as it can.
//
// If the grammar has no captures, the result is nil and the text is not looked at. Otherwise the
// errors are those of [Grammar.Check].
func (g *Grammar) Captures(text string) (map[string][]string, error) {
	m, ok := machine.Of(g).Machine.(*earley.Machine)
	if !ok || !m.HasCaptures() {
		return nil, nil
	}
	captures, err := m.Captures(text, nil)
	if err == nil {
		return captures, nil
	}
	var reason error
	if errors.Is(err, earley.ErrIncomplete) {
		reason = g.Check(text)
	}
	return nil, cmp.Or(reason, fmt.Errorf("grammar: finding captures: %w", err))
}
