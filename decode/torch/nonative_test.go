//go:build !native

package torch

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLoadSaysHowToBuild(t *testing.T) {
	_, err := Load(t.Context(), t.TempDir())
	assert.ErrorContains(t, err, "cmd/flangeway-setup")
	assert.ErrorContains(t, err, "-tags native")
}
