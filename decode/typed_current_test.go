package decode_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/grammar"
)

type dishOfTheDay string

// menu is overwritten in place, as a method's buffer may be.
var menu = []byte(`{"enum":["soup"]}`)

func (dishOfTheDay) JSONSchema() []byte { return menu }

func TestIntoFollowsASchemaThatChanges(t *testing.T) {
	for _, dish := range []dishOfTheDay{"soup", "stew", "soup"} {
		copy(menu[len(`{"enum":["`):], dish)
		got, err := decode.Into[[1]dishOfTheDay](t.Context(), decodetest.Say(`["`+string(dish)+`"]`), decode.Text("?"))
		require.NoError(t, err)
		assert.Equal(t, dish, got[0])
	}
}

func TestGrammarOfKeepsOnlyWhatHasNoOptions(t *testing.T) {
	first, err := typed.GrammarOf[[]dishOfTheDay]()
	require.NoError(t, err)
	compact, err := typed.GrammarOf[[]dishOfTheDay](grammar.Compact())
	require.NoError(t, err)
	assert.False(t, compact.IsComplete("[ ]"))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			again, err := typed.GrammarOf[[]dishOfTheDay]()
			assert.NoError(t, err)
			assert.Same(t, first, again)
		})
	}
	group.Wait()
}

func TestMarshalNeedsNoGrammarOfAGoType(t *testing.T) {
	text, err := typed.Marshal(nil, map[string][]string{"<": nil})
	require.NoError(t, err)
	assert.Equal(t, `{"<":[]}`, text)
}
