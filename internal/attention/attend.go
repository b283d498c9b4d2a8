//go:build native

package attention

// #cgo CFLAGS: -O3
// #include "attend.h"
import "C"

import (
	"slices"
	"sync"
)

// Lanes is what the width of a head must be a multiple of.
const Lanes = 8

var scratch = sync.Pool{New: func() any { return new([]float32) }}

// Attend sets out to softmax(queries × keysᵀ + mask) × values. The matrices are
// row-major and width wide. There is at least one query, and mask has an element
// for each key, of which at least one is finite. Further keys and values are ignored.
func Attend(out, queries, keys, values, mask []float32, width int) {
	m, n := len(queries)/width, len(mask)
	stride := (n + Lanes - 1) / Lanes * Lanes
	scores := scratch.Get().(*[]float32)
	defer scratch.Put(scores)
	*scores = slices.Grow(*scores, m*stride)

	// Slicing keeps C within the memory of each slice.
	first := func(s []float32, size int) *C.float { return (*C.float)(&s[:size][0]) }
	clear(out[:m*width])
	C.flangeway_attend(first(out, m*width), first(queries, m*width), first(keys, n*width), first(values, n*width),
		first(mask, n), first(*scores, m*stride), C.int64_t(m), C.int64_t(n), C.int64_t(stride), C.int64_t(width))
}
