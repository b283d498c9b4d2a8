package grammar_test

import (
	"fmt"
	"math/big"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

var plainNumber = regexp.MustCompile(`^-?(0|[1-9][0-9]{0,11})(\.[0-9]{1,12})?$`)

func FuzzRangesAgreeWithRationals(f *testing.F) {
	f.Add("-0.5", "100.5", "0.25", "99.750")
	f.Add("3", "4", "5", "-0")
	f.Fuzz(func(t *testing.T, least, limit, step, text string) {
		number := func(text string) *big.Rat {
			if !plainNumber.MatchString(text) {
				t.Skip()
			}
			r, _ := new(big.Rat).SetString(text)
			return r
		}
		lo, hi, unit, x := number(least), number(limit), number(step), number(text)
		if unit.Sign() <= 0 {
			t.Skip()
		}
		want := lo.Cmp(x) <= 0 && x.Cmp(hi) < 0 && new(big.Rat).Quo(x, unit).IsInt()

		g, err := grammar.JSONSchema(fmt.Appendf(nil, `{"type":"number","minimum":%s,"exclusiveMaximum":%s,"multipleOf":%s}`, least, limit, step))
		if err != nil {
			require.ErrorIs(t, err, grammar.ErrUnsatisfiable)
			require.False(t, want)
			return
		}
		require.Equal(t, want, g.IsComplete(text))
	})
}
