package grammar_test

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

// foreign finds what Go takes for plain text, and Regexp for counts or a class operator.
var foreign = regexp.MustCompile(`\{,|[{,]0\d|\{[\d,]* [\d, ]*\}|(&&|--|~~)(\[|\\[pP])`)

// checkRegexp compares a grammar with the standard library on some texts. It returns how many of
// them both take, and how many both refuse.
func checkRegexp(t *testing.T, pattern string, texts []string) (taken, refused int) {
	re, wrong := regexp.Compile(pattern)
	g, err := grammar.Regexp(pattern)
	if wrong != nil || foreign.MatchString(pattern) {
		return 0, 0 // it may be from another language
	}
	if errors.Is(err, grammar.ErrLimit) {
		return 0, 0
	}
	if err != nil {
		require.ErrorIs(t, err, grammar.ErrUnsatisfiable, pattern)
		g = new(grammar.Grammar)
	}
	re.Longest()
	for _, text := range texts {
		match := re.FindStringIndex(text)
		want := utf8.ValidString(text) && match != nil && match[0] == 0 && match[1] == len(text)
		if errors.Is(g.Check(text), grammar.ErrLimit) {
			continue
		}
		require.Equal(t, want, g.IsComplete(text), "%q under %s", text, pattern)
		if want {
			taken++
		} else {
			refused++
		}
	}
	return taken, refused
}

func TestRandomRegexpsAgreeWithTheStandardLibrary(t *testing.T) {
	t.Parallel()
	texts := []string{""}
	for i := 0; utf8.RuneCountInString(texts[i]) < 3; i++ {
		for _, r := range "ak\n é中\u212A" {
			texts = append(texts, texts[i]+string(r))
		}
	}
	atoms := strings.Fields(`a k K . \w \W \s \pL \p{Han} \PL [^a] [a-é] [[:upper:]] \x{e9} \n ^ $ \A \z \b \B (?i) (?m) (?s) (?U) \Q.\E`)
	random := rand.New(rand.NewPCG(1, 1))
	var write func(depth int) string
	write = func(depth int) string {
		switch random.IntN(1 + 4*min(depth, 1)) {
		case 0:
			return atoms[random.IntN(len(atoms))]
		case 1:
			return "(" + write(depth-1) + "|" + write(depth-1) + ")"
		case 2:
			return "(?:" + write(depth-1) + ")" + []string{"*", "+", "?", "*?", "{2}", "{0,2}", "{2,}"}[random.IntN(7)]
		}
		return write(depth-1) + write(depth-1)
	}
	var allTaken, allRefused int
	for range 400 {
		taken, refused := checkRegexp(t, write(3), texts)
		allTaken += taken
		allRefused += refused
	}
	assert.Greater(t, allTaken, 5500)
	assert.Greater(t, allRefused, 150_000)
}

func FuzzRegexp(f *testing.F) {
	f.Add(`(?m)^\pL+$\n^\d{2,3}\b`, "Zoë\n123")
	f.Add(`(?i)straße|[^\x00-\x{10FFFF}]`, "STRAẞE")
	f.Add(`[\x{D7FF}-\x{E000}]*.`, "\uD7FF\xed\xa0\x80")
	f.Add(`(a|ab)(c|bcd)*[a-`, "abcd")
	f.Fuzz(func(t *testing.T, pattern, text string) { checkRegexp(t, pattern, []string{text}) })
}

func TestRegexpPrefixesEndInsideCharacters(t *testing.T) {
	g, err := grammar.Regexp(`[^α-ω]é\b|x^`)
	require.ErrorIs(t, err, grammar.ErrUnsatisfiable, "%v", g)
	g, err = grammar.Regexp(`[^\x{380}-\x{3BF}]é`)
	require.NoError(t, err)
	for text, want := range map[string]grammar.Status{
		"\xcf": grammar.Prefix, "\xce": grammar.Invalid, "a\xc3": grammar.Prefix, "a\xc4": grammar.Invalid, "aé": grammar.Complete,
		"\xc0": grammar.Invalid, "\xe0\x9f": grammar.Invalid, "\xe0\xa0": grammar.Prefix, "\xed\x9f": grammar.Prefix, "\xed\xa0": grammar.Invalid,
		"\xf0\x8f": grammar.Invalid, "\xf4\x8f\xbf": grammar.Prefix, "\xf4\x90": grammar.Invalid, "\xf5": grammar.Invalid, "\x80": grammar.Invalid,
	} {
		assert.Equal(t, want, g.Status(text), "%q", text)
	}
}

func TestRegexpErrorsNameThePlace(t *testing.T) {
	for pattern, want := range map[string]string{
		`é[a-`:       "line 1, column 2: missing closing ]: `[a-`\n\té[a-\n\t ^",
		`/^a$/i`:     "nothing can match the pattern from end to end; leave out the slashes around it",
		`(a)b)`:      "line 1, column 5: unexpected ): `)`\n\t(a)b)\n\t    ^",
		`(a`:         "line 1, column 3: missing closing )\n\t(a\n\t  ^",
		"a\n[**]b**": "line 2, column 6: invalid nested repetition operator: `**`\n\t[**]b**\n\t     ^",
	} {
		_, err := grammar.Regexp(pattern)
		assert.EqualError(t, err, "grammar: "+want)
	}
	_, err := grammar.Regexp(strings.Repeat("(", 50_000) + strings.Repeat(")", 50_000))
	assert.ErrorIs(t, err, grammar.ErrLimit)
}

func TestRegexpNamesWhatOnlyOtherDialectsHave(t *testing.T) {
	notation(grammar.Regexp).checkFaults(t, errors.ErrUnsupported, map[string]string{
		`(a)‸\1`:          "a backreference",
		`(?<n>a)‸\k<n>`:   "a backreference",
		`(?P<n>a)‸(?P=n)`: "a backreference",
		`‸(?>a|bc)`:       "an atomic group",
		`(a)?‸(?(1)b)`:    "a conditional group",
		`(a|bc)‸*+`:       "a possessive quantifier",
		`[a‸\p{Nope}]`:    `the Unicode property "Nope"`,
	})
	notation(grammar.Regexp).checkFaults(t, nil, map[string]string{
		`(?<‸a`:  "missing closing >",
		`[‸z-a]`: "invalid character class range",
		`‸\q`:    "invalid escape",
	})
}

func TestRegexpSaysWhatItExpected(t *testing.T) {
	g, err := grammar.Regexp(`\d{3}-[a-f]+`)
	require.NoError(t, err)
	assert.EqualError(t, g.Check("123-ax"), `grammar: found "x" at byte 5, expected [a-f] for /\d{3}-[a-f]+/ or the end of the text`)
}
