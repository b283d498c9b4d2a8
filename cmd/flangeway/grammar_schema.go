package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/goschema"
	"github.com/flangeway/flangeway/internal/jsonvalue"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/portable"
	"github.com/flangeway/flangeway/internal/unwrap"
)

// localScheme marks the URIs that stand for files. It is not "file", so that no
// URL that a schema spells out is followed.
const localScheme = "local"

// A document is one file of a schema.
type document struct {
	file
	uri     string
	pointer string // where the schema is in the file; empty unless it is wrapped
	root    *jsonvalue.Value
	schema  string // the text of root
}

// A schemaFiles is a schema's own file, and then those that it has referred to.
type schemaFiles struct {
	documents []document
	home      string // the absolute path of the first one's folder
}

func compileSchema(source file, opts []grammar.Option) (*format, error) {
	path, err := filepath.Abs(source.name)
	if err != nil {
		return nil, inputError{source.name, err}
	}
	s := &schemaFiles{home: filepath.Dir(path)}
	uri := (&url.URL{Scheme: localScheme, Path: filepath.ToSlash(path)}).String()
	if err := s.add(uri, source); err != nil {
		return nil, err
	}

	// The schema is reached through a reference to give it a base URI, so that a
	// file has one name, whichever way it is referred to.
	entry := fmt.Appendf(nil, `{"$ref":%q}`, uri)
	g, err := grammar.JSONSchema(entry, append(slices.Clip(opts), grammar.Loader(s.load))...)
	if e, ok := errors.AsType[*grammar.SchemaError](err); ok {
		return nil, s.locate(e)
	} else if err != nil {
		return nil, inputError{source.name, err}
	}

	f := &format{grammar: s.bundled(g), schema: []byte(s.documents[0].schema)}
	for _, d := range s.documents[1:] {
		f.referred = append(f.referred, d.name)
	}
	for _, warning := range g.Warnings() {
		f.warnings = append(f.warnings, s.locate(warning))
	}
	if allowsEveryType(g) {
		f.warnings = append(f.warnings, inputError{source.name, errors.New(`the schema allows a value of any type; does it lack "type"?`)})
	}
	f.instructions, err = s.describeOthers()
	return f, err
}

// allowsEveryType catches the JSON that is not meant as a schema, such as a sample of
// the output, but is a valid one because unknown keywords mean nothing.
func allowsEveryType(g *grammar.Grammar) bool {
	return !slices.ContainsFunc([]string{"null", "true", "0", `"`, "[", "{"}, func(start string) bool { return !g.IsPrefix(start) })
}

// bundled returns g with all its files as its one schema, which is what a server is sent.
func (s *schemaFiles) bundled(g *grammar.Grammar) *grammar.Grammar {
	var documents []portable.Document
	for _, d := range s.documents {
		documents = append(documents, portable.Document{URI: d.uri, Root: d.root})
	}
	source := machine.Source{Language: machine.JSONSchema, Text: portable.Bundle(documents)}
	return (*grammar.Grammar)(machine.NewGrammar((*machine.Grammar)(g).Machine(), source))
}

func (s *schemaFiles) add(uri string, f file) error {
	root, err := jsonvalue.Parse(f.text)
	if err != nil {
		return jsonError(f.name, 1, err)
	}
	d := document{file: f, uri: uri, root: root, schema: f.text}
	if !s.pointsInto(f, root) {
		if err := d.unwrap(); err != nil {
			return err
		}
	}
	s.documents = append(s.documents, d)
	return nil
}

// pointsInto reports whether a reference so far names a member of a file as it is
// written, which must then stay wrapped.
func (s *schemaFiles) pointsInto(f file, root *jsonvalue.Value) bool {
	return slices.ContainsFunc(root.Items, func(m jsonvalue.Value) bool {
		ref := filepath.Base(f.name) + "#/" + m.Key
		return slices.ContainsFunc(s.documents, func(d document) bool { return strings.Contains(d.schema, ref) })
	})
}

// unwrap narrows the document to its schema, if it is a response format or a tool.
func (d *document) unwrap() error {
	pointer, err := unwrap.Schema(d.root)
	if e, ok := errors.AsType[*unwrap.Error](err); ok {
		return d.fault(e.Pointer, e)
	}
	if pointer == "" {
		return nil
	}
	d.pointer, d.root = pointer, d.root.Follow(pointer)
	var schema json.RawMessage // the tree does not say where a value ends
	err = json.NewDecoder(strings.NewReader(d.text[d.root.Offset:])).Decode(&schema)
	d.schema = string(schema)
	return err
}

// fault places an error at a JSON Pointer into the document's schema.
func (d *document) fault(pointer string, err error) error {
	if d.pointer+pointer != "" {
		err = fmt.Errorf("%s: %w", d.pointer+pointer, err)
	}
	line, _ := jsonvalue.Position(d.text, int(d.root.Follow(pointer).Offset))
	return inputError{place(d.name, line), err}
}

// load is the grammar's loader.
func (s *schemaFiles) load(uri string) ([]byte, error) {
	if first := s.documents[0]; uri == first.uri {
		return []byte(first.schema), nil
	}
	relative, ok := s.relativePath(uri)
	if !ok {
		return nil, inputError{uri, errors.New("a URL is never fetched; save the document, and refer to it by a relative path")}
	}
	path := filepath.Join(filepath.Dir(s.documents[0].name), relative)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, inputError{path, errors.New("not a regular file")}
	}
	f, err := readFile(path)
	if err != nil {
		return nil, err
	}
	if err := s.add(uri, f); err != nil {
		return nil, err
	}
	return []byte(s.documents[len(s.documents)-1].schema), nil
}

// relativePath returns the way from the schema's folder to the file for a URI.
func (s *schemaFiles) relativePath(uri string) (path string, ok bool) {
	target, err := url.Parse(uri)
	if err != nil {
		return "", false
	}
	from := s.home
	if target.Scheme != localScheme {
		// An $id turns relative references into URLs. They still mean the files around it.
		id := s.id()
		if id == nil || id.Host == "" || id.Scheme != target.Scheme || id.Host != target.Host {
			return "", false
		}
		from = filepath.FromSlash(id.ResolveReference(&url.URL{Path: "."}).Path)
	}
	path, err = filepath.Rel(from, filepath.FromSlash(target.Path))
	return path, err == nil
}

// id returns the URI that the schema gives itself, or nil.
func (s *schemaFiles) id() *url.URL {
	for _, keyword := range []string{"$id", "id"} {
		if v := s.documents[0].root.Get(keyword); v != nil {
			id, _ := url.Parse(v.Text)
			return id
		}
	}
	return nil
}

// describeOthers spells out the files that were referred to, since a reference
// alone tells a model nothing.
func (s *schemaFiles) describeOthers() (string, error) {
	var lines []string
	for _, d := range s.documents[1:] {
		brief, err := goschema.Brief(d.schema)
		if err != nil {
			return "", inputError{d.name, err}
		}
		lines = append(lines, filepath.Base(d.name)+" is "+brief)
	}
	return strings.Join(lines, "\n"), nil
}

// locate gives an error the file and line of its JSON Pointer.
func (s *schemaFiles) locate(e *grammar.SchemaError) error {
	cause := e.Err
	if unread, ok := errors.AsType[inputError](cause); ok {
		cause = unread // without the URI, which the user never wrote
	}
	i := slices.IndexFunc(s.documents, func(d document) bool { return d.uri == e.Document })
	if i < 0 {
		return inputError{s.documents[0].name, cause}
	}
	return s.documents[i].fault(e.Pointer, cause)
}
