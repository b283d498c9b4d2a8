package translate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/goschema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file carries over what a schema says to the model, and not to the engine.

// part returns a keyword's value in a subschema or in the one that it refers to, or nil.
func (w *schemaWriter) part(source *value, keyword string) *value {
	if source == nil {
		return nil
	}
	ref := source.Get("$ref")
	if v := source.Get(keyword); v != nil || ref == nil || w.document == nil || !strings.HasPrefix(ref.Text, "#/") {
		return v
	}
	if w.targets[ref.Text] == nil {
		target := w.document.Follow(ref.Text[1:])
		if !strings.HasSuffix(ref.Text, "/"+jsonvalue.PointerToken(target.Key)) {
			target = new(value) // the reference is into another document
		}
		w.targets[ref.Text] = target
	}
	return w.targets[ref.Text].Get(keyword)
}

// annotated adds the annotations of the subschema that v was written for, which may be nil.
func (w *schemaWriter) annotated(v value, source *value) value {
	const mostBytes = 1 << 20 // since one definition's are repeated wherever it is used
	if w.isCounting || source == nil || w.annotationBytes > mostBytes {
		return v
	}
	var notes []value
	if title := w.part(source, "title"); title != nil && title.Kind == jsonvalue.String {
		notes = append(notes, *title)
	}
	var description []string
	if d := w.part(source, "description"); d != nil && d.Kind == jsonvalue.String {
		description = append(description, d.Text)
	}
	if w.forTool {
		if unsaid := w.unsaid(&v, source); unsaid != nil {
			description = append(description, "("+strings.Join(unsaid, "; ")+")")
		}
	}
	if description != nil {
		notes = append(notes, keyed("description", text(strings.Join(description, " "))))
	}
	// vLLM would take an object in it for a subschema.
	if d := w.part(source, "default"); d != nil && w.forTool && !w.strict && len(d.Items) == 0 {
		notes = append(notes, *d)
	}
	for _, note := range notes {
		w.annotationBytes += len(note.Text)
	}
	if notes != nil && w.strict && v.Get("$ref") != nil {
		v = anyOf(v) // nothing may stand beside a reference
	}
	v.Items = slices.Concat(v.Items, notes)
	return v
}

// wordings has the keywords that may be kept from the engine, as a tool's description then gives them.
var wordings = [][2]string{
	{"format", "in the format %s"}, {"pattern", "matches /%s/"}, {"minLength", "at least %s characters"}, {"maxLength", "at most %s characters"},
	{"minimum", "at least %s"}, {"maximum", "at most %s"}, {"exclusiveMinimum", "above %s"}, {"exclusiveMaximum", "below %s"},
	{"multipleOf", "a multiple of %s"}, {"minItems", "at least %s items"}, {"maxItems", "at most %s items"},
}

// unsaid words what a subschema says, and the schema that was written for it does not.
func (w *schemaWriter) unsaid(written, source *value) (phrases []string) {
	for _, wording := range wordings {
		if v := w.part(source, wording[0]); v != nil && v.Kind != jsonvalue.Bool && written.Get(wording[0]) == nil {
			if brief := briefly(v); brief != "" {
				phrases = append(phrases, fmt.Sprintf(wording[1], brief))
			}
		}
	}
	if v := w.part(source, "uniqueItems"); v != nil && v.IsTrue() {
		phrases = append(phrases, "no item twice")
	}
	// A list of constants becomes one enum, which has no room for what each means.
	for _, keyword := range []string{"oneOf", "anyOf"} {
		branches := w.part(source, keyword)
		for i := 0; branches != nil && i < len(branches.Items); i++ {
			branch := &branches.Items[i]
			meaning := cmp.Or(branch.Get("description"), branch.Get("title"))
			if constant := branch.Get("const"); constant != nil && meaning != nil {
				phrases = append(phrases, jsonvalue.Write(constant)+": "+meaning.Text)
			}
		}
	}
	return phrases
}

// briefly returns a keyword's argument, or "" if it only keeps a value within its Go type.
func briefly(keyword *value) string {
	brief, err := goschema.Brief(jsonvalue.Write(new(with(object(), keyword.Key, *keyword))))
	if err != nil {
		return ""
	}
	if v, err := jsonvalue.Parse(brief); err == nil && len(v.Items) > 0 {
		return v.Items[0].Text
	}
	return ""
}
