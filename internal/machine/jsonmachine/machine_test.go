package jsonmachine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
)

func TestForGenerationCompilesAgainForASource(t *testing.T) {
	loads := 0
	budget, err := machine.NewBudget(machine.Limits{Size: 100})
	require.NoError(t, err)
	compiled, err := schema.Compile(`{"items":{"$ref":"other"}}`, schema.Options{Budget: budget, Load: func(string, string) (schema.Document, error) {
		loads++
		return schema.Parse(`{"x-quote":true}`, budget)
	}})
	require.NoError(t, err)
	assert.True(t, compiled.HasQuotations())
	m := New(compiled, Options{Compact: true})
	for _, source := range []string{"a/b", "a/b c", "c a/b"} {
		m, err = m.ForGeneration(&source)
		require.NoError(t, err)
		own, _ := m.Schema.Source()
		assert.Equal(t, source, own)
		for text, want := range map[string]bool{`["a/b"]`: true, `["a\/b"]`: false, `[ "a/b"]`: false, `["d"]`: false} {
			assert.Equal(t, want, machine.Takes(m.Start(), text), text)
		}
	}
	assert.Equal(t, 1, loads)
	_, err = m.ForGeneration(new(string(make([]byte, 100))))
	assert.ErrorIs(t, err, machine.ErrLimit)
}

func TestForGenerationWithoutQuotationsBuildsNothing(t *testing.T) {
	compiled, err := schema.Compile(`{"x-quote":false}`, schema.Options{})
	require.NoError(t, err)
	m := New(compiled, Options{})
	first, err := m.ForGeneration(nil)
	require.NoError(t, err)
	second, err := m.ForGeneration(new("a"))
	require.NoError(t, err)
	assert.Same(t, first, second)
	assert.Same(t, compiled, first.Schema)
	assert.False(t, machine.Takes(first.Start(), `"\/`))
	assert.True(t, machine.Takes(m.Start(), `"\/`))
}
