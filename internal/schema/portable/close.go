package portable

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Close writes into a schema what grammar.ClosedObjects does to it, if its grammar was
// compiled so. isPrefix is that grammar's, with keys in any order.
//
// It leaves alone a schema in which several subschemas may declare the keys of one object,
// because closing each of them would leave nothing that matches.
func Close(root *jsonvalue.Value, isPrefix func(text string) bool) {
	tangled := false
	if Walk(root, func(v *jsonvalue.Value) { tangled = tangled || isTangled(v) }); tangled {
		return
	}
	c := closer{root: root, seen: map[*jsonvalue.Value]bool{}}
	c.visit(root, "")
	const undeclared = `{"\u0000`
	refusesKeys := func(o openObject) bool { return isPrefix(o.lead+"{") && !isPrefix(o.lead+undeclared) }
	if !slices.ContainsFunc(c.open, refusesKeys) {
		return
	}
	// Appending to an object moves those inside it, so they go first.
	slices.SortFunc(c.open, func(a, b openObject) int { return cmp.Compare(b.Offset, a.Offset) })
	for _, o := range c.open {
		o.Items = append(slices.Clip(o.Items), jsonvalue.Value{Key: "additionalProperties", Kind: jsonvalue.Bool, Text: "false"})
	}
}

// An openObject is a subschema that declares keys, and says nothing of others.
type openObject struct {
	*jsonvalue.Value
	lead string // a text that its value can follow
}

type closer struct {
	root *jsonvalue.Value
	seen map[*jsonvalue.Value]bool
	open []openObject
}

func has(v *jsonvalue.Value, keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool { return v.Get(keyword) != nil })
}

func (c *closer) visit(v *jsonvalue.Value, lead string) {
	if v.Kind != jsonvalue.Object || c.seen[v] || len(c.seen) == mostVisits {
		return
	}
	c.seen[v] = true
	if has(v, "properties") && !has(v, "additionalProperties", "unevaluatedProperties") && declaresRequired(v) {
		c.open = append(c.open, openObject{v, lead})
	}
	for i := range v.Items {
		switch m := &v.Items[i]; m.Key {
		case "$ref":
			if pointer, ok := strings.CutPrefix(m.Text, "#"); ok {
				c.visit(c.root.Follow(pointer), lead)
			}
		case "items":
			c.visit(m, lead+"[")
		case "anyOf":
			for j := range m.Items {
				c.visit(&m.Items[j], lead)
			}
		case "properties":
			for j := range m.Items {
				c.visit(&m.Items[j], lead+"{"+jsonvalue.Quote(m.Items[j].Key)+":")
			}
		}
	}
}

// mostVisits bounds the recursion and the leads. What lies beyond stays open.
const mostVisits = 2000

// isTangled reports whether a subschema has logic, or a bound on its keys that would pass for closing.
func isTangled(v *jsonvalue.Value) bool {
	return has(v, "$ref", "anyOf") && has(v, "properties", "required", "items") || has(v, "$ref") && has(v, "anyOf") ||
		has(v, "allOf", "oneOf", "not", "if", "contains", "dependencies", "dependentSchemas", "dependentRequired",
			"patternProperties", "propertyNames", "maxProperties") || has(v, "properties") && has(v, "enum", "const")
}

func declaresRequired(v *jsonvalue.Value) bool {
	required := v.Get("required")
	return required == nil || !slices.ContainsFunc(required.Items, func(key jsonvalue.Value) bool {
		return v.Get("properties").Get(key.Text) == nil
	})
}
