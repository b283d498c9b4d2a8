package grammar

import (
	"fmt"
	"reflect"

	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/goschema"
)

// For returns the grammar of the JSON texts that encoding/json reads into a T.
// Whatever it completes unmarshals without an error. [Grammar.Schema] returns the
// JSON Schema that it writes for T.
//
// A struct's keys come in the order of its fields, and there are no others. A key
// is required unless its field has omitempty or omitzero. A pointer may be null;
// a slice or a map may be empty, but not null.
//
// The tag jsonschema describes and narrows a field:
//
//	type Review struct {
//		Summary string   `json:"summary" jsonschema:"one sentence, in English"`
//		Stars   int      `json:"stars" jsonschema:"minimum=1,maximum=5"`
//		Topics  []string `json:"topics" jsonschema:"maxItems=2,enum=price,enum=taste"`
//	}
//
// A type narrows all its uses with a method that returns a schema:
//
//	func (Size) JSONSchema() string { return `{"enum": ["S", "M", "L"]}` }
//
// A type with its own UnmarshalJSON or UnmarshalText must have that method, and
// answers for reading what it allows. Common ones of the standard library, such as
// time.Time, are known. docs/go-types.md has all the rules, and describes the
// command flangeway schema, which adds a type's comments and constants.
//
// The error for a type that cannot be read, or for a tag that is misspelt or does
// not fit its field, names the field. [DefaultDraft] and [FormatsAsAnnotations] are
// about schemas that others wrote, and have no effect here.
func For[T any](opts ...Option) (*Grammar, error) {
	source, err := goschema.Write(goschema.Reflect(reflect.TypeFor[T]()))
	if err != nil {
		return nil, fmt.Errorf("grammar: %w", err)
	}
	o := newOptions(opts)
	o.Machine.Ordered = true
	o.Schema.GoSpelling = true
	o.Schema.Draft, o.Schema.FormatsAnnotate = schema.Draft2020, false
	return openSchema(source, o)
}
