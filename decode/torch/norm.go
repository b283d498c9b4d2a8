//go:build native

package torch

import (
	"math"

	"github.com/flangeway/flangeway/decode/torch/internal/libtorch"
)

// A norm turns each row x into weight × x / √(mean(x²) + ε), which is RMS
// normalisation. With a bias it is layer normalisation, which first subtracts
// the row's mean and in the end adds the bias.
type norm struct {
	weight, bias []float32
	epsilon      float64
}

func (n *norm) apply(s *libtorch.Scope, x libtorch.Tensor) libtorch.Tensor {
	rows, size := s.Memory(x), len(n.weight)
	result := s.Empty(libtorch.Float32, len(rows)/size, size)
	normalised := s.Memory(result)
	for row := range len(normalised) / size {
		n.row(part(normalised, row, size), part(rows, row, size))
	}
	return result
}

// row normalises in into out, which may be the same.
func (n *norm) row(out, in []float32) {
	if n.bias != nil {
		centre(out, in)
		in = out
	}
	squares := 0.0
	for _, v := range in {
		squares += float64(v * v)
	}
	shrink := float32(1 / math.Sqrt(squares/float64(len(in))+n.epsilon))
	for i, v := range in {
		out[i] = v * shrink * n.weight[i]
	}
	for i, b := range n.bias {
		out[i] += b
	}
}

func centre(out, in []float32) {
	sum := 0.0
	for _, v := range in {
		sum += float64(v)
	}
	mean := float32(sum / float64(len(in)))
	for i, v := range in {
		out[i] = v - mean
	}
}
