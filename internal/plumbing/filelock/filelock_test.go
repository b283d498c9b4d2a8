package filelock

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASecondHolderWaitsForTheFirst(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.lock")
	first, err := Acquire(t.Context(), path, func() { t.Error("it waited for a free lock") })
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	_, err = Acquire(ctx, path, cancel)
	assert.ErrorIs(t, err, context.Canceled)

	waits := 0
	second, err := Acquire(t.Context(), path, func() {
		waits++
		assert.NoError(t, first.Close())
	})
	require.NoError(t, err)
	assert.Equal(t, 1, waits)
	assert.NoError(t, second.Close())
}
