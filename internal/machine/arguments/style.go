package arguments

import (
	"cmp"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Style is how one family of models spells arguments. A member is
//
//	BeforeKey key AfterKey [whitespace] BeforeValue label value End
//
// where the label depends on the value's kind. Numbers, booleans and null are as in JSON.
type Style struct {
	BeforeKey, AfterKey string
	KeyEscapes          *strings.Replacer // may be nil
	BeforeValue         string            // if there is one, whitespace may stand before it
	Labels              [jsonvalue.Object + 1]string
	End                 string
	EndsWithKey         bool // End is followed by the key and AfterKey, so only known keys can be written

	// The keys that a schema does not name: those that it has a pattern for, which must need no
	// escapes, and those that it leaves free. They are attributeKeys and identifiers if nil.
	PlainKeys, FreeKeys *regex.Pattern

	Quote   string // stands on both sides of a string
	Barred  string // what no string may hold, if that is not End
	Padding Padding
	Python  bool // True, False and None are values too, as a template prints them

	Spaced    bool   // whitespace may stand between members even if the schema's JSON is compact
	Gap       string // the whitespace that [Write] puts there, and before BeforeValue
	Remembers bool   // a container that needs memory is not refused; only for a style with a Quote and JSON's brackets
	ManyKeys  Order  // of an object that has too many required keys to take them in any order

	// Nested is nil if arrays and objects within the arguments are JSON.
	Nested *Nesting
}

// An Order is one of an object's keys.
type Order int

// The orders. With none, the object is refused.
const (
	AsDeclared Order = iota + 1
	Sorted           // as Jinja's dictsort has them
)

// Padding says which values may have whitespace around them, which is no part of the value.
type Padding int

// The ways to pad.
const (
	PadAll Padding = iota
	PadAllButStrings
	PadNone
)

// A Nesting is how a style spells arrays and objects at any depth. An item is
//
//	BeforeItem label value AfterItem
type Nesting struct {
	BeforeItem, AfterItem string
	Array, Object         Brackets
	Separator             string // between two items or members
}

// Brackets enclose a container. They may be empty.
type Brackets struct{ Open, Close string }

// Styles has the styles under XGrammar's names for them.
var Styles = map[string]*Style{
	"qwen_xml":          {BeforeKey: "<parameter=", AfterKey: ">", End: "</parameter>"},
	"minimax_xml":       {BeforeKey: `<parameter name="`, AfterKey: `">`, End: "</parameter>"},
	"glm_xml":           {BeforeKey: "<arg_key>", AfterKey: "</arg_key>", BeforeValue: "<arg_value>", End: "</arg_value>"},
	"deepseek_xml":      deepSeek("｜DSML｜parameter"),
	"deepseek_v4_1_xml": deepSeek("｜DSML｜ parameter"),
	"kimi_k3_xml": {
		BeforeKey: `<|open|>argument key="`, AfterKey: `"`, KeyEscapes: strings.NewReplacer("&", "&amp;", `"`, "&quot;"),
		Labels: labels(func(kind jsonvalue.Kind) string { return ` type="` + kind.String() + `"<|sep|>` }),
		End:    "<|close|>argument<|sep|>",
	},
	"cohere_xml": {
		BeforeKey: `<cofl:value name="`, AfterKey: `"`,
		KeyEscapes: strings.NewReplacer("&", "&amp;", `"`, "&quot;", "<", "&lt;", ">", "&gt;"),
		FreeKeys:   pattern(`([^\0"&<>]|&(amp|quot|lt|gt);)+`),
		Labels: labels(func(kind jsonvalue.Kind) string {
			return ` type="` + [...]string{"json", "json", "json", "raw", "list", "dict"}[kind] + `">`
		}),
		End:    "</cofl:value>",
		Nested: &Nesting{BeforeItem: "<cofl:value", AfterItem: "</cofl:value>"},
	},
	"minimax_m3_xml": {
		BeforeKey: miniMax + "<", AfterKey: ">", End: miniMax + "</", EndsWithKey: true, Barred: miniMax, Padding: PadNone,
		Nested: &Nesting{BeforeItem: miniMax + "<item>", AfterItem: miniMax + "</item>"},
	},
	"gemma": {
		BeforeValue: ":", Quote: gemmaQuote, Barred: gemmaQuote, PlainKeys: pattern(`[^\0- ,:<\[\]{}]+`),
		Nested: &Nesting{Array: Brackets{"[", "]"}, Object: Brackets{"{", "}"}, Separator: ","},
	},
}

const miniMax, gemmaQuote = "]<]minimax[>[", `<|"|>`

var identifiers, attributeKeys = pattern(`[A-Za-z_]\w*`), pattern(`[^\0-\x1F"&<>]+`)

func pattern(source string) *regex.Pattern {
	p, err := regex.Whole(source, machine.DefaultBudget())
	if err != nil {
		panic(err) // the sources are this file's own
	}
	return p
}

func (s *Style) barred() string { return cmp.Or(s.Barred, s.End) }

func (s *Style) escape(key string) string {
	if s.KeyEscapes == nil {
		return key
	}
	return s.KeyEscapes.Replace(key)
}

func deepSeek(element string) *Style {
	return &Style{
		BeforeKey: "<" + element + ` name="`, AfterKey: `"`, End: "</" + element + ">", Padding: PadAllButStrings,
		Labels: labels(func(kind jsonvalue.Kind) string {
			if kind == jsonvalue.String {
				return ` string="true">`
			}
			return ` string="false">`
		}),
	}
}

func labels(of func(jsonvalue.Kind) string) (all [jsonvalue.Object + 1]string) {
	for kind := range all {
		all[kind] = of(jsonvalue.Kind(kind))
	}
	return all
}
