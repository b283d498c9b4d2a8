package schema

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
)

// This file finds what a reference points to. Its URI is resolved against the scope that it
// stands in, and names a scope of a known document or a document to load. Its fragment is a
// JSON Pointer or an anchor within that.

// maxDocuments bounds how many documents one schema may load.
const maxDocuments = 10_000

// A document is one JSON text: the schema, or one that it refers to.
type document struct {
	uri     string // empty for the schema itself
	root    *jsonvalue.Value
	written *jsonvalue.Value // see [Document]
	scope   *scope
	indexed bool
}

// place returns as much of a document as a problem needs, so that one does not keep a reading alive.
func (d *document) place() *document { return &document{uri: d.uri, written: d.written} }

// A scope is a schema resource: a document, or a subschema with an id of its own.
type scope struct {
	doc     *document
	parent  *scope
	root    *jsonvalue.Value
	id      string
	draft   Draft
	base    *url.URL          // worked out when first needed
	dynamic map[string]target // its dynamic anchors, once indexed; "" is $recursiveAnchor
}

// A target is a subschema with the scope that it lies in or starts.
type target struct {
	value *jsonvalue.Value
	scope *scope
}

// A context is all that the meaning of a subschema depends on, beyond its text.
type context struct {
	*scope
	bindings *bindings
	testOnly bool // inside "if", "not" or "contains", which closing must not reach
}

// A resolver finds the targets of references. Most schemas use only JSON
// Pointers, so identifiers are not indexed until one is needed.
type resolver struct {
	documents []*document
	indexed   int // how many of them lookUp has seen
	scopes    map[*jsonvalue.Value]*scope
	named     map[string]target // by absolute URI; without a value if it is ambiguous
	legacy    map[string]target // by an "id" that the draft does not know
	members   map[*jsonvalue.Value]map[string]*jsonvalue.Value
}

func (r *reader) addDocument(uri string, d Document, draft Draft) *document {
	root := d.Root
	doc := &document{uri: uri, root: root, written: d.Written}
	r.documents = append(r.documents, doc)
	doc.scope = &scope{doc: doc, root: root, id: uri, draft: draft}
	doc.scope.draft = r.declaredDraft(root, doc.scope)
	if id, _ := identifier(root, doc.scope.draft); id != "" {
		doc.scope = &scope{doc: doc, parent: doc.scope, root: root, id: id, draft: doc.scope.draft}
	}
	return doc
}

func (r *reader) declaredDraft(v *jsonvalue.Value, outer *scope) Draft {
	declared := v.Get("$schema")
	if declared == nil || declared.Kind != jsonvalue.String {
		return outer.draft
	}
	draft, known := draftOf(declared.Text)
	switch {
	case !known:
		r.warn(outer, declared, errUnknownDraft)
		return outer.draft
	case draft < Draft4:
		r.fail(outer, declared, declared.Key, fmt.Errorf("%w: drafts before 4", errors.ErrUnsupported))
	}
	return draft
}

var errUnknownDraft = errors.New("unknown meta-schema, so the default draft is assumed")

// identifier returns the two parts of a subschema's id, which may be empty.
func identifier(v *jsonvalue.Value, draft Draft) (uri, fragment string) {
	key := "$id"
	if draft == Draft4 {
		key = "id"
	}
	if id := v.Get(key); id != nil && id.Kind == jsonvalue.String {
		uri, fragment, _ = strings.Cut(id.Text, "#")
	}
	return uri, fragment
}

// scopeOf returns the scope that v starts, or else outer.
func (r *reader) scopeOf(v *jsonvalue.Value, outer *scope) *scope {
	id, _ := identifier(v, outer.draft)
	// Up to draft 7, all that stands beside $ref is ignored, and so is an id.
	if id == "" || v == outer.root || outer.draft <= Draft7 && v.Get("$ref") != nil {
		return outer
	}
	if r.scopes[v] == nil {
		put(&r.scopes, v, &scope{doc: outer.doc, parent: outer, root: v, id: id, draft: r.declaredDraft(v, outer)})
	}
	return r.scopes[v]
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// index records the identifiers of a document.
func (r *reader) index(doc *document) {
	if !doc.indexed {
		doc.indexed = true
		r.name(&r.named, join(anonymous, doc.uri).String(), target{doc.root, doc.scope})
		r.indexSchema(doc.root, doc.scope)
	}
}

// name records what a URI identifies, or that it is ambiguous.
func (r *reader) name(table *map[string]target, uri string, t target) {
	r.charge(t.scope, t.value, len(uri)/16)
	old, ok := (*table)[uri]
	if !ok {
		put(table, uri, t)
		return
	}
	alreadyAmbiguous := old.value == nil
	// A document's root keeps its identifier against a subschema that repeats it.
	if alreadyAmbiguous || old.value == t.value || old.value == old.scope.doc.root {
		return
	}
	// Real schemas paste a subschema in several places, id and all.
	if !r.equal(old, t) {
		(*table)[uri] = target{}
	}
}

func (r *reader) equal(a, b target) bool {
	x, y := AppendKey(nil, a.value), AppendKey(nil, b.value)
	r.charge(b.scope, b.value, (len(x)+len(y))/64)
	return bytes.Equal(x, y)
}

func (r *reader) indexSchema(v *jsonvalue.Value, outer *scope) {
	if v.Kind == jsonvalue.Array {
		for i := range v.Items {
			r.indexSchema(&v.Items[i], outer)
		}
		return
	}
	s := r.scopeOf(v, outer)
	here := target{v, s}
	anchor := func(name string) { r.name(&r.named, s.absolute("").String()+"#"+name, here) }
	if v == s.root {
		r.name(&r.named, s.absolute("").String(), here)
	}
	if _, fragment := identifier(v, s.draft); fragment != "" {
		anchor(fragment)
	}
	for i := range v.Items {
		switch m := &v.Items[i]; {
		case keyword.HoldsSchemas(m.Key):
			r.indexSchema(m, s)
		case keyword.HoldsNamedSchemas(m.Key):
			for j := range m.Items {
				r.indexSchema(&m.Items[j], s)
			}
		case m.Key == "$recursiveAnchor" && m.IsTrue() && v == s.root:
			put(&s.dynamic, "", here)
		case m.Kind != jsonvalue.String:
		// The remaining keywords take strings.
		case m.Key == "$anchor":
			anchor(m.Text)
		case m.Key == "$dynamicAnchor":
			anchor(m.Text)
			put(&s.dynamic, m.Text, here)
		case m.Key == "id" || m.Key == "$id":
			uri, fragment, _ := strings.Cut(m.Text, "#")
			r.name(&r.legacy, strings.TrimSuffix(s.absolute(uri).String()+"#"+fragment, "#"), here)
		}
	}
}

// lookUp finds what an absolute URI identifies.
func (r *reader) lookUp(uri string) (t target, known bool, err error) {
	for ; r.indexed < len(r.documents); r.indexed++ {
		r.index(r.documents[r.indexed])
	}
	t, known = r.named[uri]
	if !known {
		t, known = r.legacy[uri]
	}
	if known && t.value == nil {
		err = errors.New("several different subschemas have that identifier")
	}
	return t, known, err
}

func (r *reader) load(uri, fragment string, draft Draft) (target, error) {
	uri = stripAnonymous(uri)
	if r.options.Load == nil {
		return target{}, fmt.Errorf("%q is another document, and there is no loader", uri)
	}
	if len(r.documents) > maxDocuments {
		return target{}, machine.Fixed(maxDocuments, "the schema loads too many documents")
	}
	d, err := r.options.Load(uri, fragment)
	if e, ok := err.(*Error); ok && e.Document != "" {
		panic(abort{e}) // it has its place already
	} else if ok {
		err = e.Err
	}
	if err != nil {
		return target{}, fmt.Errorf("loading %q: %w", uri, err)
	}
	put(&r.loaded, uri, d)
	doc := r.addDocument(uri, d, draft)
	return target{d.Root, doc.scope}, nil
}

// resolve finds the static target of a reference.
func (r *reader) resolve(ref string, from *scope) (t target, err error) {
	uri, fragment, _ := strings.Cut(ref, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	t = target{from.root, from}
	if uri != "" {
		uri = from.absolute(uri).String()
		r.charge(from, from.root, len(uri)/16)
		var known bool
		t, known, err = r.lookUp(uri)
		if !known {
			t, err = r.load(uri, fragment, from.draft)
		}
		if err != nil {
			return t, err
		}
	}
	found, err := r.fragment(t, fragment)
	if found.value == nil && err == nil && uri == "" {
		// Many schemas give a subschema an id without meaning to move its references.
		found, err = r.fragment(target{from.doc.root, from.doc.scope}, fragment)
	}
	if found.value == nil {
		err = cmp.Or(err, errors.New("there is no such subschema"))
	}
	return found, err
}

// fragment finds an anchor or a JSON Pointer within t. A missing target has no value.
func (r *reader) fragment(t target, fragment string) (target, error) {
	if fragment == "" {
		return t, nil
	}
	if fragment[0] != '/' {
		uri := t.scope.absolute("").String() + "#" + fragment
		r.charge(t.scope, t.value, len(uri)/16)
		t, _, err := r.lookUp(uri)
		return t, err
	}
	for token := range strings.SplitSeq(fragment[1:], "/") {
		token = jsonvalue.PointerKey(token)
		t.value = r.member(t.value, token)
		if t.value == nil {
			return target{}, nil
		}
		// In a map of names, "id" is a name like any other, and starts no scope.
		if !keyword.HoldsNamedSchemas(token) {
			r.charge(t.scope, t.scope.root, len(t.value.Items)/256)
			t.scope = r.scopeOf(t.value, t.scope)
		}
	}
	return t, nil
}

// member follows one token of a JSON Pointer, or returns nil.
func (r *reader) member(v *jsonvalue.Value, token string) *jsonvalue.Value {
	if v.Kind == jsonvalue.Array {
		if i, err := strconv.Atoi(token); err == nil && 0 <= i && i < len(v.Items) {
			return &v.Items[i]
		}
		return nil
	}
	// Many references into one long $defs would take quadratic time without an index.
	const maxScanned = 32
	if len(v.Items) <= maxScanned {
		return v.Get(token)
	}
	if r.members[v] == nil {
		index := make(map[string]*jsonvalue.Value, len(v.Items))
		for i := range v.Items {
			index[v.Items[i].Key] = &v.Items[i]
		}
		put(&r.members, v, index)
	}
	return r.members[v][token]
}
