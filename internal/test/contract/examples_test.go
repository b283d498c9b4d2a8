package contract

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Users copy the examples into their own modules, where Go refuses our internal packages.
func TestNoExampleImportsAnInternalPackage(t *testing.T) {
	require.NoError(t, touch(root))
	for _, tags := range []string{"", "native"} {
		examples, err := list(root, "-e", "-tags", tags, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./examples/...")
		require.NoError(t, err)
		assert.GreaterOrEqual(t, len(examples), 5)
		for _, line := range examples {
			example, imports, _ := strings.Cut(line, " ")
			assert.NotRegexp(t, `/internal(/| |$)`, imports, example)
		}
	}
}
