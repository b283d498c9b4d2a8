package decodetest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
)

func TestANilModelIsAnError(t *testing.T) {
	var model *decodetest.Model
	_, err := decode.Into[int](t.Context(), model, decode.Text("A number:"))
	assert.ErrorContains(t, err, "nil")
	_, err = model.Logits(t.Context(), [][]int{{decodetest.Start}})
	assert.ErrorContains(t, err, "nil")
	assert.Zero(t, model.ContextLength())
}
