package schema

import (
	"maps"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file resolves $dynamicRef and $recursiveRef while the schema is read. Where one leads
// depends on the scopes that were passed on the way to it, so those are part of a
// subschema's context, and nothing dynamic is left for the machine.

// bindings are the outermost dynamic anchor of each name on the way to a
// subschema. A subschema is read once for each that it is reached with.
type bindings struct {
	anchors map[string]target
	entered map[*scope]*bindings
}

// enter returns the context inside a scope.
func (r *reader) enter(c context, s *scope) context {
	c.scope = s
	if c.bindings == nil {
		return c
	}
	b := c.bindings
	if b.entered[s] == nil {
		r.index(s.doc)
		r.charge(s, s.root, 16+6*(len(s.dynamic)+len(b.anchors)))
		inner := &bindings{anchors: map[string]target{}}
		maps.Copy(inner.anchors, s.dynamic)
		// The outer anchors are copied last, since the outermost of a name wins.
		maps.Copy(inner.anchors, b.anchors)
		if len(inner.anchors) == len(b.anchors) {
			// Nothing is new. Keeping the same bindings lets a recursive schema's reading end.
			inner = b
		}
		put(&b.entered, s, inner)
	}
	c.bindings = b.entered[s]
	return c
}

// rebind moves a dynamic reference from its static target, if that has the
// anchor, to the outermost subschema that has it.
func (r *reader) rebind(static target, ref *jsonvalue.Value, c context) target {
	_, name, _ := strings.Cut(ref.Text, "#")
	r.index(static.scope.doc)
	if outermost, ok := c.bindings.anchors[name]; ok && static.scope.dynamic[name].value == static.value {
		return outermost
	}
	return static
}
