// Package structag reads the structural tags of XGrammar: a tree of formats in JSON, which
// says what may stand between which markers of a text.
package structag

import (
	"cmp"
	"errors"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/arguments"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/machine/settings"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Notations compile the other kinds of grammar that a structural tag can hold.
type Notations struct {
	// Schema also returns the JSON Pointer of an error's place in the schema.
	Schema     func(source string, o settings.Grammar) (m *jsonmachine.Machine, pointer string, err error)
	EBNF, Lark func(source string) (rules.Expr, error)
}

// Parse returns the rules of a structural tag. The options are for its schemas, and have the
// budget of the whole. An error is a [*rules.Error].
func Parse(source string, o settings.Grammar, notations Notations) (rules.Expr, error) {
	root, err := jsonvalue.ParseWithin(source, o.Schema.Budget)
	if err != nil {
		return nil, unreadable(source, err)
	}
	r := &reader{
		Notations: notations, options: o, budget: o.Schema.Budget,
		schemas: map[string]rules.Expr{}, spellers: map[string]*arguments.Speller{},
	}
	e := r.whole(root)
	if r.err != nil {
		return nil, r.err
	}
	return e, nil
}

// unreadable turns the line and column of a fault in the JSON back into its offset.
func unreadable(source string, err error) error {
	e, ok := err.(*jsonvalue.SyntaxError)
	if !ok {
		return &rules.Error{Err: err}
	}
	rest := source
	for range e.Line - 1 {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	offset, column := len(source), 1
	for i := range rest {
		if column == e.Column {
			offset = len(source) - len(rest) + i
			break
		}
		column++
	}
	if limit := e.Unwrap(); limit != nil {
		return &rules.Error{Offset: offset, Err: limit}
	}
	return &rules.Error{Offset: offset, Err: errors.New(e.Reason)}
}

// A reader keeps its first error. After one, what its methods return is of no use.
type reader struct {
	Notations
	options  settings.Grammar
	budget   *machine.Budget
	schemas  map[string]rules.Expr         // by all that their formats say
	spellers map[string]*arguments.Speller // by style
	err      error
}

// whole reads {"type": "structural_tag", "format": ...}, the older form, or a format alone.
// A request that has one as its "response_format" stands for that.
func (r *reader) whole(v *jsonvalue.Value) rules.Expr {
	v = cmp.Or(v.Get("response_format"), v)
	kind := v.Get("type")
	isWrapped := v.Get("format") != nil || v.Get("structures") != nil || kind != nil && kind.Text == "structural_tag"
	if !isWrapped {
		return r.format(v, ending{})
	}
	o := r.object(v)
	defer o.close()
	if kind := o.optional("type"); kind != nil && r.text(kind) != "structural_tag" {
		r.failf(kind, `found the type %q, expected "structural_tag"`, kind.Text)
	}
	if v.Get("structures") != nil {
		return r.legacy(o)
	}
	return r.format(o.required("format"), ending{})
}

// legacy reads {"structures": [{"begin", "schema", "end"}, ...], "triggers": [...]}.
// SGLang adds "at_least_one" for a required call, and has a null schema for any JSON.
func (r *reader) legacy(o *object) rules.Expr {
	var tags []tag
	for _, v := range r.list(o.required("structures")) {
		s := r.object(v)
		begin, end := s.required("begin"), r.text(s.required("end"))
		schema := &jsonvalue.Value{Kind: jsonvalue.Object}
		if given := v.Get("schema"); given == nil || given.Kind != jsonvalue.Null {
			schema = s.required("schema")
		}
		content := r.schema(schema, spelling{style: jsonStyle, maxSpace: rules.Unbounded})
		tags = append(tags, tag{begin: begin, rest: rules.Sequence{content, rules.Markup(end)}})
		s.close()
	}
	return r.dispatchToTags(o, tags, r.count(o), nil)
}
