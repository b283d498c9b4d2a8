package engines_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/engines/astro"
	"github.com/flangeway/flangeway/grammar"
)

func astroRegistry(t testing.TB) *engines.Registry {
	r, err := engines.New(astro.Sims()...)
	require.NoError(t, err)
	return r
}

func simThatReturns(result engines.Result, err error, params ...grammar.Param) engines.Sim {
	run := func(context.Context, engines.Args) (engines.Result, error) { return result, err }
	return engines.Sim{Name: "s", Ops: []engines.Op{{Name: "o", Params: params, Run: run}}}
}

func TestValidateFillsInDefaults(t *testing.T) {
	spec, err := astroRegistry(t).Validate(`{"z": 1100, "op": "redshift", "sim": "cosmology", "h0": 40}`)
	require.NoError(t, err)
	assert.Equal(t, engines.Spec{Sim: "cosmology", Op: "redshift", Args: engines.Args{"z": 1100, "h0": 40, "omega_m": 0.31}}, spec)
}

func TestValidateRefuses(t *testing.T) {
	const orbit, satellite = `{"sim":"orbit","op":"period"`, `{"sim":"satellite","op":"circular"`
	for spec, want := range map[string]string{
		`{"sim":`:                     "line 1, column 8",
		`[]`:                          `"sim" is missing`,
		`{"sim":"moon"}`:              `unknown sim "moon", expected none, orbit, satellite, star, black_hole, cosmology or sky`,
		`{"sim":"none","x":1}`:        "takes no op and no parameters",
		`{"sim":"orbit"}`:             `"op" is missing or not a string, expected period or hohmann`,
		`{"sim":"orbit","op":"fly"}`:  `unknown op "fly", expected period or hohmann`,
		orbit + `,"mass":1}`:          `unknown parameter "mass", expected a_au or star_msun`,
		orbit + `}`:                   "a_au is missing, expected a number from 0.001 to 1e+06",
		orbit + `,"a_au":0}`:          "a_au is 0, expected a number from 0.001 to 1e+06",
		orbit + `,"a_au":1000001}`:    "a_au is 1000001",
		orbit + `,"a_au":1e999}`:      "a_au is 1e999, which is not finite",
		orbit + `,"a_au":"1"}`:        "a_au has type string",
		orbit + `,"a_au":1,"a_au":2}`: `"a_au" is repeated`,
		satellite + `}`:               "expected one of altitude_km or period_min",
		satellite + `,"altitude_km":400,"period_min":90}`: "altitude_km and period_min exclude each other",
	} {
		_, err := astroRegistry(t).Run(t.Context(), spec)
		assert.ErrorIs(t, err, engines.ErrInvalid, spec)
		assert.ErrorContains(t, err, want, spec)
	}
}

func TestRunOfAMetaSimIsEmpty(t *testing.T) {
	result, err := astroRegistry(t).Run(t.Context(), `{"sim":"none"}`)
	require.NoError(t, err)
	assert.Empty(t, result)
}

func TestRunReportsAFailedOp(t *testing.T) {
	run := func(sim engines.Sim) error {
		r, err := engines.New(sim)
		require.NoError(t, err)
		_, err = r.Run(t.Context(), `{"sim":"s","op":"o"}`)
		return err
	}
	failure := errors.New("diverged")
	assert.ErrorIs(t, run(simThatReturns(nil, failure)), failure)
	assert.ErrorContains(t, run(simThatReturns(engines.Result{{Name: "x", Number: math.NaN()}}, nil)), "x is NaN")
}

func TestNewRefuses(t *testing.T) {
	meta, wrongExample, spacedExample := simThatReturns(nil, nil), simThatReturns(nil, nil), simThatReturns(nil, nil)
	meta.Meta = true
	wrongExample.Examples = []engines.Example{{Question: "why?", Spec: `{"sim":"t"}`}}
	spacedExample.Examples = []engines.Example{{Question: "how?", Spec: `{"sim": "s","op":"o"}`}}
	for want, sim := range map[string]engines.Sim{
		"it has no ops":            {Name: "s"},
		"no Run function":          {Name: "s", Ops: []engines.Op{{Name: "o"}}},
		`meta sim "s" has ops`:     meta,
		`example "why?"`:           wrongExample,
		`example "how?": grammar:`: spacedExample,
		"the name is reserved":     simThatReturns(nil, nil, grammar.Param{Name: "op"}),
	} {
		_, err := engines.New(sim)
		assert.ErrorContains(t, err, want)
	}
}

func TestRegistryKeepsItsOwnCopy(t *testing.T) {
	limit := 5.0
	r, err := engines.New(simThatReturns(nil, nil, grammar.Param{Name: "x", Max: &limit}))
	require.NoError(t, err)
	limit = 9
	*r.Catalog().Sims[0].Ops[0].Params[0].Max = 9
	_, err = r.Validate(`{"sim":"s","op":"o","x":7}`)
	assert.ErrorContains(t, err, "at most 5")
}

func TestPromptText(t *testing.T) {
	r := astroRegistry(t)
	assert.Contains(t, r.Instructions(), "\nsky resolution(aperture_mm, wavelength_nm): angular resolution")
	assert.Contains(t, r.Instructions(), "\nnone: any other question")
	assert.Len(t, r.Examples(), 11, "one for each op, and one for none")
}

func TestExamplesForEndsWithTheClosestOp(t *testing.T) {
	run := func(context.Context, engines.Args) (engines.Result, error) { return nil, nil }
	const boil, bake, none = `{"sim":"cook","op":"boil"}`, `{"sim":"cook","op":"bake"}`, `{"sim":"none"}`
	r, err := engines.New(
		engines.Sim{
			Name: "cook",
			Ops:  []engines.Op{{Name: "boil", Description: "simmering", Run: run}, {Name: "bake", Run: run}, {Name: "fry", Run: run}},
			Examples: []engines.Example{
				{Question: "Heat 2 litres", Spec: boil}, {Question: "Bread at 220 degrees", Spec: bake},
				{Question: "Soup, 1 litre", Spec: boil}, {Question: "Cake at 180 degrees", Spec: bake},
			},
		},
		engines.Sim{Name: "none", Meta: true, Examples: []engines.Example{{Question: "Hello", Spec: none}, {Question: "Why?", Spec: none}}})
	require.NoError(t, err)

	for question, last := range map[string]string{
		"CAKES for 4":    "Cake at 180 degrees",
		"1.5e2degrees":   "Cake at 180 degrees",
		"Simmer 3 eggs":  "Soup, 1 litre",
		"What is 6 by 7": "Why?",
		"":               "Why?",
		"\xff¿Qué? 🌌":    "Why?",
	} {
		examples := r.ExamplesFor(question)
		require.Len(t, examples, 4, question)
		assert.Equal(t, r.Examples(), examples[:3], question)
		assert.Equal(t, last, examples[3].Question, question)
	}
}

func TestExamplesForEndsWithThoseThatGiveTheSameNumbers(t *testing.T) {
	example := func(question, args string) engines.Example {
		return engines.Example{Question: question, Spec: `{"sim":"s","op":"o",` + args + `}`}
	}
	sim := simThatReturns(nil, nil, grammar.Param{Name: "grams", Required: true}, grammar.Param{Name: "minutes", Default: new(30.0)})
	sim.Examples = []engines.Example{
		example("Bake 1,500 g", `"grams":1500`),
		example("Bake 200 g for 10 min", `"grams":200,"minutes":10`),
		example("Bake 2 kg", `"grams":2000`),
		example("Roast 3e2 g", `"grams":300`),
		example("For 45 min, roast 900 g", `"minutes":45,"grams":900`),
		example("Roast 0.4 kg", `"grams":400`),
	}
	r, err := engines.New(sim)
	require.NoError(t, err)

	for question, last := range map[string]int{
		"Bake 70g":                  3,
		"Bake 2,250.5 g in oven B2": 3,
		"Bake 70 g for 5 min":       4,
		"Bake 7 kg":                 5,
	} {
		assert.Equal(t, append(sim.Examples[:3:3], sim.Examples[last]), r.ExamplesFor(question), question)
	}
}

func TestExamplesForWithoutExamples(t *testing.T) {
	r, err := engines.New(simThatReturns(nil, nil))
	require.NoError(t, err)
	assert.Empty(t, r.ExamplesFor("why?"))
}

func TestEveryStrictSpecPassesValidation(t *testing.T) {
	awkward, err := engines.New(simThatReturns(nil, nil,
		grammar.Param{Name: "free"},
		grammar.Param{Name: "tiny", Min: new(1e-120), Max: new(3e-20), Required: true},
		grammar.Param{Name: "huge", Max: new(-1.5e200), OneOf: "g"},
		grammar.Param{Name: "hug", Min: new(0.1), Max: new(0.1), OneOf: "g"}))
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 0))
	for _, r := range []*engines.Registry{astroRegistry(t), awkward} {
		g, err := r.Grammar(grammar.Strict())
		require.NoError(t, err)
		for range 500 {
			var spec []byte
			for s := g.Start(); !s.Done(); {
				order := random.Perm(128)
				i := slices.IndexFunc(order, func(b int) bool { return s.Step(byte(b)) })
				require.GreaterOrEqual(t, i, 0, "dead end after %s", spec)
				spec = append(spec, byte(order[i]))
			}
			_, err := r.Validate(string(spec))
			require.NoError(t, err, "%s", spec)
		}
	}
}
