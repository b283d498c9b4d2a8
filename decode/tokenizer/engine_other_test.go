//go:build !native

package tokenizer

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLoadSaysHowToBuild(t *testing.T) {
	_, err := Load("testdata/metaspace")
	assert.ErrorContains(t, err, "-tags native")
}
