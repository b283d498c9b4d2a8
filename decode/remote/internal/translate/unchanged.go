package translate

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/flangeway/flangeway/decode/remote/internal/ebnf"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/machine/settings"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file is for a server that has our own masks, and so reads a grammar as we do.

// Unchanged is [Grammar] for SGLang with our plug-in, whose field for rules takes GBNF, Lark and structural tags.
func Unchanged(g *grammar.Grammar) (Constraint, error) {
	inner := machine.Of(g)
	switch m := inner.Machine.(type) {
	case *jsonmachine.Machine:
		return Constraint{Kind: Schema, Text: jsonvalue.Write(new(withOptions(m, asItIs))), Strict: true}, nil
	case *earley.Machine:
		source := inner.Source
		switch {
		case source.Text == "" || source.HasOptions: // which only a schema of its own can carry
			if tag, ok := asStructuralTag(m.Root()); ok {
				return Constraint{Kind: Rules, Text: tag}, nil
			}
		case source.Language == machine.Regexp:
			return Constraint{Kind: Regexp, Text: source.Text}, nil
		default:
			// What no server's text can show is refused here too. Only the size of the rules does not matter.
			if _, err := convert(m.Root(), ebnf.InJSONUncounted); err != nil && !errors.Is(err, errTooLarge) {
				return Constraint{}, err
			}
			return Constraint{Kind: Rules, Text: source.Text}, nil
		}
	}
	return Grammar(g, SGLang)
}

// UnchangedArguments is [Arguments] for the same server. The model reads them, so they are not told to stay open.
func UnchangedArguments(g *grammar.Grammar) (Constraint, error) {
	m, ok := machine.Of(g).Machine.(*jsonmachine.Machine)
	if !ok || !standsAlone(m) {
		return Arguments(g, SGLang)
	}
	return Constraint{Kind: Schema, Text: jsonvalue.Write(new(withOptions(m, closedAnyway))), Strict: true}, nil
}

// standsAlone reports whether a schema's text says all that it means. A tool's may leave its type unsaid.
func standsAlone(m *jsonmachine.Machine) bool {
	kind := m.Schema.Document().Get("type")
	return !m.Schema.Options().ObjectsOnly || kind != nil && kind.Text == "object"
}

// The server closes a schema's objects, unless it is told not to.
const asItIs, closedAnyway = true, false

// withOptions returns a schema with the options that the server needs to be told. Order and spelling
// are left to the server, since a model writes better under its choices than under none.
func withOptions(m *jsonmachine.Machine, mayBeOpen bool) value {
	reading := m.Schema.Options()
	options := settings.Written{
		Compact:              unlessZero(m.IsCompact()),
		FormatsAsAnnotations: unlessZero(reading.FormatsAnnotate),
		DefaultDraft:         unlessZero(reading.Draft),
		Documents:            map[string]json.RawMessage{},
	}
	if mayBeOpen && !reading.Closed {
		options.ClosedObjects = new(false)
	}
	if text, ok := m.Schema.Source(); ok && m.Schema.HasQuotations() {
		options.Source = &text
	}
	for uri, d := range m.Schema.Loaded() {
		options.Documents[uri] = json.RawMessage(jsonvalue.Write(d.Root))
	}

	root := object()
	if document := m.Schema.Document(); document.Kind == jsonvalue.Object { // otherwise it is true
		root.Items = slices.DeleteFunc(slices.Clone(document.Items), func(v value) bool { return v.Key == settings.Keyword })
	}
	if written := options.Value(); len(written.Items) > 0 {
		return with(root, settings.Keyword, written)
	}
	return root
}

func unlessZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// asStructuralTag writes rules that have no source of their own, so that each schema among them goes whole.
// What lies between the schemas goes as rules. It reports false if there is no schema, or that fails.
func asStructuralTag(root rules.Expr) (string, bool) {
	t := &tagger{open: map[*rules.Rule]bool{}, visits: 20_000, room: 4 << 20}
	format, ok := t.format(root, 0)
	return jsonvalue.Write(new(with(typed("structural_tag"), "format", format))), ok && t.room >= 0
}

// A tagger writes a rule out wherever it is used, which may take any time and room unless those are bounded.
type tagger struct {
	open   map[*rules.Rule]bool // that are being written
	visits int
	room   int // in bytes; negative once the tag has failed
}

// format returns the format of e, or false if it can send no schema of e whole.
func (t *tagger) format(e rules.Expr, depth int) (value, bool) {
	const deepest = 100
	if t.visits--; t.visits < 0 || t.room < 0 || depth > deepest {
		return value{}, false
	}
	switch e := e.(type) {
	case *rules.Rule:
		if !t.open[e] { // a tag has no recursion
			t.open[e] = true
			defer delete(t.open, e)
			return t.format(e.Body, depth+1)
		}
	case rules.Sequence:
		return t.elements("sequence", e, depth)
	case rules.Choice:
		return t.elements("or", e, depth)
	case rules.Repeat:
		content, ok := t.format(e.Part, depth+1)
		return with(with(with(typed("repeat"), "content", content), "min", count(e.Min)), "max", count(e.Max)), ok
	case rules.Submachine:
		if m, ok := e.Machine.(*jsonmachine.Machine); ok && standsAlone(m) {
			return t.schema(m), true
		}
	}
	return value{}, false
}

func (t *tagger) elements(kind string, parts []rules.Expr, depth int) (value, bool) {
	formats, hasSchema := make([]value, len(parts)), make([]bool, len(parts))
	for i, part := range parts {
		formats[i], hasSchema[i] = t.format(part, depth+1)
	}
	if !slices.Contains(hasSchema, true) {
		return value{}, false
	}
	for i := 0; i < len(parts) && t.room >= 0; i++ {
		if hasSchema[i] {
			continue
		}
		written, err := ofRules(&rules.Rule{Body: parts[i]}, machine.GBNF, SGLang)
		if t.room -= len(written.Text); err != nil {
			t.room = -1
		}
		formats[i] = with(typed("grammar"), "grammar", text(written.Text))
	}
	return with(typed(kind), "elements", list(formats...)), true
}

func (t *tagger) schema(m *jsonmachine.Machine) value {
	options, schema := m.Options(), withOptions(m, asItIs)
	t.room -= len(jsonvalue.Write(&schema))
	format := with(typed("json_schema"), "json_schema", schema)
	if options.MaxSpace != 0 {
		format = with(format, "max_whitespace_cnt", count(options.MaxSpace))
	}
	if options.NoLeadingSpace || options.Compact {
		return format
	}
	space := with(typed("regex"), "pattern", text(`[ \t\n\r]{0,32}`)) // which a tag does not allow by itself
	return with(typed("sequence"), "elements", list(space, format))
}
