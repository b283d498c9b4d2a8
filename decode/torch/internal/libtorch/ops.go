//go:build native

package libtorch

import "github.com/sugarme/gotch/libtch"

// The operations mean what they do in PyTorch; a comment gives the name there
// where it differs.

func (s *Scope) unary(op func(out *libtch.Ctensor, t libtch.Ctensor), t Tensor) Tensor {
	return s.do(func(out *libtch.Ctensor) { op(out, t.c) })
}

func (s *Scope) binary(op func(out *libtch.Ctensor, a, b libtch.Ctensor), a, b Tensor) Tensor {
	return s.do(func(out *libtch.Ctensor) { op(out, a.c, b.c) })
}

// AddTo adds b to a in place.
func (s *Scope) AddTo(a, b Tensor) { s.binary(libtch.AtgAdd_, a, b) }

// Mul returns a × b, element by element.
func (s *Scope) Mul(a, b Tensor) Tensor { return s.binary(libtch.AtgMul, a, b) }

// MaxAbs returns the largest magnitude in t, or NaN if t holds one.
// It makes no copy of t, which may be large.
func (s *Scope) MaxAbs(t Tensor) Tensor {
	return s.binary(libtch.AtgMaximum, s.unary(libtch.AtgMax, t), s.unary(libtch.AtgNeg, s.unary(libtch.AtgMin, t)))
}

// MatVec multiplies a matrix by a vector (mv).
func (s *Scope) MatVec(matrix, vector Tensor) Tensor { return s.binary(libtch.AtgMv, matrix, vector) }

// Linear returns x × weightᵀ + bias.
func (s *Scope) Linear(x, weight, bias Tensor) Tensor {
	return s.do(func(out *libtch.Ctensor) { libtch.AtgLinear(out, x.c, weight.c, bias.c) })
}

// PackedLinear is [Scope.Linear] for a packed weight. It computes in float32.
func (s *Scope) PackedLinear(x, weight, bias Tensor) Tensor {
	return s.do(func(out *libtch.Ctensor) {
		libtch.AtgFbgemmLinearFp16WeightFp32Activation(out, x.c, weight.c, bias.c)
	})
}

// Float32 converts t, or shares its memory if it has that kind already.
func (s *Scope) Float32(t Tensor) Tensor { return s.convert(t, Float32) }

// Float16 is like [Scope.Float32].
func (s *Scope) Float16(t Tensor) Tensor { return s.convert(t, Float16) }

func (s *Scope) convert(t Tensor, kind Kind) Tensor {
	return s.do(func(out *libtch.Ctensor) { libtch.AtgTotype(out, t.c, int32(kind)) })
}

// Contiguous copies t unless it is in row-major order already.
func (s *Scope) Contiguous(t Tensor) Tensor { return s.unary(libtch.AtgContiguous, t) }

// Reshape shares t's memory where it can. One size may be -1.
func (s *Scope) Reshape(t Tensor, shape ...int) Tensor {
	return s.do(func(out *libtch.Ctensor) { libtch.AtgReshape(out, t.c, int64s(shape), len(shape)) })
}

// Transpose returns a view with two dimensions exchanged.
func (s *Scope) Transpose(t Tensor, a, b int) Tensor {
	return s.do(func(out *libtch.Ctensor) { libtch.AtgTranspose(out, t.c, int64(a), int64(b)) })
}

// Slice returns a view of the indices from start up to end along dim (narrow).
func (s *Scope) Slice(t Tensor, dim, start, end int) Tensor {
	return s.do(func(out *libtch.Ctensor) { libtch.AtgNarrow(out, t.c, int64(dim), int64(start), int64(end-start)) })
}

// At returns a view of t[i] (select).
func (s *Scope) At(t Tensor, i int) Tensor {
	return s.do(func(out *libtch.Ctensor) { libtch.AtgSelect(out, t.c, 0, int64(i)) })
}

// Join concatenates one or more tensors along dim (cat).
func (s *Scope) Join(parts []Tensor, dim int) Tensor {
	if len(parts) == 1 {
		return parts[0]
	}
	handles := make([]libtch.Ctensor, len(parts))
	for i, t := range parts {
		handles[i] = t.c
	}
	return s.do(func(out *libtch.Ctensor) { libtch.AtgCat(out, handles, len(handles), int64(dim)) })
}

// Gather copies the given indices along dim (index_select).
func (s *Scope) Gather(t Tensor, dim int, indices Tensor) Tensor {
	return s.do(func(out *libtch.Ctensor) { libtch.AtgIndexSelect(out, t.c, int64(dim), indices.c) })
}

// Copy writes source into t.
func (s *Scope) Copy(t, source Tensor) {
	if s.err == nil {
		libtch.AtCopy_(t.c, source.c)
		s.err = lastError()
	}
}
