// Package repair turns a JSON Schema as someone wrote it into the standard one that they meant.
//
// It changes only what has one obvious meaning, and what the standard would refuse or find
// no constraint in. The rest is left as it is, for the compiler to refuse or to warn of.
//
// The work is done on the parsed tree, in three steps:
//
//  1. wrapper.go takes the schema out of the request or the tool that carries it.
//  2. references.go lists the subschemas, and gives a target to each reference that has none.
//  3. keywords.go puts each subschema's keywords right, with types.go and draft3.go.
//
// Every value keeps its offset, and a new one takes the offset of what it stands for. So a
// fault in the repaired tree still has its place in the text as it was written.
package repair

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

type value = jsonvalue.Value

// An Error is a slip that has no one meaning, or a passed limit.
type Error struct {
	At  *jsonvalue.Value
	Err error
}

func (e *Error) Error() string { return e.Err.Error() }

// Unwrap returns e.Err.
func (e *Error) Unwrap() error { return e.Err }

// Schema repairs a document in place, and returns its schema and whether that differs from
// the document. The fragment is that of the reference which led to it, if one did.
// The error is an [*Error].
func Schema(document *jsonvalue.Value, fragment string, budget *machine.Budget) (root *jsonvalue.Value, changed bool, err error) {
	root = document
	if !pointsInto(document, fragment) {
		if root, err = unwrap(document); err != nil {
			return nil, false, err
		}
	}
	r := repairer{root: root, budget: budget, changed: root != document}
	r.readDraft()
	r.list(fragment)
	r.gatherRequired()
	// Changing an object moves those inside it, so they go first.
	for _, v := range slices.Backward(r.subschemas) {
		r.keywords(v)
	}
	if r.err != nil {
		return nil, false, r.err
	}
	return root, r.changed, nil
}

// Text is [Schema] for a text that is not to be compiled. One that it cannot read comes back as it is.
func Text(source string) string {
	document, err := jsonvalue.Parse(source)
	if err != nil {
		return source
	}
	root, changed, err := Schema(document, "", machine.DefaultBudget())
	if err != nil || !changed {
		return source
	}
	return jsonvalue.Write(root)
}

// A repairer works on one schema.
type repairer struct {
	root    *value
	budget  *machine.Budget
	changed bool
	err     *Error // the first

	subschemas []*value // those that are objects, each before those inside it
	references
	draft3
}

func (r *repairer) fail(at *value, err error) {
	if r.err == nil {
		r.err = &Error{new(*at), err} // a copy, since later changes may move the value
	}
}

// spend accounts for a search that the size of the source does not bound, and reports whether it may go on.
func (r *repairer) spend(at *value, elements int) bool {
	if r.err == nil {
		if err := r.budget.Count(elements); err != nil {
			r.fail(at, err)
		}
	}
	return r.err == nil
}

// replace puts a value in the place of another.
func (r *repairer) replace(old *value, with value) {
	with.Key, with.Offset, with.Lossy = old.Key, old.Offset, old.Lossy
	*old, r.changed = with, true
}

// add gives an object one more member. The parser's slices have no room to spare, so no other value is overwritten.
func (r *repairer) add(object *value, key string, member value) {
	member.Key = key
	object.Items, r.changed = append(object.Items, member), true
}

// The values that are made up, each in the place of one that was written.

func newString(at *value, text string) value {
	return value{Kind: jsonvalue.String, Text: text, Offset: at.Offset}
}

func newArray(at *value, items ...value) value {
	for i := range items {
		items[i].Key = ""
	}
	return value{Kind: jsonvalue.Array, Items: items, Offset: at.Offset}
}

func newObject(at *value, members ...value) value {
	return value{Kind: jsonvalue.Object, Items: members, Offset: at.Offset}
}

func newBool(at *value, spelling string) value {
	return value{Kind: jsonvalue.Bool, Text: spelling, Offset: at.Offset}
}

func named(key string, v value) value {
	v.Key = key
	return v
}

func is(v *value, kind jsonvalue.Kind) bool { return v != nil && v.Kind == kind }

func isEmpty(v *value, kind jsonvalue.Kind) bool { return is(v, kind) && len(v.Items) == 0 }

// textOf returns a member's string, or "" if it has none.
func textOf(object *value, key string) string {
	if m := object.Get(key); is(m, jsonvalue.String) {
		return m.Text
	}
	return ""
}
