//go:build native

package libtorch

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// A Kind is the type of a tensor's elements, numbered as in c10::ScalarType.
type Kind int32

// The kinds in use.
const (
	Int64    Kind = 4
	Float16  Kind = 5
	Float32  Kind = 6
	BFloat16 Kind = 15
)

var kindBytes = [...]int{Int64: 8, Float16: 2, Float32: 4, BFloat16: 2}

// Empty returns a tensor whose elements are not set.
func (s *Scope) Empty(kind Kind, shape ...int) Tensor {
	return s.do(func(out *libtch.Ctensor) { libtch.AtgEmpty(out, int64s(shape), len(shape), int32(kind), int32(CPU)) })
}

// Read returns a tensor whose bytes are written in place by read.
func (s *Scope) Read(kind Kind, shape []int, read func(data []byte) error) Tensor {
	t := s.Empty(kind, shape...)
	if s.err == nil {
		s.err = read(unsafe.Slice((*byte)(libtch.AtDataPtr(t.c)), elements(shape)*kindBytes[kind]))
	}
	return t
}

// Floats returns a copy of values as a tensor of the given shape.
func (s *Scope) Floats(values []float32, shape ...int) Tensor {
	return s.Reshape(vector(s, Float32, values), shape...)
}

// Indices returns a vector for [Scope.Gather].
func (s *Scope) Indices(values []int) Tensor {
	return vector(s, Int64, int64s(values))
}

func vector[T float32 | int64](s *Scope, kind Kind, values []T) Tensor {
	t := s.Empty(kind, len(values))
	if s.err == nil {
		copy(unsafe.Slice((*T)(libtch.AtDataPtr(t.c)), len(values)), values)
	}
	return t
}

// Values returns a copy of the elements of t, as float32 and in row-major order.
func (s *Scope) Values(t Tensor) []float32 {
	return slices.Clone(s.Memory(s.Contiguous(s.Float32(t))))
}

// Memory returns the elements of a contiguous float32 tensor on the CPU
// themselves. They are valid for as long as it is.
func (s *Scope) Memory(t Tensor) []float32 {
	if s.err != nil {
		return nil
	}
	if Kind(libtch.AtScalarType(t.c)) != Float32 || !libtch.AtIsContiguous(t.c) {
		s.err = errors.New("libtorch: the tensor is not contiguous float32")
		return nil
	}
	shape := make([]int64, 1+libtch.AtDim(t.c)) // one more, so that even a scalar's has an address
	shape[len(shape)-1] = 1
	libtch.AtShape(t.c, unsafe.Pointer(&shape[0]))
	return unsafe.Slice((*float32)(libtch.AtDataPtr(t.c)), elements(shape))
}

func elements[T int | int64](shape []T) T {
	n := T(1)
	for _, size := range shape {
		n *= size
	}
	return n
}

func int64s(values []int) []int64 {
	wide := make([]int64, len(values))
	for i, v := range values {
		wide[i] = int64(v)
	}
	return wide
}
