package schema

import (
	"errors"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
)

// An Error is something wrong at one place of a schema.
type Error struct {
	Document string // the URI of a loaded document, or empty for the schema itself
	Pointer  string
	Keyword  string
	Err      error
}

func (e *Error) Error() string { return e.Document + "#" + e.Pointer + ": " + e.Err.Error() }

// Unwrap returns e.Err.
func (e *Error) Unwrap() error { return e.Err }

// asError leaves an error its place if it has one, and otherwise makes it the whole schema's.
func asError(err error) *Error {
	if e, ok := err.(*Error); ok {
		return e
	}
	return &Error{Err: err}
}

// A problem is an [Error] whose pointer has not been worked out yet.
type problem struct {
	doc     *document
	at      *jsonvalue.Value
	keyword string
	err     error
}

func (p problem) locate() *Error {
	return &Error{Document: p.doc.uri, Pointer: p.doc.written.PointerTo(p.at.Offset), Keyword: p.keyword, Err: p.err}
}

// unreadable returns the error for a schema that is not JSON. A repeated key has a place.
func unreadable(err error) *Error {
	e := &Error{Err: err}
	syntax, ok := errors.AsType[*jsonvalue.SyntaxError](err)
	if !ok {
		return e
	}
	var pointer strings.Builder
	inSchema := true // the next key is one of a subschema, or an index in a list of them
	for _, key := range syntax.Repeated {
		pointer.WriteString("/" + jsonvalue.PointerToken(key))
		_, notNumber := strconv.Atoi(key)
		isIndex := notNumber == nil && keyword.HoldsSchemas(e.Keyword)
		switch {
		case inSchema && !isIndex:
			e.Keyword = key
			inSchema = keyword.HoldsSchemas(key)
		case keyword.HoldsNamedSchemas(e.Keyword):
			// The key was a name, such as a property's, and its value is a subschema.
			inSchema = true
		}
	}
	e.Pointer = pointer.String()
	return e
}
