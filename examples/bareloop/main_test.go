package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoiseGivesValidText(t *testing.T) {
	c, v, err := prepare()
	require.NoError(t, err)
	for seed := range uint64(200) {
		text, err := generate(c, v, noise(v, seed))
		require.NoError(t, err)
		assert.Regexp(t, `^\{"planet":"(Mars|Neptune)","moons":([1-9]|1[0-6])\}$`, text)
	}
}
