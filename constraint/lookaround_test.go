package constraint_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func randomLookarounds(r fixture.Random) (source string) {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	run := func() string {
		return pick("a", "[ab]", "[^a]", ".", `\w`, "[ ,]", "é", "(?:a|bc)") + pick("", "", "*", "+", "{,3}", "{2,20}")
	}
	for range 2 + r.IntN(3) {
		source += run()
		if r.IntN(2) == 0 {
			source += pick("(?=", "(?!", "(?<=", "(?<!") + run() + pick("", run(), `\b`) + ")"
		}
	}
	return source
}

func TestMasksOfLookaroundsEqualTheOracle(t *testing.T) {
	t.Parallel()
	v, masks := awkwardVocabulary(t), 0
	for seed := range uint64(60) {
		r := fixture.NewRandom(seed)
		source := randomLookarounds(r)
		g, err := grammar.Regexp(source)
		if !compiled(t, err) {
			continue
		}
		require.False(t, g.MayDeadEnd(), source)
		masks += checkWalk(t, g, v, r, 6)
		masks += checkWalk(t, composed(t, grammar.Repeat(grammar.Sequence(g, grammar.Literal(",")), 1, 3), g), v, r, 8)
		masks += checkWalk(t, schemaGrammar(t, `{"type":"string","pattern":`+strconv.Quote("^"+source+"$")+`}`), v, r, 6)
	}
	assert.Greater(t, masks, 500)
}

// TestRulesOfRealPatternsPassNoLimit follows patterns whose states each take a search for a match.
func TestRulesOfRealPatternsPassNoLimit(t *testing.T) {
	t.Parallel()
	v, err := fixture.Llama3()
	require.NoError(t, err)
	mask := v.NewMask()
	for source, text := range map[string]string{
		`(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[^\w\s])(?!.*\s).{12,128}`:             "correct-Horse-9",
		`(?=.{1,253}$)((?!-)[a-z0-9-]{1,63}(?<!-)\.)+[a-z]{2,63}`:                  "my-host.example.org",
		`(?=.{1,254}$)(?=.{1,64}@)(?!.*\.\.)[\w.+-]+(?<!\.)@([a-z0-9-]+\.)+[a-z]+`: "a.b@example.org",
		`(?!/)(?!.*(//|\.\.|@\{))[^\s~^:?*\[\\]{1,255}(?<!\.lock)(?<![/.])`:        "feature/a.lock2",
		`(?!.*  )(.{1,200}[.!?] ?){1,5}(?<! )`:                                     "It rains. So? We stay in.",
		`(- (?!\s)[^\n]{1,120}(?<!\s)\n){1,10}`:                                    "- milk\n- two eggs\n",
		`(?s)(?!.*\b(?i:sorry|as an ai)\b).{200,5000}(?<=[.!?])`:                   "So we" + strings.Repeat(" go", 70) + ".",
		`.{1,2000}(?<=\.(json|ya?ml))`:                                             "a.b.yaml",
		`(\p{Emoji_Presentation}\p{Emoji_Modifier}? ?){1,20}(?<! )`:                "👍🏽 🦩",
	} {
		for quote, g := range map[string]*grammar.Grammar{
			"":  regexpGrammar(t, source),
			`"`: schemaGrammar(t, `{"type":"string","pattern":`+strconv.Quote("^"+source+"$")+`}`),
		} {
			m := start(t, g, v)
			written := text
			if quote != "" {
				written = strconv.Quote(text)
			}
			for i, b := range []byte(written) {
				if i < 12 {
					require.NoError(t, m.Fill(mask), source)
				}
				require.NoError(t, m.Accept(byteToken(v, b)), source)
			}
			assert.True(t, m.Complete(), source)
		}
	}
}
