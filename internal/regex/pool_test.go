package regex

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
)

func TestOnlyCompleteAutomataAreShared(t *testing.T) {
	for source, shared := range map[string]bool{`^[a-z]{2,9}-\d+$`: true, `^[ab]*a[ab]{30}$`: false} {
		var starts [3]*State
		for i := range starts {
			p, err := NewPool(machine.DefaultBudget()).Search(source)
			require.NoError(t, err)
			starts[i], err = p.Start()
			require.NoError(t, err)
		}
		assert.Equal(t, shared, starts[1] == starts[2], source)
		assert.Equal(t, shared, starts[2].a.budget == nil, source)
	}
}
