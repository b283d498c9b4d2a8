package main

// #include "flangeway.h"
import "C"

import (
	"runtime"
	"sync"
	"sync/atomic"
)

//export fillBatch
func fillBatch(first *C.flangeway_row, count, threads C.size_t) C.flangeway_status {
	rows, err := array("rows", first, count)
	if err != nil {
		return statusOf(err)
	}
	if cores := C.size_t(runtime.GOMAXPROCS(0)); threads == 0 || threads > cores {
		threads = cores
	}
	spread(len(rows), int(threads), func(i int) {
		row := &rows[i]
		row.status = matcherFill(row.matcher, row.mask, row.words, &row.message)
	})
	for _, row := range rows {
		if row.status != C.FLANGEWAY_OK {
			return row.status
		}
	}
	return C.FLANGEWAY_OK
}

// spread calls job with each number below n, on at most so many threads, the caller's among them.
//
// Most masks take less time than waking a thread. So a worker only calls for one more as it
// starts, and the caller waits for the jobs, not for workers that have yet to wake. A quick
// batch is then done by few threads, and a slow one by all.
func spread(n, threads int, job func(i int)) {
	var next atomic.Int64
	var unfinished sync.WaitGroup
	unfinished.Add(n)
	var work func(more int)
	work = func(more int) {
		if more > 0 && int(next.Load()) < n-1 {
			go work(more - 1)
		}
		finished := 0
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			job(i)
			finished++
		}
		unfinished.Add(-finished)
	}
	work(threads - 1)
	unfinished.Wait()
}
