//go:build native

package torch

import (
	"slices"

	"github.com/flangeway/flangeway/decode/torch/internal/libtorch"
)

// A linear is a weight matrix, cut into shards of whole outputs so that threads
// can share a product with it.
type linear []shard

type shard struct {
	weight, bias libtorch.Tensor
	device       libtorch.Device
	packed       bool
}

const (
	shardUnit = 32 // the outputs that the packed product computes at once

	// These bound the float32 copy that packing needs.
	maxShardSize     = 2048
	maxShardElements = 2 << 20

	// A GPU gains nothing from shards, and pays for each with a round trip.
	maxGPUShardSize = 1 << 15
)

// shardBounds cuts outputs into nearly equal shards, the same number for each
// thread. Shard i runs from bounds[i] to bounds[i+1].
func shardBounds(outputs, threads, limit int) []int {
	units := ceilDiv(outputs, shardUnit)
	shards := min(threads*ceilDiv(outputs, threads*limit), units)
	bounds := make([]int, shards+1)
	for i := range bounds {
		bounds[i] = min(units*i/shards*shardUnit, outputs)
	}
	return bounds
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func (l linear) isPacked() bool {
	return !slices.ContainsFunc(l, func(h shard) bool { return !h.packed })
}

// apply multiplies each row of x by the matrix.
func (l linear) apply(s *libtorch.Scope, x libtorch.Tensor) libtorch.Tensor {
	return s.Join(s.Parallel(len(l), func(s *libtorch.Scope, i int) libtorch.Tensor {
		return l[i].apply(s, x)
	}), 1)
}

func (h shard) apply(s *libtorch.Scope, x libtorch.Tensor) libtorch.Tensor {
	if h.packed {
		return s.PackedLinear(x, h.weight, h.bias)
	}
	return s.To(s.Linear(s.To(x, h.device), h.weight, h.bias), libtorch.CPU)
}
