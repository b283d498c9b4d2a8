package grammarfile

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/goschema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/lint"
	"github.com/flangeway/flangeway/internal/schema/portable"
)

// localScheme marks the URIs that stand for files. It is not "file", so that no
// URL that a schema spells out is followed.
const localScheme = "local"

// Schema compiles a JSON Schema in JSON or YAML. Its relative references name the files around it.
func Schema(source files.File, opts ...grammar.Option) (*Format, error) {
	path, err := filepath.Abs(source.Name)
	if err != nil {
		return nil, files.At(source.Name).Wrap(err)
	}
	s := &schemaFiles{home: filepath.Dir(path)}
	s.id = sync.OnceValue(func() *url.URL { return s.documents[0].id() })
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

	repaired := machine.Of(g).Source.Loaded // in the order of s.documents
	f := &Format{Grammar: machine.Wrap[grammar.Grammar](machine.Of(g).Machine, join(repaired))}
	f.Schema = []byte(repaired[0].Text)
	for _, d := range s.documents[1:] {
		f.Referred = append(f.Referred, d.Name)
	}
	s.addWarnings(f, g)
	f.Instructions, err = s.describeOthers(repaired)
	return f, err
}

func (s *schemaFiles) addWarnings(f *Format, g *grammar.Grammar) {
	var ofWhole error
	if allowsEveryType(g) {
		ofWhole = fmt.Errorf(`%w; does it lack "type"?`, lint.ErrUnconstrained)
	}
	for _, warning := range g.Warnings() {
		switch {
		case errors.Is(warning, schema.ErrNoSource):
			f.Unquoted = append(f.Unquoted, s.locate(warning))
		case errors.Is(warning, lint.ErrUnconstrained):
			ofWhole = warning.Err
		default:
			f.Warnings = append(f.Warnings, s.locate(warning))
		}
	}
	if ofWhole != nil {
		f.Warnings = append(f.Warnings, files.At(s.documents[0].Name).Wrap(ofWhole))
	}
}

// allowsEveryType catches the schema that describes an object and does not say that it is one,
// which leaves a model free to write any string or number.
func allowsEveryType(g *grammar.Grammar) bool {
	return !slices.ContainsFunc([]string{"null", "true", "0", `"`, "[", "{"}, func(start string) bool { return !g.IsPrefix(start) })
}

// A schemaFiles is a schema's own file, and then those that it has referred to.
type schemaFiles struct {
	documents []document
	id        func() *url.URL // that of the first one
	home      string          // the absolute path of the first one's folder
}

// add takes in a file, and returns its JSON.
func (s *schemaFiles) add(uri string, f files.File) ([]byte, error) {
	d, err := readDocument(uri, f)
	if err != nil {
		return nil, err
	}
	s.documents = append(s.documents, d)
	return []byte(d.Text), nil
}

// load is the grammar's loader.
func (s *schemaFiles) load(uri string) ([]byte, error) {
	if first := s.documents[0]; uri == first.uri {
		return []byte(first.Text), nil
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
		id := s.id()
		if id == nil || id.Host == "" || id.Scheme != target.Scheme || id.Host != target.Host {
			return "", false
		}
		from = filepath.FromSlash(id.ResolveReference(&url.URL{Path: "."}).Path)
	}
	path, err = filepath.Rel(from, filepath.FromSlash(target.Path))
	return path, err == nil
}

// join returns what a server is sent and a trace shows: the files as one schema, which
// names no path of this machine. Joining them would change what a dynamic reference
// means, so files that have one stay apart.
func join(repaired []machine.Document) machine.Source {
	var documents []portable.Document
	for _, d := range repaired {
		root, _ := jsonvalue.Parse(d.Text) // it has compiled, so it is JSON
		if portable.IsDynamic(root) {
			return machine.Source{Language: machine.JSONSchema, Text: repaired[0].Text, Loaded: repaired[1:]}
		}
		documents = append(documents, portable.Document{URI: d.URI, Root: root})
	}
	return machine.Source{Language: machine.JSONSchema, Text: portable.Bundle(documents)}
}

// describeOthers spells out the files that were referred to, since a reference
// alone tells a model nothing.
func (s *schemaFiles) describeOthers(repaired []machine.Document) (string, error) {
	var lines []string
	for i, d := range s.documents[1:] {
		brief, err := goschema.Brief(repaired[i+1].Text)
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
