package main

import (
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

func TestGrowthIsNotFlat(t *testing.T) {
	assert.NoError(t, checkFlat([]float64{200, 210, 205, 215}))
	assert.ErrorContains(t, checkFlat([]float64{200, 220, 240, 260}), "from 220 MB to 260 MB")
}
