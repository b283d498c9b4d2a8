//go:build cgo

package main

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
)

// testdata/test.c tests the interface. These are for what no input can bring about.

func TestAPanicIsAStatusAndCostsOnlyItsMatcher(t *testing.T) {
	lost, other := addMatcher(new(constraint.Matcher)), addMatcher(new(constraint.Matcher))
	err := contain(func() error { return use(lost, func(*constraint.Matcher) error { panic("halfway") }) })
	assert.ErrorContains(t, err, "halfway")
	assert.Equal(t, internal, statusOf(err))

	_, err = ask(lost, (*constraint.Matcher).Complete)
	assert.Equal(t, internal, statusOf(err))
	_, err = ask(other, (*constraint.Matcher).Complete)
	assert.NoError(t, err)
	assert.NoError(t, matchers.free(lost.id))
}

func TestSpreadDoesEachJobOnce(t *testing.T) {
	for n := range 70 {
		done := make([]atomic.Int32, n)
		spread(n, 1+n%5, func(i int) { done[i].Add(1) })
		for i := range done {
			require.EqualValues(t, 1, done[i].Load(), "job %d of %d", i, n)
		}
	}
}

func TestSpreadGivesSlowJobsAllItsThreads(t *testing.T) {
	const threads = 4
	var together sync.WaitGroup
	var started atomic.Int32
	together.Add(threads)
	spread(threads, threads, func(int) {
		started.Add(1)
		together.Done()
		together.Wait() // for ever, unless the jobs run at once
		assert.EqualValues(t, threads, started.Load())
	})
}
