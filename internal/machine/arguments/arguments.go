// Package arguments writes the rules for a tool's arguments where a model does not spell them
// as JSON, but with tags of its own:
//
//	<parameter=city>Paris</parameter><parameter=days>3</parameter>
//
// The rules are made from the schema's forms, in which its logic is multiplied out already. So
// references, allOf, oneOf, not and conditions all hold, and every value is held to its own
// subschema. A string becomes a pattern, and whatever is JSON runs on the schema's machine.
//
// Rules have no memory, so what needs one is refused in a container that is spelled with tags:
// unique items, deferred checks, and counting keys that could be given twice. A key that the
// schema does not name can be given twice, each time with a valid value. Gemma's spelling is
// near enough to JSON that such a container can run on the schema's machine instead; see quoted.go.
package arguments

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Speller writes the rules of any number of schemas in one style. They share the rules of their
// markup and strings, and so the masks that are found for those.
type Speller struct {
	*Style
	// Tracked is how many keys an object may declare and still take each optional one only once. The
	// rules double with each, so a grammar of many schemas can lower it.
	Tracked int

	free     *regex.Pattern // the strings that the style can spell
	markups  map[string]*rules.Rule
	patterns map[string]*rules.Rule // by their keys
}

// NewSpeller returns a speller, which is for one goroutine.
func NewSpeller(style *Style) *Speller {
	return &Speller{style, mostTracked, rules.FreeText(style.barred()), map[string]*rules.Rule{}, map[string]*rules.Rule{}}
}

// Rules returns the values of a machine's schema. The machine's options hold for
// the tags too. The error wraps [errors.ErrUnsupported] or [machine.ErrLimit].
func (s *Speller) Rules(json *jsonmachine.Machine) (rules.Expr, error) {
	w := s.newWriter(json, &parts{style: s.Style})
	root, err := w.write()
	if err != nil {
		return nil, err
	}
	w.parts.latest.Store(new(w.edition))
	// No text takes the second way. It lets the grammar find the schema, for its warnings.
	return rules.Choice{root, rules.Sequence{rules.Choice{}, rules.Submachine{Machine: json}}}, nil
}

func (s *Speller) markup(text string) rules.Expr {
	if len(text) <= 1 {
		return rules.Literal(text)
	}
	if s.markups[text] == nil {
		s.markups[text] = &rules.Rule{Body: rules.Markup(text)}
	}
	return s.markups[text]
}

func (s *Speller) shared(p *regex.Pattern) rules.Expr {
	if s.patterns[p.Key()] == nil {
		s.patterns[p.Key()] = &rules.Rule{Body: rules.Pattern{Pattern: p}, Called: true}
	}
	return s.patterns[p.Key()]
}

// A writer keeps its first error.
type writer struct {
	*Speller
	edition
	parts  *parts
	budget *machine.Budget
	meter  *machine.Meter
	space  rules.Expr

	values  map[*schema.Conjunction][]spelled
	pending []func() // give rules their bodies, so that neither long nor recursive schemas nest calls
	err     error
}

var whitespace = pattern(`[ \t\n\r]`)

func (s *Speller) newWriter(json *jsonmachine.Machine, p *parts) *writer {
	const longestSpace = 64 // without a bound, a model could write whitespace for ever
	options, budget := json.Options(), json.Schema.Budget()
	w := &writer{
		Speller: s, edition: edition{json: json}, parts: p, budget: budget, meter: &budget.Compiling,
		space: rules.Sequence{}, values: map[*schema.Conjunction][]spelled{},
	}
	if !options.Compact || s.Spaced {
		most := min(cmp.Or(options.MaxSpace, longestSpace), longestSpace)
		w.space = s.shared(regex.Repeat(whitespace, 0, most).Named("whitespace"))
	}
	return w
}

func (w *writer) write() (rules.Expr, error) {
	root := w.root(w.json.Schema.Root)
	for len(w.pending) > 0 && w.err == nil {
		next := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		next()
	}
	return root, w.err
}

func (w *writer) fail(err error) { w.err = cmp.Or(w.err, err) }

func (w *writer) refuse(what string) { w.fail(fmt.Errorf("%w: %s", errors.ErrUnsupported, what)) }

// later returns a rule whose body is written once those under way have theirs.
func (w *writer) later(body func() rules.Expr) *rules.Rule {
	const ruleCost = 16
	w.fail(w.budget.Count(ruleCost))
	rule := new(rules.Rule)
	w.pending = append(w.pending, func() { rule.Body = body() })
	return rule
}

func (w *writer) form(conj *schema.Conjunction) *schema.Form {
	form := conj.Form(w.meter)
	w.fail(w.meter.Err())
	return form
}

// root is the whole text. Without brackets around it, an object could not be told from a
// string, so there a schema that has objects stands for those alone.
func (w *writer) root(conj *schema.Conjunction) rules.Expr {
	if form := w.form(conj); len(form.Objects) > 0 && w.nesting().Object == (Brackets{}) {
		return w.objects(form)
	}
	var choice rules.Choice
	for _, v := range w.spell(conj) {
		choice = append(choice, v.expr)
	}
	return choice
}

func (w *writer) nesting() *Nesting { return cmp.Or(w.Nested, &Nesting{}) }

// spelled is the values of one kind.
type spelled struct {
	kind       jsonvalue.Kind
	expr       rules.Expr
	takesSpace bool // its texts have all the whitespace around them that padding could add
}

// value is a label, a value, and an end.
func (w *writer) value(conj *schema.Conjunction, end rules.Expr) rules.Expr {
	var choice rules.Choice
	for _, v := range w.spell(conj) {
		// Padding what takes whitespace anyway would only add ways to read the same text.
		unpadded := v.takesSpace || w.Padding == PadNone || w.Padding == PadAllButStrings && v.kind == jsonvalue.String
		if !unpadded {
			v.expr = rules.Sequence{w.space, v.expr, w.space}
		}
		choice = append(choice, rules.Sequence{w.markup(w.Labels[v.kind]), v.expr})
	}
	return rules.Sequence{choice, end}
}

// spell returns the values of a conjunction by their kinds.
func (w *writer) spell(conj *schema.Conjunction) []spelled {
	all, known := w.values[conj]
	if known {
		return all
	}
	form := w.form(conj)
	add := func(kind jsonvalue.Kind, expr rules.Expr) { all = append(all, spelled{kind: kind, expr: expr}) }
	if form.Null {
		add(jsonvalue.Null, w.word("null", "None"))
	}
	if form.False {
		add(jsonvalue.Bool, w.word("false", "False"))
	}
	if form.True {
		add(jsonvalue.Bool, w.word("true", "True"))
	}
	if form.Numbers != nil {
		add(jsonvalue.Number, w.asJSON(conj, jsonvalue.Number))
	}
	if form.Names != nil || form.Texts != nil {
		all = append(all, w.strings(conj))
	}
	if form.Arrays != nil && w.Nested == nil {
		add(jsonvalue.Array, w.asJSON(conj, jsonvalue.Array))
	} else if w.Remembers && slices.ContainsFunc(form.Arrays, func(a *schema.Array) bool { return a.Unique || a.Checks.Exist() }) {
		add(jsonvalue.Array, w.asQuoted(conj, jsonvalue.Array))
	} else if form.Arrays != nil {
		all = append(all, spelled{jsonvalue.Array, w.arrays(form), w.Nested.Array == Brackets{}})
	}
	if form.Objects != nil && w.Nested == nil {
		add(jsonvalue.Object, w.asJSON(conj, jsonvalue.Object))
	} else if w.Remembers && slices.ContainsFunc(form.Objects, func(o *schema.Object) bool { return o.Min > o.NumRequired+1 || o.Checks.Exist() }) {
		add(jsonvalue.Object, w.asQuoted(conj, jsonvalue.Object))
	} else if form.Objects != nil {
		all = append(all, spelled{jsonvalue.Object, w.objects(form), w.Nested.Object == Brackets{}})
	}
	w.values[conj] = all
	return all
}

func (w *writer) word(json, python string) rules.Expr {
	if w.Python {
		return rules.Choice{rules.Literal(json), rules.Literal(python)}
	}
	return rules.Literal(json)
}

func (w *writer) asQuoted(conj *schema.Conjunction, kind jsonvalue.Kind) rules.Expr {
	return rules.Submachine{Machine: quoted{w.asJSON(conj, kind).Machine, w.Style}}
}

func (w *writer) asJSON(conj *schema.Conjunction, kind jsonvalue.Kind) rules.Submachine {
	only, err := conj.Only(w.meter, kind)
	w.fail(err)
	w.roots = append(w.roots, only)
	return rules.Submachine{Machine: part{w.parts, len(w.roots) - 1}}
}

func (w *writer) strings(conj *schema.Conjunction) spelled {
	listed, patterns, err := conj.Strings(w.meter)
	w.fail(err)
	var choice rules.Choice
	isFree := slices.Contains(patterns, regex.Anything)
	if isFree {
		listed, patterns, choice = nil, nil, rules.Choice{w.shared(w.free)}
	}
	listed = slices.DeleteFunc(listed, func(text string) bool {
		w.fail(w.budget.Count(len(text)))
		return strings.Contains(text, w.barred())
	})
	if len(listed) > 0 && w.err == nil {
		choice = append(choice, rules.Pattern{Pattern: regex.Literals(listed)})
	}
	for _, p := range patterns {
		choice = append(choice, w.shared(regex.And(p, w.free).Named(p.String())))
	}
	quote := w.markup(w.Quote)
	return spelled{jsonvalue.String, rules.Sequence{quote, choice, quote}, isFree && w.Quote == ""}
}
