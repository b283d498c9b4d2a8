package constraint_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flangeway/flangeway/constraint"
)

func TestZeroValuesAllowNothing(t *testing.T) {
	var none *constraint.Constraint
	for _, m := range []*constraint.Matcher{{}, new(constraint.Constraint).Start(), none.Start(), new(constraint.Matcher).Clone()} {
		assert.ErrorContains(t, m.Fill(make(constraint.Mask, 1)), "zero")
		assert.ErrorContains(t, m.Accept(0), "zero")
		_, err := m.TopK([]float32{0}, 1)
		assert.ErrorContains(t, err, "zero")
		_, err = m.Validate([]int{0})
		assert.ErrorContains(t, err, "zero")
		_, err = m.Completion(1)
		assert.ErrorContains(t, err, "zero")
		assert.Error(t, m.Rollback(1))
		assert.Empty(t, m.Forced())
		assert.False(t, m.Complete() || m.Done())
	}
}
