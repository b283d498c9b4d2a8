package goschema

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Marshal returns the JSON that the schema has for v, without whitespace or needless
// escapes. It does not check what tags and enums ask of a value.
//
// Unlike json.Marshal it follows what is read. A union's variant starts with its
// discriminator, a nil slice or map is empty unless its field is nullable, an optional
// key with a zero value is left out, and a type's method to marshal counts only if it
// has one to unmarshal.
func (c *Codec) Marshal(v any) (string, error) {
	if v == nil {
		return encode(null), nil
	}
	rv := reflect.ValueOf(v)
	switch {
	case c.root == nil:
	case rv.Type() == reflect.PointerTo(c.root) && !rv.IsNil():
		rv = rv.Elem()
	case c.root.Kind() == reflect.Interface && rv.Type().Implements(c.root):
		rv = rv.Convert(c.root) // passing it as an any lost the interface type
	}
	t := c.describe(rv.Type())
	written, err := marshal(t, rv, rootPath(t), 0)
	if err != nil {
		return "", err
	}
	return encode(written), nil
}

// maxMarshalDepth stops a value that holds itself before it overflows the stack.
const maxMarshalDepth = 1000

func marshal(t *Type, v reflect.Value, at path, depth int) (value, error) {
	depth++
	switch {
	case depth > maxMarshalDepth:
		return value{}, fmt.Errorf("a value of %s holds itself, or lies more than %d levels deep", t.Text, maxMarshalDepth)
	case (t.Kind == reflect.Pointer || t.Kind == reflect.Interface) && v.IsNil():
		return null, nil
	case t.Kind == reflect.Pointer:
		return marshal(t.Elem, v.Elem(), at, depth)
	case t.union != nil:
		return marshalVariant(t.union, v.Elem(), at, depth)
	case t.Kind == reflect.Struct && !t.hasReader():
		return marshalRecord(t, v, at, depth)
	case t.isContainer() && t.Kind == reflect.Map:
		return marshalTable(t, v, at, depth)
	case t.isContainer():
		return marshalList(t, v, at, depth)
	}
	written, err := marshalLeaf(t, v)
	if err != nil {
		return value{}, at.errorf("%w", err)
	}
	return written, nil
}

// marshalLeaf writes a value whose parts, if it has any, the schema does not follow.
func marshalLeaf(t *Type, v reflect.Value) (value, error) {
	if !v.CanInterface() {
		return value{}, fmt.Errorf("the unexported field of type %s cannot be written", t.Text)
	}
	var plain any
	_, isKnown := known(t)
	switch {
	case isKnown, t.hasReader():
		pointer := reflect.New(v.Type()) // the method to marshal may need one
		pointer.Elem().Set(v)
		plain = pointer.Interface()
	case t.isBytes():
		return text(base64.StdEncoding.EncodeToString(v.Bytes())), nil
	case t.Kind == reflect.Bool:
		return boolean(v.Bool()), nil
	case isInteger(t.Kind):
		return number(digits(v)), nil
	case t.Kind == reflect.String:
		return text(strings.ToValidUTF8(v.String(), "\uFFFD")), nil
	case t.Kind == reflect.Float32:
		plain = float32(v.Float())
	case t.Kind == reflect.Float64:
		plain = v.Float()
	default:
		plain = v.Interface()
	}
	source, err := json.Marshal(plain)
	if err != nil {
		return value{}, err
	}
	written, err := jsonvalue.Parse(string(source)) // which undoes the escapes for HTML
	if err != nil {
		return value{}, err
	}
	return *written, nil
}

func digits(integer reflect.Value) string {
	if integer.CanInt() {
		return strconv.FormatInt(integer.Int(), 10)
	}
	return strconv.FormatUint(integer.Uint(), 10)
}

// marshalVariant takes a variant as a value or as a pointer, whichever way it was given.
func marshalVariant(u *union, held reflect.Value, at path, depth int) (value, error) {
	record := reflect.Indirect(held)
	if !record.IsValid() {
		return null, nil
	}
	i := slices.IndexFunc(u.variants, func(v variant) bool { return v.structType() == record.Type() })
	if i < 0 {
		return value{}, at.errorf("%v is not a variant of the union", held.Type())
	}
	v := u.variants[i]
	written, err := marshalRecord(v.record, record, at.variant(v.record), depth)
	if err != nil {
		return value{}, err
	}
	return object(written.Items).withFirst(u.key, v.label).value(), nil
}

func marshalRecord(t *Type, v reflect.Value, at path, depth int) (value, error) {
	var record object
	for _, m := range members(t) {
		at := at.member(m)
		settings, _, err := readTags(m.Field)
		if err != nil {
			return value{}, at.errorf("%w", err)
		}
		required, nullable, err := m.presence(settings)
		if err != nil {
			return value{}, at.errorf("%w", err)
		}
		field, err := v.FieldByIndexErr(m.index)
		if err != nil { // an embedded pointer on the way is nil
			field = reflect.Zero(v.Type().FieldByIndex(m.index).Type)
		}
		isCollection := m.Type.Kind == reflect.Slice || m.Type.Kind == reflect.Map
		switch {
		case !required && (field.IsZero() || m.omitsEmpty && isCollection && field.Len() == 0):
			continue
		case nullable && isCollection && field.IsNil():
			record = record.with(m.key, null)
			continue
		}
		written, err := marshal(m.Type, field, at, depth)
		if err != nil {
			return value{}, err
		}
		if m.asString && written.Kind != jsonvalue.Null {
			written = text(encode(written))
		}
		record = record.with(m.key, written)
	}
	return record.value(), nil
}

func marshalList(t *Type, v reflect.Value, at path, depth int) (value, error) {
	var items []value
	for i := range v.Len() {
		item, err := marshal(t.Elem, v.Index(i), at.item(), depth)
		if err != nil {
			return value{}, err
		}
		items = append(items, item)
	}
	return array(items...), nil
}

func marshalTable(t *Type, v reflect.Value, at path, depth int) (value, error) {
	var table object
	for key, elem := range v.Seq2() {
		item, err := marshal(t.Elem, elem, at.item(), depth)
		if err != nil {
			return value{}, err
		}
		item.Key, err = marshalKey(t.Key, key)
		if err != nil {
			return value{}, at.key().errorf("%w", err)
		}
		table = append(table, item)
	}
	slices.SortFunc(table, func(a, b value) int { return strings.Compare(a.Key, b.Key) })
	return table.value(), nil
}

func marshalKey(t *Type, key reflect.Value) (string, error) {
	switch {
	case t.ReadsText:
		written, err := marshalLeaf(t, key)
		if err != nil || written.Kind == jsonvalue.String {
			return written.Text, err
		}
	case t.Kind == reflect.String:
		return strings.ToValidUTF8(key.String(), "\uFFFD"), nil
	case isInteger(t.Kind):
		return digits(key), nil
	}
	return "", fmt.Errorf("%s cannot be written as a key", t.Text)
}
