// Package schema reads a JSON Schema and brings it into a form that a machine
// can follow from left to right without ever meeting a contradiction.
//
// There are three layers.
//
// A node is one subschema as it was written, with its references resolved. All
// nodes are read and checked at the start.
//
// A [Term] is the set of nodes that apply to one value. Its logic (allOf, anyOf,
// oneOf, not, if) is multiplied out into shapes. A shape is one alternative of
// one JSON type, with no logic left at its own level; its members and items are
// terms again. Negation is pushed inward, by listing the ways to break a shape.
//
// A [Form] is what a term looks like once the shapes that nothing matches are
// gone and the rest are laid out in tables. Terms and forms are built when a
// text first reaches them, so a large schema costs little more than reading it.
//
// Where multiplying out would give too many shapes, or a negation has no shape,
// the node is left as a check that a plain validator makes at the closing
// bracket. That is still exact for complete texts, but it can lead a text into a
// dead end, which [Schema.MayDeadEnd] reports.
package schema

import (
	"fmt"
	"slices"
	"sync"

	"github.com/flangeway/flangeway/internal/jsonvalue"
	"github.com/flangeway/flangeway/internal/machine"
)

// Options say how to read a schema.
type Options struct {
	Draft           Draft                            // for a document without $schema
	Load            func(uri string) ([]byte, error) // other documents; may be nil
	FormatsAnnotate bool                             // do not enforce format
	Closed          bool                             // close objects that do not mention additionalProperties
	GoSpelling      bool                             // allow only the spellings that encoding/json reads
}

// A Schema is a compiled JSON Schema. It is safe for concurrent use.
type Schema struct {
	Root     *Term
	options  Options
	warnings []problem

	mu sync.Mutex // guards all that is built lazily
	arena
	terms map[string]*Term // those of several nodes
	pass  int              // counts the calls of build
	budget
	depth int // of terms that are being multiplied out
	search
	mayDeadEnd func() bool
}

// The limits of one pass of lazy building.
const (
	maxWork  = 4_000_000 // roughly, shapes made or compared
	maxDepth = 20_000    // of references that apply to the same value
)

// ErrEmpty is wrapped by the error for a schema that nothing can match.
var ErrEmpty = machine.ErrEmpty

// Compile reads and checks a schema. Its errors are of type [*Error].
func Compile(source string, options Options) (*Schema, error) {
	value, err := jsonvalue.Parse(source)
	if err != nil {
		return nil, &Error{Err: err}
	}
	s := &Schema{options: options}
	s.mayDeadEnd = sync.OnceValue(s.findRisk)
	root, err := s.read(value)
	if err != nil {
		return nil, err
	}
	s.Root = s.term(root)
	switch form := s.Root.Form(); {
	case form.Err != nil:
		return nil, &Error{Err: form.Err}
	case form.isEmpty():
		return nil, s.blame(root)
	}
	return s, nil
}

// NarrowToObjects leaves a schema only its objects, and reports whether it has any.
// It must come before any other use of s.
func (s *Schema) NarrowToObjects() (ok bool, err error) {
	s.Root = s.term(append(slices.Clip(s.Root.nodes), s.typeNode(typeOf(jsonvalue.Object)))...)
	form := s.Root.Form()
	return form.Err == nil && !form.isEmpty(), form.Err
}

// Warnings lists the keywords that look like constraints but have no effect.
func (s *Schema) Warnings() []*Error {
	var list []*Error
	seen := map[*jsonvalue.Value]bool{}
	for _, p := range s.warnings {
		if !seen[p.at] {
			list, seen[p.at] = append(list, p.locate()), true
		}
	}
	return list
}

// An abort carries an error out of deep recursion, up to [catch].
type abort struct{ err error }

func catch(f func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			a, ok := r.(abort)
			if !ok {
				panic(r)
			}
			err = a.err
		}
	}()
	f()
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(abort{err})
	}
	return value
}

// build runs one pass of lazy building, under the lock and the limits.
func (s *Schema) build(f func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pass++
	s.work, s.depth, s.nesting, s.counting = 0, 0, 0, nil
	return catch(f)
}

// A budget counts the work of one pass.
type budget struct{ work int }

func (b *budget) spend(work int) {
	if b.work += work; b.work > maxWork {
		panic(abort{fmt.Errorf("%w: the schema's alternatives take more than %d steps to work out", machine.ErrLimit, maxWork)})
	}
}
