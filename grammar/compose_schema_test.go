package grammar_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

func TestAChoiceAmongSchemasHasTheirAnyOf(t *testing.T) {
	schemaOf := func(parts ...grammar.Part) string {
		g, err := grammar.Compose(parts...)
		require.NoError(t, err)
		return string(g.Schema())
	}
	yes, word := forType[bool](t), forType[string](t)
	assert.Equal(t, `{"anyOf":[{"type":"boolean"},{"type":"string"}]}`, schemaOf(grammar.Choice(yes, grammar.Sequence(grammar.Choice(word, yes)))))
	assert.Equal(t, `{"type":"boolean"}`, schemaOf(yes))
	assert.Empty(t, schemaOf(yes, word))
	assert.Empty(t, schemaOf(grammar.Choice(yes, grammar.Literal("none"))))
	assert.Empty(t, schemaOf(grammar.Repeat(yes, 1, 2)))

	// Each part's references must still lead into that part.
	whole, err := grammar.JSONSchema([]byte(schemaOf(grammar.Choice(yes, forType[tree](t), forType[nestedList](t)))))
	require.NoError(t, err)
	for text, want := range map[string]bool{`true`: true, `[[]]`: true, `{"Name":"","Kids":[{"Name":""}]}`: true, `[true]`: false, `{"Name":"","Kids":[[]]}`: false} {
		assert.Equal(t, want, whole.IsComplete(text), text)
	}
}
