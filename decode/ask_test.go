package decode_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/grammar"
)

type weights = map[string]float64

// mixture returns a model that writes each of some texts with a probability. They may depend on the prompt.
func mixture(textsFor func(prompt string) weights) *decodetest.Model {
	var texts weights
	return &decodetest.Model{
		Script: func(prompt, _ string) string {
			texts = textsFor(prompt)
			return ""
		},
		Edit: func(written string, logits []float32) []float32 {
			mass := make([]float64, len(logits))
			for text, weight := range texts {
				if rest, ok := strings.CutPrefix(text, written); ok && rest == "" {
					mass[decodetest.End] += weight
				} else if ok {
					mass[rest[0]] += weight
				}
			}
			for token := range logits {
				logits[token] = float32(math.Log(mass[token] + 1e-12))
			}
			return logits
		},
	}
}

func always(texts weights) *decodetest.Model { return mixture(func(string) weights { return texts }) }

// reading returns a model that writes some texts if its prompt has a word, and otherwise others.
func reading(word string, with, without weights) *decodetest.Model {
	return mixture(func(prompt string) weights {
		if strings.Contains(prompt, word) {
			return with
		}
		return without
	})
}

func user(text string) decode.Prompt {
	return decode.Chat(decode.Message{Role: decode.User, Content: text})
}

type trip struct {
	From string `json:"from,omitempty" jsonschema:"quote"`
	To   string `json:"to,omitempty" jsonschema:"quote"`
}

func TestAskGivesWhatSaySays(t *testing.T) {
	type order struct {
		Item   string   `json:"item" jsonschema:"quote"`
		Note   string   `json:"note,omitempty"`
		Shop   string   `json:"shop,omitempty" jsonschema:"quote"`
		Size   string   `json:"size" jsonschema:"enum=big,enum=bigger"`
		Stars  int      `json:"stars,omitempty" jsonschema:"enum=1,enum=10"`
		Paid   *bool    `json:"paid"`
		Extras []string `json:"extras"`
	}
	for _, text := range []string{
		`{"item":"red kettle","size":"big","paid":false,"extras":[]}`,
		`{"item": "kettle", "note": "", "shop": "kettle", "size": "bigger", "stars": 1, "paid": null, "extras": ["a", "a"]}`,
		"{\n  \"item\": \"A\",\n  \"note\": \"made \\\"up\\\"\",\n  \"size\": \"big\",\n  \"stars\": 10,\n  \"paid\": true,\n  \"extras\": [\n  ]\n}",
	} {
		for _, pieces := range [][]string{nil, {`":"`, `":`, `",`, ` "`, `{"`, "big", `g",`, "true,", "1,"}} {
			model := decodetest.Say(text)
			model.Pieces = pieces
			answer, err := decode.Ask[order](t.Context(), model, user("A red\n kettle."))
			require.NoError(t, err, text)
			assert.Equal(t, text, answer.Text)
		}
	}
	for _, text := range []string{"12", "true", `"a"`, "null", "[]"} {
		answer, err := decode.Ask[json.RawMessage](t.Context(), decodetest.Say(text), user("Anything."))
		require.NoError(t, err)
		assert.Equal(t, text, string(answer.Value))
	}
}

func TestAQuotationHasItsOffsets(t *testing.T) {
	const source = "Öl von New\n  York nach York"
	answer, err := decode.Ask[trip](t.Context(), decodetest.Say(`{"from":"New York","to":"York"}`), user("Where?"), decode.Source(source))
	require.NoError(t, err)
	assert.Equal(t, map[string]decode.Span{"/from": {Start: 8, End: 18}, "/to": {Start: 24, End: 28}}, answer.Quotes)
}

func TestAPassageGoesToTheFieldThatWantsItMost(t *testing.T) {
	model := always(weights{
		`{"from": "Porto"}`: 0.3, `{"from": "home"}`: 0.4,
		`{"to": "Porto"}`: 0.27, `{"to": "work"}`: 0.03,
	})
	answer, err := decode.Ask[trip](t.Context(), model, user("I fly to Porto."))
	require.NoError(t, err)
	assert.Equal(t, `{"to": "Porto"}`, answer.Text)
	assert.Equal(t, map[string]decode.Span{"/to": {Start: 9, End: 14}}, answer.Quotes)
	assert.InDelta(t, 0.9*0.9/(0.9+0.3/0.7+0.01), answer.Confidence["/to"], 1e-4)

	answer, err = decode.Ask[trip](t.Context(), model, user("I fly to Porto."), decode.MinConfidence(0.7))
	require.NoError(t, err)
	assert.Equal(t, `{}`, answer.Text)
}

func TestARequiredQuotationThatCannotBeMetHasItsPlace(t *testing.T) {
	type invoice struct {
		Number string `json:"number" jsonschema:"pattern=^INV-\\d+$,quote"`
	}
	_, err := decode.Ask[invoice](t.Context(), decodetest.Say("{}"), user("There is no number."))
	assert.ErrorIs(t, err, grammar.ErrUnsatisfiable)
	assert.ErrorContains(t, err, "/number")

	_, err = decode.Ask[invoice](t.Context(), decodetest.Say("{}"), decode.Tokens(decodetest.Start))
	assert.ErrorContains(t, err, "give a Source")
}

func TestAValueThatTheModelWritesWithoutTheTextIsLeftOut(t *testing.T) {
	type pet struct {
		Kind string `json:"kind"`
	}
	type person struct {
		Age   int     `json:"age,omitempty"`
		Email string  `json:"email,omitempty"`
		Pet   *pet    `json:"pet,omitempty"`
		City  *string `json:"city"`
	}
	ways := func(age string, likely float64) weights {
		texts := weights{}
		for _, email := range []string{`, "email": "a@b.c"`, ""} {
			for _, pet := range []string{`, "pet": {"kind": "dog"}`, ""} {
				start := `{"age": ` + age + email + pet
				weight := likely * float64(1+len(email)) * float64(1+len(pet))
				texts[start+`, "city": "Rome"}`], texts[start+`, "city": null}`] = weight, weight/9
			}
		}
		return texts
	}
	blind := ways("30", 1)
	maps.Copy(blind, ways("34", 0.001))
	seeing := ways("34", 1)
	for text, weight := range ways("34", 0.05) { // as no real model gives just the same
		for _, other := range []string{strings.Replace(text, "a@b", "x@b", 1), strings.Replace(text, "dog", "cat", 1)} {
			seeing[other] += weight
		}
	}
	answer, err := decode.Ask[person](t.Context(), reading("thirty-four", seeing, blind), user("I am thirty-four."))
	require.NoError(t, err)
	assert.Equal(t, `{"age": 34, "city": null}`, answer.Text)
	assert.Equal(t, []string{"/age", "/city"}, slices.Sorted(maps.Keys(answer.Confidence)))
}

func TestAListOfQuotationsEndsWhereTheSourceRunsOut(t *testing.T) {
	const schema = `{"type":"array","items":{"type":"string","x-quote":true}}`
	for text, want := range map[string]string{
		`["tea","jam","tea","tea","tea"]`: `["tea","jam","tea"]`,
		`["jam","ham"]`:                   `["jam"]`,
	} {
		answer, err := decode.Ask[[]string](t.Context(), always(weights{text: 1}), user("tea, jam and tea"), decode.Schema([]byte(schema)))
		require.NoError(t, err)
		assert.Equal(t, want, answer.Text)
	}
}

func TestSearchFindsTheMostProbableLegalValue(t *testing.T) {
	type event struct {
		Day string `json:"day" jsonschema:"format=date"`
	}
	model := always(weights{`{"day":"25 June 2023"}`: 0.69, `{"day":"2562-06-25"}`: 0.01, `{"day":"2023-06-25"}`: 0.3})
	answer, err := decode.Ask[event](t.Context(), model, user("25 June 2023"))
	require.NoError(t, err)
	assert.Equal(t, "2023-06-25", answer.Value.Day)
	assert.InDelta(t, 0.3, answer.Confidence["/day"], 1e-4)

	answer, err = decode.Ask[event](t.Context(), model, user("25 June 2023"), decode.SearchBudget(0))
	require.NoError(t, err)
	assert.Equal(t, "2562-06-25", answer.Value.Day)
	assert.InDelta(t, 0.01, answer.Confidence["/day"], 1e-4)
}

func TestAskWritesNoNeedlessEscapes(t *testing.T) {
	// Like a real model, this one goes on from a character however that was spelled.
	for escaped, want := range map[string]string{
		`\u0031`: "1", `\u00e9`: "é", `\u4E2D`: "中", `\ud83d\ude00`: "😀", `\/`: "/", `\u000a`: `\n`, `\u0001`: `\u0001`, `\\u0031`: `\\u0031`,
	} {
		for _, lead := range []string{"", strings.Repeat("long ", 9)} {
			texts := weights{`"` + lead + want + `!"`: 0.01, `"` + lead + `other"`: 0.09}
			texts[`"`+lead+escaped+`!"`] += 0.9
			model := always(texts)
			sent := ""
			for partial, err := range decode.AskStream[string](t.Context(), model, user("One.")) {
				require.NoError(t, err, escaped)
				require.True(t, strings.HasPrefix(partial.Text, sent), "%s after %s", partial.Text, sent)
				sent = partial.Text
			}
			assert.Equal(t, `"`+lead+want+`!"`, sent)
		}
	}
}

func TestALabelIsChosenAsAWholeAndCorrected(t *testing.T) {
	const schema = `{"enum":["ab","ac","b"]}`
	ask := func(model decode.Model, opts ...decode.Option) decode.Answer[string] {
		answer, err := decode.Ask[string](t.Context(), model, user("The text."), append(opts, decode.Schema([]byte(schema)))...)
		require.NoError(t, err)
		return answer
	}
	seeing := weights{`"ab"`: 0.3, `"ac"`: 0.3, `"b"`: 0.4} // the best first letter is a
	model := reading("The text", seeing, weights{`"ab"`: 0.1, `"ac"`: 0.3, `"b"`: 0.6})
	assert.Equal(t, "b", ask(model, decode.Uncorrected()).Value)
	answer := ask(model)
	assert.Equal(t, "ab", answer.Value)
	assert.Less(t, ask(model).Steps, answer.Steps, "the blank prompts are paid for once")
}

func TestClassifyGivesEveryLabelsProbability(t *testing.T) {
	labels, texts := make([]string, 1000), weights{}
	for i := range labels {
		labels[i] = fmt.Sprint("n", i)
	}
	for i, weight := range map[int]float64{7: 0.5, 77: 0.3, 999: 0.2} {
		texts[`{"label": "`+labels[i]+`"}`] = weight
	}
	ranked, err := decode.Classify(t.Context(), always(texts), user("Which?"), labels, decode.Uncorrected(), decode.HideSchema())
	require.NoError(t, err)
	require.Len(t, ranked, 1000)
	for i, want := range []decode.Label{{Name: "n7", Probability: 0.5}, {Name: "n77", Probability: 0.3}, {Name: "n999", Probability: 0.2}} {
		assert.Equal(t, want.Name, ranked[i].Name)
		assert.InDelta(t, want.Probability, ranked[i].Probability, 1e-4)
	}

	ranked, err = decode.Classify(t.Context(), decodetest.Say(`{"label":"no"}`), user("Well?"), []string{"yes", "no", "not yet"},
		decode.Examples(decode.Example{Prompt: "Soon.", Output: "not yet"}))
	require.NoError(t, err)
	assert.Equal(t, "no", ranked[0].Name)

	_, err = decode.Classify(t.Context(), always(texts), user("Which?"), []string{"a", "a"})
	assert.ErrorContains(t, err, `"a" is repeated`)
	_, err = decode.Classify(t.Context(), always(texts), user("Which?"), labels, decode.MinConfidence(0.5))
	assert.ErrorContains(t, err, "MinConfidence")
}

// overhear returns the first prompt that Ask puts to a model.
func overhear(t *testing.T, prompt decode.Prompt, opts ...decode.Option) (heard string) {
	model := mixture(func(prompt string) weights {
		heard = cmp.Or(heard, prompt)
		return weights{"[1]": 1}
	})
	_, err := decode.Ask[[]int](t.Context(), model, prompt, append(opts, decode.Schema([]byte(`{"type":"array"}`)))...)
	require.NoError(t, err)
	return heard
}

func TestWhatAskShowsTheModel(t *testing.T) {
	const request = "Answer in JSON that follows this schema:\n{\"type\":\"array\"}\n\n"
	examples := decode.Examples(decode.Example{Prompt: "a", Output: []int{1, 2}}, decode.Example{Prompt: "b", Output: json.RawMessage("[ ]")})
	chat := decode.Chat(decode.Message{Role: decode.System, Content: "Count."}, decode.Message{Role: decode.User, Content: "c"})
	assert.Equal(t, "system: Count.\nuser: "+request+"Text: \"a\"\nassistant: [1, 2]\nuser: Text: \"b\"\nassistant: []\nuser: Text: \"c\"\n", overhear(t, chat, examples))
	assert.Equal(t, request+"Text: \"a\"\n\nJSON:\n[1, 2]\n\nText: \"b\"\n\nJSON:\n[]\n\nText: \"c\"\n\nJSON:\n", overhear(t, decode.Text("c"), examples))
	assert.Equal(t, "user: "+request+"Invent some.\n", overhear(t, user("Invent some.")))
	assert.Equal(t, "user: c\n", overhear(t, user("c"), decode.HideSchema()))
	assert.Equal(t, "user: "+request+"Text: \"the mail\"\n\nRead it.\n", overhear(t, user("Read it."), decode.Source("the mail")))
	assert.Equal(t, "user: "+request+"Read the mail.\n", overhear(t, user("Read the mail."), decode.Source("the mail")))
}

func TestAValidatorsErrorGoesBackToTheModel(t *testing.T) {
	errOdd := errors.New("it is odd")
	even := func(n int) error {
		if n%2 == 1 {
			return errOdd
		}
		return nil
	}
	answer, err := decode.Ask[int](t.Context(), reading("it is odd", weights{"4": 1}, weights{"3": 1}), user("A number."), decode.Validate(even, 1))
	require.NoError(t, err)
	assert.Equal(t, 4, answer.Value)

	calls := 0
	counted := func(n int) error { calls++; return even(n) }
	answer, err = decode.Ask[int](t.Context(), decodetest.Say("3"), user("A number."), decode.Validate(counted, 2))
	assert.ErrorIs(t, err, decode.ErrRejected)
	assert.ErrorIs(t, err, errOdd)
	assert.Zero(t, answer)
	assert.Equal(t, 3, calls)
}

type (
	shape  interface{ isShape() }
	circle struct{ Radius int }
	square struct{ Colour colour }
	colour string
)

func (circle) isShape() {}
func (square) isShape() {}

func TestUnionsAndEnumsOfTheMoment(t *testing.T) {
	answer, err := decode.Ask[[]shape](t.Context(), decodetest.Say(`[{"type":"square","Colour":"teal"},{"type":"circle","Radius":2}]`), user("Shapes."),
		decode.GrammarOptions(grammar.Union[shape](circle{}, square{}), grammar.Enum[colour]("red", "teal")),
		decode.Examples(decode.Example{Prompt: "One.", Output: []shape{circle{1}}}))
	require.NoError(t, err)
	assert.Equal(t, []shape{square{"teal"}, circle{2}}, answer.Value)
}

func TestANilGrammarIsPlainText(t *testing.T) {
	const text = "Any {text}, é\n"
	result, err := decode.Generate(t.Context(), decodetest.Say(text), user("Speak."), nil)
	require.NoError(t, err)
	assert.Equal(t, text, result.Text)
	answer, err := decode.Ask[string](t.Context(), decodetest.Say(text), user("Speak."), decode.WithGrammar(nil))
	require.NoError(t, err)
	assert.Equal(t, text, answer.Value)
}

func TestAskRefusesWhatItCannotDo(t *testing.T) {
	model := decodetest.Say("1")
	for want, opts := range map[string][]decode.Option{
		"least confidence is 2":   {decode.MinConfidence(2)},
		"search budget is -1":     {decode.SearchBudget(-1)},
		"func(int) error":         {decode.Validate(func(string) error { return nil }, 1)},
		"needs a string":          {decode.WithGrammar(nil)},
		"excludes Schema":         {decode.WithGrammar(nil), decode.Schema([]byte("{}"))},
		"example 1: grammar":      {decode.Examples(decode.Example{Prompt: "a", Output: "one"})},
		"temperature is -1":       {decode.Temperature(-1)},
		"which its schema allows": {decode.Schema([]byte(`{"const":"a"}`))},
	} {
		_, err := decode.Ask[int](t.Context(), model, user("A number."), opts...)
		assert.ErrorContains(t, err, want)
	}
	_, err := decode.Ask[int](t.Context(), nil, user("A number."))
	assert.ErrorContains(t, err, "nil")
	_, err = decode.Generate(t.Context(), model, user("A number."), nil, decode.Source("a"))
	assert.ErrorContains(t, err, "Source is for Ask")
}

func TestIntoKeepsToQuotations(t *testing.T) {
	got, err := decode.Into[trip](t.Context(), always(weights{`{"to":"Rome"}`: 0.9, `{"to":"Porto"}`: 0.1}), user("To Porto."))
	require.NoError(t, err)
	assert.Equal(t, trip{To: "Porto"}, got)
}

func TestAnOptionalObjectWithNothingStatedIsLeftOut(t *testing.T) {
	type order struct {
		Address *struct {
			Street string `json:"street" jsonschema:"quote"`
			City   string `json:"city" jsonschema:"quote"`
		} `json:"address,omitempty"`
		Trip *trip `json:"trip,omitempty"`
	}
	model := always(weights{
		`{"address": {"street": "Main Street"`: 0.3, `{"address": {"city": "Paris"`: 0.3, `{"trip": {}}`: 0.2, `{}`: 0.1,
		`{"address": {"street": "Silva"`: 1e-4, `{"address": {"city": "Maria"`: 1e-4,
	})
	answer, err := decode.Ask[order](t.Context(), model, user("Maria Silva called."))
	require.NoError(t, err)
	assert.Equal(t, `{}`, answer.Text)
}

func TestKeepUnstatedKeepsWhatIsInferred(t *testing.T) {
	type person struct {
		Age int `json:"age,omitempty"`
	}
	model := reading("thirty", weights{`{"age": 30}`: 0.9, `{"age": 1}`: 0.1}, weights{`{"age": 30}`: 0.5, `{"age": 1}`: 0.5})
	for want, opt := range map[int]decode.Option{0: nil, 30: decode.KeepUnstated()} {
		answer, err := decode.Ask[person](t.Context(), model, user("Tom is thirty."), opt)
		require.NoError(t, err)
		assert.Equal(t, want, answer.Value.Age)
	}
}

func TestAQuotationDoesNotStayInWhitespace(t *testing.T) {
	const indent = "\n            "
	for _, blank := range []string{" ", `\n`, "\u205f"} {
		model := &decodetest.Model{Pieces: []string{"\u205f"}, Script: func(_, written string) string {
			if rest, ok := strings.CutPrefix("{"+indent+`"to":"New`, written); ok && rest != "" {
				return rest
			} else if strings.Contains(written, "Y") {
				return `"}`[strings.Count(written, `k"`):]
			}
			return strings.TrimPrefix(blank, written[len(written)-1:]) + blank
		}}
		got, err := decode.Into[trip](t.Context(), model, user("New York"), decode.MaxTokens(100))
		require.NoError(t, err)
		assert.Equal(t, []string{"New", "York"}, strings.Fields(got.To))
	}
}

func TestARetryThatFailsTellsOfTheObjection(t *testing.T) {
	model, objection := decodetest.Say("12"), errors.New(strings.Repeat("too small ", 50))
	model.Context = 300
	_, err := decode.Ask[int](t.Context(), model, user("How many?"), decode.Validate(func(int) error { return objection }, 1))
	assert.ErrorIs(t, err, decode.ErrPromptTooLong)
	assert.ErrorIs(t, err, objection)
}
