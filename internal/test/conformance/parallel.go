package conformance

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flangeway/flangeway/internal/test/corpus"
)

// patience is how long a case may take before it is named, so that a hang has a name.
const patience = 15 * time.Second

// mapCases applies f to every case, on all cores, and keeps the order.
func mapCases[T any](cases []corpus.Case, f func(corpus.Case) T) []T {
	results := make([]T, len(cases))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(cases); i = int(next.Add(1)) - 1 {
				results[i] = watch(cases[i], f)
			}
		})
	}
	workers.Wait()
	return results
}

// watch returns f(c), and names c if that is slow or panics.
func watch[T any](c corpus.Case, f func(corpus.Case) T) T {
	slow := time.AfterFunc(patience, func() { fmt.Fprintf(os.Stderr, "%s takes more than %v\n", c.Name, patience) })
	defer slow.Stop()
	defer func() {
		if cause := recover(); cause != nil {
			panic(fmt.Sprintf("%s: %v", c.Name, cause))
		}
	}()
	return f(c)
}
