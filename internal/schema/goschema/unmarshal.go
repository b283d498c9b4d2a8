package goschema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Unmarshal is json.Unmarshal, except that it fills the interfaces of unions. One whose
// discriminator is missing or unfinished is left nil.
//
// All the rules of reading stay with encoding/json. It gets the text with null in the
// place of each union's value, and those values are then read one by one in the same
// way. So each byte is read a fixed number of times, however deep the unions nest.
func (c *Codec) Unmarshal(text string, v any) error {
	pointer := reflect.ValueOf(v)
	if !c.hasUnions || pointer.Kind() != reflect.Pointer || pointer.IsNil() || !json.Valid([]byte(text)) {
		return json.Unmarshal([]byte(text), v)
	}
	root, err := outline(text)
	if err != nil {
		return err
	}
	r := reader{text, map[*Type][]member{}}
	return r.read(c.describe(pointer.Type().Elem()), root, pointer)
}

type reader struct {
	text    string
	members map[*Type][]member // of the structs that were met so far
}

// A filler sets the unions within a value that json.Unmarshal has read.
type filler func(reflect.Value) error

// read unmarshals n into the t that pointer points to.
func (r reader) read(t *Type, n *node, pointer reflect.Value) error {
	var holes []*node
	fill := r.plan(t, n, &holes)
	var rest []byte
	from := n.start
	for _, hole := range holes {
		rest = append(append(rest, r.text[from:hole.start]...), "null"...)
		from = hole.end
	}
	err := json.Unmarshal(append(rest, r.text[from:n.end]...), pointer.Interface())
	if fill == nil {
		return err
	}
	// After a value of the wrong type json.Unmarshal goes on with the others, so this does too.
	return cmp.Or(err, fill(pointer.Elem()))
}

// plan adds the outermost values of unions within n to holes, in the order of the text.
// It returns their filler, or nil if there are none.
func (r reader) plan(t *Type, n *node, holes *[]*node) filler {
	switch {
	case t.union != nil:
		*holes = append(*holes, n)
		return func(v reflect.Value) error { return r.readVariant(t, n, v) }
	case t.hasReader(), n.Kind == jsonvalue.Null:
		return nil
	case t.Kind == reflect.Pointer:
		return r.planPointer(t, n, holes)
	}
	var fillers []filler
	for i, item := range n.items {
		if fill := r.planItem(t, n, i, item, holes); fill != nil {
			fillers = append(fillers, fill)
		}
	}
	if fillers == nil {
		return nil
	}
	return func(v reflect.Value) (err error) {
		for _, fill := range fillers {
			err = cmp.Or(err, fill(v))
		}
		return err
	}
}

func (r reader) planPointer(t *Type, n *node, holes *[]*node) filler {
	if _, err := pointee(t, path{}); err != nil {
		return nil // such a pointer may lead to nothing but itself
	}
	fill := r.plan(t.Elem, n, holes)
	if fill == nil {
		return nil
	}
	return func(v reflect.Value) error {
		if v.IsNil() && v.CanSet() { // a pointer to a union was given null
			v.Set(reflect.New(v.Type().Elem()))
		}
		if v.IsNil() {
			return nil // json.Unmarshal could not set it either, and has said so
		}
		return fill(v.Elem())
	}
}

// planItem is [reader.plan] for item i of an array or an object. Its filler takes the
// whole container, which lacks the item if json.Unmarshal gave up before it.
func (r reader) planItem(t *Type, n *node, i int, item *node, holes *[]*node) filler {
	var itemType *Type
	var within func(container reflect.Value, fill filler) error
	switch {
	case n.Kind == jsonvalue.Array && (t.Kind == reflect.Slice || t.Kind == reflect.Array):
		itemType = t.Elem
		within = func(list reflect.Value, fill filler) error {
			if i >= list.Len() {
				return nil
			}
			return fill(list.Index(i))
		}
	case n.Kind == jsonvalue.Object && t.Kind == reflect.Map:
		itemType = t.Elem
		within = func(table reflect.Value, fill filler) error { return fillEntry(table, item.Key, fill) }
	case n.Kind == jsonvalue.Object && t.Kind == reflect.Struct:
		if _, ok := r.members[t]; !ok {
			r.members[t] = allMembers(t)
		}
		m, ok := findKey(r.members[t], item.Key, func(m member) string { return m.key })
		if !ok {
			return nil
		}
		itemType = m.Type
		within = func(record reflect.Value, fill filler) error {
			field, err := record.FieldByIndexErr(m.index)
			if err != nil {
				return err
			}
			return fill(field)
		}
	default:
		return nil
	}
	fill := r.plan(itemType, item, holes)
	if fill == nil {
		return nil
	}
	return func(container reflect.Value) error { return within(container, fill) }
}

// findKey picks a key as json.Unmarshal does: the same one, or else the first that
// differs only in case.
func findKey[T any](all []T, key string, keyOf func(T) string) (found T, ok bool) {
	i := slices.IndexFunc(all, func(x T) bool { return keyOf(x) == key })
	if i < 0 {
		i = slices.IndexFunc(all, func(x T) bool { return strings.EqualFold(keyOf(x), key) })
	}
	if i < 0 {
		return found, false
	}
	return all[i], true
}

// fillEntry fills a copy of a map's value, which cannot be changed in place.
func fillEntry(table reflect.Value, name string, fill filler) error {
	// Only encoding/json knows how to read a key, so it is given a map with just this one.
	single := reflect.New(reflect.MapOf(table.Type().Key(), reflect.TypeFor[struct{}]()))
	if err := json.Unmarshal([]byte("{"+jsonvalue.Quote(name)+":null}"), single.Interface()); err != nil {
		return err
	}
	for key := range single.Elem().Seq() {
		if old := table.MapIndex(key); old.IsValid() {
			entry := reflect.New(old.Type()).Elem()
			entry.Set(old)
			err := fill(entry)
			table.SetMapIndex(key, entry)
			return err
		}
	}
	return nil
}

// readVariant sets the interface v, of the union t, to the variant that n names.
func (r reader) readVariant(t *Type, n *node, v reflect.Value) error {
	v.SetZero()
	if n.Kind == jsonvalue.Null {
		return nil
	}
	if n.Kind != jsonvalue.Object {
		return &json.UnmarshalTypeError{Value: n.Kind.String(), Type: v.Type(), Offset: int64(n.start)}
	}
	label, ok := findKey(n.items, t.union.key, func(item *node) string { return item.Key })
	if !ok || label.Kind == jsonvalue.Null {
		return nil
	}
	isUnfinished := false
	for _, variant := range t.union.variants {
		if sameLabel(variant.label, label.value) {
			record := reflect.New(variant.structType())
			err := r.read(variant.record, n, record)
			if variant.given.Kind() != reflect.Pointer {
				record = record.Elem()
			}
			v.Set(record)
			return err
		}
		isUnfinished = isUnfinished || label.Kind == variant.label.Kind && strings.HasPrefix(variant.label.Text, label.Text)
	}
	if isUnfinished {
		return nil
	}
	return fmt.Errorf("at byte %d: %s has no variant whose %q is %s", label.start, t.Text, t.union.key, r.text[label.start:label.end])
}
