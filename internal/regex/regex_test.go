package regex

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/dlclark/regexp2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
)

func search(t testing.TB, source string) *Pattern {
	p, err := Search(source)
	require.NoError(t, err, source)
	return p
}

func matches(t testing.TB, p *Pattern, text string) bool {
	ok, err := p.Match(new(machine.Meter), text)
	require.NoError(t, err)
	return ok
}

func TestSyntax(t *testing.T) {
	for source, texts := range map[string][2]string{ // one that matches, and one that does not
		`^\d$`:               {"7", "٤"},
		`^\w+$`:              {"a_Z9", "é"},
		`^\s$`:               {"\u00a0", "\u200b"},
		`^.$`:                {"🦩", "\u2028"},
		`a$`:                 {"ba", "a\n"},
		`^[^]$`:              {"\n", ""},
		`^a[]|b`:             {"b", "a"},
		`^[\w-.]+$`:          {"a-.", ","},
		`^[a-\d]$`:           {"-", "b"},
		`^a{,2}}$`:           {"aa}", "a{,2}}"},
		`^\ud83e\udda9{2}$`:  {"🦩🦩", "🦩"},
		`^\u{1F9A9}\x41\cJ$`: {"🦩A\n", "🦩A"},
		`^\p{Lu}\P{Letter}$`: {"É1", "Éa"},
		`^\p{L&}$`:           {"é", "月"},
		`^\p{Script=Greek}$`: {"λ", "l"},
		`^(?<y>\-\/\_)$`:     {"-/_", "y"},
		`(?i)^ab[^c]$`:       {"ABd", "abC"},
		`^(?i:a)b$`:          {"Ab", "AB"},
		`^[\b]\0$`:           {"\b\x00", "b0"},
	} {
		p := search(t, source)
		assert.True(t, matches(t, p, texts[0]), source)
		assert.False(t, matches(t, p, texts[1]), source)
	}
}

func randomSource(r *rand.Rand, depth int) string {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	var source string
	for range 1 + r.IntN(3) {
		switch n := r.IntN(8); {
		case n == 0:
			source += pick("^", "$", `\b`, `\B`, "|")
		case n == 1 && depth > 0:
			source += pick("(?=", "(?!", "(?<=", "(?<!") + randomSource(r, depth-1) + ")"
		case n < 5 && depth > 0:
			source += "(?:" + randomSource(r, depth-1) + pick("", "", "|"+randomSource(r, depth-1)) + ")" + pick("", "*", "+", "?", "{2}", "{1,2}")
		default:
			source += pick("a", "b", "-", "[ab]", "[^a]") + pick("", "", "*", "+?", "?", "{2,}", "{0,2}")
		}
	}
	return source
}

// shortTexts are all the strings of a, b and - up to length 5, shortest first.
var shortTexts = func() []string {
	texts := []string{""}
	for i := 0; len(texts[i]) < 5; i++ {
		texts = append(texts, texts[i]+"a", texts[i]+"b", texts[i]+"-")
	}
	return texts
}()

func TestRandomPatternsAgreeWithBacktracking(t *testing.T) {
	r, alphabet := rand.New(rand.NewPCG(1, 0)), search(t, "^[ab-]*$")
	for range 600 {
		a, b := randomSource(r, 2), randomSource(r, 1)
		if r.IntN(4) == 0 {
			a = "^(?=" + randomSource(r, 0) + ")(?!" + randomSource(r, 0) + ")" + a
		}
		inA, inB := regexp2.MustCompile(a, regexp2.ECMAScript), regexp2.MustCompile(b, regexp2.ECMAScript)
		p := And(search(t, a), Not(search(t, b)), alphabet)
		byA, byBoth := judge(t, search(t, a)), judge(t, p)
		var hasLength [6]bool
		for _, text := range shortTexts {
			isA, _ := inA.MatchString(text)
			isB, _ := inB.MatchString(text)
			require.Equal(t, isA, byA(text), "%q under %s", text, a)
			require.Equal(t, isA && !isB, byBoth(text), "%q under %v", text, p)
			hasLength[len(text)] = hasLength[len(text)] || isA && !isB
		}
		m := new(machine.Meter)
		start := p.Start(m)
		for _, text := range shortTexts[:13] {
			if s := after(m, start, text); s != nil {
				checkDistance(t, m, s)
			}
		}
		for lo := range hasLength {
			want := false
			for hi := lo; hi < len(hasLength); hi++ {
				want = want || hasLength[hi]
				require.Equal(t, want, start != nil && start.Reaches(m, lo, hi), "%d to %d under %v", lo, hi, p)
			}
		}
		require.NoError(t, m.Err())
	}
}

func TestFarLengths(t *testing.T) {
	m := new(machine.Meter)
	start := search(t, `^x(abc)*$`).Start(m)
	assert.True(t, start.Reaches(m, 999_999_997, 999_999_997))
	assert.False(t, start.Reaches(m, 999_999_998, 999_999_999))
	assert.NoError(t, m.Err())
}

func TestExponentialPatternIsBuiltLazily(t *testing.T) {
	p := search(t, `^[ab]*a[ab]{40}$`)
	assert.True(t, matches(t, p, "ba"+strings.Repeat("ab", 20)))
	assert.False(t, matches(t, p, "bb"+strings.Repeat("ab", 20)))

	// That nothing matches this takes every state to prove.
	var m machine.Meter
	assert.Nil(t, And(p, search(t, `^[ab]*b[ab]{40}$`)).Start(&m))
	assert.ErrorIs(t, m.Err(), machine.ErrLimit)
}

func FuzzSearchAgreesWithGo(f *testing.F) {
	f.Add(`^(a|b*)+\bc{2,3}$`, "abcc")
	f.Add(`[^a-c]\d?`, "a7")
	shared := regexp.MustCompile(`^(?:[a-d ^$*+?|().{}1-3,-]|\\[dwb]|\[\^?[a-d]+(?:-d)?\])*$`)
	f.Fuzz(func(t *testing.T, source, text string) {
		p, err := Search(source)
		want, goErr := regexp.Compile(source)
		if err != nil || goErr != nil || !shared.MatchString(source) || strings.Contains(source, "{,") || strings.ContainsAny(text, "\r\u2028\u2029") {
			return
		}
		if got, err := p.Match(new(machine.Meter), text); err == nil {
			require.Equal(t, want.MatchString(text), got)
		}
	})
}
