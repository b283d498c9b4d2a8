package decode

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/decode/internal/search"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
)

// An object is one that is being read. At first the model chooses its keys. Once a member is
// decided on, the writer steers: the model then chooses only among the keys that are left.
type object struct {
	position
	start, end int                 // of its brace, and of its last member or else just beyond the brace
	indent     string              // the whitespace that the model puts before a key
	decided    map[string]decision // by the spelling of their keys
	quoted     bool                // its quotations have been given out, or will not be
}

// A decision is the value of a member that is yet to be written, or none if it is to be left out.
type decision struct {
	text       string
	confidence float64
}

func (w *writer) object(p position) (all verdict) {
	o := &object{position: p, start: w.at, decided: map[string]decision{}}
	w.at++
	for {
		o.end = w.at
		if len(o.decided) > 0 {
			w.steer(o)
		}
		w.skip(spaces + ",")
		if b := w.peek(); b == 0 {
			return all
		} else if b == '"' {
			all = max(all, w.member(o))
		} else if !w.giveOutQuotes(o) { // which a model may have skipped
			w.at++
			return all
		}
	}
}

// member reads a member, or goes back to before it if something else is to stand there.
func (w *writer) member(o *object) verdict {
	if len(o.decided) == 0 {
		before := w.text[o.end:w.at]
		o.indent = string(before[bytes.IndexByte(before, ',')+1:])
	}
	known := jsonmachine.OpenKeys(w.stateAt(w.at))
	key := w.readScalar(w.at, func() bool { return true })
	w.skip(spaces)
	if w.peek() == 0 {
		return empty
	}
	w.at++ // the colon
	afterColon := w.at
	if slot := w.slotAt(afterColon); slot.Quoted && w.giveOutQuotes(o) {
		return empty
	}

	i := slices.IndexFunc(known, func(k jsonmachine.Key) bool { return k.Spelled == key })
	d, isDecided := o.decided[key]
	canOmit := i >= 0 && !known[i].Required && !isDecided // one that has come back could not be steered past
	canBeNull := i >= 0 && w.takes(afterColon, "null")
	p := o.member(o.indent, key, canOmit || canBeNull)
	if isDecided && d.text != "" && w.put(afterColon, d.text) {
		if d.text == "null" {
			return w.accept(p, d.text, d.confidence, empty)
		}
		// The member had to get some passage, but the object around it may go.
		if p.optional && i >= 0 && known[i].Required && !canBeNull && d.confidence < search.Absent {
			return w.accept(p, d.text, d.confidence, unstated)
		}
		return w.accept(p, d.text, d.confidence, stated)
	}

	v := w.value(p)
	if v == empty && canOmit && w.revises() && w.err == nil && string(bytes.Join(bytes.Fields(w.text[afterColon:w.at]), nil)) == "{}" {
		v = unstated
	}
	switch {
	case v != unstated || w.err != nil || w.cutShort:
	case canOmit:
		o.decided[key] = decision{}
		w.goBack(o.end)
	case canBeNull:
		last := w.values[len(w.values)-1]
		if w.put(afterColon, "null") {
			end := w.at
			w.goBack(afterColon)
			w.at = end
			w.accept(p, "null", 1-last.confidence, empty)
		}
	}
	return v
}

// put writes and reads a member's value.
func (w *writer) put(afterColon int, text string) bool {
	text = w.space(afterColon) + text
	ok := w.rewrite(afterColon, text)
	if ok {
		w.at = afterColon + len(text)
	}
	return ok
}

// space returns a space, unless the grammar is compact.
func (w *writer) space(offset int) string {
	if w.takes(offset, " ") {
		return " "
	}
	return ""
}

// keysAfter returns the known keys that a state would take after an object's last member, and
// the punctuation that leads to them.
func (w *writer) keysAfter(o *object, state machine.State) (keys []jsonmachine.Key, comma string) {
	defer state.Rewind(state.Mark())
	if o.end > o.start+1 {
		comma = ","
	}
	if machine.Feed(state, comma) < len(comma) {
		return nil, comma
	}
	return jsonmachine.OpenKeys(state), comma
}

// steer writes the next key or the closing brace. It passes over the members that are left
// out, and over none that has a value or needs one.
func (w *writer) steer(o *object) {
	keys, lead := w.keysAfter(o, w.stateAt(o.end))
	if lead == "" {
		lead = o.indent
	} else {
		lead += cmp.Or(o.indent, w.space(o.end))
	}
	var ways []string
	mayClose := true
	for _, key := range keys {
		d, isDecided := o.decided[key.Spelled]
		if isDecided && d.text == "" && !key.Required {
			continue
		}
		ways = append(ways, lead+key.Spelled+":")
		if isDecided || key.Required {
			mayClose = false
			break
		}
	}
	if closing := w.closing(o); mayClose && w.takes(o.end, closing) {
		ways = append(ways, closing)
	}
	if way := w.prefer(o.end, ways); way != "" {
		w.rewrite(o.end, way)
	}
}

// closing returns an object's closing brace, on a line of its own if the members are.
func (w *writer) closing(o *object) string {
	if !strings.Contains(o.indent, "\n") || o.end == o.start+1 {
		return "}"
	}
	line := w.text[bytes.LastIndexByte(w.text[:o.start], '\n')+1:]
	return "\n" + string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))]) + "}"
}
