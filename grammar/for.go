package grammar

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/flangeway/flangeway/internal/machine"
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
// The tags of go-playground/validator, gin, go-openai, huma, swaggest and swag are read too.
//
// A type narrows all its uses with a method that returns a schema:
//
//	func (Size) JSONSchema() string { return `{"enum": ["S", "M", "L"]}` }
//
// [Enum] does that with values that are known only at run time, and [Union] lets
// an interface stand for one of several structs.
//
// A type with its own UnmarshalJSON or UnmarshalText needs a schema, from that method, from a
// field's tag or from [TypeSchema], whose author answers for what it allows. Common ones, such as
// time.Time and uuid.UUID, are known. docs/go-types.md has all the rules, and describes the
// command flangeway schema, which adds a type's comments and constants.
//
// The error for a type that cannot be read, or for a setting that does not fit its field, names
// the field. So does each of [Grammar.Warnings] about a slip in a tag, or about another library's
// rule that is not enforced. [DefaultDraft] and [FormatsAsAnnotations] are about schemas that
// others wrote, and have no effect here.
func For[T any](opts ...Option) (*Grammar, error) {
	o := newOptions(opts)
	codec, written, err := goschema.NewCodec(reflect.TypeFor[T](), o.Types)
	if err != nil {
		return nil, fmt.Errorf("grammar: %w", err)
	}
	o.Machine.Ordered = true
	o.Schema = written.Options(o.Schema)
	g, err := openSchema(written.Text, o)
	if err != nil {
		return nil, err
	}
	compiled := machine.Of(g)
	compiled.Codec = codec
	return machine.WrapCompiled[Grammar](compiled), nil
}

// TypeSchema makes [For] hold every use of the type T to a JSON Schema, as a method JSONSchema
// would, and in place of one. It is for types of other packages:
//
//	g, err := grammar.For[Order](grammar.TypeSchema[xid.ID](`{"pattern": "^[0-9a-v]{19}[0g]$"}`))
//
// The schema narrows what encoding/json reads into a T. If T reads itself and is not known, the
// caller answers for its reading all that the schema allows. T need not occur, so one list of
// options can serve many types. Like [Enum], the option has no effect on other kinds of grammar.
func TypeSchema[T any](schema string) Option {
	given := goschema.Given{Type: reflect.TypeFor[T](), Schema: schema}
	return func(o *options) { o.Types.Given = append(o.Types.Given, given) }
}

// Enum makes [For] hold every use of the type T to one of values, which need not be
// known before run time. That includes items, map keys and what pointers point to.
// A field's tag can narrow the values further.
//
//	type Category string
//
//	g, err := grammar.For[Ticket](grammar.Enum(categories...))
//
// T must be read from a string, a number or a boolean. For returns an error if there
// are no values, or if T does not occur in its type. Other kinds of grammar have no
// Go types, so the option has no effect on them.
func Enum[T comparable](values ...T) Option {
	enum := goschema.Enum{Type: reflect.TypeFor[T]()}
	for _, v := range values {
		enum.Values = append(enum.Values, reflect.ValueOf(v))
	}
	return func(o *options) { o.Types.Enums = append(o.Types.Enums, enum) }
}

// Union makes [For] hold every use of the interface type I to the types of variants,
// which are structs or pointers to structs. [Grammar.Unmarshal] reads such a text.
//
//	g, err := grammar.For[[]Shape](grammar.Union[Shape](Circle{}, &Square{}))
//
// A variant's object starts with a discriminator, so that a model chooses it by one
// label. If all variants have a key with a single value, as under the tag
// jsonschema:"enum=circle", and those values differ, that key is the discriminator.
// Otherwise the key "type" is added, with the name of the Go type in snake case:
//
//	[{"type": "circle", "radius": 2}, {"type": "square", "side": 1}]
//
// For returns an error if that key or a name is taken, if there are no variants, or
// if I does not occur in its type. Like [Enum], the option has no effect on other
// kinds of grammar.
func Union[I any](variants ...I) Option {
	union := goschema.Union{Interface: reflect.TypeFor[I]()}
	for _, v := range variants {
		union.Variants = append(union.Variants, reflect.TypeOf(v))
	}
	return func(o *options) { o.Types.Unions = append(o.Types.Unions, union) }
}

// Unmarshal is [json.Unmarshal], except that it fills the interfaces of each [Union]
// that g was made with. A variant is a value or a pointer, as it was given there.
//
// The text is not checked against the grammar, so it may be one that was closed
// early. An interface whose discriminator is missing or unfinished is left nil. A
// discriminator that fits no variant is an error.
func (g *Grammar) Unmarshal(text string, v any) error {
	if codec := machine.Of(g).Codec; codec != nil {
		return codec.Unmarshal(text, v)
	}
	return json.Unmarshal([]byte(text), v)
}
