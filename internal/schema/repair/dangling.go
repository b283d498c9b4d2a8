package repair

import (
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
)

// This file finds the target of a JSON Pointer that leads nowhere from the root. Generators
// write such references in three ways:
//
//   - They do not escape a name, as in #/$defs/Page[example.com/shop.Item].
//   - They paste a whole schema into another, with its $defs, and leave its references as they were.
//   - They put the definitions somewhere else, or under another keyword than the references say.

// A layout says where the values of a document are.
type layout struct {
	places      map[*value]place
	definitions map[string]*value // by name, wherever they stand; nil if several differ
}

type place struct {
	parent *value
	index  int
}

// tables are the usual ways to say where definitions are.
var tables = []string{"/$defs/", "/definitions/", "/defs/", "/components/schemas/"}

// retarget points a reference to what it must have meant, and returns that or nil. One that
// has no target or several stays as it is, since that is an error only if it is used.
func (r *repairer) retarget(ref *value) *value {
	if r.layout == nil {
		r.layout = &layout{places: map[*value]place{}, definitions: map[string]*value{}}
		r.survey(r.root)
	}
	pointer := "/" + strings.TrimPrefix(ref.Text[len("#"):], "/")
	var around []*value // the objects that hold the reference, from the nearest to the root
	for v := r.places[ref].parent; v != nil && r.spend(ref, lookUpCost(pointer)); v = r.places[v].parent {
		hasID := r.member(v, "$id") != nil || r.member(v, "id") != nil
		if hasID && r.follow(v, decoded(ref.Text[len("#"):])) != nil {
			return nil // it is right as it is, since pointers start from a subschema with an id
		}
		around = append(around, v)
	}
	var found []*value
	for _, v := range around {
		if found = r.followLoosely(found, v, pointer); found != nil {
			break
		}
	}
	if found == nil {
		found = r.findByName(ref, pointer)
	}
	if len(found) != 1 {
		return nil
	}
	// Each reference may become as long as the schema.
	if text := r.reference(found[0]); r.spend(ref, len(text)/4) {
		ref.Text, r.changed = text, true
	}
	return found[0]
}

// lookUpCost is what looking for a name counts for among a grammar's elements.
func lookUpCost(name string) int { return 4 + len(name)/8 }

// survey notes the places and the definitions within v.
func (r *repairer) survey(v *value) {
	isTable := v.Kind == jsonvalue.Object && (keyword.HoldsDefinitions(v.Key) || v.Key == "defs" || v.Key == "schemas")
	for i := range v.Items {
		m := &v.Items[i]
		if m.Kind >= jsonvalue.Array || m.Kind == jsonvalue.Bool || m.Key == "$ref" {
			r.places[m] = place{v, i}
		}
		if isTable && m.Kind == jsonvalue.Object {
			r.define(m)
		}
		r.survey(m)
	}
}

func (r *repairer) define(v *value) {
	switch other, taken := r.definitions[v.Key]; {
	case !taken:
		r.definitions[v.Key] = v
	case other != nil && !r.equal(v, other):
		r.definitions[v.Key] = nil
	}
}

func (r *repairer) equal(a, b *value) bool {
	if !r.spend(a, 1) || a.Key != b.Key || a.Kind != b.Kind || a.Text != b.Text || len(a.Items) != len(b.Items) {
		return false
	}
	for i := range a.Items {
		if !r.equal(&a.Items[i], &b.Items[i]) {
			return false
		}
	}
	return true
}

// followLoosely appends the subschemas that a pointer from v can mean, if any of its slashes,
// tildes and percent signs may be part of a name.
func (r *repairer) followLoosely(found []*value, v *value, pointer string) []*value {
	if pointer == "" {
		if (v.Kind == jsonvalue.Object || v.Kind == jsonvalue.Bool) && !slices.Contains(found, v) {
			found = append(found, v)
		}
		return found
	}
	for end := 1; end <= len(pointer) && len(found) < 2; end++ {
		if end < len(pointer) && pointer[end] != '/' {
			continue
		}
		if !r.spend(v, lookUpCost(pointer[:end])) {
			break
		}
		for _, key := range readings(pointer[1:end]) {
			if next := r.member(v, key); next != nil {
				found = r.followLoosely(found, next, pointer[end:])
			}
		}
	}
	return found
}

// readings returns the names that a part of a pointer may stand for.
func readings(part string) []string {
	return slices.Compact([]string{jsonvalue.PointerKey(decoded(part)), decoded(part), part})
}

// findByName returns the definition that a pointer names, or a part of it, wherever it stands.
func (r *repairer) findByName(ref *value, pointer string) (found []*value) {
	for _, table := range tables {
		_, path, ok := strings.Cut(pointer, table)
		if !ok {
			continue
		}
		for end := 1; end <= len(path); end++ {
			if end < len(path) && path[end] != '/' || !r.spend(ref, lookUpCost(path[:end])) {
				continue
			}
			for _, name := range readings(path[:end]) {
				if definition := r.definitions[name]; definition != nil {
					found = r.followLoosely(found, definition, path[end:])
				}
			}
		}
	}
	return found
}

// reference returns the standard way to refer to v.
func (r *repairer) reference(v *value) string {
	var tokens []string
	for ; v != r.root; v = r.places[v].parent {
		if at := r.places[v]; at.parent.Kind == jsonvalue.Array {
			tokens = append(tokens, strconv.Itoa(at.index))
		} else {
			tokens = append(tokens, strings.ReplaceAll(jsonvalue.PointerToken(v.Key), "%", "%25"))
		}
	}
	slices.Reverse(tokens)
	return "#/" + strings.Join(tokens, "/")
}
