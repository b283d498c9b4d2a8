package grammar_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func astroSpec(t testing.TB, opts ...grammar.Option) *grammar.Grammar {
	catalog, err := grammar.ParseCatalog(fixture.Catalog)
	require.NoError(t, err)
	return spec(t, catalog, opts...)
}

func spec(t testing.TB, c grammar.Catalog, opts ...grammar.Option) *grammar.Grammar {
	g, err := grammar.Spec(c, opts...)
	require.NoError(t, err)
	return g
}

// oneOp is a catalog whose specs start with oneOpHead.
func oneOp(params ...grammar.Param) grammar.Catalog {
	return grammar.Catalog{Sims: []grammar.Sim{{Name: "s", Ops: []grammar.Op{{Name: "o", Params: params}}}}}
}

const oneOpHead = `{"sim":"s","op":"o"`

func readLines[T any](t testing.TB, path string) []T {
	f, err := os.Open(path)
	require.NoError(t, err)
	defer f.Close()
	var lines []T
	for d := json.NewDecoder(f); d.More(); {
		var line T
		require.NoError(t, d.Decode(&line))
		lines = append(lines, line)
	}
	return lines
}

func TestSpecAgreesWithRecordedStates(t *testing.T) {
	g := astroSpec(t)
	cases := readLines[struct{ Text, Status string }](t, "testdata/spec-states.jsonl")
	require.Len(t, cases, 4000)
	for _, c := range cases {
		assert.Equal(t, c.Status, g.Status(c.Text).String(), c.Text)
		assert.Equal(t, c.Status != "invalid", g.IsPrefix(c.Text), c.Text)
		assert.Equal(t, c.Status == "complete", g.IsComplete(c.Text), c.Text)
		assert.Equal(t, c.Status == "complete", g.Check(c.Text) == nil, c.Text)
	}
}

func TestSpecNumbers(t *testing.T) {
	g := spec(t, oneOp(grammar.Param{Name: "x"}))
	for _, number := range []string{"0}", "-0}", "0.0e-0}", "1e007}", "123456789012}", "-12345678901}", "1e999}"} {
		assert.Equal(t, grammar.Complete, g.Status(oneOpHead+`,"x":`+number), number)
	}
	for _, number := range []string{"-", "1234567890.", "1234567890e", "123456789e-", "123456789012"} {
		assert.Equal(t, grammar.Prefix, g.Status(oneOpHead+`,"x":`+number), number)
	}
	for _, number := range []string{"}", "01", "-01", "+1", "1E", "1e+", ".5", "1.}", "1.e", "1e1.", "--", "1,",
		"12345678901.", "12345678901e", "1234567890e-", "1234567890123"} {
		assert.Equal(t, grammar.Invalid, g.Status(oneOpHead+`,"x":`+number), number)
	}
}

func TestSpecNamesThatStartAlike(t *testing.T) {
	g := spec(t, oneOp(grammar.Param{Name: "a"}, grammar.Param{Name: "ab"}, grammar.Param{Name: "é"}))
	for rest, want := range map[string]grammar.Status{
		`,"a":1,"a`:            grammar.Prefix,
		`,"a":1,"a"`:           grammar.Invalid,
		`,"ab":1,"ab`:          grammar.Invalid,
		`,"ab":1,"a":2,"a`:     grammar.Invalid,
		",\"\xc3":              grammar.Prefix,
		`,"é":1,"a":2,"ab":3}`: grammar.Complete,
		`,"é":1,"a":2,"ab":3,`: grammar.Invalid,
	} {
		assert.Equal(t, want, g.Status(oneOpHead+rest), rest)
	}
}

func wideSpec(t testing.TB, n int) (g *grammar.Grammar, all string) {
	params := make([]grammar.Param, n)
	all = oneOpHead
	for i := range params {
		params[i].Name = fmt.Sprint("p", i)
		all += fmt.Sprintf(`,"p%d":%d`, n-1-i, i)
	}
	return spec(t, oneOp(params...)), all
}

func TestSpecWithMoreThan64Parameters(t *testing.T) {
	g, all := wideSpec(t, 300)
	assert.Equal(t, grammar.Complete, g.Status(all+"}"))
	assert.Equal(t, grammar.Invalid, g.Status(all+","))
	assert.Equal(t, grammar.Invalid, g.Status(oneOpHead+`,"p299":1,"p299`))
	assert.Equal(t, grammar.Prefix, g.Status(oneOpHead+`,"p64":1,"p0":1,"p128`))
}

func TestSpecStepDoesNotAllocate(t *testing.T) {
	g, all := wideSpec(t, 300)
	states := []*grammar.State{g.Start(), g.Start().Clone()}
	allocs := testing.AllocsPerRun(1, func() {
		states[0].Feed(all)
		states = states[1:]
	})
	assert.Zero(t, allocs)
}

func TestStateClone(t *testing.T) {
	s := astroSpec(t).Start()
	s.Feed(`{"sim":"cosmology","op":"age"`)
	clone := s.Clone()
	const rest = `,"h0":70}`
	assert.Equal(t, len(rest), s.Feed(rest))
	assert.True(t, s.Done())
	assert.Equal(t, grammar.Prefix, clone.Status())
	assert.Equal(t, len(rest), clone.Feed(rest))
}

func TestCheckExplains(t *testing.T) {
	g := astroSpec(t)
	for text, want := range map[string]string{
		`{"sim":"sx`:                             "grammar: found \"x\" at byte 9, expected `atellite\",\"op\":\"circular\"`, `tar\",\"op\":\"blackbody\"`, `tar\",\"op\":\"distance\"` or `ky\",\"op\":\"resolution\"`",
		`{"sim":"none"`:                          `grammar: the text ends at byte 13, expected '}'`,
		`{"sim":"none"}é`:                        `grammar: found "é" at byte 14, expected the end of the text`,
		`{"sim":"cosmology","op":"age","h0":7.}`: `grammar: found "}" at byte 37 (/h0), expected a digit`,
	} {
		assert.EqualError(t, g.Check(text), want)
	}
}

func TestZeroGrammarAllowsNothing(t *testing.T) {
	for _, g := range []*grammar.Grammar{nil, {}} {
		assert.Equal(t, grammar.Invalid, g.Status(""))
		assert.False(t, g.Start().Clone().Step('{'))
		assert.Error(t, g.Check("{}"))
		assert.Nil(t, g.Schema())
	}
}

func TestStrictSpec(t *testing.T) {
	g := astroSpec(t, grammar.Strict())
	const horizon, satellite = `{"sim":"black_hole","op":"horizon"`, `{"sim":"satellite","op":"circular"`
	for text, want := range map[string]grammar.Status{
		horizon + `,"spin":0.998,"mass_msun":1e-9}`: grammar.Complete,
		horizon + `,"mass_msun":4.3e6}`:             grammar.Complete,
		horizon + `,"spin":0.5}`:                    grammar.Invalid,
		horizon + `,"spin":0.9981`:                  grammar.Invalid,
		horizon + `,"spin":7`:                       grammar.Invalid, // and not kept alive as 7e-1
		horizon + `,"mass_msun":0,`:                 grammar.Invalid,
		horizon + `,"mass_msun":2e12`:               grammar.Invalid,
		satellite + `,"period_min":8`:               grammar.Prefix,
		satellite + `,"period_min":8}`:              grammar.Invalid,
		satellite + `,"period_min":90,`:             grammar.Invalid,
		satellite + `}`:                             grammar.Invalid,
		`{"sim":"cosmology","op":"age"}`:            grammar.Complete,
	} {
		assert.Equal(t, want, g.Status(text), text)
	}
}

func TestStrictRangesFarFromOne(t *testing.T) {
	within := func(lo, hi float64) grammar.Catalog { return oneOp(grammar.Param{Name: "x", Min: &lo, Max: &hi}) }
	assert.True(t, spec(t, within(1e-30, 1e-20), grammar.Strict()).IsComplete(oneOpHead+`,"x":6.6e-27}`))
	assert.True(t, spec(t, within(1e100, 2e100), grammar.Strict()).IsComplete(oneOpHead+`,"x":1.5e100}`))
	assert.False(t, spec(t, oneOp(grammar.Param{Name: "x"}), grammar.Strict()).IsPrefix(oneOpHead+`,"x":1e999`))

	_, err := grammar.Spec(within(0.1234567890123, 0.1234567890124), grammar.Strict())
	assert.ErrorIs(t, err, grammar.ErrUnsatisfiable)
	assert.ErrorContains(t, err, `parameter "x"`)
}
