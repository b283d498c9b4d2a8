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
	Draft           Draft                            // for a document without $schema
	Load            func(uri string) ([]byte, error) // other documents; may be nil
	FormatsAnnotate bool                             // do not enforce format
	Closed          bool                             // close objects that do not mention additionalProperties
	Within          *regex.Pattern                   // if not nil, it holds all keys, and the strings without a pattern or a format
	GoSpelling      bool                             // allow only the spellings that encoding/json reads
	ObjectsOnly     bool                             // the whole text must be an object
	Budget          *machine.Budget                  // nil for a new one with the default limits
	Foreign         string                           // a keyword of another tool, which the caller has read at the root
	Source          *passage.Source                  // what quotations must come from; nil leaves them unenforced
}

// A Schema is a compiled JSON Schema. It is safe for concurrent use.
type Schema struct {
	Root     *Conjunction
	options  Options
	warnings []problem
	automata *regex.Pool

	// What reading has found, and what [Schema.compileAgain] needs to read it again.
	hasQuotations, hasNegations bool
	isSourceCounted             bool // against the limit on size; reading may start twice
	document                    string
	loaded                      map[string]string // by URI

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

// Compile reads and checks a schema. Its errors are of type [*Error].
func Compile(document string, options Options) (*Schema, error) {
	if options.Budget == nil {
		options.Budget = machine.DefaultBudget()
	}
	if options.Source != nil {
		if err := options.Source.Validate(); err != nil {
			return nil, &Error{Err: err}
		}
	}
	value, err := jsonvalue.ParseWithin(document, options.Budget)
	if err != nil {
		return nil, unreadable(err)
	}
	s := &Schema{options: options, document: document, automata: regex.NewPool(options.Budget)}
	s.meter = meter{Meter: &options.Budget.Compiling, budget: options.Budget, limit: int64(options.Budget.Work)}
	s.mayDeadEnd = sync.OnceValue(s.findDeadEnd)
	root, err := s.read(value)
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

// Renew returns the same schema without what texts have made it build.
func (s *Schema) Renew() (*Schema, error) { return s.compileAgain(s.options.Source) }

// compileAgain compiles s under the same options and limits, and loads nothing.
func (s *Schema) compileAgain(source *passage.Source) (*Schema, error) {
	options := s.options
	options.Source = source
	options.Budget = s.options.Budget.Fresh()
	if err := options.Budget.Read(len(s.document)); err != nil {
		return nil, &Error{Err: err}
	}
	loaded := s.loaded
	options.Load = func(uri string) ([]byte, error) {
		data, ok := loaded[uri]
		if !ok {
			return nil, errors.New("it was not loaded when the schema was first compiled")
		}
		return []byte(data), nil
	}
	return Compile(s.document, options)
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

// Budget returns the limits that the schema was compiled under.
func (s *Schema) Budget() *machine.Budget { return s.options.Budget }

// Warnings yields the keywords that look like constraints but have no effect.
func (s *Schema) Warnings(yield func(*Error) bool) {
	// A subschema is read once for each context, and warns each time.
	seen := map[*jsonvalue.Value]bool{}
	for _, p := range s.warnings {
		if !seen[p.at] && !yield(p.locate()) {
			return
		}
		seen[p.at] = true
	}
}
