package config

import "math"

// A Rope describes the rotary embedding of positions.
type Rope struct {
	Base float64

	// Llama 3 stretches its context by Factor, which is 0 in other models. It slows
	// the pairs that turned fewer than Low times within the Original context, leaves
	// those that turned more than High times, and blends the ones between.
	Factor, Low, High float64
	Original          int
}

// readRope takes both spellings: rope_parameters, and the older rope_scaling
// with rope_theta beside it.
func readRope(f fields, context int) *Rope {
	f.only("rope_interleaved", false)
	f.only("rope_traditional", false) // its name in MLX
	f.only("partial_rotary_factor", 1.0)
	field := "rope_scaling"
	if len(f.object(field).values) == 0 {
		field = "rope_parameters"
	}
	p := f.object(field)
	r := &Rope{Base: p.positive("rope_theta", f.positive("rope_theta", 10000))}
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

// Frequencies returns the angle per position for each pair of a head's elements.
// They are rounded to float32, as they were in training.
func (r *Rope) Frequencies(headSize int) []float32 {
	frequencies := make([]float32, headSize/2)
	for i := range frequencies {
		exponent := float32(2*i) / float32(headSize)
		frequencies[i] = r.stretch(1 / float32(math.Pow(r.Base, float64(exponent))))
	}
	return frequencies
}

func (r *Rope) stretch(frequency float32) float32 {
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
