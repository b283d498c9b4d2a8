package decode

import (
	"math"
	"slices"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode/internal/search"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
)

// A model that fills in one field after the other gives the first field the most striking
// passage, whichever field that belongs to, and then copies its own mistakes. So each quoted
// member of an object is asked for on its own, as if it came next, and the passages are then
// given out among them by [search.Assign].

// A probe asks for one member.
type probe struct {
	key       jsonmachine.Key
	canBeNull bool
	beam      *search.Beam
}

// giveOutQuotes decides on the quoted members that an object has yet to get. If it does, it goes
// back to after the object's last member, and reports true.
func (w *writer) giveOutQuotes(o *object) bool {
	// Among the items of an array, members that are asked for apart could come from different items.
	if o.quoted || o.inArray || w.quoting == nil || !w.revises() || w.question.SearchBudget == 0 {
		return false
	}
	o.quoted = true
	probes := w.probes(o, w.quoting.Loose())
	if len(probes) < 2 {
		return false
	}
	beams := make([]*search.Beam, len(probes))
	for i, p := range probes {
		beams[i] = p.beam
	}
	w.search.Forget() // the probes have masks of their own
	found, err := w.search.Search(beams...)
	w.search.Forget()
	if !w.check(err) || slices.ContainsFunc(beams, (*search.Beam).IsLost) {
		return false
	}

	const mostClaims, mostPlaces = 6, 8
	fields := make([]search.Field, len(probes))
	for i, p := range probes {
		fields[i].Optional = !p.key.Required || p.canBeNull
		for _, v := range found[i][:min(len(found[i]), mostClaims)] {
			fields[i].Claims = append(fields[i].Claims, search.Claim{LogProb: v.LogProb, Spans: w.question.Occurrences(contentOf(v.Text), mostPlaces)})
		}
	}
	for i, award := range search.Assign(fields) {
		key := probes[i].key
		d := decision{confidence: award.Share}
		if award.Claim >= 0 {
			d = decision{found[i][award.Claim].Text, math.Exp(found[i][award.Claim].LogProb) * award.Share}
		}
		if fields[i].Optional && d.confidence < w.question.MinConfidence && d.text != "" {
			d = decision{confidence: 1 - d.confidence}
		}
		if d.text == "" && key.Required && probes[i].canBeNull {
			d.text = "null"
		}
		o.decided[key.Spelled] = d
	}
	w.goBack(o.end)
	return true
}

// probes returns one for each member that an object has yet to get, and that can only be a
// quotation or null. The machine must take keys in any order.
func (w *writer) probes(o *object, loose *jsonmachine.Machine) (probes []probe) {
	state := loose.Start()
	machine.Feed(state, w.text[:o.end])
	keys, comma := w.keysAfter(o, state)
	if comma != "" {
		comma += " "
	}
	c, err := constraint.New(machine.Wrap[grammar.Grammar](loose, machine.Source{}), w.vocabulary)
	if !w.check(err) {
		return nil
	}
	keep, from := w.tokenAt(o.end - 1)
	for _, key := range keys {
		lead := comma + key.Spelled + ": "
		mark := state.Mark()
		machine.Feed(state, lead)
		slot, _ := jsonmachine.NextSlot(state)
		canBeNull, canBeOther := machine.Takes(state, "n"), false
		for _, first := range "{[tf-0123456789" {
			canBeOther = canBeOther || machine.Takes(state, string(first))
		}
		state.Rewind(mark)
		if _, isDecided := o.decided[key.Spelled]; isDecided || !slot.Quoted || slot.Labels != nil || canBeOther {
			continue
		}

		tokens := slices.Concat(w.tokens()[:keep], w.spell(w.text[:from], string(w.text[from:o.end])+lead+`"`))
		matcher := c.Start()
		if len(tokens) >= w.limit || slices.ContainsFunc(tokens, func(token int) bool { return matcher.Accept(token) != nil }) {
			continue
		}
		start := search.Start{Sequence: slices.Concat(w.sequence[:w.prompt], tokens), Matcher: matcher, Begun: `"`, Room: w.limit - len(tokens)}
		beam := &search.Beam{Start: start, Budget: w.question.SearchBudget, Floor: math.Inf(-1), Slack: runnersUp}
		if !key.Required || canBeNull {
			beam.Floor = math.Log(search.Absent)
		}
		probes = append(probes, probe{key, canBeNull, beam})
	}
	return probes
}

// runnersUp is how far below a field's best passage, in nats, others are still looked for.
const runnersUp = 3
