package regex

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
)

// randomCounts returns a pattern with nested and ambiguous counts on both sides of the horizon.
func randomCounts(r *rand.Rand, depth int) (source string) {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	for range 1 + r.IntN(3) {
		if depth > 0 && r.IntN(2) == 0 {
			source += "(?:" + randomCounts(r, depth-1) + pick("", "", "|b") + ")" + pick("", "?", "{2}", "{1,3}", "{0,18}", "{2,20}", "{19}")
		} else {
			source += pick("a", "b", "[ab]", "[ab-]", "-") + pick("", "?", "*", "{0,3}", "{2,5}", "{1,17}", "{18,22}", "{20,}", "{0,40}")
		}
	}
	return source
}

// walk yields the states along a random start of a match, each with its text.
func walk(r *rand.Rand, m *machine.Meter, s *State, length int) func(func(string, *State) bool) {
	return func(yield func(string, *State) bool) {
		text, char := "", 'a'
		for try := 0; try < 4*length && len(text) <= length; try++ {
			if r.IntN(5) == 0 {
				char = rune("ab-"[r.IntN(3)])
			}
			if next := s.Next(m, char); next != nil {
				if text, s = text+string(char), next; !yield(text, s) {
					return
				}
			}
		}
	}
}

func TestCountsAgreeWithGo(t *testing.T) {
	matches := 0
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 0))
		source := "^(?:" + randomCounts(r, 1) + ")$"
		want, m := regexp.MustCompile(source), new(machine.Meter)
		start := search(t, source).Start(m)
		for text, s := range walk(r, m, start, 80) {
			require.Equal(t, want.MatchString(text), s.Matches(), "%q under %s", text, source)
			for _, char := range "ab-" {
				if s.Next(m, char) == nil {
					require.False(t, want.MatchString(text+string(char)), "%q under %s", text+string(char), source)
				}
			}
			if s.Matches() {
				matches++
				continue
			}
			nearest := Unbounded
			for _, next := range s.Edges(m, allChars[0]) {
				nearest = min(nearest, next.Distance())
			}
			require.Equal(t, nearest+1, s.Distance(), "%q under %s", text, source)
		}
		require.NoError(t, m.EndStep())
	}
	assert.Greater(t, matches, 2000)
}

func after(m *machine.Meter, s *State, text string) *State {
	for i := 0; i < len(text) && s != nil; i++ {
		s = s.Next(m, rune(text[i]))
	}
	return s
}

func TestSplitAndRelaxedStatesKeepTheirPromises(t *testing.T) {
	relaxedSome := 0
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 1))
		source, m := "^(?:"+randomCounts(r, 1)+")$", new(machine.Meter)
		for before, s := range walk(r, m, search(t, source).Start(m), 30) {
			parts := slices.Collect(s.Split(m))
			for text, next := range walk(r, m, s, 25) {
				nearest := Unbounded
				for _, part := range parts {
					if left := after(m, part, text); left != nil {
						nearest = min(nearest, left.Distance())
					}
				}
				require.Equal(t, next.Distance(), nearest, "%q after %q under %s", text, before, source)
				require.GreaterOrEqual(t, len(text)+int(next.expr.maxLength), s.GrowsTo(Unbounded), "%q after %q under %s", text, before, source)
			}
			exact := parts[r.IntN(len(parts))]
			relaxed := exact.Relaxed(m)
			if relaxed == exact {
				continue
			}
			relaxedSome++
			for text, next := range walk(r, m, relaxed, Horizon-1) {
				left := after(m, exact, text)
				require.NotNil(t, left, "%q after %q under %s", text, before, source)
				require.Equal(t, exact.Distance()-relaxed.Distance(), left.Distance()-next.Distance(), "%q after %q under %s", text, before, source)
			}
			require.NoError(t, m.EndStep())
		}
	}
	assert.Greater(t, relaxedSome, 1000)
}

func TestAmbiguousCountsKeepFewAlternatives(t *testing.T) {
	for source, text := range map[string]string{
		`^(\S+\s*){1,200}$`:          strings.Repeat("a", 500),
		`^(\S+\s*){150,200}$`:        strings.Repeat("a", 500),
		`^(.{1,200}[.!?] ?){1,5}$`:   strings.Repeat("Yes. ", 100),
		`^[^\n]{1,80} [^\n]{1,200}$`: strings.Repeat("a ", 100),
	} {
		m := new(machine.Meter)
		s := search(t, source).Start(m)
		for _, char := range text {
			s = s.Next(m, char)
			require.LessOrEqual(t, len(members(s.expr, or, nil)), 8, source)
		}
	}
}

func TestAPoolForgetsAndItsStatesStayRight(t *testing.T) {
	budget, err := machine.NewBudget(machine.Limits{AutomatonBytes: 1 << 18})
	require.NoError(t, err)
	for _, source := range []string{`^[ab]*a[ab]{12}$`, `^(?=.*b$)[ab]*a[ab]{12}$`} {
		pool := NewPool(budget)
		p, err := pool.Search(source)
		require.NoError(t, err)
		r, m := rand.New(rand.NewPCG(1, 1)), new(machine.Meter)
		s, text := p.Start(m), strings.Repeat("b", 13)
		s = after(m, s, text)
		for range 5000 {
			text += fmt.Sprintf("%c", 'a'+r.IntN(2))
			s = after(m, s, text[len(text)-1:])
			require.NoError(t, m.EndStep())
			require.Equal(t, text[len(text)-13] == 'a' && (s.a.start.expr.simple || strings.HasSuffix(text, "b")), s.Matches())
			require.Less(t, pool.size, int64(budget.AutomatonBytes))
		}
	}
}

func TestAFailureDoesNotStick(t *testing.T) {
	budget, err := machine.NewBudget(machine.Limits{AutomatonBytes: 1 << 16})
	require.NoError(t, err)
	p, err := NewPool(budget).Search(`^x{1,9}$|^z(?=[ab]*a[ab]{20}$)[ab]*b[ab]{20}$`)
	require.NoError(t, err)
	for range 3 {
		ok, err := p.Match(new(machine.Meter), "xxx")
		require.NoError(t, err)
		assert.True(t, ok)
		_, err = p.Match(new(machine.Meter), "za")
		assert.ErrorIs(t, err, machine.ErrLimit)
	}
}
