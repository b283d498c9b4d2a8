package schema

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/passage"
)

// Options say how to read a schema.
type Options struct {
	Draft           Draft           // for a document without $schema
	Load            Loader          // other documents; may be nil
	FormatsAnnotate bool            // do not enforce format
	Closed          bool            // close objects that do not mention additionalProperties
	Within          *regex.Pattern  // if not nil, it holds all keys, and the strings without a pattern or a format
	PlainIntegers   bool            // no point or exponent where only integers are allowed
	GoSpelling      bool            // allow only the spellings that encoding/json reads
	ObjectsOnly     bool            // the whole text must be an object
	Budget          *machine.Budget // nil for a new one with the default limits
	Foreign         string          // a keyword of another tool, which the caller has read at the root
	Source          *passage.Source // what quotations must come from; nil leaves them unenforced

	// The schema of a Go type brings these along.
	Warnings  []*Error // about the type
	Unescaped []string // the patterns and formats whose strings have no needless escapes
}

// A Document is a parsed JSON text.
type Document struct {
	// Root is the schema. It may have been changed since it was parsed, as long as each
	// of its values has the offset of one in Written.
	Root    *jsonvalue.Value
	Written *jsonvalue.Value // what the JSON Pointers of errors are about
	size    int              // of the text
}

// Parse makes a document of a text. Its errors are of type [*Error].
func Parse(text string, budget *machine.Budget) (Document, error) {
	root, err := jsonvalue.ParseWithin(text, budget)
	if err != nil {
		return Document{}, unreadable(err)
	}
	return Document{root, root, len(text)}, nil
}

// A Loader gives the document of a URI. The fragment is that of the first reference to it.
type Loader func(uri, fragment string) (Document, error)

// A Schema is a compiled JSON Schema. It is safe for concurrent use.
type Schema struct {
	Root     *Conjunction
	options  Options
	automata *regex.Pool

	warnings    []problem        // that reading has found
	allWarnings func() []problem // with those of a review
	isReview    bool             // it is being read only to be looked into
	subschemas  []subschema      // of such a reading

	// What reading has found, and what [Schema.compileAgain] needs to read it again.
	hasQuotations, hasNegations bool
	isSourceCounted             bool // against the limit on size; reading may start twice
	document                    Document
	loaded                      map[string]Document // by URI

	share int64        // of work, that its subschemas add to the limits
	built atomic.Int64 // the work of all that texts have made it build

	mu sync.Mutex // guards all that is built lazily
	arena
	conjunctions map[string]*Conjunction           // those of several nodes
	places       map[passage.Demand]*passage.Place // where the quotations start
	violationsOf map[*objectRule][]disjunct
	witnessWays  map[witnessKey][]disjunct
	confinedKeys *objectRule // see [Schema.confine]
	pass         int         // numbers the passes, from 1
	meter
	depth int // of conjunctions that are being multiplied out
	search
	mayDeadEnd func() bool
}

// ErrEmpty is wrapped by the error for a schema that nothing can match.
var ErrEmpty = machine.ErrEmpty

// ErrNoObject is wrapped by the error for a schema that allows no object, under [Options.ObjectsOnly].
var ErrNoObject = errors.New("it allows no object")

// Compile is [CompileDocument] for a text that is to be read as it stands.
func Compile(text string, options Options) (*Schema, error) {
	if options.Budget == nil {
		options.Budget = machine.DefaultBudget()
	}
	document, err := Parse(text, options.Budget)
	if err != nil {
		return nil, err
	}
	return CompileDocument(document, options)
}

// CompileDocument reads and checks a schema, on the budget that it was parsed on. Its errors are of type [*Error].
func CompileDocument(document Document, options Options) (*Schema, error) {
	if options.Source != nil {
		if err := options.Source.Validate(); err != nil {
			return nil, &Error{Err: err}
		}
	}
	s := newSchema(document, options)
	root, err := s.read(document)
	if err != nil {
		return nil, err
	}
	s.share = workPerNode * int64(s.count)
	s.Logic += s.work
	s.Root, err = s.compileRoot(root)
	if err == nil {
		err = s.refuseNegatedQuotes()
	}
	if err != nil {
		return nil, err
	}
	// The schemas of one grammar are compiled on one meter, to which each brings its share.
	options.Budget.Compiling.Logic -= s.share
	s.built.Store(0)
	return s, nil
}

func newSchema(document Document, options Options) *Schema {
	s := &Schema{options: options, document: document, automata: regex.NewPool(options.Budget)}
	s.meter = meter{Meter: &options.Budget.Compiling, budget: options.Budget, limit: int64(options.Budget.Work)}
	s.mayDeadEnd = sync.OnceValue(s.findDeadEnd)
	s.allWarnings = sync.OnceValue(s.findWarnings)
	return s
}

// Renew returns the same schema without what texts have made it build.
func (s *Schema) Renew() (*Schema, error) { return s.compileAgain(s.options.Source) }

// compileAgain compiles s under the same options and limits, and loads nothing.
func (s *Schema) compileAgain(source *passage.Source) (*Schema, error) {
	options := s.optionsAgain(source)
	size := s.document.size
	for _, d := range s.loaded {
		size += d.size
	}
	if err := options.Budget.Read(size); err != nil {
		return nil, &Error{Err: err}
	}
	return CompileDocument(s.document, options)
}

// optionsAgain returns the options for another reading of s.
func (s *Schema) optionsAgain(source *passage.Source) Options {
	options := s.options
	options.Source = source
	options.Budget = s.options.Budget.Fresh()
	loaded := s.loaded
	options.Load = func(uri, _ string) (Document, error) {
		d, ok := loaded[uri]
		if !ok {
			return d, errors.New("it was not loaded when the schema was first compiled")
		}
		return d, nil
	}
	return options
}

// compileRoot returns the conjunction of the whole text, which some value must match.
func (s *Schema) compileRoot(root *node) (*Conjunction, error) {
	whole, m := s.conjunction(root), &s.budget.Compiling
	form := whole.Form(m)
	switch {
	case m.Err() != nil:
		return nil, asError(m.Err())
	case form.isEmpty():
		return nil, s.explainEmpty(root)
	case !s.options.ObjectsOnly:
		return whole, nil
	}
	var objects *Conjunction
	err := s.build(m, func() {
		objectType := s.typeNode(typeOf(jsonvalue.Object))
		objects = s.conjunction(append(slices.Clip(whole.nodes), objectType)...)
	})
	if err != nil {
		return nil, &Error{Err: err}
	}
	form = objects.Form(m)
	switch {
	case m.Err() != nil:
		return nil, asError(m.Err())
	case form.isEmpty():
		return nil, &Error{Err: ErrNoObject}
	}
	return objects, nil
}

// Options returns those that the schema was compiled under.
func (s *Schema) Options() Options { return s.options }

// Loaded returns the other documents that the schema refers to, by URI. The caller must not change them.
func (s *Schema) Loaded() map[string]Document { return s.loaded }

// Budget returns the limits that the schema was compiled under.
func (s *Schema) Budget() *machine.Budget { return s.options.Budget }
