//go:build native

package torch

import (
	"math"

	"github.com/flangeway/flangeway/decode/internal/kvcache"
)

// A rotation is the rotary embedding of one position. It has an angle for each i,
// by which it turns element i of a head's first half with element i of its second.
// An empty one does nothing.
type rotation []struct{ sin, cos float32 }

func newRotations(frequencies []float32, rows []*kvcache.Cell) []rotation {
	rotations := make([]rotation, len(rows))
	for row, cell := range rows {
		rotations[row] = make(rotation, len(frequencies))
		for i, frequency := range frequencies {
			sin, cos := math.Sincos(float64(float32(cell.Position) * frequency))
			rotations[row][i].sin, rotations[row][i].cos = float32(sin), float32(cos)
		}
	}
	return rotations
}

func (r rotation) apply(head []float32) {
	x, y := head[:len(r)], head[len(r):][:len(r)]
	for i, angle := range r {
		x[i], y[i] = x[i]*angle.cos-y[i]*angle.sin, y[i]*angle.cos+x[i]*angle.sin
	}
}
