package grammar_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func enumOf(n int, value func(i int) string) string {
	values := make([]string, n)
	for i := range values {
		values[i] = value(i)
	}
	return `{"enum":[` + strings.Join(values, ",") + `]}`
}

// nearTwin draws from so few values that many differ in only one place.
func nearTwin(r fixture.Random, depth int) string {
	layouts := []string{`[@]`, `[@,@]`, `[@,@]`, `{"a":@,"b":@}`, `{"b":@,"a":@}`, `{"ab":@}`, `{"":@}`, `[[[[@,1]]]]`, `[]`, `{}`}
	if depth == 0 {
		return r.Pick([]string{`1`, `1.0`, `2`, `"1"`, `null`})
	}
	text := r.Pick(layouts)
	for strings.Contains(text, "@") {
		text = strings.Replace(text, "@", nearTwin(r, r.IntN(depth)), 1)
	}
	return text
}

func TestEnumsOfContainersAgreeWithAValidator(t *testing.T) {
	t.Parallel()
	uses := []string{
		`{"enum":[%s]}`,
		`{"not":{"enum":[%s]}}`,
		`{"enum":[%s],"items":{"not":{"const":2}},"properties":{"a":{"type":"number"}}}`,
		`{"enum":[%s],"uniqueItems":true}`,
		`{"oneOf":[{"enum":[%s]},{"type":"array","contains":{"const":1}}]}`,
	}
	verdicts, walks := map[bool]int{}, 0
	for seed := range uint64(300) {
		r := fixture.NewRandom(seed)
		values := make([]string, 2+r.IntN(40))
		for i := range values {
			values[i] = nearTwin(r, 1+r.IntN(2))
		}
		schema := fmt.Sprintf(uses[int(seed)%len(uses)], strings.Join(values, ","))
		isValid := reference(t, schema)
		g, err := grammar.JSONSchema([]byte(schema), grammar.Compact())
		if !errors.Is(err, grammar.ErrUnsatisfiable) {
			require.NoError(t, err, schema)
		}
		for range 100 {
			values = append(values, nearTwin(r, 1+r.IntN(2)))
		}
		for _, text := range values {
			want := isValid(text)
			require.Equal(t, want, g.IsComplete(text), "%s under %s", text, schema)
			verdicts[want]++
		}
		for i := 0; g != nil && i < 10; i++ {
			text, stuck := wander(g, r)
			require.False(t, stuck && !g.MayDeadEnd(), "dead end after %s under %s", text, schema)
			if g.IsComplete(text) {
				require.True(t, isValid(text), "%s under %s", text, schema)
				walks++
			}
		}
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), 10_000, "both verdicts must be common")
	assert.Greater(t, walks, 2400)
}

func TestContainersThatDifferInOnePlaceAreOneAlternative(t *testing.T) {
	for _, layout := range []string{`[%d]`, `["a",%d,null]`, `{"kind":"x","id":"v%d"}`, `{"a":[{"b":[%d]}]}`} {
		value := func(i int) string { return fmt.Sprintf(layout, i) }
		g := compile(t, enumOf(1000, value), grammar.WithLimits(grammar.Limits{Alternatives: 4}))
		assert.NoError(t, g.Check(value(777)))
		assert.False(t, g.IsComplete(value(1000)))
	}
}

func TestHalfASurrogatePairIsRefusedBesideItsTwin(t *testing.T) {
	_, err := grammar.JSONSchema([]byte(`{"enum":[[1,"\ufffd"],[2,"\ud800"]]}`))
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	assert.ErrorContains(t, err, "/enum/1/1")
}

func TestLargeNegatedEnumsOfContainers(t *testing.T) {
	t.Parallel()
	grid := enumOf(50*500, func(i int) string { return fmt.Sprintf("[%d,%d]", i/500, i%500) })
	pairs := func(gap int) string {
		return enumOf(500, func(i int) string { return fmt.Sprintf(`{"p":{"a":%d,"b":%d}}`, i, i+gap) })
	}
	for _, c := range []struct{ schema, valid, invalid string }{
		{`{"not":` + grid + `}`, `[50,7]`, `[49,7]`},
		{`{"items":{"not":` + grid + `}}`, `[[7,500]]`, `[[7,499]]`},
		{`{"oneOf":[{"type":"array"},` + grid + `]}`, `[50,7]`, `[49,7]`},
		{`{"allOf":[{"not":` + pairs(1) + `},{"not":` + pairs(2) + `}]}`, `{"p":{"a":7,"b":10}}`, `{"p":{"a":7,"b":9}}`},
	} {
		g, err := grammar.JSONSchema([]byte(c.schema))
		require.NoError(t, err, "%.50s", c.schema)
		assert.NoError(t, g.Check(c.valid))
		assert.Error(t, g.Check(c.invalid))
		assert.NotErrorIs(t, g.Check(c.invalid), grammar.ErrLimit)
	}
}

func TestAnErrorListsOnlyTheNumbersStillPossible(t *testing.T) {
	g := compile(t, `{"enum":[[0],[0.5],[2],[15],[1.25],[-1],[-17],[1e30],[3e30]]}`)
	for text, want := range map[string]string{
		`[12]`: "1.25, 15 or 1e+30", `[1.3]`: "1.25", `[-2]`: "0, -1 or -17", `[0.6]`: "0 or 0.5", `[3e+4]`: "3e+30", `[2.01]`: "2",
	} {
		assert.ErrorContains(t, g.Check(text), "expected "+want, text)
	}
}
