package jsonmachine

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/decimal"
)

// This file tells a decoder what can come next, so that it can weigh whole values and keys
// against each other, and not only tokens.

// A Slot describes the value that comes next.
type Slot struct {
	Labels []string // if the value can only be one of some scalars, their JSON spellings (strings with both quotes); otherwise nil
	Quoted bool     // a string here must be a quotation
}

// NextSlot reports false unless s is a JSON state before a value: after a key's colon, after an
// array's comma or opening bracket, or at the start. Whitespace may have been read. After an
// opening bracket the array may also be able to end, and if it must, there is no slot.
func NextSlot(s machine.State) (Slot, bool) {
	json, ok := s.(*state)
	if !ok || json.mode != beforeValue && json.mode != arrayStart {
		return Slot{}, false
	}
	before, work, refusal := json.snapshot, json.work, json.Refusal
	defer func() {
		json.restore(&before)
		json.work, json.Refusal = work, refusal
	}()
	if json.mode == arrayStart {
		if !json.nextItem() {
			return Slot{}, false
		}
	}
	return json.slot(), true
}

// slot describes the value of threads that have their items.
func (s *state) slot() (slot Slot) {
	var forms []*schema.Form
	hasUnquoted := false
	for i, t := range s.liveThreads() {
		if t.representative != int32(i) {
			continue
		}
		f := t.item.Form(s.Meter)
		forms = append(forms, f)
		slot.Quoted = slot.Quoted || f.Quoted
		hasUnquoted = hasUnquoted || f.First.Has('"') && !f.Quoted
	}
	slot.Quoted = slot.Quoted && !hasUnquoted
	if slices.ContainsFunc(forms, isOpenEnded) {
		return slot
	}
	for _, f := range forms {
		slot.Labels = appendLabels(slot.Labels, f)
	}
	slices.Sort(slot.Labels)
	slot.Labels = slices.Compact(slot.Labels)
	if s.count > 0 && s.hasUniqueItems() {
		slot.Labels = slices.DeleteFunc(slot.Labels, func(label string) bool { return !s.takesValue(label) })
	}
	return slot
}

// isOpenEnded reports whether a form may have values that it does not list.
func isOpenEnded(f *schema.Form) bool {
	return f == schema.Unbuilt || f.Texts != nil || f.Arrays != nil || f.Objects != nil || f.Numbers != nil && f.Points == nil
}

func appendLabels(labels []string, f *schema.Form) []string {
	if f.Names != nil {
		for _, name := range f.Names.Spelled {
			labels = append(labels, `"`+name)
		}
	}
	for _, word := range [...]string{"true", "false", "null"} {
		if f.First.Has(word[0]) {
			labels = append(labels, word)
		}
	}
	for _, point := range f.Points {
		label := point.String()
		if !spells(f, label) {
			// A large integer is usually written with an exponent, which a plain one may not have.
			plain := decimal.Of([]decimal.Decimal{point}).Spell(decimal.Style{Plain: true})
			if plain == nil {
				continue
			}
			label = plain.Shortest(nil, nil)
		}
		if spells(f, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// spells reports whether a form has a number in some spelling.
func spells(f *schema.Form, number string) bool {
	text := []byte(number)
	return slices.ContainsFunc(f.Numbers, func(sp *decimal.Spelling) bool { return sp.Starts(text, nil) && sp.Ends(text) })
}

// takesValue reports whether a whole scalar can come next.
func (s *state) takesValue(text string) bool {
	defer s.Rewind(s.Mark())
	if machine.Feed(s, text) < len(text) {
		return false
	}
	return s.mode != inNumber || s.numberEnds()
}

// A Key is a known key that may come next.
type Key struct {
	Spelled  string // with both quotes
	Required bool   // under every alternative of the object that is still alive
}

// OpenKeys returns the known keys that may come next, in declared order, if s is a JSON state
// where a key may come: after an opening brace or an object's comma. Otherwise it returns nil.
func OpenKeys(s machine.State) []Key {
	json, ok := s.(*state)
	if !ok || json.mode != objectStart && json.mode != beforeKey {
		return nil
	}
	var keys []Key
	requiredBy := map[string]int32{} // how many threads, for each key that is listed
	for _, t := range json.liveThreads() {
		for _, i := range t.object.Declared {
			if !json.anyOpen(&t, span{i, i + 1}) {
				continue
			}
			spelled := `"` + t.object.Spelled[i]
			count, isListed := requiredBy[spelled]
			if !isListed {
				keys = append(keys, Key{Spelled: spelled})
			}
			if schema.HasBit(t.object.Required, i) {
				count++
			}
			requiredBy[spelled] = count
		}
	}
	for i := range keys {
		keys[i].Required = requiredBy[keys[i].Spelled] == json.live.len()
	}
	return keys
}
