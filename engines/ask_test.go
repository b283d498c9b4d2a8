package engines_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/engines/astro"
)

func TestAskDoubtsTheNumbersThatTheQuestionDoesNotGive(t *testing.T) {
	registry, err := engines.New(astro.Sims()...)
	require.NoError(t, err)
	for _, c := range []struct{ question, mass, doubt string }{
		{"A hole of 2.5 million suns?", "2.5", "mass_msun is 2.5, but the question says 2.5 million"},
		{"A hole of 2.5 million suns?", "2.5e6", ""},
		{"A hole of Four Hundred Thousand suns?", "400000", ""},
		{"A hole of a billion suns?", "1e9", ""},
		{"A hole of 4 x 10^6 suns?", "4", "mass_msun is 4, but the question says 4 x 10^6"},
		{"A hole of 10^6 suns?", "1000000", ""},
		{"A 1,200-sun hole?", "1200", ""},
		{"How large is a black hole?", "10", "mass_msun is 10, which the question does not give"},
		{"How large is M87?", "87", "mass_msun is 87, which the question does not give"},
		{"A hole of 1e999 suns?", "10", "mass_msun is 10, which the question does not give"},
	} {
		spec := `{"sim":"black_hole","op":"horizon","mass_msun":` + c.mass + "}"
		answer, err := registry.Ask(t.Context(), decodetest.Say(spec), c.question)
		require.NoError(t, err)
		assert.Equal(t, "["+c.doubt+"]", fmt.Sprint(answer.Doubts), c.question)
		assert.Equal(t, spec, answer.Generation.Text)
		assert.NotEmpty(t, answer.Result)
		assert.InDeltaMapValues(t, map[string]float64{"/sim": 1, "/op": 1, "/mass_msun": 1}, answer.Confidence, 1e-6)
	}
}
