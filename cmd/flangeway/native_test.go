//go:build native

package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRunWithARealModel(t *testing.T) {
	var stdout, stderr strings.Builder
	a := &app{console: console{stdin: strings.NewReader(personSchema), stdout: &stdout, stderr: &stderr}, load: loadLocal}
	status := a.execute(t.Context(), []string{
		"run", "--model", "HuggingFaceTB/SmolLM2-135M-Instruct", "--schema", "-", "Maria Silva is 34 years old.",
	})
	require.Equal(t, exitOK, status, stderr.String())
	assert.JSONEq(t, `{"name":"Maria Silva","age":34}`, stdout.String())
}
