package portable

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Document is one file of a schema.
type Document struct {
	URI  string // absolute, or relative to the first document, whose own may be empty
	Root *jsonvalue.Value
}

// Bundle returns the first document with the others among its definitions, and every
// reference as a JSON Pointer into it. One whose target it cannot find stays as it is.
func Bundle(documents []Document) string {
	root := documents[0].Root
	if len(documents) == 1 && namedReference(root) == "" {
		return jsonvalue.Write(root)
	}
	b := bundler{targets: map[string]target{}}
	name := func(i int) string { return freeName(root, fmt.Sprint("file", i)) }
	copies := make([]jsonvalue.Value, len(documents))
	for i, d := range documents {
		copies[i] = clone(*d.Root)
		whole, base := target{&copies[i], "#"}, resolve(anonymous, d.URI)
		if i > 0 {
			whole.place += "/$defs/" + name(i)
		}
		b.name(base.String(), whole)
		b.index(whole, base, whole)
	}
	for _, r := range b.references {
		b.move(r)
	}
	for i := 1; i < len(copies); i++ {
		define(&copies[0], name(i), copies[i])
	}
	Walk(&copies[0], func(v *jsonvalue.Value) { v.Items = slices.DeleteFunc(v.Items, isName) })
	return jsonvalue.Write(&copies[0])
}

// namedReference returns one of a schema's references that is not a JSON Pointer into it, or "".
func namedReference(root *jsonvalue.Value) (named string) {
	Walk(root, func(v *jsonvalue.Value) {
		if ref := v.Get("$ref"); ref != nil && ref.Kind == jsonvalue.String && ref.Text != "#" && !strings.HasPrefix(ref.Text, "#/") {
			named = ref.Text
		}
	})
	return named
}

// anonymous is the base of relative URIs. It lies deep in made-up folders, so that those that start with ../ stay apart.
var anonymous = &url.URL{Scheme: "bundle", Path: strings.Repeat("/~", 32) + "/"}

func resolve(base *url.URL, uri string) *url.URL {
	ref, err := url.Parse(uri)
	if err != nil {
		ref = &url.URL{Path: uri}
	}
	return base.ResolveReference(ref)
}

// isName reports whether a keyword names its schema, for references to find it by.
func isName(m jsonvalue.Value) bool {
	return (m.Key == "$id" || m.Key == "id" || m.Key == "$anchor") && m.Kind == jsonvalue.String
}

type bundler struct {
	targets    map[string]target // by absolute URI, with or without an anchor
	references []reference
}

// A target is a subschema, and the reference that finds it in the bundle.
type target struct {
	value *jsonvalue.Value
	place string
}

type reference struct {
	value    *jsonvalue.Value
	base     *url.URL
	document target
}

func (b *bundler) name(uri string, t target) {
	if _, taken := b.targets[uri]; !taken {
		b.targets[uri] = t
	}
}

// index notes the names and the references in a subschema.
func (b *bundler) index(t target, base *url.URL, document target) {
	// Up to draft 7, all that stands beside a $ref means nothing.
	draft := document.value.Get("$schema")
	isVoid := t != document && t.value.Get("$ref") != nil && draft != nil && strings.Contains(draft.Text, "/draft-0")
	for _, m := range t.value.Items {
		if isName(m) && m.Key != "$anchor" && !isVoid {
			uri, anchor, _ := strings.Cut(m.Text, "#")
			base = resolve(base, uri)
			b.name(base.String(), t)
			b.name(base.String()+"#"+anchor, t)
		}
	}
	for i := range t.value.Items {
		switch m := &t.value.Items[i]; {
		case m.Kind != jsonvalue.String:
		case m.Key == "$anchor", m.Key == "$dynamicAnchor":
			b.name(base.String()+"#"+m.Text, t)
		case m.Key == "$ref":
			b.references = append(b.references, reference{m, base, document})
		}
	}
	for pointer, sub := range subschemas(t.value) {
		if len(sub.Items) > 0 {
			b.index(target{sub, t.place + strings.ReplaceAll(pointer, "%", "%25")}, base, document)
		}
	}
}

// move points a reference to its target's place.
func (b *bundler) move(r reference) {
	uri, fragment, _ := strings.Cut(r.value.Text, "#")
	absolute := resolve(r.base, uri).String()
	if fragment != "" && fragment[0] != '/' {
		absolute, fragment = absolute+"#"+fragment, ""
	}
	t, ok := b.targets[absolute]
	if ok && uri == "" && !holds(t.value, fragment) {
		t = r.document // as in compiling: many schemas give a subschema an id without meaning to move its references
	}
	if ok {
		r.value.Text = t.place + fragment
	}
}

// holds reports whether a URI's fragment points to a value in v.
func holds(v *jsonvalue.Value, fragment string) bool {
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	return fragment == "" || v.Follow(fragment) != v.Follow(fragment[:strings.LastIndex(fragment, "/")])
}
