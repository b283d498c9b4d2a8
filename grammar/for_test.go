package grammar_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"math/big"
	"net"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

func forType[T any](t testing.TB, opts ...grammar.Option) *grammar.Grammar {
	t.Helper()
	g, err := grammar.For[T](opts...)
	require.NoError(t, err)
	return g
}

// marshalsComplete checks that values are complete, both compact and indented.
func marshalsComplete[T any](t *testing.T, values ...T) {
	t.Helper()
	g := forType[T](t)
	for _, v := range values {
		compact, err := json.Marshal(v)
		require.NoError(t, err)
		assert.NoError(t, g.Check(string(compact)), "%s", compact)
		indented, err := json.MarshalIndent(v, "", "\t")
		require.NoError(t, err)
		assert.NoError(t, g.Check(string(indented)), "%s", indented)
	}
}

func refuses[T any](t *testing.T, texts ...string) {
	t.Helper()
	g := forType[T](t)
	for _, text := range texts {
		assert.False(t, g.IsComplete(text), "%v: %s", reflect.TypeFor[T](), text)
	}
}

func TestForCompletesWhatMarshalWrites(t *testing.T) {
	addr := netip.MustParseAddr("192.0.2.1")
	now := time.Date(2024, 2, 29, 23, 59, 59, 120, time.FixedZone("", -5*3600-1800))
	marshalsComplete(t, integerFields{},
		integerFields{I: math.MinInt, I8: math.MinInt8, I16: math.MinInt16, I32: math.MinInt32, I64: math.MinInt64},
		integerFields{math.MaxInt, math.MaxInt8, math.MaxInt16, math.MaxInt32, math.MaxInt64,
			math.MaxUint, math.MaxUint8, math.MaxUint16, math.MaxUint32, math.MaxUint64, math.MaxUint})
	marshalsComplete(t, scalarFields{},
		scalarFields{true, "<é\n\x00😀>", math.MaxFloat32, -math.MaxFloat64, "1e21", time.Hour},
		scalarFields{F32: math.SmallestNonzeroFloat32, F64: math.SmallestNonzeroFloat64})
	marshalsComplete(t, quotedFields{Few: 2},
		quotedFields{true, "<\"é\n>", -128, math.MaxUint64, new(int64(math.MinInt64)), 1e-7, -1.5e300, "2E+5", -12, 30})
	marshalsComplete(t, containerFields{
		Bytes: []byte{0xfb, 0xff}, Nested: [][]*int8{{nil, new(int8(3))}, {}}, Pointer: new(new(true)),
		ByName: map[string]uint8{"<": 1, "": 2}, ByInt: map[int8]bool{-128: true, 0: false, 127: true},
		ByUint: map[uint64]string{math.MaxUint64: ""}, ByAddr: map[netip.Addr]int{addr: 1},
		BySize: map[shirtSize]int{"S": 1, "L": 2}, Any: []any{1.5, nil, map[string]any{"a": "b"}}, Raw: json.RawMessage(`{"x":[1]}`),
	})
	marshalsComplete(t, standardFields{
		new(big.Int).Lsh(big.NewInt(-1), 200), big.NewFloat(1.5e-30), big.NewRat(-2, 3),
		net.ParseIP("2001:db8::1"), netip.MustParseAddr("::ffff:192.0.2.1"), addr, slog.LevelWarn + 1,
	})
	marshalsComplete(t, timeFields{now, &now, map[time.Time]bool{now: true, {}: false}})
	marshalsComplete(t, taggedFields{Stars: 5, Ratio: 0.25, Topics: []string{"taste"}})
	marshalsComplete(t, tree{"a", []tree{{"b", []tree{{Name: "c"}}}}})
	marshalsComplete(t, nil, &page[bool]{[]bool{}, &page[bool]{Items: []bool{true}}})
	marshalsComplete(t, suppliedFields{"S", []*shirtSize{nil, new(shirtSize("L"))}, 255, hexColour{1, 2, 255}, "a b", nil, eitherField{B: new(int8)}})
	marshalsComplete(t, embeddingFields{hiddenCount: 1}, embeddingFields{Optional: &Optional{Sometimes: 1}})
}

func TestForRefuses(t *testing.T) {
	refuses[int](t, "41.0", "4e1", "null", `"1"`, "9223372036854775808")
	refuses[uint8](t, "-0", "256")
	refuses[float32](t, "3.5e38", "-1e39")
	refuses[float64](t, "1e999")
	refuses[any](t, "[1e999]")
	refuses[[]int](t, "null")
	refuses[map[string]int](t, "null", `{"a":1,"a":2}`)
	refuses[[2]int](t, "[1]", "[1,2,3]")
	refuses[[]byte](t, `"YQ"`, `"YQ="`, `"Y==="`, `"_w=="`)
	refuses[map[int8]bool](t, `{"128":true}`, `{"-129":true}`, `{"-0":true}`, `{"01":true}`, `{"":true}`)
	refuses[map[shirtSize]bool](t, `{"XL":true}`)
	refuses[time.Time](t, `"2023-02-29T00:00:00Z"`, `"2016-12-31T23:59:60Z"`, `"2024-01-01t00:00:00Z"`, `"2024-01-01T00:00:00z"`)
	refuses[grade](t, "249", "256")
	refuses[hexColour](t, "1", `"#12345"`)
	refuses[eitherField](t, `{}`, `{"a":1,"b":1}`, `{"a":128}`)
	refuses[tree](t, `{}`, `{"name":""}`, `{"Kids":[],"Name":""}`, `{"Name":"","Other":1}`)
	refuses[struct{}](t, `{"a":1}`)
}

func TestForKeepsItsPromiseUnderAnyOptions(t *testing.T) {
	g := forType[struct{ At *time.Time }](t, grammar.FormatsAsAnnotations(), grammar.DefaultDraft(grammar.Draft4), grammar.ClosedObjects())
	assert.True(t, g.IsComplete(`{"At": "2024-02-29T00:00:00Z"}`))
	assert.False(t, g.IsComplete(`{"At": "2024-02-30T00:00:00Z"}`))
}

func TestForDefinesSharedTypesOnce(t *testing.T) {
	var schema struct {
		Properties map[string]map[string]string
		Defs       map[string]any `json:"$defs"`
	}
	require.NoError(t, json.Unmarshal(forType[sharedFields](t).Schema(), &schema))
	names := map[string]string{
		"A": "Point", "B": "Point", "C": "image_Point", "D": "image_Point", "Tree": "tree",
		"List": "nestedList", "Table": "nestedTable", "Points": "page_Point", "Flags": "page_bool",
	}
	for field, name := range names {
		assert.Equal(t, map[string]string{"$ref": "#/$defs/" + name}, schema.Properties[field])
		assert.Contains(t, schema.Defs, name)
	}
	assert.Len(t, schema.Defs, 7)
}

func TestForNamesTheFieldAtFault(t *testing.T) {
	type line struct{ Done chan bool }
	type order struct{ Lines []*line }
	_, err := grammar.For[order]()
	assert.ErrorContains(t, err, "grammar: order.Lines[].Done: encoding/json cannot read into chan bool")

	type span struct {
		N int `json:",omitempty" jsonschema:"minimum=5,maximum=1"`
	}
	_, err = grammar.For[span]()
	assert.ErrorIs(t, err, grammar.ErrUnsatisfiable)
	assert.ErrorContains(t, err, "span.N: maximum=1")
}

func ExampleFor() {
	type Review struct {
		Summary string `json:"summary" jsonschema:"one sentence, in English"`
		Stars   int    `json:"stars" jsonschema:"minimum=1,maximum=5"`
	}
	g, err := grammar.For[Review]()
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%s\n", g.Schema())
	fmt.Println(g.Status(`{"summary": "Good tea.", "stars": 4}`))
	fmt.Println(g.Status(`{"summary": "Good tea.", "stars": 7`))
	// Output:
	// {"type":"object","properties":{"summary":{"type":"string","description":"one sentence, in English"},"stars":{"type":"integer","minimum":1,"maximum":5}},"required":["summary","stars"],"additionalProperties":false}
	// complete
	// invalid
}
