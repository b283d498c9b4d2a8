package translate

import (
	"errors"
	"regexp"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

func FuzzRegexpAsGBNFAgreesWithGo(f *testing.F) {
	const seed = `^(?i:k)[^\]\-^]{1,3}(a|"\\|)*\d?$`
	f.Add(seed, `Kxy"\a7`)
	source, err := regexpAsGBNF(seed)
	require.NoError(f, err, "the seed would be skipped")
	_, errRegexp := grammar.Regexp(seed)
	_, errGBNF := grammar.GBNF("root ::= " + source)
	require.NoError(f, errors.Join(errRegexp, errGBNF), "the seed would be skipped")
	// Go takes these for plain text, and Regexp for counts or a class operator.
	foreign := regexp.MustCompile(`\{,|[{,]0\d|\{[\d,]* [\d, ]*\}|(&&|--|~~)(\[|\\[pP])`)
	f.Fuzz(func(t *testing.T, pattern, text string) {
		re, err := regexp.Compile(pattern)
		if err != nil || !utf8.ValidString(text) || len(pattern) > 100 || foreign.MatchString(pattern) {
			t.Skip()
		}
		source, err := regexpAsGBNF(pattern)
		if err != nil {
			require.ErrorIs(t, err, errors.ErrUnsupported)
			return
		}
		if _, err := grammar.Regexp(pattern); err != nil {
			t.Skip() // it could not have been given to a server
		}
		g, err := grammar.GBNF("root ::= " + source)
		if errors.Is(err, grammar.ErrLimit) {
			t.Skip()
		}
		require.NoError(t, err, source)
		re.Longest()
		match := re.FindStringIndex(text)
		if err := g.Check(text); !errors.Is(err, grammar.ErrLimit) {
			require.Equal(t, match != nil && match[1]-match[0] == len(text), err == nil, source)
		}
	})
}
