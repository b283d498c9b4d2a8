package goschema

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
)

// A Codec carries Go values to and from the JSON that a type's schema describes. It
// does not change once it is made. The zero Codec knows no enums and no unions.
type Codec struct {
	root      reflect.Type
	mirror    mirror
	hasUnions bool
}

// Options are what is said of types from outside.
type Options struct {
	Given  []Given
	Enums  []Enum
	Unions []Union
}

// NewCodec returns the codec of a type under options, and its schema as [Write] spells it.
func NewCodec(root reflect.Type, o Options) (*Codec, *Schema, error) {
	m := newMirror()
	for _, g := range o.Given {
		if err := m.describe(g.Type).direct().Give(g.Schema); err != nil {
			return nil, nil, fmt.Errorf("the option TypeSchema[%v]: %w", g.Type, err)
		}
	}
	// Enums come first, because one with a single value can make a discriminator.
	for _, e := range o.Enums {
		if err := m.addEnum(e); err != nil {
			return nil, nil, fmt.Errorf("the option Enum[%v]: %w", e.Type, err)
		}
	}
	for _, u := range o.Unions {
		if err := m.addUnion(u); err != nil {
			return nil, nil, fmt.Errorf("the option Union[%v]: %w", u.Interface, err)
		}
	}
	w := newWriter(m.describe(root))
	written, err := w.write()
	if err != nil {
		return nil, nil, err
	}
	for _, e := range o.Enums {
		if w.uses[m.types[e.Type]] == 0 {
			return nil, nil, fmt.Errorf("the option Enum[%v]: the type does not occur in the JSON of %v", e.Type, root)
		}
	}
	for _, u := range o.Unions {
		if w.uses[m.types[u.Interface]] == 0 {
			return nil, nil, fmt.Errorf("the option Union[%v]: the type does not occur in the JSON of %v", u.Interface, root)
		}
	}
	return &Codec{root, m, len(o.Unions) > 0}, written, nil
}

// IsCurrent reports whether the schema would be the same if it were written now. All
// that can change is what the methods JSONSchema return.
func (c *Codec) IsCurrent() bool {
	for t, earlier := range c.mirror.answers {
		source, err := callSchema(t)
		if !bytes.Equal(source, earlier.source) || (err == nil) != (earlier.err == nil) {
			return false
		}
	}
	return true
}

// describe returns a type under the codec's enums and unions. One that the schema does
// not have is described in a copy of the mirror, which goroutines share.
func (c *Codec) describe(rt reflect.Type) *Type {
	if t, ok := c.mirror.types[rt]; ok {
		return t
	}
	m := newMirror()
	maps.Copy(m.types, c.mirror.types)
	return m.describe(rt)
}
