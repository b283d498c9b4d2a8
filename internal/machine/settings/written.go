package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
	"github.com/flangeway/flangeway/internal/schema/passage"
)

// Keyword is the member of a schema's root that may hold its [Written] options. A server's API has
// a field for a schema and none for its options, so that is how they reach our masks there.
const Keyword = keyword.Options

// Written is the options of a schema as JSON, for callers outside Go. What is nil is left as it is.
// Limits are not among them, because a schema's author must not raise those.
type Written struct {
	Compact              *bool                      `json:"compact,omitempty"`
	DeclaredOrder        *bool                      `json:"declared_order,omitempty"`
	ClosedObjects        *bool                      `json:"closed_objects,omitempty"`
	MinimalEscapes       *bool                      `json:"minimal_escapes,omitempty"`
	PlainIntegers        *bool                      `json:"plain_integers,omitempty"`
	FormatsAsAnnotations *bool                      `json:"formats_as_annotations,omitempty"`
	DefaultDraft         *schema.Draft              `json:"default_draft,omitempty"`
	Source               *string                    `json:"source,omitempty"`
	Documents            map[string]json.RawMessage `json:"documents,omitempty"` // by URI; a string is a document's text
}

// Apply is the option of package grammar that sets what w has.
func (w Written) Apply(g *Grammar) {
	set(&g.Machine.Compact, w.Compact)
	set(&g.Machine.Ordered, w.DeclaredOrder)
	set(&g.Machine.MinimalEscapes, w.MinimalEscapes)
	set(&g.Schema.PlainIntegers, w.PlainIntegers)
	set(&g.Schema.Closed, w.ClosedObjects)
	set(&g.Schema.FormatsAnnotate, w.FormatsAsAnnotations)
	set(&g.Schema.Draft, w.DefaultDraft)
	if w.Source != nil {
		g.Schema.Source = passage.NewSource(*w.Source)
	}
	if w.Documents != nil {
		g.Load = w.load
	}
}

func set[T any](to, value *T) {
	if value != nil {
		*to = *value
	}
}

func (w Written) load(uri string) ([]byte, error) {
	document, ok := w.Documents[uri]
	if !ok {
		return nil, errors.New(`it is not among the option "documents"`)
	}
	var text string
	if json.Unmarshal(document, &text) == nil {
		return []byte(text), nil
	}
	return document, nil
}

// Value returns w as a JSON object.
func (w Written) Value() jsonvalue.Value {
	text, _ := json.Marshal(w) // it has only flags, a number and texts
	value, _ := jsonvalue.Parse(string(text))
	return *value
}

// ReadKeyword applies the options that a schema has under [Keyword]. The error is a [*schema.Error].
func (g *Grammar) ReadKeyword(root *jsonvalue.Value) error {
	if root.Get(Keyword) == nil {
		return nil
	}
	var w Written
	if err := Decode(jsonvalue.Write(root.Get(Keyword)), &w); err != nil {
		return &schema.Error{Pointer: "/" + Keyword, Keyword: Keyword, Err: err}
	}
	w.Apply(g)
	return nil
}

// Decode reads a JSON object of options into a struct. An unknown name is an error, since a
// misspelt option would otherwise be ignored.
func Decode(text string, options any) error {
	// encoding/json ignores case, so "LIMITS" would get past a caller that keeps "limits" from strangers.
	var members map[string]json.RawMessage
	_ = json.Unmarshal([]byte(text), &members) // a fault is reported below
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") != "" {
			return fmt.Errorf("there is no option %q", name)
		}
	}

	d := json.NewDecoder(strings.NewReader(text))
	d.DisallowUnknownFields()
	err := d.Decode(options)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return fmt.Errorf("found %s, expected an object of options", wrong.Value)
		}
		name := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return fmt.Errorf("the option %q is a JSON %s, expected %s", name, wrong.Value, inWords(wrong.Type.Kind()))
	} else if err != nil {
		if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
			return fmt.Errorf("there is no option %s", name)
		}
		return fmt.Errorf("the options are not JSON: %w", err)
	}
	if _, err := d.Token(); err != io.EOF {
		return errors.New("the options are followed by more text")
	}
	return nil
}

func inWords(kind reflect.Kind) string {
	switch kind {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Map, reflect.Struct:
		return "an object"
	}
	return "an integer"
}
