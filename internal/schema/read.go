package schema

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file turns documents into nodes. A subschema is read where it stands, but the target
// of a reference gets an empty node at once and is read from a queue, which lets references
// form cycles. When the queue is done, the cycles that consume no text are refused.

// A reader turns documents into nodes. It aborts at the first error.
type reader struct {
	*Schema
	resolver
	targets     map[targetKey]*node
	queue       []*node  // targets that are still to be read
	withLogic   []*node  // to be searched for cycles
	definitions []target // the values of $defs
	values      int      // that were read
	unused      bool     // reading a definition that nothing refers to, only to check it

	withoutQuotes bool // passing over x-quote, to learn whether it is what leaves no value
}

// A targetKey tells apart the readings of one subschema, whose meaning depends on its context.
type targetKey struct {
	value    *jsonvalue.Value
	bindings *bindings
	testOnly bool
}

// errDynamic restarts reading, this time with the bindings that few schemas need.
var errDynamic = errors.New("dynamic reference")

func (s *Schema) read(d Document) (root *node, err error) {
	// The first try keeps no bindings, and the second starts with empty ones.
	for _, b := range [2]*bindings{nil, {}} {
		err = catch(func() {
			r := &reader{Schema: s}
			s.warnings, s.subschemas = nil, nil
			doc := r.addDocument("", d, cmp.Or(s.options.Draft, Draft2020))
			root = r.target(target{d.Root, doc.scope}, context{bindings: b})
			r.finish()
			r.checkUnused()
		})
		if err != errDynamic {
			break
		}
	}
	return root, err
}

// reread reads part of a subschema again, or returns nil if it cannot stand alone.
func (s *Schema) reread(part *jsonvalue.Value, c context, withoutQuotes bool) (n *node) {
	warnings := s.warnings
	err := catch(func() {
		r := &reader{Schema: s, resolver: resolver{documents: []*document{c.doc}}, withoutQuotes: withoutQuotes}
		// The new resolver has none of the document's identifiers yet.
		c.doc.indexed = false
		n = r.keywords(part, c, nil)
		r.finish()
	})
	s.warnings = warnings
	if err != nil {
		return nil
	}
	return n
}

func (r *reader) fail(s *scope, at *jsonvalue.Value, keyword string, err error) {
	panic(abort{problem{s.doc, at, keyword, err}.locate()})
}

func (r *reader) warn(s *scope, keyword *jsonvalue.Value, err error) {
	if !r.unused {
		r.warnings = append(r.warnings, problem{s.doc, keyword, keyword.Key, err})
	}
}

// target returns the node of a reference's target, which is read later, so that
// a long chain of references needs no deep recursion.
func (r *reader) target(t target, from context) *node {
	c := r.enter(from, t.scope)
	key := targetKey{t.value, c.bindings, c.testOnly}
	if r.targets[key] == nil {
		n := r.newNode()
		n.source, n.context = t.value, c
		put(&r.targets, key, n)
		r.queue = append(r.queue, n)
	}
	return r.targets[key]
}

// finish reads the targets in the queue, which grows meanwhile, and then looks for cycles.
func (r *reader) finish() {
	for i := 0; i < len(r.queue); i++ {
		n := r.queue[i]
		read := r.subschemaInto(n, n.source, "$ref", n.context)
		if read != n {
			// The target is a shared node. Others already point to n, so n refers to it.
			n.own = everything
			n.logic = &logic{all: []*node{read}}
		}
	}
	for _, n := range r.withLogic {
		r.findCycle(n, n, 0)
	}
}

// countValues accounts for a subschema's own values, as it is read. Targets may lie within
// each other, and dynamic references have one read many times, so the source is no bound.
func (r *reader) countValues(s *scope, at *jsonvalue.Value, n int) {
	r.values += n
	if r.values > r.budget.Elements/2 {
		r.fail(s, at, "", r.budget.TooLarge())
	}
}

// charge accounts for elements that are made of a value.
func (r *reader) charge(s *scope, at *jsonvalue.Value, elements int) {
	if err := r.budget.Count(elements); err != nil {
		r.fail(s, at, "", err)
	}
}

// checkUnused finds what is malformed in the definitions that were not reached.
func (r *reader) checkUnused() {
	r.unused = true
	for i := 0; i < len(r.definitions); i++ {
		defs := r.definitions[i]
		for j := range defs.value.Items {
			v := &defs.value.Items[j]
			if r.targets[targetKey{value: v}] == nil && v.Kind == jsonvalue.Object {
				r.subschema(v, defs.value.Key, context{scope: defs.scope})
			}
		}
	}
}

func (r *reader) subschema(v *jsonvalue.Value, keyword string, c context) *node {
	return r.subschemaInto(nil, v, keyword, c)
}

// subschemaInto uses n, if that is not nil, unless it returns a shared node.
func (r *reader) subschemaInto(n *node, v *jsonvalue.Value, keyword string, c context) *node {
	switch {
	case v.IsTrue():
		return r.anything()
	case v.Kind == jsonvalue.Bool:
		return r.nothing()
	case v.Kind != jsonvalue.Object:
		if v == c.doc.root {
			keyword = ""
		}
		r.fail(c.scope, v, keyword, fmt.Errorf("found %s, expected a schema: an object or a boolean", article(v.Kind)))
	}
	s := r.scopeOf(v, c.scope)
	if s != c.scope {
		c = r.enter(c, s)
	}
	return r.keywords(v, c, n)
}

func article(kind jsonvalue.Kind) string {
	return [...]string{"null", "a boolean", "a number", "a string", "an array", "an object"}[kind]
}

// reference returns the node that a $ref, $dynamicRef or $recursiveRef leads to.
func (r *reader) reference(ref *jsonvalue.Value, c context) *node {
	// An unused definition must not load documents, or fail for a target that is missing.
	if r.unused {
		return r.anything()
	}
	t, err := r.resolve(ref.Text, c.scope)
	if err != nil {
		r.fail(c.scope, ref, ref.Key, fmt.Errorf("cannot resolve %q: %w", ref.Text, err))
	}
	if ref.Key != "$ref" {
		if c.bindings == nil {
			panic(abort{errDynamic})
		}
		t = r.rebind(t, ref, c)
	}
	return r.target(t, c)
}

type visit uint8

const (
	unvisited visit = iota
	visiting
	visited
)

// findCycle refuses a node that applies to a value by way of itself, which would
// never end. The last node on the way that has a source is named in the error.
func (r *reader) findCycle(n, last *node, depth int) {
	if n == nil || n.logic == nil || n.visit == visited {
		return
	}
	if n.visit == visiting || depth > maxChain {
		err := errors.New("the schema refers to itself without going into an object or an array")
		if depth > maxChain {
			err = errLongChain
		}
		if ref := cmp.Or(last.source.Get("$ref"), last.source.Get("$dynamicRef"), last.source.Get("$recursiveRef")); ref != nil {
			r.fail(last.scope, ref, ref.Key, err)
		}
		r.fail(last.scope, last.source, "$ref", err)
	}
	n.visit = visiting
	if n.source != nil {
		last = n
	}
	for _, list := range [...][]*node{n.all, n.any, n.one, {n.not}} {
		for _, next := range list {
			r.findCycle(next, last, depth+1)
		}
	}
	for _, c := range n.conditions {
		for _, next := range [...]*node{c.when, c.then, c.otherwise} {
			r.findCycle(next, last, depth+1)
		}
	}
	n.visit = visited
	// There is no cycle below n, so its chain of references ends.
	n.alias = n.target()
}
