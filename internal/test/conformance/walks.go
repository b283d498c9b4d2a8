package conformance

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"unicode/utf8"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/corpus"
)

// The targets for walks, as percentages.
const (
	deadEndTarget  = 0.5 // at most this many schemas reach a dead end
	completeTarget = 90  // at least this many walks complete, or they would prove little
)

// A validator returns nil for a text that is valid under its schema.
type validator func(text string) error

// errUndecided is a validator's answer when it gives up on a text.
var errUndecided = errors.New("the validator gave up")

// A style is a set of options to walk under.
type style struct {
	name string
	opts []grammar.Option
}

var styles = []style{
	{"default options", nil},
	{"compact, ordered, closed", []grammar.Option{grammar.Compact(), grammar.DeclaredOrder(), grammar.ClosedObjects()}},
}

// A survey walks under schemas.
type survey struct {
	speller      *speller
	walks        int // for each schema and style
	seed         uint64
	newValidator func(corpus.Case) (validator, error)
}

// findings are what the walks under one schema, or under many, came to.
type findings struct {
	walks, steps, completed, invalid, undecided, limits, slow, broken int // of walks
	schemas, unjudged, deadEnds, unflagged, flagged                   int // of schemas
	misses                                                            []string
}

func (f *findings) add(g findings) {
	f.walks += g.walks
	f.steps += g.steps
	f.completed += g.completed
	f.invalid += g.invalid
	f.undecided += g.undecided
	f.limits += g.limits
	f.slow += g.slow
	f.broken += g.broken
	f.schemas += g.schemas
	f.unjudged += g.unjudged
	f.deadEnds += g.deadEnds
	f.unflagged += g.unflagged
	f.flagged += g.flagged
	f.misses = append(f.misses, g.misses...)
}

// check walks under every case. The rates apply to a whole corpus only.
func (s *survey) check(cases []corpus.Case, whole bool) *report {
	r := &report{
		title: "Random walks",
		input: fmt.Sprintf("%s, %d walks, seed %d", corpus.Digest(cases), s.walks, s.seed),
		// Any change to a mask sends walks elsewhere, so how many complete has a floor and no record.
		// Whether a slow walk gets as far as a limit or a dead end depends on the machine. So dead
		// ends have their fixed target, and the record is of the flagged schemas, which hold them all.
		columns: []column{
			{"walks", either}, {"tokens", either}, {"completed", either}, {"too slow", either}, {"undecided", either},
			{"invalid", lower}, {"limit errors", either},
			{"schemas", either}, {"not judged", either}, {"dead end", either}, {"flagged", lower},
		},
	}
	results := mapCases(cases, s.walkCase)
	for i, style := range styles {
		var f findings
		for _, byStyle := range results {
			f.add(byStyle[i])
		}
		for _, miss := range f.misses {
			r.missf("walks, %s: %s", style.name, miss)
		}
		r.rows = append(r.rows, row{style.name, []int{
			f.walks, f.steps, f.completed, f.slow, f.undecided, f.invalid, f.limits, f.schemas, f.unjudged, f.deadEnds, f.flagged,
		}})
		r.require(f.invalid == 0, "walks, %s: %d complete texts are invalid", style.name, f.invalid)
		r.require(f.broken == 0, "walks, %s: the matcher contradicts itself in %d walks", style.name, f.broken)
		r.require(f.unflagged == 0, "walks, %s: %d schemas reach a dead end and are not flagged", style.name, f.unflagged)
		r.require(!whole || percent(f.deadEnds, f.schemas) <= deadEndTarget, "walks, %s: more than %v%% of schemas reach a dead end", style.name, deadEndTarget)
		r.require(!whole || percent(f.completed, f.walks) >= completeTarget, "walks, %s: less than %v%% complete", style.name, completeTarget)
	}
	return r
}

// walkCase returns findings by style. A schema that the validator cannot judge is
// still walked, for its dead ends.
func (s *survey) walkCase(c corpus.Case) []findings {
	byStyle := make([]findings, len(styles))
	guide := newGuide(c)
	validate, unjudged := s.newValidator(c)
	if unjudged != nil {
		byStyle[0].misses = []string{fmt.Sprintf("not judged: %s: %s", c.Name, brief(unjudged))}
		validate = func(string) error { return nil }
	}
	for i, style := range styles {
		if g, err := grammar.JSONSchema([]byte(c.Schema), style.opts...); err == nil {
			byStyle[i].unjudged = tally(unjudged != nil)
			byStyle[i].add(s.walkGrammar(c.Name, g, guide, validate))
		}
	}
	return byStyle
}

func (s *survey) walkGrammar(name string, g *grammar.Grammar, guide *guide, validate validator) findings {
	f := findings{schemas: 1, walks: s.walks}
	c, err := constraint.New(g, s.speller.Vocabulary)
	if err != nil {
		return findings{broken: 1, misses: []string{fmt.Sprintf("BROKEN: %s: %v", name, err)}}
	}
	hash := fnv.New64a()
	hash.Write([]byte(name))
	for i := range uint64(s.walks) {
		w := newWalker(s.speller, guide, rand.New(rand.NewPCG(s.seed, hash.Sum64()+i)))
		complete, err := w.walk(c.Start())
		if complete {
			err = judge(w, g, validate)
		}
		f.steps += w.steps
		if kind := f.count(complete, err); kind != "" && len(f.misses) < 2 {
			f.misses = append(f.misses, fmt.Sprintf("%s: %s: %s\n\t%s", kind, name, brief(err), brief(string(w.text))))
		}
	}
	// Asked last, because it builds what the walks should find unbuilt.
	f.flagged = tally(g.MayDeadEnd())
	if f.deadEnds > f.flagged {
		f.unflagged = 1
		f.misses = append(f.misses, "DEAD END NOT FLAGGED: "+name)
	}
	return f
}

// count notes the end of one walk, and names it if it is a miss.
func (f *findings) count(complete bool, err error) (kind string) {
	f.completed += tally(complete)
	switch {
	case err == nil:
		return ""
	case errors.Is(err, errUndecided):
		f.undecided++
		return "undecided"
	case errors.Is(err, errSlow):
		f.slow++
		return "too slow"
	case complete:
		f.invalid++
		return "INVALID"
	case errors.Is(err, constraint.ErrDeadEnd):
		f.deadEnds = 1
		return "dead end"
	case errors.Is(err, grammar.ErrLimit):
		f.limits++
		return "limit"
	}
	f.broken++
	return "BROKEN"
}

// judge says what is wrong with a walk's complete text.
func judge(w *walker, g *grammar.Grammar, validate validator) error {
	text := string(w.text)
	switch {
	case !utf8.ValidString(text):
		return errors.New("it is not UTF-8")
	case w.repeated:
		return errors.New("an object has a key twice")
	case !g.IsComplete(text):
		return fmt.Errorf("the grammar itself disagrees: %w", g.Check(text))
	}
	return validate(text)
}
