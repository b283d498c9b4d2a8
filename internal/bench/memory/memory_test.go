package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/test/fixture"
)

func TestEveryShapeTakesItsText(t *testing.T) {
	vocabulary, err := fixture.Llama3()
	require.NoError(t, err)
	r := newReader(vocabulary)
	for i := range 40 {
		g, text, err := example(i)
		require.NoError(t, err)
		assert.NoError(t, r.read(g, text))
		assert.ErrorContains(t, r.read(g, text[:len(text)-1]), "not complete")
	}
}

func TestASoakNoticesAMaskThatChanges(t *testing.T) {
	s, err := newServer()
	require.NoError(t, err)
	for i := range 200 {
		require.NoError(t, s.serve(i%100))
	}
	for _, script := range slices.Concat(s.grammars...) {
		for i := range script.checksums {
			script.checksums[i].Add(1)
		}
	}
	assert.ErrorContains(t, s.serve(1), "is not what it was")
}

func TestGrowthIsNotFlat(t *testing.T) {
	assert.NoError(t, checkFlat([]float64{200, 210, 205, 215}))
	assert.ErrorContains(t, checkFlat([]float64{200, 220, 240, 260}), "from 220 MB to 260 MB")
}
