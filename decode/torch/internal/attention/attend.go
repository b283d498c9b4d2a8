//go:build native

package attention

// #cgo CFLAGS: -O3
// #include "attend.h"
import "C"

import (
	"math"
	"slices"
	"sync"
)

// lanes is how many queries the CPU's vectors hold.
var lanes = 8

func init() {
	if C.flangeway_has_16_lanes() != 0 {
		lanes = 16
	}
}

// A Block is a run of queries that are computed together.
type Block struct {
	First, End int // the queries' numbers, from First up to End

	lanes int
	spans []C.flangeway_span // the keys that some query sees; the rest are other sequences'
	mask  []float32          // [key of the spans, lane]
}

// Blocks cuts queries into blocks, given what each adds to its score for each
// key. At least one element of a query's mask is finite.
func Blocks(masks [][]float32) []Block {
	var blocks []Block
	for first := 0; first < len(masks); first += lanes {
		b := Block{First: first, End: min(first+lanes, len(masks)), lanes: lanes}
		if b.End-b.First <= 8 {
			b.lanes = 8
		}
		b.see(masks[b.First:b.End])
		blocks = append(blocks, b)
	}
	return blocks
}

// see fills in the spans and the mask.
func (b *Block) see(masks [][]float32) {
	b.mask = make([]float32, 0, len(masks[0])*b.lanes)
	column := make([]float32, b.lanes)
	for key := range masks[0] {
		seen := false
		for lane, mask := range masks {
			column[lane], seen = mask[key], seen || mask[key] >= -math.MaxFloat32
		}
		if !seen {
			continue
		}
		if len(b.spans) == 0 || b.keys() < key {
			b.spans = append(b.spans, C.flangeway_span{first: C.int64_t(key)})
		}
		b.spans[len(b.spans)-1].size++
		b.mask = append(b.mask, column...)
	}
}

// keys returns where the last span ends.
func (b *Block) keys() int {
	last := b.spans[len(b.spans)-1]
	return int(last.first + last.size)
}

var scratch = sync.Pool{New: func() any { return new([]float32) }}

// Attend sets out to softmax(scale × queries × keysᵀ + mask) × values, with a row
// of out and of queries for each query of the block. The keys and values are
// row-major and as wide as a query; those past the mask are ignored.
func (b *Block) Attend(out, queries [][]float32, keys, values []float32, scale float32) {
	n, width := b.keys(), len(queries[0])
	space := scratch.Get().(*[]float32)
	defer scratch.Put(space)
	size := width * b.lanes
	*space = slices.Grow(*space, 2*size+len(b.mask))
	asked, found, scores := (*space)[:size], (*space)[size:2*size], (*space)[2*size:2*size+len(b.mask)]
	clear((*space)[:2*size])
	for lane, query := range queries {
		for i, v := range query {
			asked[i*b.lanes+lane] = v * scale
		}
	}

	// Slicing keeps C within the memory of each slice.
	first := func(s []float32) *C.float { return (*C.float)(&s[0]) }
	k, v, spans := first(keys[:n*width]), first(values[:n*width]), C.int64_t(len(b.spans))
	if b.lanes == 16 {
		C.flangeway_attend16(first(found), first(asked), k, v, first(b.mask), first(scores), &b.spans[0], spans, C.int64_t(width))
	} else {
		C.flangeway_attend8(first(found), first(asked), k, v, first(b.mask), first(scores), &b.spans[0], spans, C.int64_t(width))
	}
	for lane, row := range out {
		for i := range row {
			row[i] = found[i*b.lanes+lane]
		}
	}
}
