//go:build native

package libtorch

import (
	"math"

	"github.com/sugarme/gotch/libtch"
)

// The two kinds of GELU are built from other operations, because libtch's own
// leaks a string in each call.

// SiLU returns t × sigmoid(t).
func (s *Scope) SiLU(t Tensor) Tensor { return s.unary(libtch.AtgSilu, t) }

// ReLU returns max(t, 0).
func (s *Scope) ReLU(t Tensor) Tensor { return s.unary(libtch.AtgRelu, t) }

// GELU returns t × Φ(t), where Φ is the standard normal distribution function.
func (s *Scope) GELU(t Tensor) Tensor { return s.Mul(t, s.unary(libtch.AtgSpecialNdtr, t)) }

// TanhGELU is [Scope.GELU] with Φ(t) ≈ (1 + tanh u) / 2 = sigmoid(2u), where
// u = √(2/π) (t + 0.044715 t³). It takes contiguous float32 on the CPU.
func (s *Scope) TanhGELU(t Tensor) Tensor {
	const slope = 2 * math.Sqrt2 / math.SqrtPi
	twiceU := s.Mul(t, t)
	values, squares := s.Memory(t), s.Memory(twiceU)
	for i, square := range squares {
		squares[i] = slope * values[i] * (1 + 0.044715*square)
	}
	return s.Mul(t, s.unary(libtch.AtgSigmoid, twiceU))
}
