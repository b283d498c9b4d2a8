//go:build native

package torch

import (
	"math"

	"github.com/flangeway/flangeway/internal/celltree"
)

// A rotation is the rotary position embedding of a batch, which turns element i
// of a head's first half with element i of its second:
//
//	x × cos + (x with its halves exchanged) × sin
//
// There are factors for each element of the queries, keys and values, so that
// one operation serves all three. They leave values as they are, and give
// queries attention's scale.
type rotation struct {
	cos, sin []float32 // [row, head, half, pair]
}

func newRotation(c config, rows []*celltree.Cell) rotation {
	pairs, heads := c.HeadSize/2, c.Heads+2*c.KVHeads
	scale := 1 / math.Sqrt(float64(c.HeadSize))
	size := len(rows) * heads * c.HeadSize
	r := rotation{make([]float32, size), make([]float32, size)}
	for i := range pairs {
		// The frequency and the angle are rounded to float32, as they were in training.
		frequency := 1 / float32(math.Pow(c.RopeBase, float64(i)/float64(pairs)))
		for row, cell := range rows {
			sin, cos := math.Sincos(float64(float32(cell.Position) * frequency))
			for head := range heads {
				sin, cos := sin, cos
				if head < c.Heads {
					sin, cos = sin*scale, cos*scale
				} else if head >= c.Heads+c.KVHeads {
					sin, cos = 0, 1
				}
				at := (row*heads+head)*c.HeadSize + i
				r.cos[at], r.cos[at+pairs] = float32(cos), float32(cos)
				r.sin[at], r.sin[at+pairs] = float32(-sin), float32(sin)
			}
		}
	}
	return r
}
