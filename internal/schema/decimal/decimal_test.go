package decimal

import (
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func rat(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

// randomSet returns a set with its naive twin.
func randomSet(r *rand.Rand, depth int) (*Set, func(*big.Rat) bool) {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	text, open := pick("0", "1", "-1", "7", "9.5", "10", "99", "-12.5", "0.05", "250", "1e3", "-0.3", "3e-4", "2e7"), r.IntN(2) == 0
	x := rat(text)
	switch n := r.IntN(4 + 5*depth); n {
	case 0:
		return AtLeast(Parse(text), open), func(y *big.Rat) bool { return y.Cmp(x) > 0 || !open && y.Cmp(x) == 0 }
	case 1:
		return AtMost(Parse(text), open), func(y *big.Rat) bool { return y.Cmp(x) < 0 || !open && y.Cmp(x) == 0 }
	case 2:
		step := pick("1", "1", "2", "7", "0.25", "0.1", "100", "1.5")
		return MultiplesOf(Parse(step)), func(y *big.Rat) bool { return new(big.Rat).Quo(y, rat(step)).IsInt() }
	case 3:
		return Of([]Decimal{Parse(text), One}), func(y *big.Rat) bool { return y.Cmp(x) == 0 || y.Cmp(rat("1")) == 0 }
	}
	a, inA := randomSet(r, depth-1)
	b, inB := randomSet(r, depth-1)
	if r.IntN(3) > 0 {
		return a.Intersect(b), func(y *big.Rat) bool { return inA(y) && inB(y) }
	}
	parts := b.Complement()
	part := parts[r.IntN(len(parts))]
	return a.Intersect(part), func(y *big.Rat) bool { return inA(y) && !inB(y) && part.Has(Parse(y.FloatString(120))) }
}

// numerals are all the starts of numbers of up to 4 characters, each after its prefixes.
var numerals = func() []string {
	texts, parts := []string{""}, []Part{Nothing}
	for i := 0; len(texts[i]) < 4; i++ {
		for _, b := range []byte("-0123456789.e") {
			if part, ok := parts[i].Step(b); ok {
				texts, parts = append(texts, texts[i]+string(b)), append(parts, part)
			}
		}
	}
	return texts
}()

// goesOn reports whether a text that sp allows can take more, byte by byte.
func goesOn(sp *Spelling, text, more string) bool {
	for i := range len(more) {
		if !sp.Starts([]byte(text+more[:i+1]), nil) {
			return false
		}
	}
	return true
}

func TestShortSpellingsEqualTheirEnumeration(t *testing.T) {
	t.Parallel()
	values := map[string]*big.Rat{} // of the numerals that are complete
	for _, text := range numerals {
		if split([]byte(text)).last.IsDigit() {
			values[text] = rat(text)
		}
	}
	r, numbers := rand.New(rand.NewPCG(1, 0)), 0
	for range 60 {
		set, has := randomSet(r, 2)
		alive := map[string]bool{}
		mark := func(withExponent bool, mantissaOK func(string) bool) {
			for _, text := range numerals {
				mantissa, _, hasExponent := strings.Cut(text, "e")
				if hasExponent == withExponent && values[text] != nil && mantissaOK(mantissa) && has(values[text]) {
					for i := range len(text) + 1 {
						alive[text[:i]] = true
					}
				}
			}
		}
		mark(false, func(string) bool { return true })
		rescue, plain := len(alive) == 0, maps.Clone(alive)
		mark(true, func(mantissa string) bool { return rescue || plain[mantissa] })

		sp := set.Spell(Style{Length: 4})
		require.Equal(t, alive[""], sp != nil, "%+v", set)
		for _, text := range numerals[1:] {
			// The text without its last byte came earlier, so sp is known to agree with alive there.
			last := len(text) - 1
			allowed := alive[text[:last]] && goesOn(sp, text[:last], text[last:])
			// An assertion costs more than the comparison, so only a difference reaches one.
			if alive[text] != allowed {
				require.Failf(t, "wrong start", "%q in %+v: want %t", text, set, alive[text])
			}
			if !alive[text] || values[text] == nil {
				continue
			}
			numbers++
			if want := has(values[text]); want != sp.Ends([]byte(text)) {
				require.Failf(t, "wrong end", "%q in %+v: want %t", text, set, want)
			}
		}
	}
	assert.Greater(t, numbers, 190_000)
}

func TestLongSpellingsNeverGetStuck(t *testing.T) {
	t.Parallel()
	r, ended := rand.New(rand.NewPCG(2, 0)), 0
	for range 400 {
		set, has := randomSet(r, 2)
		sp := set.Spell(Style{})
		require.Equal(t, sp == nil, set.IsEmpty())
		// A favourite digit drives the text into the caps.
		text, part, favourite := "", Nothing, "0099157"[r.IntN(7)]
		for sp != nil {
			var next []byte
			for _, b := range []byte("-+0123456789.e") {
				if _, ok := part.Step(b); ok && sp.Starts([]byte(text+string(b)), nil) {
					next = append(next, b)
				}
			}
			if part.IsDigit() {
				require.Equal(t, part < E && has(rat(text)) || part >= E && set.Has(Parse(text)), sp.Ends([]byte(text)), text)
				if count, exact := sp.Digits([]byte(text)); count > 0 || exact {
					digit := string('0' + rune(r.IntN(10)))
					require.True(t, goesOn(sp, text, strings.Repeat(digit, count)), text)
					require.False(t, exact && part != Zero && goesOn(sp, text, strings.Repeat(digit, count+1)), text)
				}
			}
			if next == nil {
				require.True(t, part.IsDigit() && sp.Ends([]byte(text)), "stuck after %s in %+v", text, set)
				ended++
				break
			}
			b := next[r.IntN(len(next))]
			if len(text) > 2 && slices.Contains(next, favourite) {
				b = favourite
			}
			text += string(b)
			part, _ = part.Step(b)
		}
	}
	assert.Greater(t, ended, 250)
}

func TestString(t *testing.T) {
	for text, want := range map[string]string{"-0.0": "0", "12e1": "120", "1.50": "1.5", "1e-4": "0.0001", "-1e-5": "-1e-05", "15e15": "1.5e+16"} {
		assert.Equal(t, want, Parse(text).String())
	}
}
