//go:build native

package torch

import (
	"math"

	"github.com/flangeway/flangeway/internal/celltree"
)

// A rope describes the rotary embedding of positions.
type rope struct {
	Base float64

	// Llama 3 stretches its context by Factor, which is 0 in other models. It slows
	// the pairs that turned fewer than Low times within the Original context, leaves
	// those that turned more than High times, and blends the ones between.
	Factor, Low, High float64
	Original          int
}

// readRope takes both spellings: rope_parameters, and the older rope_scaling
// with rope_theta beside it.
func readRope(f fields, context int) *rope {
	f.only("rope_interleaved", false)
	f.only("rope_traditional", false) // its name in MLX
	f.only("partial_rotary_factor", 1.0)
	field := "rope_scaling"
	if len(f.object(field).values) == 0 {
		field = "rope_parameters"
	}
	p := f.object(field)
	r := &rope{Base: p.positive("rope_theta", f.positive("rope_theta", 10000))}
	switch kind := p.text(p.either("rope_type", "type"), ""); kind {
	case "":
		p.only("factor", 1.0) // it would ask for scaling, without saying which
	case "default":
	case "llama3":
		const original = "original_max_position_embeddings"
		r.Factor, r.Original = p.positive("factor", required), f.size(original, p.size(original, context))
		r.Low, r.High = p.positive("low_freq_factor", required), p.positive("high_freq_factor", required)
		if r.High < r.Low {
			p.fail("high_freq_factor", "%g is below low_freq_factor %g", r.High, r.Low)
		}
	default:
		f.fail(field, "of type %q is not supported, only default and llama3", kind)
	}
	p.only("partial_rotary_factor", 1.0)
	for _, name := range []string{"full_attention", "sliding_attention", "mrope_section"} {
		p.only(name)
	}
	return r
}

// frequencies returns the angle per position for each pair of a head's elements.
// They are rounded to float32, as they were in training.
func (r *rope) frequencies(headSize int) []float32 {
	frequencies := make([]float32, headSize/2)
	for i := range frequencies {
		exponent := float32(2*i) / float32(headSize)
		frequencies[i] = r.stretch(1 / float32(math.Pow(r.Base, float64(exponent))))
	}
	return frequencies
}

func (r *rope) stretch(frequency float32) float32 {
	turns := float64(r.Original) * float64(frequency) / (2 * math.Pi)
	switch {
	case r.Factor == 0 || turns >= r.High:
		return frequency
	case turns <= r.Low:
		return frequency / float32(r.Factor)
	}
	kept := (turns - r.Low) / (r.High - r.Low)
	return float32(float64(frequency) * (kept + (1-kept)/r.Factor))
}

// A rotation is the rotary embedding of one position. It has an angle for each i,
// by which it turns element i of a head's first half with element i of its second.
// An empty one does nothing.
type rotation []struct{ sin, cos float32 }

func newRotations(frequencies []float32, rows []*celltree.Cell) []rotation {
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
