//go:build native

package libtorch

// #include "pack.h"
import "C"

import (
	"errors"

	"github.com/sugarme/gotch/libtch"
)

// Pack rounds a weight to float16 and lays it out for [Scope.PackedLinear]. It fails on a CPU without AVX2.
//
// libtorch's own packing divides several times for each element, and would be most of the time that a
// model takes to load. So libtorch packs one element, and that matrix is then given the real ones.
func (s *Scope) Pack(weight Tensor, outputs, inputs int) Tensor {
	halves := s.Contiguous(s.Float16(s.Reshape(weight, outputs, inputs)))
	packed := s.packSlowly(s.Floats([]float32{0}, 1, 1))
	if s.err != nil {
		return packed
	}
	switch C.flangeway_repack(libtch.AtDataPtr(packed.c), (*C.uint16_t)(libtch.AtDataPtr(halves.c)), C.int(outputs), C.int(inputs)) {
	case C.flangeway_unknown_layout:
		s.Fail(errors.New("libtorch: this build lays out a packed matrix in an unknown way"))
	case C.flangeway_no_memory:
		s.Fail(errors.New("libtorch: there is no memory for a packed matrix"))
	}
	return packed
}

func (s *Scope) packSlowly(weight Tensor) Tensor {
	return s.unary(libtch.AtgFbgemmPackGemmMatrixFp16, weight)
}
