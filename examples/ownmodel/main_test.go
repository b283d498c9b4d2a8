package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInventedMoonsFitTheType(t *testing.T) {
	model, err := train(`"Titan","Triton"}`)
	require.NoError(t, err)
	names := map[string]bool{}
	for seed := range uint64(20) {
		moon, err := invent(t.Context(), model, seed)
		require.NoError(t, err)
		assert.Regexp(t, `^T[a-z]{4,8}$`, moon.Name)
		assert.Contains(t, []string{"prograde", "retrograde"}, moon.Orbit)
		names[moon.Name] = true
	}
	assert.Greater(t, len(names), 3)
}
