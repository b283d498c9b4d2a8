package portable

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/jsonvalue"
)

// A Document is one file of a schema.
type Document struct {
	URI  string // absolute
	Root *jsonvalue.Value
}

// Bundle returns the first document with the others among its definitions, and every
// reference as a JSON Pointer into it. One that it cannot rewrite, such as that to an
// anchor, still names the document that it meant.
func Bundle(documents []Document) string {
	root := documents[0].Root
	if len(documents) == 1 {
		return Write(root)
	}
	b := bundler{places: map[string]string{}}
	name := func(i int) string { return freeName(root, fmt.Sprint("file", i)) }
	for i, d := range documents {
		place := "#"
		if i > 0 {
			place += "/$defs/" + name(i)
		}
		b.places[d.URI], b.places[d.base().String()] = place, place
	}
	bundle := b.document(documents[0])
	for i, d := range documents[1:] {
		define(&bundle, name(i+1), b.document(d))
	}
	return Write(&bundle)
}

// base returns the URI that the document's references are relative to.
func (d Document) base() *url.URL {
	base := resolve(&url.URL{}, d.URI)
	if i := slices.IndexFunc(d.Root.Items, isIdentifier); i >= 0 {
		uri, _, _ := strings.Cut(d.Root.Items[i].Text, "#")
		return resolve(base, uri)
	}
	return base
}

func resolve(base *url.URL, uri string) *url.URL {
	ref, err := url.Parse(uri)
	if err != nil {
		ref = &url.URL{Path: uri}
	}
	return base.ResolveReference(ref)
}

func isIdentifier(m jsonvalue.Value) bool {
	return (m.Key == "$id" || m.Key == "id") && m.Kind == jsonvalue.String
}

type bundler struct {
	places map[string]string // where each document is in the bundle, by its URIs
}

// document returns a copy of d with its references moved.
func (b bundler) document(d Document) jsonvalue.Value {
	root, base := clone(*d.Root), d.base()
	root.Items = slices.DeleteFunc(root.Items, isIdentifier)
	Walk(&root, func(v *jsonvalue.Value) {
		if ref := v.Get("$ref"); ref != nil && ref.Kind == jsonvalue.String {
			ref.Text = b.reference(ref.Text, base)
		}
	})
	return root
}

func (b bundler) reference(ref string, base *url.URL) string {
	uri, fragment, _ := strings.Cut(ref, "#")
	uri = resolve(base, uri).String()
	if place, ok := b.places[uri]; ok && (fragment == "" || fragment[0] == '/') {
		return place + fragment
	}
	return uri + "#" + fragment
}
