//go:build native

package libtorch

// The two products of attention have a few rows on the left while a model
// generates, and on the right a long matrix that the weights have pushed out of
// the CPU's cache. libtorch's BLAS walks such a matrix in an order that defeats
// prefetching, at a quarter of the memory's speed. thin.c reads it once, front
// to back. Every other case goes to libtorch.

// #cgo CFLAGS: -O3
// #include "thin.h"
import "C"

import (
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

const (
	maxThinRows = 8 // with more, arithmetic takes the time and BLAS is faster
	thinLanes   = 8
)

// DotRows returns a × bᵀ for two stacks of matrices.
func (s *Scope) DotRows(a, b Tensor) Tensor {
	x, y, ok := s.thin(a, b)
	if !ok || x.columns != y.columns {
		return s.binary(libtch.AtgBmm, a, s.Transpose(b, 1, 2))
	}
	return s.eachMatrix(x, y, y.rows, func(out, a, b *C.float) {
		C.flangeway_dot_rows(out, a, b, x.rows, y.rows, y.columns)
	})
}

// MixRows returns a × b for two stacks of matrices (bmm).
func (s *Scope) MixRows(a, b Tensor) Tensor {
	x, y, ok := s.thin(a, b)
	if !ok || x.columns != y.rows {
		return s.binary(libtch.AtgBmm, a, b)
	}
	return s.eachMatrix(x, y, y.columns, func(out, a, b *C.float) {
		C.flangeway_mix_rows(out, a, b, x.rows, y.rows, y.columns)
	})
}

// thin reports whether a and b suit thin.c.
func (s *Scope) thin(a, b Tensor) (x, y stack, ok bool) {
	if s.err != nil {
		return x, y, false
	}
	x, xOK := stackOf(a)
	y, yOK := stackOf(b)
	return x, y, xOK && yOK && x.count == y.count && x.rows <= maxThinRows && y.columns%thinLanes == 0
}

func (s *Scope) eachMatrix(x, y stack, columns C.int64_t, product func(out, a, b *C.float)) Tensor {
	result := s.Empty(Float32, int(x.count), int(x.rows), int(columns))
	if s.err == nil {
		out := stack{data: libtch.AtDataPtr(result.c), stride: x.rows * columns}
		for i := range x.count {
			product(out.matrix(i), x.matrix(i), y.matrix(i))
		}
	}
	return result
}

// A stack is float32 matrices in main memory, each in row-major order.
type stack struct {
	data                 unsafe.Pointer
	count, rows, columns C.int64_t
	stride               C.int64_t // from one matrix to the next
}

func stackOf(t Tensor) (stack, bool) {
	device := int32(libtch.AtDevice(t.c)) // gotch fills the upper half with whatever lies there
	if device != cpu || Kind(libtch.AtScalarType(t.c)) != Float32 || libtch.AtDim(t.c) != 3 {
		return stack{}, false
	}
	var shape, strides [3]C.int64_t
	libtch.AtShape(t.c, unsafe.Pointer(&shape))
	libtch.AtStride(t.c, unsafe.Pointer(&strides))
	rowMajor := (shape[2] == 1 || strides[2] == 1) && (shape[1] == 1 || strides[1] == shape[2])
	return stack{libtch.AtDataPtr(t.c), shape[0], shape[1], shape[2], strides[0]}, rowMajor
}

func (k stack) matrix(i C.int64_t) *C.float {
	return (*C.float)(unsafe.Add(k.data, i*k.stride*C.sizeof_float))
}
