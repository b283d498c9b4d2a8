package repair

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
)

// This file lists the subschemas. A reference can make one of any value, so it follows the
// references within the document too, and hands those that lead nowhere to dangling.go.

type references struct {
	queue   []*value                     // the values of $ref that are still to be followed
	reached map[*value]bool              // the subschemas that were listed for a reference
	members map[*value]map[string]*value // of the large objects
	*layout                              // nil until a reference leads nowhere
}

// list fills r.subschemas. The fragment is that of a reference from another document.
func (r *repairer) list(fragment string) {
	r.subschemas = make([]*value, 0, 32)
	r.walk(r.root)
	inOrder := len(r.subschemas)
	r.reached = map[*value]bool{}
	// Of the references into an OpenAPI document, only the first is known when it is loaded.
	if schemas := r.follow(r.root, "/components/schemas"); schemas != nil {
		r.walkEach(schemas)
	}
	if target := r.follow(r.root, fragment); target != nil && target != r.root {
		r.walk(target)
	}
	for i := 0; i < len(r.queue) && r.err == nil; i++ {
		ref := r.queue[i]
		target := r.target(ref)
		if target == nil {
			r.walk(r.retarget(ref))
		} else if target != r.root && !isDefinition(ref.Text) {
			r.walk(target)
		}
	}
	if len(r.subschemas) > inOrder {
		slices.SortFunc(r.subschemas, func(a, b *value) int { return cmp.Compare(r.rank(a), r.rank(b)) })
		r.subschemas = slices.Compact(r.subschemas)
	}
}

// rank orders a subschema before those inside it. Definitions from the wrapper may have been written before the root.
func (r *repairer) rank(v *value) int32 {
	if v == r.root {
		return -1
	}
	return v.Offset
}

// isDefinition reports whether a reference names one of the root's definitions, which are all listed anyway.
func isDefinition(ref string) bool {
	table, name, _ := strings.Cut(strings.TrimPrefix(ref, "#/"), "/")
	return keyword.HoldsDefinitions(table) && !strings.Contains(name, "/")
}

func (r *repairer) walk(v *value) {
	if !is(v, jsonvalue.Object) || r.reached[v] {
		return
	}
	if r.reached != nil {
		r.reached[v] = true // targets may lie within each other
	}
	r.subschemas = append(r.subschemas, v)
	for i := range v.Items {
		m := &v.Items[i]
		// Where there are properties, a string could as well name one.
		if m.Key == "required" && v.Get("type") != nil && v.Get("properties") == nil {
			r.unquoteFlag(m)
		}
		switch {
		case m.Kind == jsonvalue.String:
			if m.Key == "$ref" && strings.HasPrefix(m.Text, "#") && strings.Contains(m.Text, "/") {
				r.queue = append(r.queue, m)
			}
		case m.Kind == jsonvalue.Bool:
			r.hasFlags = r.hasFlags || m.Key == "required"
		case keyword.HoldsNamedSchemas(m.Key):
			r.walkEach(m)
		case !keyword.HoldsSchemas(m.Key) && !(r.isDeclared && m.Key == "extends"):
		case m.Kind == jsonvalue.Array:
			r.nullBranches(m)
			r.walkEach(m)
		default:
			r.walk(m)
		}
	}
}

func (r *repairer) walkEach(container *value) {
	for i := range container.Items {
		r.walk(&container.Items[i])
	}
}

// target returns what a reference means from the root, or nil.
func (r *repairer) target(ref *value) *value {
	fragment, isLocal := strings.CutPrefix(ref.Text, "#")
	if !isLocal {
		return nil
	}
	return r.follow(r.root, decoded(fragment))
}

// decoded undoes percent escapes, unless they are malformed.
func decoded(fragment string) string {
	if strings.Contains(fragment, "%") {
		if plain, err := url.PathUnescape(fragment); err == nil {
			return plain
		}
	}
	return fragment
}

// follow returns the value at a JSON Pointer from v, or nil.
func (r *repairer) follow(v *value, pointer string) *value {
	if pointer == "" {
		return v
	} else if pointer[0] != '/' {
		return nil
	}
	for token := range strings.SplitSeq(pointer[1:], "/") {
		if v = r.member(v, jsonvalue.PointerKey(token)); v == nil {
			break
		}
	}
	return v
}

// member returns an object's member or an array's item, or nil.
func (r *repairer) member(v *value, key string) *value {
	if v.Kind == jsonvalue.Array {
		if i, err := strconv.Atoi(key); err == nil && 0 <= i && i < len(v.Items) {
			return &v.Items[i]
		}
		return nil
	}
	// Many references into one long $defs would take quadratic time without an index.
	const maxScanned = 64
	if len(v.Items) <= maxScanned {
		return v.Get(key)
	}
	if r.members[v] == nil {
		if r.members == nil {
			r.members = map[*value]map[string]*value{}
		}
		r.members[v] = make(map[string]*value, len(v.Items))
		for i := range v.Items {
			r.members[v][v.Items[i].Key] = &v.Items[i]
		}
	}
	return r.members[v][key]
}
