package repair

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file brings draft 3 up to draft 4. Its "required" is a flag in the property's own
// subschema, which people still write under any draft. Its other keywords are annotations to
// the later drafts, and so are read only where $schema names it.

type draft3 struct {
	isDeclared bool
	hasFlags   bool               // "required" is a boolean somewhere
	required   map[*value][]value // for a subschema, the names of its flagged properties
}

var errRootFlag = errors.New(`found true, expected an array: list the properties that are required, or give each of them "required": true`)

func (r *repairer) readDraft() {
	if declared := r.root.Get("$schema"); declared != nil && strings.Contains(declared.Text, "json-schema.org/draft-03/") {
		r.isDeclared = true
		r.replace(declared, newString(declared, "http://json-schema.org/draft-04/schema#"))
	}
}

// gatherRequired reads all the flags before any is removed, since references lead to them in no order.
func (r *repairer) gatherRequired() {
	if !r.hasFlags {
		return
	}
	r.required = map[*value][]value{}
	hasFlaggedProperty := false
	for _, v := range r.subschemas {
		properties := v.Get("properties")
		if !is(properties, jsonvalue.Object) {
			continue
		}
		for i := range properties.Items {
			p := &properties.Items[i]
			hasFlaggedProperty = hasFlaggedProperty || is(p.Get("required"), jsonvalue.Bool)
			if r.isFlagged(p, map[*value]bool{}) {
				r.required[v] = append(r.required[v], newString(p, p.Key))
			}
		}
	}
	// To draft 3 a flag at the root says nothing. With no other sign of that draft, it may
	// have been meant for all the properties.
	mayBeObject := textOf(r.root, "type") == "" || r.root.Get("properties") != nil
	if flag := r.root.Get("required"); flag != nil && flag.IsTrue() && mayBeObject && !r.isDeclared && !hasFlaggedProperty {
		r.fail(flag, errRootFlag)
	}
}

// isFlagged reports whether a property's subschema, or one that it builds on, says that it is required.
func (r *repairer) isFlagged(v *value, seen map[*value]bool) bool {
	const mostParts = 1000 // which bounds the recursion
	if v == nil || seen[v] || len(seen) == mostParts || !r.spend(v, 1+len(v.Items)/16) {
		return false
	}
	if flag := v.Get("required"); is(flag, jsonvalue.Bool) {
		return flag.IsTrue()
	}
	seen[v] = true
	if ref := v.Get("$ref"); is(ref, jsonvalue.String) && r.spend(ref, len(ref.Text)/16) && r.isFlagged(r.target(ref), seen) {
		return true
	}
	parts := v.Get("allOf")
	if r.isDeclared {
		parts = v.Get("extends")
	}
	if !is(parts, jsonvalue.Array) {
		return r.isFlagged(parts, seen)
	}
	for i := range parts.Items {
		if r.isFlagged(&parts.Items[i], seen) {
			return true
		}
	}
	return false
}

// upgrade rewrites what a subschema has of draft 3.
func (r *repairer) upgrade(v *value) {
	if r.hasFlags {
		r.listRequired(v)
	}
	if !r.isDeclared {
		return
	}
	for i := range v.Items {
		switch m := &v.Items[i]; {
		case m.Key == "divisibleBy" && v.Get("multipleOf") == nil:
			m.Key = "multipleOf"
		case m.Key == "extends" && v.Get("allOf") == nil:
			if m.Key = "allOf"; m.Kind != jsonvalue.Array {
				r.replace(m, newArray(m, *m))
			}
		case m.Key == "format" && m.Text == "ip-address":
			m.Text = "ipv4"
		case m.Key == "format" && m.Text == "host-name":
			m.Text = "hostname"
		case m.Key == "format" && m.Text == "time":
			r.fail(m, fmt.Errorf(`%w: draft 3's time, which has no offset from UTC; write a "pattern"`, errors.ErrUnsupported))
		case m.Key == "divisibleBy" || m.Key == "extends" || m.Key == "disallow":
			r.fail(m, fmt.Errorf(`%w: draft 3's %s; say it with "allOf", "not" or "multipleOf" under a later draft`, errors.ErrUnsupported, m.Key))
		}
	}
}

// listRequired removes a subschema's own flag, and lists its flagged properties.
func (r *repairer) listRequired(v *value) {
	if is(v.Get("required"), jsonvalue.Bool) {
		v.Items, r.changed = slices.DeleteFunc(v.Items, func(m value) bool { return m.Key == "required" }), true
	}
	names := r.required[v]
	switch list := v.Get("required"); {
	case names == nil:
	case list == nil:
		r.add(v, "required", newArray(&names[0], names...))
	case list.Kind == jsonvalue.Array:
		listed := map[string]bool{}
		for _, name := range list.Items {
			listed[name.Text] = true
		}
		list.Items = append(list.Items, slices.DeleteFunc(names, func(name value) bool { return listed[name.Text] })...)
	}
}
