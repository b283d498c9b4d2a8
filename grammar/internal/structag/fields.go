package structag

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file reads the JSON values of a structural tag. A value that is nil was left out or
// is null, and reads as the zero of its type.

func (r *reader) failf(at *jsonvalue.Value, format string, args ...any) {
	if r.err == nil {
		r.err = &rules.Error{Offset: int(at.Offset), Err: fmt.Errorf(format, args...)}
	}
}

// check reports an error, if there is one.
func (r *reader) check(at *jsonvalue.Value, err error) {
	if err != nil {
		r.failf(at, "%w", err)
	}
}

// is reports whether there is a value, and fails if it is of another kind.
func (r *reader) is(v *jsonvalue.Value, kind jsonvalue.Kind, expected string) bool {
	if v != nil && v.Kind != kind {
		r.failf(v, "found %s, expected %s", describe(v), expected)
	}
	return v != nil && r.err == nil
}

func describe(v *jsonvalue.Value) string {
	switch v.Kind {
	case jsonvalue.String:
		return "a string"
	case jsonvalue.Array, jsonvalue.Object:
		return "an " + v.Kind.String()
	}
	return v.Text
}

func (r *reader) text(v *jsonvalue.Value) string {
	if !r.is(v, jsonvalue.String, "a string") {
		return ""
	}
	if v.Lossy {
		r.failf(v, "found half a surrogate pair, expected Unicode characters")
	}
	return v.Text
}

func (r *reader) marker(v *jsonvalue.Value) string {
	text := r.text(v)
	r.check(v, rules.CheckMarker(text))
	r.spendOn(v, text)
	return text
}

// spendOn accounts for the pattern that looks for a marker.
func (r *reader) spendOn(at *jsonvalue.Value, marker string) {
	const elementsPerByte = 8
	r.check(at, r.budget.Count(elementsPerByte*len(marker)))
}

func (r *reader) markers(v *jsonvalue.Value) (texts []string) {
	for _, item := range r.items(v) {
		texts = append(texts, r.marker(item))
	}
	return texts
}

func (r *reader) flag(v *jsonvalue.Value) bool {
	return r.is(v, jsonvalue.Bool, "true or false") && v.IsTrue()
}

// number reads an integer from least up. One that is too large to be counted is [rules.Unbounded].
func (r *reader) number(v *jsonvalue.Value, least int) int {
	if !r.is(v, jsonvalue.Number, "an integer") {
		return 0
	}
	n, _ := strconv.ParseFloat(v.Text, 64) // out of range, it is infinite
	if n != math.Trunc(n) || n < float64(least) {
		r.failf(v, "found %s, expected an integer from %d up", v.Text, least)
		return 0
	}
	return int(min(n, rules.Unbounded))
}

// bound reads a greatest count, which is [rules.Unbounded] if there is none.
func (r *reader) bound(v *jsonvalue.Value) int {
	if v == nil {
		return rules.Unbounded
	}
	return r.number(v, 0)
}

func (r *reader) items(v *jsonvalue.Value) (items []*jsonvalue.Value) {
	if r.is(v, jsonvalue.Array, "an array") {
		for i := range v.Items {
			items = append(items, &v.Items[i])
		}
	}
	return items
}

// list is items for an array that must have some.
func (r *reader) list(v *jsonvalue.Value) []*jsonvalue.Value {
	items := r.items(v)
	if len(items) == 0 && r.err == nil {
		r.failf(v, "%q is empty, expected at least one item", v.Key)
	}
	return items
}

// An object notes which fields are asked for, so that no other is passed over.
type object struct {
	*reader
	*jsonvalue.Value
	asked []string
}

func (r *reader) object(v *jsonvalue.Value) *object {
	if !r.is(v, jsonvalue.Object, "an object") {
		v = &jsonvalue.Value{Kind: jsonvalue.Object}
	}
	return &object{reader: r, Value: v}
}

func (o *object) optional(key string) *jsonvalue.Value {
	o.asked = append(o.asked, key)
	if v := o.Get(key); v != nil && v.Kind != jsonvalue.Null {
		return v
	}
	return nil
}

// required returns nil only after an error.
func (o *object) required(key string) *jsonvalue.Value {
	v := o.optional(key)
	if v == nil {
		o.failf(o.Value, "the field %q is missing", key)
	}
	return v
}

// close fails for a field that looks like a slip for one that was asked for and not given. As in
// XGrammar, any other field means nothing, so a tag may carry a name or a description.
func (o *object) close() {
	for i := range o.Items {
		v := &o.Items[i]
		if slices.Contains(o.asked, v.Key) {
			continue
		}
		if meant := nearest(v.Key, o.asked); meant != "" && o.Get(meant) == nil {
			o.failf(v, "found the field %q; did you mean %q?", v.Key, meant)
		}
	}
}

// nearest returns the name that a word is near enough to be a slip for, or "".
func nearest(word string, names []string) (best string) {
	const longest = 40 // a distance takes quadratic time
	least := min(len(word)/4, 3) + 1
	for _, name := range names {
		if len(word) > longest {
			break
		}
		if d := machine.EditDistance(word, name); d < least {
			least, best = d, name
		}
	}
	return best
}

// oneOf reads a text that must be one of some names.
func (r *reader) oneOf(v *jsonvalue.Value, names ...string) string {
	text := r.text(v)
	if v != nil && !slices.Contains(names, text) {
		if meant := nearest(text, names); meant != "" {
			r.failf(v, "found the %s %q; did you mean %q?", v.Key, text, meant)
		}
		r.failf(v, "found the %s %q, expected one of %s", v.Key, text, strings.Join(names, ", "))
	}
	return text
}
