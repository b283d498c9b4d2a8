//go:build native

package torch

import (
	"context"
	"slices"

	"github.com/flangeway/flangeway/internal/celltree"
	"github.com/flangeway/flangeway/internal/libtorch"
	"github.com/flangeway/flangeway/internal/safetensors"
)

// maxRows is the most tokens in one forward pass. More would not speed up the
// matrix products, and would spend more of attention on masked scores.
const maxRows = 128

// A runner turns sequences into forward passes over the tokens that its cache
// lacks. It serves one call at a time.
type runner struct {
	config      config
	team        *libtorch.Team
	transformer *transformer
	cache       *cache
}

func newRunner(ctx context.Context, dir string, cfg config, o options) (*runner, error) {
	checkpoint, err := safetensors.Open(dir)
	if err != nil {
		return nil, err
	}
	defer checkpoint.Close()

	r := &runner{config: cfg, team: libtorch.NewTeam(o.threads)}
	precision, err := choosePrecision(r.team, o.precision)
	if err == nil {
		err = r.team.Run(func(s *libtorch.Scope) {
			l := loader{ctx: ctx, s: s, unread: checkpoint.Tensors, precision: precision}
			r.transformer = l.transformer(cfg)
		})
	}
	if err != nil {
		r.close()
		return nil, err
	}
	r.cache = newCache(cfg, o.cacheBytes)
	return r, nil
}

func (r *runner) close() { r.team.Close() }

// logits takes valid sequences. It gives up as soon as interrupted returns an error.
func (r *runner) logits(sequences [][]int, interrupted func() error) ([][]float32, error) {
	logits := make([][]float32, 0, len(sequences))
	for len(sequences) > 0 {
		ends := r.cache.admit(sequences)
		sequences = sequences[len(ends):]

		scores := make([][]float32, len(ends))
		for rows := range slices.Chunk(r.cache.tree.Pending(ends), maxRows) {
			if err := r.pass(rows, ends, scores, interrupted); err != nil {
				return nil, err
			}
		}
		logits = append(logits, scores...)
	}
	return logits, nil
}

// pass computes the cells in rows, and sets scores[i] if ends[i] is among them.
func (r *runner) pass(rows, ends []*celltree.Cell, scores [][]float32, interrupted func() error) error {
	var tokens, wanted, wantedRows []int
	for _, c := range rows {
		tokens = append(tokens, c.Token)
	}
	for i, end := range ends {
		if row := slices.Index(rows, end); row >= 0 {
			wanted, wantedRows = append(wanted, i), append(wantedRows, row)
		}
	}
	err := r.team.Run(func(s *libtorch.Scope) {
		x := r.transformer.forward(s, newBatch(s, r.cache, rows), tokens, interrupted)
		if len(wanted) == 0 {
			return
		}
		logits := r.transformer.logits(s, s.Gather(x, 0, s.Indices(wantedRows)))
		for row, i := range wanted {
			scores[i] = s.Values(s.At(logits, row))
		}
	})
	for _, c := range rows {
		c.Computed = err == nil
	}
	return err
}
