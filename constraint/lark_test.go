package constraint_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

// larkVocabulary has all bytes, and tokens that cross from one of randomLark's terminals into others.
func larkVocabulary(t testing.TB) *constraint.Vocabulary {
	r := fixture.NewRandom(3)
	var pieces []string
	for b := range 256 {
		pieces = append(pieces, string([]byte{byte(b)}))
	}
	for len(pieces) < 900 {
		var piece string
		for range 2 + r.IntN(3)*r.IntN(3)*r.IntN(6) {
			piece += r.Pick([]string{"a", "a", "b", "b", "1", " ", "é", "÷", "-", "(", ")", "\xc3"})
		}
		if !slices.Contains(pieces, piece) {
			pieces = append(pieces, piece)
		}
	}
	return vocabulary(t, pieces)
}

func randomLark(r fixture.Random) string {
	terminals := []string{
		`"a"`, `"ba"`, `"é"`, `"÷"`, `"-"`, `/[ab]+/`, `/\w+/`, `/[aé]{1,20}/`, `/1+(-1+)?/`, `/[b1÷]*/`, `/(a{1,3}b?){2,30}/`,
		`A`, `S`, `lazy`, `stop`, `p::0`, `x`, `x`,
	}
	terminals = append(terminals, [][]string{
		{`%json {"type": "integer"}`}, {`/a+(?!b)/`, `/[ab](?=1|-a)/`}, {`/\bb+\b/`, `/(?<!a1)[ a]/`, `/(?<=b)a/`}, nil,
	}[r.IntN(4)]...)
	some := func() string {
		return r.Pick(terminals) + r.Pick([]string{"", "", "?", "*", "~2"}) + " " + r.Pick(terminals)
	}
	return fmt.Sprintf(`start: x %s | %s
		x: %s | "(" x ")" | /[ab]+/
		A: (/[ab]+/ & ~"ab") "1"?
		S: %%regex {"substring_chunks": ["ab", "é", "1", "a"]}
		lazy[lazy]: /.*/ "b1"
		stop[stop="b"]: /[ab ]*/
		p::_: "a" p::set_bit(0) %%if bit_clear(0) | /1+/ p::set_bit(1) %%if bit_clear(1) | "" %%if is_ones([0:2])
		%s`, some(), some(), some(), r.Pick([]string{`%ignore " "`, `%ignore / +|-/`, ""}))
}

// checkRandomLark compares the masks of a walk with the oracle, and finishes the text after each token.
func checkRandomLark(t *testing.T, v *constraint.Vocabulary, seed uint64) (masks int) {
	r := fixture.NewRandom(seed)
	source := randomLark(r)
	g, err := grammar.Lark(source)
	if errors.Is(err, grammar.ErrUnsatisfiable) {
		return 0
	}
	require.NoError(t, err, source)
	m, text, mask := start(t, g, v), "", v.NewMask()
	for ; masks < 8 && !m.Done(); masks++ {
		want := fixture.NaiveMask(g, v, text)
		require.NoError(t, m.Fill(mask), "%q under %s", text, source)
		require.True(t, slices.Equal(want, slices.Collect(mask.All)), "%q under %s", text, source)

		w := machine.Writer{State: machine.Of(g).Machine.Start(), Room: 200, Tokens: func(text string) int { return len(text) }}
		machine.Feed(w.State, text)
		require.True(t, w.WriteOut(), "%q and %q under %s", text, w.Text, source)

		token := want[len(want)-1-r.IntN(1+r.IntN(len(want)))]
		require.NoError(t, m.Accept(token))
		text += string(v.Piece(token))
	}
	return masks
}

func TestLarkMasksEqualTheOracle(t *testing.T) {
	t.Parallel()
	v := larkVocabulary(t)
	masks := 0
	for seed := range uint64(200) {
		masks += checkRandomLark(t, v, seed)
	}
	assert.Greater(t, masks, 800)
}

func FuzzLarkMasksEqualTheOracle(f *testing.F) {
	v := larkVocabulary(f)
	f.Add(uint64(1) << 40)
	f.Fuzz(func(t *testing.T, seed uint64) { checkRandomLark(t, v, seed) })
}

func TestMaxTokensEndsEachRuleByItself(t *testing.T) {
	v := vocabulary(t, []string{"a", "aa", "1", ";", "a;", ";a", "\xc3", "\xa9"})
	for _, c := range []struct{ source, tokens, allowed string }{
		{"start: a \";\"\na[max_tokens=2]: /a+/", "aa", "a aa ; a;"},
		{"start: a \";\"\na[max_tokens=2]: /a+/", "aa aa", ";"},
		{"start: a b \";\"\na[max_tokens=2]: /a+/\nb[max_tokens=2]: /1+/", "a a 1", "1 ;"},
		{"start: a b \";\"\na[max_tokens=2]: /a+/\nb[max_tokens=2]: /1+/", "a a 1 1", ";"},
		{"start: a (\";\" a)*\na[max_tokens=2]: /a+/", "a ;a a", "a aa ; a; ;a"},
		{"start: a \"1\"\na[max_tokens=1, suffix=\";\"]: /.*/", "aa", ";"},
		{"start: a \"1\"\na[max_tokens=1, suffix=\";\"]: /.*/", "\xc3 \xa9", ";"},
		{"start[max_tokens=1]: /a{3,}/", "aa", "a"},
		{"start[max_tokens=1]: /[éè]+a|êaa/", "\xc3 \xa9", "a"},
	} {
		g, err := grammar.Lark(c.source)
		require.NoError(t, err)
		m, mask := start(t, g, v), v.NewMask()
		for piece := range strings.SplitSeq(c.tokens, " ") {
			token := 0
			for string(v.Piece(token)) != piece {
				token++
			}
			require.NoError(t, m.Accept(token), c)
		}
		require.NoError(t, m.Fill(mask), c)
		var allowed []string
		for token := range mask.All {
			allowed = append(allowed, string(v.Piece(token)))
		}
		assert.Equal(t, c.allowed, strings.TrimSpace(strings.Join(allowed, " ")), c)
	}
}
