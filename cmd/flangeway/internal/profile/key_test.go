package profile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/profile"
	"github.com/flangeway/flangeway/grammar"
)

type mark struct{ valid, right bool }

var invalid, wrong, right = mark{}, mark{valid: true}, mark{true, true}

func assertMarks(t *testing.T, key profile.Key, marks map[string]mark) {
	assert.NoError(t, key.Check())
	for text, want := range marks {
		var got mark
		got.valid, got.right = key.Judge(text)
		assert.Equal(t, want, got, text)
	}
}

func TestJSONIsComparedByValue(t *testing.T) {
	g, err := grammar.JSONSchema([]byte(`{"type":"object","properties":{"s":{"enum":["é","e"]}}}`))
	require.NoError(t, err)
	assertMarks(t, profile.Key{Grammar: g, JSON: true, Expected: `{"s": "\u00e9", "n": [9007199254740993, 0.5]}`}, map[string]mark{
		`{"s":"é","n":[9007199254740993,0.5]}`:               right,
		" {\"n\": [9007199254740993.0, 5e-1],\"s\":\"é\"}\n": right,
		`{"s":"é","n":[9007199254740992,0.5]}`:               wrong,
		`{"s":"é","n":[0.5,9007199254740993]}`:               wrong,
		`{"s":"é","n":[9007199254740993,"0.5"]}`:             wrong,
		`{"s":"e","n":[9007199254740993,0.5]}`:               wrong,
		`{"s":"é","m":[9007199254740993,0.5]}`:               wrong,
		`{"s":"\u00e9","n":[9007199254740993,0.5]}`:          right,
		`{"s":"é"}`:                wrong,
		`{"s":"é"} Anything else?`: invalid,
		``:                         invalid,
	})
	assert.ErrorContains(t, profile.Key{Grammar: g, JSON: true, Expected: `{"s":"x"}`}.Check(), "/s: found 'x', expected")
}

func TestSpecsAreComparedWithTheirDefaults(t *testing.T) {
	catalog, err := grammar.ParseCatalog([]byte(`{"meta":["none"],"sims":{"s":{"o":[{"name":"x","default":0.3},{"name":"y","default":2},{"name":"z"}]}}}`))
	require.NoError(t, err)
	g, err := grammar.Spec(catalog)
	require.NoError(t, err)
	assertMarks(t, profile.Key{Grammar: g, JSON: true, Catalog: catalog, Expected: `{"op": "o", "y": 2, "sim": "s"}`}, map[string]mark{
		`{"sim":"s","op":"o"}`:          right,
		`{"sim":"s","op":"o","x":0.30}`: right,
		`{"sim":"s","op":"o","x":2}`:    wrong,
		`{"sim":"s","op":"o","z":0}`:    wrong,
		`{"sim":"none"}`:                wrong,
		`{"sim": "s","op":"o"}`:         invalid,
	})
}

func TestOtherTextIsComparedAsText(t *testing.T) {
	g, err := grammar.Regexp(`[0-9.]+`)
	require.NoError(t, err)
	assertMarks(t, profile.Key{Grammar: g, Expected: "1"}, map[string]mark{"1": right, "1.0": wrong, " 1": invalid})
}
