package grammar_test

import (
	"log/slog"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flangeway/flangeway/grammar"
)

type (
	aisle   string
	shelf   uint8
	barcode struct{ digits string }
)

func (b barcode) MarshalText() ([]byte, error) { return []byte(b.digits), nil }

func (b *barcode) UnmarshalText(text []byte) error {
	b.digits = string(text)
	return nil
}

// allowsOnly checks a grammar against texts that it must complete, and texts that it must not.
func allowsOnly(t *testing.T, g *grammar.Grammar, complete []string, refused ...string) {
	t.Helper()
	for _, text := range complete {
		assert.NoError(t, g.Check(text), text)
	}
	for _, text := range refused {
		assert.False(t, g.IsComplete(text), text)
	}
}

func TestEnumHoldsEveryUse(t *testing.T) {
	type stock struct {
		One     aisle          `json:"one,omitempty"`
		Pointer *aisle         `json:"pointer,omitempty"`
		Items   []aisle        `json:"items,omitempty"`
		Keys    map[aisle]bool `json:"keys,omitempty"`
		Narrow  aisle          `json:"narrow,omitempty" jsonschema:"enum=tea"`
		Short   aisle          `json:"short,omitempty" jsonschema:"maxLength=3"`
		Shelves []shelf        `json:"shelves,omitempty"`
		ByShelf map[shelf]bool `json:"byShelf,omitempty"`
		Quoted  shelf          `json:"quoted,omitempty,string"`
		Picked  shelf          `json:"picked,omitempty,string" jsonschema:"enum=7"`
		Free    string         `json:"free,omitempty"`
	}
	g := forType[stock](t, grammar.Enum[aisle]("tea", "R&D", "fruit", "tea"), grammar.Enum[shelf](2, 7))
	allowsOnly(t, g, []string{
		`{"one":"R&D","pointer":"tea","items":["fruit"],"keys":{"tea":true},"narrow":"tea","short":"tea"}`,
		`{"pointer":null,"shelves":[2,7],"byShelf":{"7":true},"quoted":"2","picked":"7","free":"x"}`,
	},
		`{"one":"x"}`, `{"pointer":"x"}`, `{"items":["x"]}`, `{"keys":{"x":true}}`, `{"narrow":"fruit"}`, `{"short":"fruit"}`,
		`{"shelves":[3]}`, `{"shelves":"AwM="}`, `{"byShelf":{"3":true}}`, `{"quoted":"3"}`, `{"picked":"2"}`)
	assert.Equal(t, 1, strings.Count(string(g.Schema()), `["tea","R&D","fruit"]`))
}

func TestEnumOfEachKindOfType(t *testing.T) {
	allowsOnly(t, forType[string](t, grammar.Enum("a", "b")), []string{`"b"`}, `"c"`)
	allowsOnly(t, forType[float32](t, grammar.Enum[float32](0.1, 2)), []string{`0.1`, `2`}, `1`)
	allowsOnly(t, forType[bool](t, grammar.Enum(true)), []string{`true`}, `false`)
	allowsOnly(t, forType[slog.Level](t, grammar.Enum(slog.LevelWarn)), []string{`"WARN"`}, `"INFO"`)
	allowsOnly(t, forType[shirtSize](t, grammar.Enum[shirtSize]("S", "huge")), []string{`"S"`}, `"L"`, `"huge"`)
	allowsOnly(t, forType[map[barcode]barcode](t, grammar.Enum(barcode{"12"})), []string{`{"12":"12"}`}, `{"1":"12"}`, `{"12":"1"}`)
}

func errorFor[T any](opts ...grammar.Option) error {
	_, err := grammar.For[T](opts...)
	return err
}

func TestEnumErrors(t *testing.T) {
	type hidden struct {
		A aisle `json:"-"`
	}
	type tagged struct {
		A aisle `jsonschema:"enum=x"`
	}
	type quoted struct {
		A aisle `json:",string" jsonschema:"enum=x"`
	}
	tea := grammar.Enum[aisle]("tea")
	for want, err := range map[string]error{
		"Enum[grammar_test.aisle]: there are no values":      errorFor[aisle](grammar.Enum[aisle]()),
		"does not occur in the JSON of grammar_test.hidden":  errorFor[hidden](tea),
		"Enum[string]: the type does not occur":              errorFor[aisle](grammar.Enum("tea")),
		"given twice":                                        errorFor[aisle](tea, tea),
		"tagged.A: enum=x":                                   errorFor[tagged](tea),
		"quoted.A: enum=x":                                   errorFor[quoted](tea),
		"value 2: json: unsupported value: NaN":              errorFor[float64](grammar.Enum(1, math.NaN())),
		"not valid UTF-8":                                    errorFor[string](grammar.Enum("\xff")),
		"Enum[interface {}]: the type must be read from a s": errorFor[any](grammar.Enum[any](nil)),
		"cannot read a key into float64":                     errorFor[map[float64]bool](grammar.Enum(1.5)),
	} {
		assert.ErrorContains(t, err, want)
	}
}
