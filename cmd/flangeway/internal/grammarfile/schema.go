package grammarfile

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/goschema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/portable"
)

// localScheme marks the URIs that stand for files. It is not "file", so that no
// URL that a schema spells out is followed.
const localScheme = "local"

// Schema compiles a JSON Schema, which may be wrapped as it was for an API. Its relative
// references name the files around it.
func Schema(source files.File, opts ...grammar.Option) (*Format, error) {
	path, err := filepath.Abs(source.Name)
	if err != nil {
		return nil, files.At(source.Name).Wrap(err)
	}
	s := &schemaFiles{home: filepath.Dir(path)}
	uri := (&url.URL{Scheme: localScheme, Path: filepath.ToSlash(path)}).String()
	if _, err := s.add(uri, source); err != nil {
		return nil, err
	}

	// The schema is reached through a reference to give it a base URI, so that a
	// file has one name, whichever way it is referred to.
	entry := fmt.Appendf(nil, `{"$ref":%q}`, uri)
	g, err := grammar.JSONSchema(entry, append(slices.Clip(opts), grammar.Loader(s.load))...)
	if e, ok := errors.AsType[*grammar.SchemaError](err); ok {
		return nil, s.locate(e)
	} else if err != nil {
		return nil, files.At(source.Name).Wrap(err)
	}

	f := &Format{Grammar: machine.Wrap[grammar.Grammar](machine.Of(g).Machine, s.source())}
	f.Schema = []byte(s.documents[0].schema)
	for _, d := range s.documents[1:] {
		f.Referred = append(f.Referred, d.Name)
	}
	for _, warning := range g.Warnings() {
		if errors.Is(warning, schema.ErrNoSource) {
			f.Unquoted = append(f.Unquoted, s.locate(warning))
		} else {
			f.Warnings = append(f.Warnings, s.locate(warning))
		}
	}
	if allowsEveryType(g) {
		f.Warnings = append(f.Warnings, files.At(source.Name).Errorf(`the schema allows a value of any type; does it lack "type"?`))
	}
	f.Instructions, err = s.describeOthers()
	return f, err
}

// allowsEveryType catches the JSON that is not meant as a schema, such as a sample of
// the output, but is a valid one because unknown keywords mean nothing.
func allowsEveryType(g *grammar.Grammar) bool {
	return !slices.ContainsFunc([]string{"null", "true", "0", `"`, "[", "{"}, func(start string) bool { return !g.IsPrefix(start) })
}

// A schemaFiles is a schema's own file, and then those that it has referred to.
type schemaFiles struct {
	documents []document
	home      string // the absolute path of the first one's folder
}

// add takes in a file, and returns the text of its schema.
func (s *schemaFiles) add(uri string, f files.File) ([]byte, error) {
	root, err := jsonvalue.Parse(f.Text)
	if err != nil {
		return nil, files.Locate(f.Name, 1, err)
	}
	d := document{File: f, uri: uri, root: root, schema: f.Text}
	if !s.pointsInto(d) {
		if err := d.unwrap(); err != nil {
			return nil, err
		}
	}
	s.documents = append(s.documents, d)
	return []byte(d.schema), nil
}

// pointsInto reports whether a reference so far names a member of a file as it is
// written, which must then stay wrapped.
func (s *schemaFiles) pointsInto(target document) bool {
	return slices.ContainsFunc(target.root.Items, func(m jsonvalue.Value) bool {
		ref := filepath.Base(target.Name) + "#/" + m.Key
		return slices.ContainsFunc(s.documents, func(d document) bool { return strings.Contains(d.schema, ref) })
	})
}

// load is the grammar's loader.
func (s *schemaFiles) load(uri string) ([]byte, error) {
	if first := s.documents[0]; uri == first.uri {
		return []byte(first.schema), nil
	}
	relative, ok := s.relativePath(uri)
	if !ok {
		return nil, files.At(uri).Errorf("a URL is never fetched; save the document, and refer to it by a relative path")
	}
	path := filepath.Join(filepath.Dir(s.documents[0].Name), relative)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, files.At(path).Errorf("not a regular file")
	}
	f, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	if f, err = f.Checked(); err != nil {
		return nil, err
	}
	return s.add(uri, f)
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
		id := s.documents[0].id()
		if id == nil || id.Host == "" || id.Scheme != target.Scheme || id.Host != target.Host {
			return "", false
		}
		from = filepath.FromSlash(id.ResolveReference(&url.URL{Path: "."}).Path)
	}
	path, err = filepath.Rel(from, filepath.FromSlash(target.Path))
	return path, err == nil
}

// source returns what a server is sent and a trace shows: the files as one schema, which
// names no path of this machine. Joining them would change what a dynamic reference
// means, so files that have one stay apart.
func (s *schemaFiles) source() machine.Source {
	source := machine.Source{Language: machine.JSONSchema, Text: s.documents[0].schema}
	if slices.ContainsFunc(s.documents, func(d document) bool { return portable.IsDynamic(d.root) }) {
		for _, d := range s.documents[1:] {
			source.Loaded = append(source.Loaded, machine.Document{URI: d.uri, Text: d.schema})
		}
		return source
	}
	var documents []portable.Document
	for _, d := range s.documents {
		documents = append(documents, portable.Document{URI: d.uri, Root: d.root})
	}
	source.Text = portable.Bundle(documents)
	return source
}

// describeOthers spells out the files that were referred to, since a reference
// alone tells a model nothing.
func (s *schemaFiles) describeOthers() (string, error) {
	var lines []string
	for _, d := range s.documents[1:] {
		brief, err := goschema.Brief(d.schema)
		if err != nil {
			return "", files.At(d.Name).Wrap(err)
		}
		lines = append(lines, filepath.Base(d.Name)+" is "+brief)
	}
	return strings.Join(lines, "\n"), nil
}

// locate gives an error the file and line of its JSON Pointer.
func (s *schemaFiles) locate(e *grammar.SchemaError) error {
	cause := e.Err
	if unread, ok := errors.AsType[*files.Error](cause); ok {
		cause = unread // without the URI, which the user never wrote
	}
	i := slices.IndexFunc(s.documents, func(d document) bool { return d.uri == e.Document })
	if i < 0 {
		return files.At(s.documents[0].Name).Wrap(cause)
	}
	return s.documents[i].fault(e.Pointer, cause)
}
