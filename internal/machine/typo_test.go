package machine

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEditDistance(t *testing.T) {
	for pair, want := range map[[2]string]int{
		{"", ""}: 0, {"", "abc"}: 3, {"minLength", "MINLENGTH"}: 0, {"leter", "letter"}: 1,
		{"minimun", "minimum"}: 1, {"enmu", "enum"}: 1, {"abcd", "badc"}: 2, {"kitten", "sitting"}: 3,
	} {
		assert.Equal(t, want, EditDistance(pair[0], pair[1]), pair)
		assert.Equal(t, want, EditDistance(pair[1], pair[0]), pair)
	}
}
