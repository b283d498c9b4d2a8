package languages_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/test/languages"
)

func TestTextsAreComplete(t *testing.T) {
	assert.GreaterOrEqual(t, len(languages.All()), 7)
	assert.NotEmpty(t, languages.Long())
	for _, l := range slices.Concat(languages.All(), languages.Long(), languages.Counted()) {
		t.Run(l.Name, func(t *testing.T) {
			g, err := l.Grammar()
			require.NoError(t, err)
			for i, text := range l.Texts {
				require.NoError(t, g.Check(text), "text %d", i)
			}
			assert.False(t, g.IsPrefix(l.Texts[0]+"\x00\n"), "the grammar takes anything")
		})
	}
}

func TestTextsAreFixedAndVaried(t *testing.T) {
	assert.Equal(t, languages.All(), languages.All())
	for _, l := range languages.All() {
		text := strings.Join(l.Texts, "\n")
		distinct := slices.Compact(slices.Sorted(strings.Lines(text)))
		assert.Greater(t, len(strings.Join(distinct, "")), len(text)/2, l.Name)
	}
}
