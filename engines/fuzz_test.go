package engines_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/grammar"
)

// The strict grammar refuses some valid numbers that have an exponent.
var exponent = regexp.MustCompile(`:[-\d.]+e`)

func FuzzValidateAgreesWithTheStrictGrammar(f *testing.F) {
	r := astroRegistry(f)
	lax, err := r.Grammar()
	require.NoError(f, err)
	strict, err := r.Grammar(grammar.Strict())
	require.NoError(f, err)
	assert.GreaterOrEqual(f, len(r.Examples()), 10)
	for _, e := range r.Examples() {
		f.Add(e.Spec)
	}
	f.Add(`{"sim":"star","op":"distance","modulus":-5.0,"parallax_mas":1e3}`)
	f.Add(` {"op": "\u0061ge", "h0": 4E+1, "sim": "cosmology"}`)
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := r.Validate(text)
		if strict.IsComplete(text) || lax.IsComplete(text) && !exponent.MatchString(text) {
			require.Equal(t, strict.IsComplete(text), err == nil, "%v", err)
		}
		if err != nil {
			require.ErrorIs(t, err, engines.ErrInvalid)
			return
		}
		var written map[string]any
		require.NoError(t, json.Unmarshal([]byte(text), &written))
		read := map[string]any{"sim": spec.Sim, "op": spec.Op}
		for name, number := range spec.Args {
			read[name] = number
		}
		assert.Subset(t, read, written)
		_, err = r.Run(t.Context(), text)
		assert.NoError(t, err, "every astronomy engine has a finite result for a valid spec")
	})
}
