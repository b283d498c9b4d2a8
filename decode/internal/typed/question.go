package typed

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/request"
	"github.com/flangeway/flangeway/internal/request/prompts"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Question is a call for a typed answer, made ready for a model.
type Question struct {
	request.Typed
	Grammar *grammar.Grammar // with the source bound; nil for plain text
	Source  string           // what quotations are from
	IsJSON  bool             // or else the answer is a string, as it stands
	Prompt  prompts.Content

	given  *grammar.Grammar // before the source was bound
	layout layout
}

// New prepares a call for a T. Its errors name their package.
func New[T any](prompt prompts.Content, o request.Typed) (*Question, error) {
	if prompt.Err != nil {
		return nil, prompt.Err
	}
	if validate, ok := o.Validate.(func(T) error); o.Has("Validate") && (!ok || validate == nil) {
		return nil, fmt.Errorf("decode: Validate needs a func(%v) error that is not nil, and has a %T", reflect.TypeFor[T](), o.Validate)
	}
	g, err := grammarFor[T](o)
	if err != nil {
		return nil, err
	}
	language := machine.Of(g).Source.Language
	q := &Question{Typed: o, given: g, IsJSON: language == machine.JSONSchema || language == machine.Spec}
	if t := reflect.TypeFor[T](); !q.IsJSON && t.Kind() != reflect.String {
		// A choice among schemas is JSON too, though a string gets any composition's text as it stands.
		if q.IsJSON = g.Schema() != nil; !q.IsJSON {
			return nil, fmt.Errorf("decode: the answer is not JSON, so it needs a string, and not a %v", t)
		}
	}
	if q.Grammar, q.Source, err = bindSource(g, prompt, o.Source); err != nil {
		return nil, err
	}
	q.layout = layout{given: prompt, source: o.Source, isData: q.readsText(prompt)}
	if !o.HideSchema {
		if q.layout.request, err = requestFor(g.Schema()); err != nil {
			return nil, err
		}
	}
	if q.layout.examples, err = q.spellExamples(g); err != nil {
		return nil, err
	}
	q.Prompt = q.layout.prompt()
	return q, q.Prompt.Err
}

// Warnings returns those of the grammar as it was given, which keeps them between calls.
// Its lack of a source is not among them, since the call has supplied one.
func (q *Question) Warnings() []*grammar.SchemaError {
	warnings := slices.DeleteFunc(q.given.Warnings(), func(w *grammar.SchemaError) bool { return errors.Is(w, schema.ErrNoSource) })
	if len(warnings) == 0 {
		return nil
	}
	return warnings
}

// readsText reports whether the user's text is known to be what the answer is about. Otherwise it
// may be an instruction, such as "Invent a pirate", which a model would copy if it were set off.
func (q *Question) readsText(prompt prompts.Content) bool {
	m, isSchema := machine.Of(q.Grammar).Machine.(*jsonmachine.Machine)
	asked, _ := lastUserText(prompt)
	hasInstructions := slices.ContainsFunc(prompt.Messages, func(m prompts.Message) bool { return m.Role == prompts.System })
	return isSchema && m.Schema.HasQuotations() || q.Source != asked || hasInstructions || len(q.Examples) > 0 || q.Classifies
}

func grammarFor[T any](o request.Typed) (*grammar.Grammar, error) {
	switch {
	case o.Has("WithGrammar"):
		return o.Grammar, nil
	case o.Has("Schema"):
		// A small model does best if it has no keys to invent and no order to choose.
		return grammar.JSONSchema(o.Schema, append([]grammar.Option{grammar.DeclaredOrder(), grammar.ClosedObjects()}, o.GrammarOptions...)...)
	}
	return GrammarOf[T](o.GrammarOptions...)
}

// bindSource returns a schema's grammar as it serves for generation, with the source that it quotes from.
// That is the one given, or else the grammar's own, or else the user's last message.
func bindSource(g *grammar.Grammar, prompt prompts.Content, given *string) (_ *grammar.Grammar, source string, err error) {
	compiled := machine.Of(g)
	m, isSchema := compiled.Machine.(*jsonmachine.Machine)
	source, ok := lastUserText(prompt)
	if !isSchema {
		return g, source, refuseUnbound(g)
	}
	if own, hasOwn := m.Schema.Source(); given != nil {
		source, ok = *given, true
	} else if hasOwn {
		source, ok = own, true
	}
	if !ok && m.Schema.HasQuotations() {
		return nil, "", errors.New("decode: the schema has quotations, and the prompt has no user's text to quote from; give a Source")
	}
	compiled.Machine, err = m.ForGeneration(&source)
	if e, ok := errors.AsType[*schema.Error](err); ok {
		return nil, "", (*grammar.SchemaError)(e)
	} else if err != nil {
		return nil, "", fmt.Errorf("decode: %w", err)
	}
	return machine.WrapCompiled[grammar.Grammar](compiled), source, nil
}

// refuseUnbound finds a schema within a larger grammar whose quotations would go unenforced.
func refuseUnbound(g *grammar.Grammar) error {
	host, ok := machine.Of(g).Machine.(interface{ Submachines() []machine.Machine })
	if !ok {
		return nil
	}
	for _, sub := range host.Submachines() {
		if m, ok := sub.(*jsonmachine.Machine); ok && m.Schema.HasQuotations() {
			if _, bound := m.Schema.Source(); !bound {
				return errors.New("decode: a schema within the grammar has quotations, so it must be compiled with grammar.Source")
			}
		}
	}
	return nil
}

func lastUserText(prompt prompts.Content) (string, bool) {
	for _, m := range slices.Backward(prompt.Messages) {
		if m.Role == prompts.User {
			return m.Content, true
		}
	}
	return prompt.Text, prompt.Form == prompts.Text
}

// spellExamples writes each example's output as the model should. One that breaks the
// grammar would teach the model what it is then refused, so that is an error.
func (q *Question) spellExamples(g *grammar.Grammar) (examples []example, err error) {
	for i, e := range q.Examples {
		output, err := q.spell(g, e.Output)
		if err != nil {
			return nil, fmt.Errorf("decode: example %d: %w", i+1, err)
		}
		examples = append(examples, example{e.Prompt, output})
	}
	return examples, nil
}

func (q *Question) spell(g *grammar.Grammar, output any) (text string, err error) {
	if !q.IsJSON {
		v := reflect.ValueOf(output)
		if v.Kind() != reflect.String {
			return "", fmt.Errorf("the output is a %T, and must be a string", output)
		} else if g == nil {
			return v.String(), nil
		}
		return v.String(), g.Check(v.String())
	}
	if raw, ok := output.(json.RawMessage); ok {
		text = string(raw)
	} else if text, err = Marshal(g, output); err != nil {
		return "", err
	}
	value, err := jsonvalue.Parse(text)
	if err != nil {
		return "", err
	}
	text = jsonvalue.Write(value)
	m, isSchema := machine.Of(g).Machine.(*jsonmachine.Machine)
	if !isSchema {
		return text, g.Check(text)
	}
	if !m.IsCompact() {
		text = jsonvalue.WriteSpaced(value)
	}
	if _, bound := m.Schema.Source(); bound {
		return text, nil // the example quotes from its own prompt, and so could not pass
	}
	return text, machine.Wrap[grammar.Grammar](m.Loose(), machine.Source{}).Check(text)
}

// Read returns the value of a complete text.
func Read[T any](q *Question, text string) (value T, err error) {
	if !q.IsJSON {
		reflect.ValueOf(&value).Elem().SetString(text)
		return value, nil
	}
	if err := q.Grammar.Unmarshal(text, &value); err != nil {
		var zero T
		return zero, &Unreadable{reflect.TypeFor[T](), text, err}
	}
	return value, nil
}

// Pointers returns those of all the values in a text, if it is JSON.
func Pointers(text string) map[string]bool {
	all := map[string]bool{}
	if root, err := jsonvalue.Parse(text); err == nil {
		for pointer := range root.All {
			all[pointer] = true
		}
	}
	return all
}

// ReadPrefix returns the value of the start of a text. It reports false while there is none.
func ReadPrefix[T any](q *Question, text string) (T, bool) {
	if !q.IsJSON {
		value, _ := Read[T](q, text)
		return value, true
	}
	value, err := Read[T](q, jsonvalue.Close(text, true))
	if err != nil {
		// The string under way may be half of a time, which its type refuses.
		value, err = Read[T](q, jsonvalue.Close(text, false))
	}
	return value, err == nil
}

// ErrRejected is decode.ErrRejected.
var ErrRejected = errors.New("decode: the answer was rejected")

// Settle asks for answers until the validator takes one, or the retries are used up. The
// function attempt generates a text for the question's prompt, which changes between calls.
func Settle[T any](q *Question, attempt func() (text string, err error)) (T, error) {
	var zero T
	validate, _ := q.Validate.(func(T) error)
	var objection error
	for retries := 0; ; retries++ {
		text, err := attempt()
		if err != nil && objection != nil {
			return zero, fmt.Errorf("%w, in a retry after: %w", err, objection)
		} else if err != nil {
			return zero, err
		}
		value, err := Read[T](q, text)
		if err != nil || validate == nil {
			return value, err
		}
		objection = validate(value)
		switch {
		case objection == nil:
			return value, nil
		case retries == q.Retries:
			return zero, fmt.Errorf("%w after %d retries: %w", ErrRejected, retries, objection)
		}
		q.Prompt = q.Prompt.WithMistake(text, objection.Error())
	}
}

// An Unreadable is the error for a complete text that the Go type refuses.
type Unreadable struct {
	Type reflect.Type
	Text string
	Err  error
}

func (e *Unreadable) Error() string {
	return fmt.Sprintf("decode: %v refuses %s, which its schema allows: %v", e.Type, e.Text, e.Err)
}

// Unwrap returns e.Err.
func (e *Unreadable) Unwrap() error { return e.Err }

// Plain prepares a call for a T that has no remedies. Only quotations, if T has any, narrow its grammar.
func Plain[T any](prompt prompts.Content) (*Question, error) {
	g, err := GrammarOf[T]()
	if err != nil {
		return nil, err
	}
	q := &Question{Grammar: g, IsJSON: true, Prompt: ShowSchema(prompt, g.Schema())}
	if m := machine.Of(g).Machine.(*jsonmachine.Machine); m.Schema.HasQuotations() {
		q.Grammar, q.Source, err = bindSource(g, prompt, nil)
	}
	return q, err
}
