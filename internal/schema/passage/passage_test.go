package passage

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

func randomText(r *rand.Rand, parts []string, most int) string {
	var text strings.Builder
	for range r.IntN(most + 1) {
		text.WriteString(parts[r.IntN(len(parts))])
	}
	return text.String()
}

func TestSuffixesSortAsStringsDo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for round := range 2000 {
		text := randomText(r, []string{"a", "b", "abab", "\x00", "\xff"}[:1+round%5], 60)
		var want []int32
		for at := range len(text) {
			want = append(want, int32(at))
		}
		slices.SortFunc(want, func(a, b int32) int { return strings.Compare(text[a:], text[b:]) })
		require.Equal(t, want, sortSuffixes([]byte(text), 256), "%q", text)
	}
}

func TestEdges(t *testing.T) {
	for _, want := range []string{
		"Maria|'|s| |café| |B12| |snake|_|case",
		"RM|7.70| |1,000.5|kg| |RM7| |3|.| |$|.|5",
		"03|/|02|/|2018| |11|:|49|,|x",
		"東|京|Tower|は|333|メ|ー|ト|ル",
		"김|철|수|는| |\u1112\u1161\u11ab|\u1100\u1173\u11af",
		"ที่|นี่|๑๒",
		"e\u0301e| \u0301|a| |हिन्दी| |می\u200cروم| |٣٫٥",
		"👩🏽\u200d🚀|❤\ufe0f|🇩🇪|🇫🇷|🇮|1\ufe0f\u20e3",
	} {
		text := strings.ReplaceAll(want, "|", "")
		edges := findEdges(text)
		var got strings.Builder
		for at, r := range text {
			if at > 0 && edges.has(at) {
				got.WriteByte('|')
			}
			got.WriteRune(r)
		}
		assert.Equal(t, want, got.String())
	}
}

func TestWhitespaceListsEverySpace(t *testing.T) {
	var want []rune
	for r := range rune(unicode.MaxRune) {
		if isSpace(r) {
			want = append(want, r)
		}
	}
	assert.Equal(t, want, Whitespace)
}

func TestFind(t *testing.T) {
	const source = "\n ab\u00a0\tcd abc ab cd, a a a\n"
	all := func(value string) (found [][2]int) {
		for start, end := range FindAll(source, value) {
			found = append(found, [2]int{start, end})
		}
		return found
	}
	assert.Equal(t, [][2]int{{2, 9}, {14, 19}}, all("ab\n\ncd"))
	assert.Equal(t, [][2]int{{21, 24}, {23, 26}}, all("a a"))
	for _, value := range []string{"", " ", "ab ", " cd", "b", "AB"} {
		assert.Empty(t, all(value), "%q", value)
	}
	start, end, ok := Find(source, "cd,")
	assert.Equal(t, []any{17, 20, true}, []any{start, end, ok})
}

// The index judges occurrences in groups, which is right only if edges depend on nothing else.
func TestIndexAgreesWithFind(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	parts := []string{"a", "a", "1", "1", ".", ",", " ", "\n", "東", "\u0301", "\u200d", "🚀", "🇩"}
	found := 0
	for round := range 300 {
		text := randomText(r, parts[:5+round%9], 50)
		source, chars := NewSource(text), []rune(text)
		for i := range chars {
			for j := i; j <= min(len(chars), i+5); j++ {
				value := string(chars[i:j])
				start, end, ok := Find(text, value)
				require.Equal(t, ok, source.Has(value), "%q in %q", value, text)
				if ok {
					require.Equal(t, strings.Fields(value), strings.Fields(text[start:end]))
					found++
				}
			}
		}
	}
	assert.Greater(t, found, 1000)
}

func newSet(t *testing.T, source, pattern string, m *machine.Meter) (*Set, Demand) {
	p, err := regex.NewPool(machine.DefaultBudget()).Search(pattern)
	require.NoError(t, err)
	d := Demand{State: p.Start(m), Min: 1, Max: regex.Unbounded}
	return NewSet(m, NewSource(source), d, machine.DefaultBudget()), d
}

// The values are those of the package's documentation.
func TestWorkedExample(t *testing.T) {
	const source = "pay 12 or 15 €"
	all, _ := newSet(t, source, ``, new(machine.Meter))
	assert.Equal(t, []int32{4, 10, 7, 0, 13}, all.starts)
	one, _ := all.Start().Next('1')
	assert.Equal(t, 2, one.Occurrences())
	assert.False(t, one.Ends())
	prices, _ := newSet(t, source, `^\d+ €$`, new(machine.Meter))
	assert.Equal(t, []int32{10}, prices.starts)
}

func TestNotesGiveTheDistancesOfAPlainRun(t *testing.T) {
	source := strings.Repeat(strings.Repeat("word ", 70)+"7 ", 5) + "end"
	set, d := newSet(t, source, `\d`, new(machine.Meter))
	require.NotEmpty(t, set.notes)
	set.lock(new(machine.Meter))
	for at := range len(source) {
		want := int32(strings.IndexByte(source[at:], '7') + 1)
		if want == 0 {
			want = never
		}
		got, _ := set.run(set.threadsOf(d, false), at, new(len(source)))
		require.Equal(t, want, got, "at %d", at)
	}
}

func TestWorkIsLinearInTheSource(t *testing.T) {
	for _, pattern := range []string{`@`, `^[\w ]{0,40}@$`} {
		work := func(words int) float64 {
			var m machine.Meter
			newSet(t, strings.Repeat("ab ", words)+"@", pattern, &m)
			return float64(m.Automata)
		}
		assert.Less(t, work(40_000), 4.5*work(10_000), pattern)
	}
}
