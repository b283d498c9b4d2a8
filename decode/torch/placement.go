//go:build native

package torch

import (
	"context"
	"fmt"
	"regexp"
	"strconv"

	"github.com/flangeway/flangeway/decode/torch/internal/libtorch"
)

// A placement is where and in what form the weight matrices are kept. Their
// products happen there too; all else is on the CPU.
type placement struct {
	device    libtorch.Device
	precision Precision
}

const maxFloat16 = 65504

var gpuName = regexp.MustCompile(`^cuda(?::(\d{1,3}))?$`)

// choosePlacement checks that the machine can do what the options ask.
func choosePlacement(o options) (placement, error) {
	team := libtorch.NewTeam(1)
	defer team.Close()
	if o.device == "cpu" {
		precision, err := choosePrecision(team, o.precision)
		return placement{libtorch.CPU, precision}, err
	}
	match := gpuName.FindStringSubmatch(o.device)
	if match == nil {
		return placement{}, fmt.Errorf(`unknown device %q: want "cpu", "cuda" or "cuda:N"`, o.device)
	}
	if o.precision == Float16 {
		return placement{}, fmt.Errorf("precision Float16 is for the CPU, not for device %q", o.device)
	}
	index, _ := strconv.Atoi(match[1]) // 0 if there is none
	p := placement{precision: Float32}
	if err := team.Run(func(s *libtorch.Scope) { p.device = s.GPU(index) }); err != nil {
		return placement{}, fmt.Errorf("device %q is not available: %w", o.device, err)
	}
	return p, nil
}

// choosePrecision asks libtorch whether it can pack weights on this CPU, by trying.
func choosePrecision(team *libtorch.Team, wanted Precision) (Precision, error) {
	err := team.Run(func(s *libtorch.Scope) { s.Pack(s.Floats([]float32{1}, 1, 1), 1, 1) })
	switch {
	case err == nil:
		return wanted, nil
	case wanted == Float16:
		return 0, fmt.Errorf("precision Float16 needs an x86-64 CPU with AVX2: %w", err)
	}
	return Float32, nil
}

// A rowSource gives some rows of a matrix. Threads read their own, a few megabytes at a time: the
// allocator uses those again, whereas fresh pages for whole matrices would be most of the time to load.
type rowSource func(s *libtorch.Scope, start, end int) libtorch.Tensor

func rowsOf(t libtorch.Tensor) rowSource {
	return func(s *libtorch.Scope, start, end int) libtorch.Tensor { return s.Slice(t, 0, start, end) }
}

// linear cuts a weight up and converts it on all threads. The packed product insists on a bias, if only of zeros.
func (p placement) linear(ctx context.Context, s *libtorch.Scope, name string, weight rowSource, inputs int, bias []float32) linear {
	if s.Err() != nil {
		return nil
	}
	bounds := shardBounds(len(bias), s.Threads(), min(maxShardSize, max(maxShardElements/inputs, shardUnit)))
	if p.device != libtorch.CPU {
		bounds = shardBounds(len(bias), 1, maxGPUShardSize)
	}
	shards := make(linear, len(bounds)-1)
	s.Parallel(len(shards), func(s *libtorch.Scope, i int) (none libtorch.Tensor) {
		s.Fail(ctx.Err())
		start, end := bounds[i], bounds[i+1]
		shards[i] = p.shard(s, name, weight(s, start, end), inputs, bias[start:end])
		return none
	})
	return shards
}

func (p placement) shard(s *libtorch.Scope, name string, weight libtorch.Tensor, inputs int, bias []float32) shard {
	weight = s.Contiguous(s.Float32(weight))
	largest := magnitude(s, name, weight)
	if largest > maxFloat16 && p.precision == Float16 {
		s.Fail(fmt.Errorf("weight %s holds %g, which is too large for precision Float16", name, largest))
	}
	h := shard{device: p.device, packed: p.precision != Float32 && largest <= maxFloat16}
	if h.packed {
		h.weight = s.Keep(s.Pack(weight, len(bias), inputs))
	} else {
		h.weight = s.Keep(s.To(weight, p.device))
	}
	h.bias = s.Keep(s.To(s.Floats(bias, len(bias)), p.device))
	return h
}
