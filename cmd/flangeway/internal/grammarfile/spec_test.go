package grammarfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
)

func TestACatalogsExamplesAreValidAndFew(t *testing.T) {
	ops := []string{`"huge": [{"name": "x", "min": 1e30, "required": true}]`}
	for i := range 2 * mostExamples {
		ops = append(ops, fmt.Sprintf(`"op%d": []`, i))
	}
	f, err := Spec(files.File{Text: `{"sims": {"s": {` + strings.Join(ops, ",") + `}}}`})
	require.NoError(t, err)
	assert.Len(t, f.Examples, mostExamples)
	for _, e := range f.Examples {
		assert.NoError(t, f.Grammar.Check(e.Answer))
	}
}
