package regex

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
)

var dialects = map[string]*Dialect{"ECMAScript": ECMAScript, "Go": Go, "Python": Python}

func parse(t testing.TB, source string, dialect *Dialect) *Pattern {
	tree, err := Parse(source, dialect, "", machine.DefaultBudget())
	require.NoError(t, err, source)
	return tree.Pattern()
}

func TestSyntaxOfAllDialects(t *testing.T) {
	for source, texts := range map[string][2]string{ // one that matches, and one that does not
		`\u00e9\u{e9}\x{e9}\xe9\U000000e9`:  {"ééééé", "éééé"},
		`[\ud83e\udda9-\ud83e\uddaa]{2}`:    {"🦩🦪", "🦩"},
		`\ud83d[\ude00-\ude4f]{2}`:          {"😀🙏", "😀🚀"},
		`[\ud83c\ud83e][\ud000-\udfff]+`:    {"🌍🦩", "🌍😀"},
		`\ud83d[\u0061]|\u{d83d}[\ude00]|b`: {"b", "😀"},
		`\a\e\cJ\0\012\101[\b\1]{2}`:        {"\a\x1b\n\x00\nA\b\x01", ""},
		`\é\/\_\<`:                          {"é/_<", ""},
		`\Q.*\E+\Q(`:                        {".**(", ".*.*("},
		`\d{,2}x{,}`:                        {"12xx", "123"},
		`\d{1, 2}[ac]{ 1 }`:                 {"12a", "1{1, 2}a"},
		`x = {1, 2}{a}|{,3}`:                {"x = {1, 2}{a}", "x = "},
		`(a{50}){50}b{0,99999999999}`:       {strings.Repeat("a", 2500) + "b", strings.Repeat("a", 2499)},
		`[[:alpha:][:^print:]_]+`:           {"a\t_", "a1"},
		`\Aa\Z|b\z`:                         {"a", "a\n"},
		`(?m)a$\n^b`:                        {"a\nb", "ab"},
		"(?x) a + # (\n [ #] \\ (?-x: )":    {"aa#  ", "aa# "},
		`a(?#b)+(?i)b|c`:                    {"C", "Ab"},
		`(?s:.)(?U).+?`:                     {"\na", "a\n"},
		`(?P<a>a)(?<b>b)`:                   {"ab", "a"},
		`(?u)\w\b \d`:                       {"é ٣", "é x"},
		`(?ai)\wk`:                          {"_K", "a\u212A"},
		`(?-u)\w`:                           {"a", "é"},
		`(?i)[ßx]\W`:                        {"ẞ-", "xk"},
		`[^]]+`:                             {"ab", "a]"},
		`[]a]+`:                             {"]a", "b"},
		`a[^]*`:                             {"a\n]", "b"},
		`[\w-.][a-\d]`:                      {"--", "-b"},
		`[a-z&&[^aeiou]]+`:                  {"xyz", "xa"},
		`[[a-z]--[aeiou]]`:                  {"b", "a"},
		`[\p{L}--\p{Lu}][[ab]~~[bc]]+`:      {"éac", "éb"},
		`(?i)[^\pL&&[^k]]`:                  {"K", "a"},
		`[+--][[(][&&]`:                     {",[&", ".[&"},
		`\pL\p{^Greek}\P{^ Lowercase-letter }\p{sc!=Grek}\p{IsLatin}`: {"λaaaa", "aλaaa"},
		`\p{Emoji}\p{EPres}\p{Emoji_Modifier}\p{ExtPict}`:             {"1👍🏽©", "1©🏽©"},
		`\p{scx=Hira}\p{Script_Extensions=Katakana}\P{sc=Hira}`:       {"ーーー", "アーー"},
		`\p{XID_Start}\p{ID_Continue}\p{Upper}\p{space}`:              {"é·Ⓐ\u0085", "1·Ⓐ "},
		`a*+a?b{1,2}+b?`:              {"aabbb", "aa"},
		`a++a|b`:                      {"b", "aa"},
		`(?>(?:ab)*)(?>a|b)(?>c+?)b?`: {"abacb", "abacc"},
		`[a-z-]+(?<!-)`:               {"a-b", "a-"},
		`.*(?<=\b\d+ (?:kg|lbs))`:     {"a 12 lbs", "a12 lbs"},
		`.(?<=(?<!b)a(?=c))\w`:        {"ac", "ab"},
	} {
		for name, dialect := range dialects {
			p := parse(t, source, dialect)
			assert.True(t, matches(t, p, texts[0]), "%s in %s", source, name)
			assert.False(t, matches(t, p, texts[1]), "%s in %s", source, name)
		}
	}
}

func TestWhereDialectsDiffer(t *testing.T) {
	for _, c := range []struct{ source, text, matchIn string }{
		{`\w\d`, "é٣", "Python"},
		{`a\bé`, "aé", "ECMAScript Go"},
		{`\s`, "\v", "ECMAScript Python"},
		{`\s`, "\uFEFF", "ECMAScript"},
		{`.`, "\r", "Go Python"},
		{`(?m)a$\r^b`, "a\rb", "ECMAScript"},
		{`[^]*[a]`, "]a", "ECMAScript"},
		{`[a-c&&b]`, "&", "ECMAScript Go"},
		{`[[:nope:]]`, "n]", "ECMAScript"},
		{`\12`, "\n", "Go"},
	} {
		for name, dialect := range dialects {
			tree, err := Parse(c.source, dialect, "", machine.DefaultBudget())
			assert.Equal(t, strings.Contains(c.matchIn, name), err == nil && matches(t, tree.Pattern(), c.text), "%s in %s", c.source, name)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	check := func(unsupported bool, cases map[string]string) {
		for marked, want := range cases {
			before, after, _ := strings.Cut(marked, "‸")
			_, err := Search(before + after)
			e, ok := errors.AsType[*Error](err)
			require.True(t, ok, marked)
			assert.Equal(t, len(before), e.Offset, marked)
			assert.ErrorContains(t, e, want, marked)
			assert.Equal(t, unsupported, errors.Is(e, errors.ErrUnsupported), marked)
		}
	}
	check(false, map[string]string{
		`a‸[a-`: "missing closing ]", `(a‸`: "missing closing )", `a‸)`: "unexpected )", `(?<‸a`: "missing closing >",
		`(?#‸a`: "missing closing )", `\p{‸L`: "missing closing }", `‸\p`: "the name of", `a|‸*`: "something to repeat",
		`a‸**`: "nested repetition", `a‸{2}{3}`: "nested repetition", `a‸{2,1}`: "out of order", `[‸z-a]`: "class range",
		`\‸`: "backslash", `‸\h`: "invalid escape", `‸\x4`: "2 hexadecimal digits", `‸\u{110000}`: "not a code point",
		`‸\c1`: "a letter", `‸(?z)`: "unknown flag", "a‸\xff": "UTF-8",
	})
	check(true, map[string]string{
		`(a)‸\1`: "backreference", `‸\k<a>`: "backreference", `‸(?P=a)`: "backreference", `‸(?(1)a)`: "conditional",
		`a‸(?R)`: "recursive", `‸\p{Nope}`: `"Nope"`, `‸\N{DASH}`: "by its name", `‸(?L)`: "locale",
		`‸(?>a|ab)`: "atomic", `(a|ab)‸++`: "possessive",
	})
	_, err := Search(strings.Repeat("(", 50000) + strings.Repeat(")", 50000))
	assert.ErrorIs(t, err, machine.ErrLimit)
}

func TestEveryPropertyHasItsCharacters(t *testing.T) {
	assert.Contains(t, unicodeFacts[:100], unicode.Version, "run unicode_gen.go")
	all := properties()
	for _, sets := range []namedSets{all.categories, all.scripts, all.extendedScripts, all.binary} {
		for name, chars := range sets {
			require.NotEmpty(t, chars(), name)
			require.Equal(t, chars().with(), chars(), name)
		}
	}
	assert.Equal(t, tableChars(unicode.Ll, unicode.Other_Lowercase), all.binary["lowercase"]())
}

func TestFoldingFindsEveryCase(t *testing.T) {
	var want []rune
	for r := range unicode.MaxRune {
		if unicode.SimpleFold(r) != r {
			want = append(want, r)
		}
	}
	assert.Subset(t, casedLetters(), want)
}

// foreign finds what Go takes for plain text, and this package for counts or a class operator.
var foreign = regexp.MustCompile(`\{,|[{,]0\d|\{[\d,]* [\d, ]*\}|(&&|--|~~)(\[|\\[pP])`)

// checkAgainstGo returns how many of the texts match.
func checkAgainstGo(t *testing.T, source string, texts ...string) (matched int) {
	want, err := regexp.Compile(source)
	if err != nil || foreign.MatchString(source) {
		return 0
	}
	want.Longest()
	p, err := Whole(source, machine.DefaultBudget())
	if errors.Is(err, machine.ErrLimit) {
		return 0
	}
	require.NoError(t, err, source)
	m := new(machine.Meter)
	start := p.Start(m)
	for _, text := range texts {
		got := false
		if start != nil {
			got, _ = start.Match(m, text)
		}
		if m.Err() != nil || !utf8.ValidString(text) {
			break
		}
		found := want.FindStringIndex(text)
		require.Equal(t, found != nil && found[1]-found[0] == len(text), got, "%q under %s", text, source)
		if got {
			matched++
		}
	}
	return matched
}

// TestWhatGoTakesMeansTheSame strings pieces together with no regard for syntax, to come to its corners.
func TestWhatGoTakesMeansTheSame(t *testing.T) {
	pieces := strings.Fields(`a k K - - [ [ [^ ] ] ] ( (?: (?P<n> ) ) | * + ? { } {2} {1,} {0,2} ^ $ . \b \B \A \z \d \W \s \n \12 \- \] \Q \E
		(?i) (?m) (?s) (?-i) (?U) [:upper:] [:^alpha:] \pL \P{Lu} \x{212A} && -- , 1 :`)
	texts := []string{""}
	for i := 0; utf8.RuneCountInString(texts[i]) < 2; i++ {
		for _, r := range "akK\u212A-]&1{\n" {
			texts = append(texts, texts[i]+string(r))
		}
	}
	r, matched := rand.New(rand.NewPCG(1, 2)), 0
	for range 10_000 {
		source := ""
		for range 1 + r.IntN(7) {
			source += pieces[r.IntN(len(pieces))]
		}
		matched += checkAgainstGo(t, source, texts...)
	}
	assert.Greater(t, matched, 5000)
}

func FuzzAgreesWithGo(f *testing.F) {
	f.Add(`^(a|b*)+\bc{2,3}$`, "abcc")
	f.Add(`(?im)[^]a-c[:digit:]]\pL?$\Q.\E*\101`, "dé")
	f.Fuzz(func(t *testing.T, source, text string) { checkAgainstGo(t, source, text) })
}

// FuzzParse checks that a fault lies within the source, and that a state is never a dead end.
func FuzzParse(f *testing.F) {
	f.Add(`(?x) [a-z&&[^\p{Emoji}]]{,3}+ (?<!\u0061b*) # c`, "ab")
	f.Add(`(?<=\b(?=a))\w(?>a*)(?m:$)|[^]`, "aa")
	f.Fuzz(func(t *testing.T, source, text string) {
		for _, dialect := range dialects {
			budget, err := machine.NewBudget(machine.Limits{AutomatonBytes: 1 << 20})
			require.NoError(t, err)
			tree, err := Parse(source, dialect, "", budget)
			if err != nil {
				e, ok := errors.AsType[*Error](err)
				require.True(t, ok && 0 <= e.Offset && e.Offset <= len(source), err)
				continue
			}
			if _, err := tree.Pattern().Ways(budget); err != nil {
				require.True(t, errors.Is(err, errors.ErrUnsupported) || errors.Is(err, machine.ErrLimit), err)
			}
			m := new(machine.Meter)
			s := NewPool(budget).Start(m, tree.Pattern())
			for _, r := range text {
				if s == nil {
					break
				}
				checkDistance(t, m, s)
				s = s.Next(m, r)
			}
		}
	})
}

// checkDistance checks that a state which does not match has a successor that is nearer to a match.
func checkDistance(t *testing.T, m *machine.Meter, s *State) {
	nearest := Unbounded
	for _, next := range s.Edges(m, allChars[0]) {
		nearest = min(nearest, next.Distance())
	}
	if !s.Matches() && m.Err() == nil && s.Distance() < longest {
		require.Equal(t, nearest+1, s.Distance(), s.String())
	}
}
