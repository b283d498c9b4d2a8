package remote

import (
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/jsonmachine"
	"github.com/flangeway/flangeway/internal/jsonvalue"
	"github.com/flangeway/flangeway/internal/machine"
)

// A judge checks a server's texts. A schema cannot tell a server about whitespace or the
// order of keys, so those are not held against it, and are put right afterwards.
type judge struct {
	exact  *grammar.Grammar // the caller's
	loose  *grammar.Grammar // the same values, with any whitespace and keys in any order
	isJSON bool
}

func newJudge(g *grammar.Grammar) judge {
	inner := (*machine.Grammar)(g)
	if m, ok := inner.Machine().(*jsonmachine.Machine); ok {
		loose := machine.NewGrammar(jsonmachine.New(m.Schema, jsonmachine.Options{}), inner.Source())
		return judge{g, (*grammar.Grammar)(loose), true}
	}
	return judge{g, g, inner.Source().Language == machine.Spec}
}

// A draft is one attempt's text as it grows.
type draft struct {
	judge
	written strings.Builder // by the server, without the whitespace around JSON
	state   *grammar.State  // of that, under the loose grammar
	padding int             // how much whitespace has followed complete JSON

	inString, inEscape bool // where the written JSON ends

	shown      strings.Builder // as much of it as the exact grammar takes, less whitespace between tokens that it refuses
	shownState *grammar.State  // nil once the two have parted
}

func (j judge) start() *draft {
	return &draft{judge: j, state: j.loose.Start(), shownState: j.exact.Start()}
}

// add appends whole characters, and reports whether the text is still valid.
func (d *draft) add(part string) bool {
	for i, char := range part {
		spelled := part[i : i+utf8.RuneLen(char)]
		isSpace := d.isJSON && !d.inString && jsonvalue.IsSpace(part[i])
		if isSpace && d.state.Status() == grammar.Complete {
			d.padding++
			continue
		} else if isSpace && d.written.Len() == 0 {
			continue
		}
		if d.padding > 0 {
			d.written.WriteString(" ") // or "1 2" would pass for 12
		}
		if d.padding > 0 || d.state.Feed(spelled) < len(spelled) {
			d.written.WriteString(part[i:])
			return false
		}
		d.written.WriteString(spelled)
		d.show(spelled, isSpace)
		d.inString = d.inString != (char == '"' && !d.inEscape)
		d.inEscape = char == '\\' && !d.inEscape
	}
	return true
}

func (d *draft) show(char string, isSpace bool) {
	switch {
	case d.shownState == nil:
	case d.shownState.Feed(char) == len(char):
		d.shown.WriteString(char)
	case !isSpace:
		d.shownState = nil
	}
}

// valid returns a start of the text that the caller's grammar allows. It only ever grows.
func (d *draft) valid() string { return d.shown.String() }

// isDone reports whether nothing could be added to the text.
func (d *draft) isDone() bool { return d.padding > 0 || d.state.Done() }

// isIdling reports whether the model has finished its JSON, and looks set to write whitespace up to the limit.
func (d *draft) isIdling() bool { return d.padding > 64 }

// final returns the text as the caller's grammar spells it, if it is complete.
func (d *draft) final() (text string, ok bool) {
	switch text = d.written.String(); {
	case d.state.Status() != grammar.Complete:
		return "", false
	case d.exact == d.loose:
		return text, true
	case d.shownState != nil && d.shownState.Status() == grammar.Complete:
		return d.valid(), true
	}
	return respell(text, d.exact)
}
