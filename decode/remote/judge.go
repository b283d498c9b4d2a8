package remote

import (
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/decode/remote/internal/translate"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A judge checks a server's texts. A schema cannot tell a server about whitespace or the
// order of keys, so those are not held against it, and are put right afterwards.
type judge struct {
	exact  *grammar.Grammar // the caller's
	loose  *grammar.Grammar // the same values, with any whitespace and keys in any order
	isJSON bool
}

func newJudge(g *grammar.Grammar) judge {
	inner := machine.Of(g)
	if loose, ok := jsonmachine.AnySpelling(inner); ok {
		return judge{g, machine.WrapCompiled[grammar.Grammar](loose), true}
	}
	return judge{g, g, inner.Source.Language == machine.Spec}
}

// A candidate is one attempt's text as it grows. The loose grammar says whether it is still
// valid. The exact one follows along for as long as it can, and only what that has taken is
// shown to a stream. Where the two have parted, the finished text is respelled.
type candidate struct {
	judge
	restorer *translate.Restorer // from what the server was sent to the grammar's own form
	written  strings.Builder     // by the server, without the whitespace around JSON
	state    *grammar.State      // of that, under the loose grammar
	padding  int                 // how much whitespace has followed complete JSON

	inString, inEscape bool // where the written JSON ends

	shown      strings.Builder // as much of it as the exact grammar takes, less whitespace between tokens that it refuses
	shownState *grammar.State  // nil once the two have parted
}

func (j judge) start(sent translate.Constraint) *candidate {
	return &candidate{judge: j, restorer: sent.Restorer(), state: j.loose.Start(), shownState: j.exact.Start()}
}

// add appends whole characters of the server's, and reports whether the text is still valid.
func (c *candidate) add(part string) bool { return c.feed(c.restorer.Add(part)) }

// end is add for the end of the server's text.
func (c *candidate) end() bool { return c.feed(c.restorer.End()) }

func (c *candidate) feed(part string) bool {
	for i, char := range part {
		spelled := part[i : i+utf8.RuneLen(char)]
		isSpace := c.isJSON && !c.inString && jsonvalue.IsSpace(part[i])
		if isSpace && c.state.Status() == grammar.Complete {
			c.padding++
			continue
		} else if isSpace && c.written.Len() == 0 {
			continue
		}
		if c.padding > 0 {
			c.written.WriteString(" ") // or "1 2" would pass for 12
		}
		if c.padding > 0 || c.state.Feed(spelled) < len(spelled) {
			c.written.WriteString(part[i:])
			return false
		}
		c.written.WriteString(spelled)
		c.show(spelled, isSpace)
		c.inString = c.inString != (char == '"' && !c.inEscape)
		c.inEscape = char == '\\' && !c.inEscape
	}
	return true
}

func (c *candidate) show(char string, isSpace bool) {
	switch {
	case c.shownState == nil:
	case c.shownState.Feed(char) == len(char):
		c.shown.WriteString(char)
	case !isSpace:
		c.shownState = nil
	}
}

// valid returns a start of the text that the caller's grammar allows. It only ever grows.
func (c *candidate) valid() string { return c.shown.String() }

// isShownWhole reports whether nothing could be added to [candidate.valid].
func (c *candidate) isShownWhole() bool {
	return c.shownState != nil && c.shownState.Status() == grammar.Complete && c.isDone()
}

// isDone reports whether nothing could be added to the text.
func (c *candidate) isDone() bool { return c.padding > 0 || c.state.Done() }

// isIdling reports whether the model has finished its JSON, and looks set to write whitespace up to the limit.
func (c *candidate) isIdling() bool { return c.padding > 64 }

// final returns the text as the caller's grammar spells it, if it is complete.
func (c *candidate) final() (text string, ok bool) {
	switch text = c.written.String(); {
	case c.state.Status() != grammar.Complete:
		return "", false
	case c.exact == c.loose:
		return text, true
	case c.shownState != nil && c.shownState.Status() == grammar.Complete:
		return c.valid(), true
	}
	return respell(text, c.exact)
}
