package guess

import (
	"bytes"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
)

// A jsonState keeps the grammar's state from one guess to the next.
type jsonState struct {
	machine machine.Machine
	state   machine.State
	fed     []byte
}

// after returns the state after a text, or nil if the grammar refuses that.
func (j *jsonState) after(text []byte) machine.State {
	if j.state == nil || !bytes.HasPrefix(text, j.fed) {
		j.state, j.fed = j.machine.Start(), j.fed[:0]
	}
	rest := text[len(j.fed):]
	taken := machine.Feed(j.state, rest)
	j.fed = append(j.fed, rest[:taken]...)
	if taken < len(rest) {
		return nil
	}
	return j.state
}

func (g *Guesser) jsonPiece(text []byte) (string, Reason) {
	p := placeAfter(text)
	if p.inScalar && !p.isKey {
		return g.restOfValue(text, p)
	}
	known := text
	if p.inScalar {
		known = text[:p.scalar]
	}
	state := g.json.after(known)
	switch {
	case state == nil || state.Done():
		return "", 0
	case p.inScalar:
		return restOfKey(jsonmachine.OpenKeys(state), string(text[p.scalar:]))
	case p.isKey:
		return ":", syntax
	case p.last == 0:
		return opening(state)
	case strings.IndexByte("{[,:", p.last) < 0:
		return afterValue(state, p)
	}
	if spacing, reason := p.spacing(); len(spacing) > len(p.space) && strings.HasPrefix(spacing, p.space) && machine.Takes(state, " ") {
		return spacing[len(p.space):], reason
	}
	return opening(state)
}

// restOfValue guesses how a string or a number goes on.
func (g *Guesser) restOfValue(text []byte, p place) (string, Reason) {
	begin := p.scalar
	if text[begin] != '"' {
		piece, reason := g.copyOn(text, begin)
		if state := g.json.after(text); piece != "" && state != nil && (piece[0] == ' ' || !machine.Takes(state, piece)) {
			return afterValue(state, p)
		}
		return piece, reason
	}
	piece, reason := g.copyOn(text, begin+1)
	if piece == "" {
		return "", 0
	}
	if piece == "\n" && text[len(text)-1] == ',' {
		return " ", reason // the clause goes on in the next line
	}
	if strings.ContainsAny(piece[:1], "\"\r\n\t") {
		return `"`, endOfCopy
	}
	// A mark that ends the line is seldom copied with it.
	if strings.Contains(".!?", piece) {
		if next, _ := g.copyOn(append(slices.Clip(text), piece...), begin+1); next == "\n" || next == `"` {
			return `"`, endOfCopy
		}
	}
	return piece, reason
}

func restOfKey(keys []jsonmachine.Key, begun string) (string, Reason) {
	keys = slices.DeleteFunc(keys, func(k jsonmachine.Key) bool { return !strings.HasPrefix(k.Spelled, begun) })
	switch len(keys) {
	case 0:
		return "", 0
	case 1:
		return keys[0].Spelled[len(begun):], syntax
	}
	return keys[0].Spelled[len(begun):], nextKey
}

// opening guesses the first byte of a key or a value.
func opening(state machine.State) (string, Reason) {
	for _, first := range []string{`"`, "{", "["} {
		if machine.Takes(state, first) {
			return first, syntax
		}
	}
	return "", 0
}

func afterValue(state machine.State, p place) (string, Reason) {
	if len(p.open) == 0 {
		return "", 0
	}
	closing := p.closing()
	if p.space == "" && machine.Takes(state, ",") {
		if machine.Takes(state, closing) {
			return ",", another
		}
		return ",", syntax
	}
	if rest, ok := strings.CutPrefix(closing, p.space); ok {
		return rest, syntax
	}
	return closing[len(closing)-1:], syntax
}
