package regex

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dlclark/regexp2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
)

// judge returns a quick test of a pattern, which takes any text if it is nil.
func judge(t *testing.T, p *Pattern) func(string) bool {
	if p == nil {
		return func(string) bool { return true }
	}
	m := new(machine.Meter)
	start := p.Start(m)
	require.NoError(t, m.Err())
	return func(text string) bool {
		s := after(m, start, text)
		return s != nil && s.Matches()
	}
}

// TestWaysAgreeWithBacktracking matches terminals at every place of every short text.
func TestWaysAgreeWithBacktracking(t *testing.T) {
	const longest = 4
	r, looking := rand.New(rand.NewPCG(1, 3)), 0
	givenUp := map[string]bool{}
	for range 250 {
		source := randomSource(r, 1+r.IntN(2))
		ways, err := parse(t, source, Python).Ways(machine.DefaultBudget())
		if errors.Is(err, errors.ErrUnsupported) {
			continue
		}
		require.NoError(t, err, source)
		var judges [][3]func(string) bool
		for _, way := range ways {
			judges = append(judges, [...]func(string) bool{judge(t, way.Behind), judge(t, way.Body), judge(t, way.Ahead)})
		}
		if slices.ContainsFunc(ways, func(way Way) bool { return way.Behind != nil || way.Ahead != nil }) {
			looking++
		}
		for from := range longest {
			for left := range longest - from {
				want := regexp2.MustCompile(fmt.Sprintf(`^.{%d}(?:%s).{%d}$`, from, source, left), regexp2.None)
				for _, text := range shortTexts {
					to := len(text) - left
					if to < from || len(text) > longest {
						continue
					}
					matches, _ := want.MatchString(text)
					got := slices.ContainsFunc(judges, func(in [3]func(string) bool) bool {
						return in[0](text[:from]) && in[1](text[from:to]) && in[2](text[to:])
					})
					// Where a word touches the terminal, a way may have been given up.
					touches := strings.Trim(text[max(from-1, 0):from]+text[to:min(to+1, len(text))], "-") != ""
					if matches && !got && touches {
						givenUp[source] = true
					} else if got != matches {
						t.Fatalf("%s on %q: got %v", source, []string{text[:from], text[from:to], text[to:]}, got)
					}
				}
			}
		}
	}
	assert.Greater(t, looking, 90)
	assert.LessOrEqual(t, len(givenUp), 1, "only one has many views: %v", givenUp)
}

func TestWaysAreFew(t *testing.T) {
	for source, want := range map[string]int{`a`: 1, `\bif\b`: 1, `(?<!a)(?<!b)c(?=d)(?!de)`: 1, `a(?=b)|c`: 2, `\b.`: 2, `(?!if )[a-z]+`: 4, `\b(?!(if|else)\b)[a-z]+\b`: 1} {
		ways, err := parse(t, source, Python).Ways(machine.DefaultBudget())
		require.NoError(t, err)
		assert.Len(t, ways, want, source)
	}
	_, err := parse(t, "a"+strings.Repeat(`(?:(?=a)|(?=b))`, 40), Python).Ways(machine.DefaultBudget())
	assert.ErrorIs(t, err, machine.ErrLimit)
}
