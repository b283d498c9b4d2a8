package grammar_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/fixture"
)

// nearTwin draws from so few values that many differ in only one place.
func nearTwin(r fixture.Random, depth int) string {
	layouts := []string{`[@]`, `[@,@]`, `[@,@]`, `{"a":@,"b":@}`, `{"b":@,"a":@}`, `{"ab":@}`, `{"":@}`, `[[[[@,1]]]]`, `[]`, `{}`}
	if depth == 0 {
		scalars := []string{`1`, `1.0`, `2`, `"1"`, `null`}
		return scalars[r.IntN(len(scalars))]
	}
	text := layouts[r.IntN(len(layouts))]
	for strings.Contains(text, "@") {
		text = strings.Replace(text, "@", nearTwin(r, r.IntN(depth)), 1)
	}
	return text
}

func TestEnumsOfContainersAgreeWithAValidator(t *testing.T) {
	uses := []string{
		`{"enum":[%s]}`,
		`{"not":{"enum":[%s]}}`,
		`{"enum":[%s],"items":{"not":{"const":2}},"properties":{"a":{"type":"number"}}}`,
		`{"enum":[%s],"uniqueItems":true}`,
		`{"oneOf":[{"enum":[%s]},{"type":"array","contains":{"const":1}}]}`,
	}
	verdicts := map[bool]int{}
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
			require.True(t, !g.IsComplete(text) || isValid(text), "%s under %s", text, schema)
		}
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), 10_000, "both verdicts must be common")
}

func TestContainersThatDifferInOnePlaceAreOneAlternative(t *testing.T) {
	for _, layout := range []string{`[%d]`, `["a",%d,null]`, `{"kind":"x","id":"v%d"}`, `{"a":[{"b":[%d]}]}`} {
		values := make([]string, 1000)
		for i := range values {
			values[i] = fmt.Sprintf(layout, i)
		}
		g, err := grammar.JSONSchema([]byte(`{"enum":[`+strings.Join(values, ",")+`]}`), grammar.WithLimits(grammar.Limits{Alternatives: 4}))
		require.NoError(t, err, layout)
		assert.NoError(t, g.Check(values[777]))
		assert.False(t, g.IsComplete(fmt.Sprintf(layout, len(values))))
	}
}

func TestHalfASurrogatePairIsRefusedBesideItsTwin(t *testing.T) {
	_, err := grammar.JSONSchema([]byte(`{"enum":[[1,"\ufffd"],[2,"\ud800"]]}`))
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	assert.ErrorContains(t, err, "/enum/1/1")
}
