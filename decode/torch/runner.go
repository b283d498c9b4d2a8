//go:build native

package torch

import (
	"context"
	"slices"

	"github.com/flangeway/flangeway/decode/internal/kvcache"
	"github.com/flangeway/flangeway/decode/internal/safetensors"
	"github.com/flangeway/flangeway/decode/torch/internal/config"
	"github.com/flangeway/flangeway/decode/torch/internal/libtorch"
)

// maxRows is the most tokens in one forward pass. More would not speed up the
// matrix products, and would spend more of attention on masked scores.
const maxRows = 128

// A runner turns sequences into forward passes over the tokens that its cache
// lacks. It serves one call at a time.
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

// logits takes valid sequences, and the tokens wanted after each. It gives up as
// soon as interrupted returns an error.
func (r *runner) logits(sequences, wanted [][]int, interrupted func() error) ([][]float32, error) {
	logits := make([][]float32, len(sequences))
	for done := 0; done < len(sequences); {
		ends := r.cache.admit(sequences[done:])
		for rows := range slices.Chunk(r.cache.tree.Pending(ends), maxRows) {
			if err := r.pass(rows, ends, wanted[done:], logits[done:], interrupted); err != nil {
				return nil, err
			}
		}
		done += len(ends)
	}
	return logits, nil
}

// pass computes the cells in rows, and sets logits[i] if ends[i] is among them.
func (r *runner) pass(rows, ends []*kvcache.Cell, wanted [][]int, logits [][]float32, interrupted func() error) error {
	var ending, endRows []int
	var endWanted [][]int
	for i, end := range ends {
		if row := slices.Index(rows, end); row >= 0 {
			ending, endRows, endWanted = append(ending, i), append(endRows, row), append(endWanted, wanted[i])
		}
	}
	err := r.team.Run(func(s *libtorch.Scope) {
		x := r.transformer.forward(s, newBatch(s, r.cache, rows, r.transformer.frequencies), interrupted)
		if len(ending) == 0 {
			return
		}
		for i, scores := range r.transformer.output.score(s, s.Gather(x, 0, s.Indices(endRows)), endWanted) {
			logits[ending[i]] = scores
		}
	})
	for _, c := range rows {
		c.Computed = err == nil
	}
	return err
}
