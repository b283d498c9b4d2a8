package constraint

import (
	"fmt"

	"github.com/flangeway/flangeway/internal/cache"
)

// SetCacheLimit bounds the memory, in bytes, of the caches that all grammars and
// vocabularies in the process share, which hold ready-made masks.
// The default is 64 MiB, and no one grammar takes more than half. Any bound gives the same masks, 0 included; a small one
// gives them more slowly. It returns the previous bound.
func SetCacheLimit(bytes int64) (previous int64, err error) {
	if bytes < 0 {
		return 0, fmt.Errorf("constraint: the cache limit is %d, and must not be negative", bytes)
	}
	return cache.SetLimit(bytes), nil
}
