package astro_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/engines/astro"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func registry(t *testing.T) *engines.Registry {
	r, err := engines.New(astro.Sims()...)
	require.NoError(t, err)
	return r
}

func TestCatalogEqualsTheFile(t *testing.T) {
	want, err := grammar.ParseCatalog(fixture.Catalog)
	require.NoError(t, err)
	assert.Equal(t, want, registry(t).Catalog())
}

// The reference values were computed with astropy 8.0.3.
func TestResultsMatchAstropy(t *testing.T) {
	f, err := os.Open("testdata/astro-values.jsonl")
	require.NoError(t, err)
	defer f.Close()
	r, count := registry(t), 0
	for d := json.NewDecoder(f); d.More(); count++ {
		var want struct {
			Spec   json.RawMessage
			Values map[string]float64
		}
		require.NoError(t, d.Decode(&want))
		result, err := r.Run(t.Context(), string(want.Spec))
		require.NoError(t, err)
		require.Len(t, result, len(want.Values))
		for _, v := range result {
			assert.InEpsilon(t, want.Values[v.Name], v.Number, 1e-5, "%s of %s", v.Name, want.Spec)
			assert.NotEmpty(t, v.Unit)
		}
	}
	assert.Equal(t, 20, count)
}

// A universe of matter alone has closed forms, which test the integrals at both
// ends of the range.
func TestRedshiftMatchesEinsteinDeSitter(t *testing.T) {
	const hubbleGyr, hubbleMpc = 977.79222 / 70, 299792.458 / 70
	for _, z := range []float64{1e-12, 0.3, 1100} {
		result, err := registry(t).Run(t.Context(), fmt.Sprintf(`{"sim":"cosmology","op":"redshift","z":%v,"h0":70,"omega_m":1}`, z))
		require.NoError(t, err)
		assert.InEpsilon(t, -2.0/3*hubbleGyr*math.Expm1(-1.5*math.Log1p(z)), result[1].Number, 1e-6)
		assert.InEpsilon(t, -2*hubbleMpc*math.Expm1(-0.5*math.Log1p(z)), result[2].Number, 1e-6)
	}
}

func TestEveryCornerOfTheRangesHasAResult(t *testing.T) {
	r, ops := registry(t), 0
	for _, sim := range r.Catalog().Sims {
		for _, op := range sim.Ops {
			specs := []string{fmt.Sprintf(`{"sim":%q,"op":%q`, sim.Name, op.Name)}
			for _, p := range op.Params {
				for _, spec := range specs {
					for _, x := range []float64{*p.Min, *p.Min + 1e-9, *p.Max} {
						specs = append(specs, fmt.Sprintf(`%s,%q:%v`, spec, p.Name, x))
					}
				}
			}
			ran := 0
			for _, spec := range specs {
				if _, err := r.Validate(spec + "}"); err == nil {
					_, err := r.Run(t.Context(), spec+"}")
					assert.NoError(t, err)
					ran++
				}
			}
			assert.GreaterOrEqual(t, ran, 6, op.Name)
			ops++
		}
	}
	assert.GreaterOrEqual(t, ops, 10)
}
