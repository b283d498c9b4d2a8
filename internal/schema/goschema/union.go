package goschema

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Union holds every use of an interface type to the types of its variants.
type Union struct {
	Interface reflect.Type
	Variants  []reflect.Type // structs, or pointers to them
}

// A union is a [Union] whose discriminator is settled.
type union struct {
	key      string // of the discriminator
	variants []variant
}

type variant struct {
	given  reflect.Type // what the interface holds: the struct, or a pointer to it
	record *Type        // the struct
	label  value        // its discriminator's value
}

func (v variant) structType() reflect.Type {
	if v.given.Kind() == reflect.Pointer {
		return v.given.Elem()
	}
	return v.given
}

// addedKey is the discriminator of variants that have none among their fields.
const addedKey = "type"

// addUnion gives the union's interface its variants.
func (m mirror) addUnion(u Union) error {
	t := m.describe(u.Interface)
	switch {
	case t.Kind != reflect.Interface:
		return errors.New("the type is no interface; name one, as in Union[Shape](Circle{}, Square{})")
	case len(u.Variants) == 0:
		return errors.New("there are no variants")
	case t.union != nil:
		return errors.New("it is given twice")
	}
	t.union = new(union)
	for i, given := range u.Variants {
		if given == nil {
			return fmt.Errorf("variant %d is nil", i+1)
		}
		record := m.describe(given).direct()
		switch {
		case record.Kind != reflect.Struct:
			return fmt.Errorf("the variant %v is not a struct or a pointer to one", given)
		case record.hasReader():
			return fmt.Errorf("the variant %v has its own %s, so no discriminator can be put among its keys", given, readerName(record))
		case slices.ContainsFunc(t.union.variants, func(v variant) bool { return v.record == record }):
			return fmt.Errorf("the variant %s is given twice", record.Text)
		}
		t.union.variants = append(t.union.variants, variant{given: given, record: record})
	}
	for _, candidate := range members(t.union.variants[0].record) {
		if t.union.labelByKey(candidate.key) {
			return nil
		}
	}
	return t.union.labelByName()
}

// labelByKey makes key the discriminator if each variant has a constant of its own
// there, and reports whether it did.
func (u *union) labelByKey(key string) bool {
	var labels []value
	for _, v := range u.variants {
		label, ok := constantAt(v.record, key)
		if !ok || slices.ContainsFunc(labels, func(other value) bool { return sameLabel(label, other) }) {
			return false
		}
		labels = append(labels, label)
	}
	u.key = key
	for i, label := range labels {
		u.variants[i].label = label
	}
	return true
}

// labelByName adds a discriminator that holds the name of each variant's type.
func (u *union) labelByName() error {
	const remedy = `give each variant a field of the same JSON name with a value of its own, as in jsonschema:"enum=circle"`
	u.key = addedKey
	named := map[string]*Type{}
	for i, v := range u.variants {
		name := snakeCase(v.record.Name)
		switch {
		case name == "":
			return fmt.Errorf("the variant %s has no name; %s", v.record.Text, remedy)
		case named[name] != nil:
			return fmt.Errorf("the variants %s and %s would both be called %q; %s", named[name].Text, v.record.Text, name, remedy)
		case v.record.Schema != nil:
			return fmt.Errorf("the key %q cannot be added to the schema that %s supplies; %s", addedKey, v.record.Text, remedy)
		}
		for _, m := range allMembers(v.record) {
			// json.Unmarshal disregards case, so it would read the label into a field Type too.
			if strings.EqualFold(m.key, addedKey) {
				return fmt.Errorf("the added key %q collides with the field %s.%s; rename that key, or %s", addedKey, v.record.Text, m.Name, remedy)
			}
		}
		named[name] = v.record
		u.variants[i].label = text(name)
	}
	return nil
}

// constantAt returns the only value that a struct allows at a key, if that is a scalar.
func constantAt(record *Type, key string) (value, bool) {
	all := members(record)
	i := slices.IndexFunc(all, func(m member) bool { return m.key == key })
	if i < 0 {
		return value{}, false
	}
	t := all[i].Type.direct()
	if !isScalar(t.Kind) && !t.hasReader() {
		return value{}, false
	}
	p, _ := newWriter(t).property(all[i], path{}) // writing the variant reports the error
	return p.schema.constant()
}

// constant returns the only scalar that a schema lists.
func (o object) constant() (value, bool) {
	only, ok := o.get("const")
	if enum, _ := o.get("enum"); len(enum.Items) == 1 {
		only, ok = enum.Items[0], true
	}
	if ok {
		return only, only.Kind != jsonvalue.Array && only.Kind != jsonvalue.Object
	}
	// A tag's enum goes here if the type has one already.
	all, _ := o.get("allOf")
	for _, part := range all.Items {
		if only, ok := object(part.Items).constant(); ok {
			return only, true
		}
	}
	return value{}, false
}

// sameLabel compares scalars. A number has several spellings, such as 1 and 1.0.
func sameLabel(a, b value) bool {
	if a.Kind != jsonvalue.Number || b.Kind != jsonvalue.Number {
		return a.Kind == b.Kind && a.Text == b.Text
	}
	x, _ := strconv.ParseFloat(a.Text, 64) // out of range, it is an infinity
	y, _ := strconv.ParseFloat(b.Text, 64)
	return x == y
}

// alternatives returns the schema of a union. The labels differ, so anyOf says as
// much as oneOf would.
func (w *writer) alternatives(u *union, at path) (object, error) {
	var branches []value
	for i, v := range u.variants {
		s, err := w.body(v.record, nil, at.variant(v.record).under("anyOf", strconv.Itoa(i)))
		if err != nil {
			return nil, err
		}
		properties, _ := s.get("properties")
		discriminator, ok := object(properties.Items).get(u.key)
		if !ok {
			discriminator = object{}.with("const", v.label).value()
		}
		required, _ := s.get("required")
		others := slices.DeleteFunc(slices.Clone(required.Items), func(key value) bool { return key.Text == u.key })
		s = s.with("properties", object(properties.Items).withFirst(u.key, discriminator).value())
		s = s.with("required", array(slices.Insert(others, 0, text(u.key))...))
		branches = append(branches, s.value())
	}
	return object{}.with("anyOf", array(branches...)), nil
}
