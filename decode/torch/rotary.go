//go:build native

package torch

import (
	"math"

	"github.com/flangeway/flangeway/internal/celltree"
)

// A rotation is the rotary embedding of one position. It has an angle for each i,
// by which it turns element i of a head's first half with element i of its second.
type rotation []struct{ sin, cos float32 }

func newRotations(c config, rows []*celltree.Cell) []rotation {
	pairs, rotations := c.HeadSize/2, make([]rotation, len(rows))
	for row := range rotations {
		rotations[row] = make(rotation, pairs)
	}
	for i := range pairs {
		// The frequency and the angle are rounded to float32, as they were in training.
		frequency := 1 / float32(math.Pow(c.RopeBase, float64(i)/float64(pairs)))
		for row, cell := range rows {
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
