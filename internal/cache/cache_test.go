package cache

import (
	"runtime"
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
	runtime.KeepAlive([]*Owner{&quiet, &greedy})
}

func TestWhatIsUsedStays(t *testing.T) {
	limitTo(t, 10)
	var m Map[int, int]
	first := m.Put(nil, -1, new(1), entrySize)
	for key := range 1000 {
		m.Put(nil, key, &key, entrySize)
		require.NotNil(t, m.Get(0))
	}
	assert.Nil(t, first.Get(), "a reference ends with its entry")
	assert.EqualValues(t, 10*(entrySize+overhead), Used())
}

func TestOrphansStayOnlyIfTheyAreUsed(t *testing.T) {
	limitTo(t, 10*orphanShare)
	var m Map[int, int]
	alive := new(Owner)
	m.Put(alive, -1, new(1), entrySize)
	for key := range 50 {
		owner := new(Owner)
		m.Put(owner, key, &key, entrySize)
		require.NotNil(t, m.Get(key), "a use by the owner itself does not count")
		runtime.KeepAlive(owner)
		for isOwned(m.Find(key)) {
			runtime.GC()
		}
		require.NotNil(t, m.Get(0))
	}
	assert.NotNil(t, m.Get(-1))
	assert.Nil(t, m.Get(1))
	assert.EqualValues(t, 12*(entrySize+overhead), Used())
	runtime.KeepAlive(alive)
}

func isOwned(r *Ref[int]) bool {
	mu.Lock()
	defer mu.Unlock()
	return r.owner != &orphans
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
