//go:build !native

package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRunSaysHowToBuild(t *testing.T) {
	var stdout, stderr strings.Builder
	a := &app{console: console{stdin: strings.NewReader(personSchema), stdout: &stdout, stderr: &stderr}, load: loadLocal}
	assert.Equal(t, exitFailed, a.execute(t.Context(), []string{"run", "--schema", "-", "Who?"}))
	assert.Empty(t, stdout.String())
	assert.Contains(t, stderr.String(), "-tags native")
}
