package cache

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const entrySize = 10_000

func limitTo(t *testing.T, entries int64) {
	previous := SetLimit(0)
	SetLimit(entries * (entrySize + overhead))
	t.Cleanup(func() { SetLimit(previous) })
}

func TestOneOwnerCannotFlushTheOthers(t *testing.T) {
	limitTo(t, 100)
	var m Map[int, int]
	var quiet, greedy Owner
	for key := range 40 {
		m.Put(&quiet, key, &key, entrySize)
	}
	for key := 1000; key < 5000; key++ {
		m.Put(&greedy, key, &key, entrySize)
	}
	for key := range 40 {
		require.NotNil(t, m.Get(key))
		assert.Equal(t, key, *m.Get(key))
	}
	assert.NotNil(t, m.Get(4999))
	assert.EqualValues(t, 90*(entrySize+overhead), Used())
}

func TestWhatIsUsedStays(t *testing.T) {
	limitTo(t, 10)
	var m Map[int, int]
	first := m.Put(nil, -1, new(1), entrySize)
	for key := range 1000 {
		m.Put(new(Owner), key, &key, entrySize)
		require.NotNil(t, m.Get(0))
	}
	assert.Nil(t, first.Get(), "a reference ends with its entry")
	assert.EqualValues(t, 10*(entrySize+overhead), Used())
}

func TestAKeyIsCountedOnce(t *testing.T) {
	limitTo(t, 10)
	var m Map[int, int]
	m.Put(nil, 0, new(1), entrySize)
	m.Put(nil, 0, new(2), entrySize)
	assert.Equal(t, 2, *m.Get(0))
	assert.EqualValues(t, entrySize+overhead, Used())
	SetLimit(0)
	assert.Nil(t, m.Get(0))
	assert.Zero(t, Used())
}
