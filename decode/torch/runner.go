//go:build native

package torch

import (
	"context"
	"slices"

	"github.com/flangeway/flangeway/decode/internal/safetensors"
	"github.com/flangeway/flangeway/decode/internal/schedule"
	"github.com/flangeway/flangeway/decode/torch/internal/config"
	"github.com/flangeway/flangeway/decode/torch/internal/libtorch"
)

// maxRows is the most tokens in one forward pass. More would not speed up the
// matrix products, and would spend more of attention on masked scores.
const maxRows = 128

// A runner runs forward passes over the tokens that its cache lacks.
type runner struct {
	config      config.Model
	team        *libtorch.Team
	transformer *transformer
	cache       *cache
}

func newRunner(ctx context.Context, dir string, cfg config.Model, p placement, o options) (*runner, error) {
	checkpoint, err := safetensors.Open(dir)
	if err != nil {
		return nil, err
	}
	defer checkpoint.Close()

	r := &runner{config: cfg, team: libtorch.NewTeam(o.threads)}
	err = r.team.Run(func(s *libtorch.Scope) {
		r.transformer = loader{ctx: ctx, s: s, config: cfg, placement: p, unread: checkpoint.Tensors}.transformer()
	})
	if err != nil {
		r.close()
		return nil, err
	}
	r.cache = newCache(cfg, o.cacheBytes)
	return r, nil
}

func (r *runner) close() { r.team.Close() }

// Cached implements [schedule.Runtime].
func (r *runner) Cached(sequence []int) int { return r.cache.tree.Computed(sequence) }

// Pass implements [schedule.Runtime].
func (r *runner) Pass(parts []schedule.Part, interrupted func() error) ([][]float32, error) {
	ends := r.cache.admit(parts)
	rows := r.cache.tree.Pending(ends)
	var scored, endRows []int
	var wanted [][]int
	for i, p := range parts {
		if p.Scored {
			scored, endRows, wanted = append(scored, i), append(endRows, slices.Index(rows, ends[i])), append(wanted, p.Wanted)
		}
	}
	logits := make([][]float32, len(parts))
	err := r.team.Run(func(s *libtorch.Scope) {
		x := r.transformer.forward(s, newBatch(s, r.cache, rows, r.transformer.frequencies), endRows, interrupted)
		if len(scored) == 0 {
			return
		}
		for i, scores := range r.transformer.output.score(s, x, wanted) {
			logits[scored[i]] = scores
		}
	})
	for _, c := range rows {
		c.Computed = err == nil
	}
	return logits, err
}
