package jsonmachine

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/vocab"
	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// The values are those of the package's documentation.
func TestWorkedExample(t *testing.T) {
	var pieces [][]byte
	for _, piece := range []string{`abc`, `"`, `",`, `abc",`, `x",`, `abc"]`, `abcd`} {
		pieces = append(pieces, []byte(piece))
	}
	lexicon := vocab.New(pieces)
	const array = `"type": "array", "minItems": 2, "items": {"type": "string", "maxLength": 4}`

	for _, test := range []struct {
		name, schema, text string
		rechecked, mask    []int32
	}{
		{"every content fits", `{` + array + `}`, `["a`, nil, []int32{0, 1, 2, 3, 4}},
		{"some contents fit", `{` + array + `}`, `["ab`, nil, []int32{1, 2, 4}},
		{"the content matters", `{"uniqueItems": true, ` + array + `}`, `["aabc","a`, []int32{0, 3, 4, 5}, []int32{1, 2, 4}},
	} {
		t.Run(test.name, func(t *testing.T) {
			compiled, err := schema.Compile(test.schema, schema.Options{})
			require.NoError(t, err)
			s := New(compiled, Options{}).Start().(*state)
			require.Equal(t, len(test.text), machine.Feed(s, test.text))

			var found vocab.Tokens
			s.Fill(lexicon, &found)
			slices.Sort(found.Recheck)
			assert.Equal(t, test.rechecked, slices.Compact(found.Recheck))

			mask := make([]uint32, 1)
			require.NoError(t, lexicon.Fill(s, mask))
			for token, piece := range pieces {
				allowed := slices.Contains(test.mask, int32(token))
				assert.Equal(t, allowed, bitmask.Has(mask, token), "the mask, for %s", piece)
				assert.Equal(t, allowed, machine.Takes(s, piece), "byte by byte, for %s", piece)
			}
		})
	}
}
