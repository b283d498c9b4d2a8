package grammar_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
)

type (
	figure interface{ isFigure() }
	disc   struct {
		R int `json:"r"`
	}
	SVGPath struct {
		D string `json:"d"`
	}
	Layer struct {
		Top figure `json:"top,omitempty"`
	}
	figureGroup struct {
		*Layer
		Items  []figure            `json:"items"`
		Pair   *[2]figure          `json:"pair,omitempty"`
		ByID   map[int8]Layer      `json:"byID,omitempty"`
		ByName map[string][]figure `json:"byName,omitempty"`
		Maybe  *figure             `json:"maybe,omitempty"`
		Plain  *disc               `json:"plain,omitempty"`
	}
)

func (disc) isFigure()        {}
func (*SVGPath) isFigure()    {}
func (figureGroup) isFigure() {}

var figures = grammar.Union[figure](disc{}, &SVGPath{}, figureGroup{})

func TestUnionAddsADiscriminator(t *testing.T) {
	allowsOnly(t, forType[figure](t, figures), []string{
		`{"type":"disc","r":1}`,
		`{"type":"figure_group","items":[{"type":"svg_path","d":""}],"maybe":null,"plain":{"r":1}}`,
	}, `null`, `{"r":1}`, `{"r":1,"type":"disc"}`, `{"type":"disc","d":""}`, `{"type":"figure_group","items":[],"plain":{"type":"disc","r":1}}`)
}

func TestUnionUsesAConstantField(t *testing.T) {
	type move struct {
		Version int    `json:"v" jsonschema:"enum=1"`
		Type    string `json:"type"`
		Op      string `json:"op,omitempty" jsonschema:"enum=go"`
	}
	type stop struct {
		Op      shirtSize `json:"op" jsonschema:"enum=S"`
		Version int       `json:"v" jsonschema:"enum=1"`
	}
	g := forType[any](t, grammar.Union[any](move{}, &stop{}))
	const text = `{"op":"go","v":1,"type":"x"}`
	allowsOnly(t, g, []string{text, `{"op":"S","v":1}`}, `{"v":1,"type":"x"}`, `{"v":1,"type":"x","op":"go"}`)

	var got any
	require.NoError(t, g.Unmarshal(text, &got))
	assert.Equal(t, move{1, "x", "go"}, got)
	written, err := machine.Of(g).Codec.Marshal(move{Version: 1, Type: "x"})
	require.NoError(t, err)
	assert.Equal(t, text, written)
}

func TestUnionErrors(t *testing.T) {
	type typed struct{ Type int }
	type Disc struct{}
	type broken struct{ C chan int }
	for want, err := range map[string]error{
		"Union[grammar_test.figure]: there are no variants": errorFor[figure](grammar.Union[figure]()),
		"is no interface":                        errorFor[disc](grammar.Union(disc{})),
		"does not occur":                         errorFor[disc](figures),
		"it is given twice":                      errorFor[figure](figures, figures),
		"variant 2 is nil":                       errorFor[figure](grammar.Union[figure](disc{}, nil)),
		"grammar_test.disc is given twice":       errorFor[figure](grammar.Union[figure](disc{}, &disc{})),
		"variant int is not a struct":            errorFor[any](grammar.Union[any](disc{}, 1)),
		"time.Time has its own UnmarshalJSON":    errorFor[any](grammar.Union[any](time.Time{})),
		"with the field grammar_test.typed.Type": errorFor[any](grammar.Union[any](typed{})),
		`would both be called "disc"`:            errorFor[any](grammar.Union[any](disc{}, Disc{})),
		"has no name":                            errorFor[any](grammar.Union[any](struct{}{})),
		".(broken).C: encoding/json cannot":      errorFor[any](grammar.Union[any](broken{})),
	} {
		assert.ErrorContains(t, err, want)
	}
}

func randomFigure(random *rand.Rand, depth int) figure {
	next := func() figure { return randomFigure(random, depth-1) }
	switch {
	case depth > 0 && random.IntN(3) > 0:
	case random.IntN(2) == 0:
		return disc{random.IntN(100)}
	default:
		return &SVGPath{fmt.Sprintf("<é\n\"%d", random.IntN(100))}
	}
	group := figureGroup{Items: []figure{}}
	for range random.IntN(4) {
		switch random.IntN(6) {
		case 0:
			group.Layer = &Layer{next()}
		case 1:
			group.Items = append(group.Items, next(), next())
		case 2:
			group.Pair = &[2]figure{next(), next()}
		case 3:
			group.ByID = map[int8]Layer{-1: {next()}, 2: {}}
		case 4:
			group.ByName = map[string][]figure{`a"`: {next()}}
		case 5:
			group.Maybe = new(next())
		}
	}
	return group
}

func TestUnionsSurviveARoundTrip(t *testing.T) {
	// A copy of what a grammar holds must serve as well as the grammar.
	g := machine.WrapCompiled[grammar.Grammar](machine.Of(forType[figure](t, figures)))
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		want := randomFigure(random, 3)
		text, err := machine.Of(g).Codec.Marshal(want)
		require.NoError(t, err)
		require.NoError(t, g.Check(text), text)
		indented, err := json.MarshalIndent(json.RawMessage(text), " ", "\t")
		require.NoError(t, err)
		for _, text := range []string{text, string(indented)} {
			var got figure
			require.NoError(t, g.Unmarshal(text, &got), text)
			require.Equal(t, want, got, text)
		}
	}
}

func TestUnmarshalReadsPartialTexts(t *testing.T) {
	g := forType[figure](t, figures)
	var got []figure
	require.NoError(t, g.Unmarshal(`[{}, null, {"r":1}, {"type":"svg"}, {"type":null}, {"type":"svg_path"}, {"R":2,"x":0,"type":"disc"}]`, &got))
	assert.Equal(t, []figure{nil, nil, nil, nil, nil, &SVGPath{}, disc{2}}, got)
}

func TestUnmarshalErrors(t *testing.T) {
	g := forType[figure](t, figures)
	var got []figure
	assert.EqualError(t, g.Unmarshal(`[{"type":"cube"}]`, &got), `at byte 9: grammar_test.figure has no variant whose "type" is "cube"`)
	assert.ErrorAs(t, g.Unmarshal(`[{"type":"disc"`, &got), new(*json.SyntaxError))
	assert.ErrorAs(t, g.Unmarshal(`[]`, got), new(*json.InvalidUnmarshalError))
	assert.ErrorAs(t, g.Unmarshal(`[]`, nil), new(*json.InvalidUnmarshalError))
	assert.ErrorAs(t, g.Unmarshal(`[1]`, &got), new(*json.UnmarshalTypeError))
	assert.ErrorAs(t, g.Unmarshal(`[{"type":"disc","r":"x"},{"type":"disc","r":1}]`, &got), new(*json.UnmarshalTypeError))
	assert.Equal(t, []figure{disc{}, disc{1}}, got)
}

func TestUnmarshalWithoutUnionsIsThatOfEncodingJSON(t *testing.T) {
	type loose struct {
		N   int
		Raw json.RawMessage
		Any any
	}
	for _, g := range []*grammar.Grammar{nil, {}, forType[int](t), forType[figure](t, figures)} {
		for _, text := range []string{` {"n":1,"N":2,"Raw":[ "\u0041" ],"Any":{"type":"disc"}} `, `{"N":"x","Any":1}`, `[]`, `null`, ``} {
			var want, got loose
			assert.Equal(t, json.Unmarshal([]byte(text), &want) == nil, g.Unmarshal(text, &got) == nil, text)
			assert.Equal(t, want, got, text)
		}
	}
}

func TestMarshalWritesWhatTheGrammarExpects(t *testing.T) {
	type example struct {
		Text     string
		List     []int
		Table    map[netip.Addr]float32
		Nullable []int `jsonschema:"nullable"`
		Bytes    []byte
		Quoted   int8   `json:",string"`
		Unstated string `jsonschema:"optional"`
		Needed   int    `json:",omitempty" jsonschema:"required"`
		Skipped  int    `jsonschema:"-"`
		Any      any
		Figure   figure
	}
	g := forType[example](t, figures)
	codec := machine.Of(g).Codec
	text, err := codec.Marshal(example{
		Text: "<&\u2028", Table: map[netip.Addr]float32{netip.IPv6Loopback(): 0.1}, Quoted: -3, Skipped: 1, Any: []string{">"}, Figure: &disc{1},
	})
	require.NoError(t, err)
	assert.Equal(t, `{"Text":"<&`+"\u2028"+`","List":[],"Table":{"::1":0.1},"Nullable":null,"Bytes":"","Quoted":"-3","Needed":0,`+
		`"Any":[">"],"Figure":{"type":"disc","r":1}}`, text)
	assert.NoError(t, g.Check(text))

	type stranger struct{ disc }
	_, err = codec.Marshal(example{Figure: stranger{}})
	assert.EqualError(t, err, "example.Figure: grammar_test.stranger is not a variant of the union")
	loop := figureGroup{Items: make([]figure, 1)}
	loop.Items[0] = loop
	_, err = codec.Marshal(loop)
	assert.ErrorContains(t, err, "holds itself")
}

func ExampleUnion() {
	type Command any
	type Move struct {
		Steps int `json:"steps"`
	}
	type TurnLeft struct{}

	g, err := grammar.For[[]Command](grammar.Union[Command](Move{}, TurnLeft{}))
	if err != nil {
		panic(err)
	}
	var commands []Command
	err = g.Unmarshal(`[{"type": "turn_left"}, {"type": "move", "steps": 2}]`, &commands)
	fmt.Printf("%T %+v %v\n", commands[0], commands[1], err)
	// Output: grammar_test.TurnLeft {Steps:2} <nil>
}
