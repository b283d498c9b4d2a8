//go:build native

package torch

import (
	"github.com/flangeway/flangeway/internal/attention"
	"github.com/flangeway/flangeway/internal/celltree"
	"github.com/flangeway/flangeway/internal/libtorch"
)

// A batch is the rows of one forward pass. It does the work between the matrix
// products, where the best way depends on how many rows there are.
type batch interface {
	// normalise applies RMS normalisation to each row of x.
	normalise(s *libtorch.Scope, x libtorch.Tensor, n norm) libtorch.Tensor

	// attend adds the rows' keys and values to a layer of the cache, and returns
	// what their queries find there. It may overwrite qkv.
	attend(s *libtorch.Scope, qkv libtorch.Tensor, layer int) libtorch.Tensor
}

// newBatch makes room for rows in the cache.
func newBatch(s *libtorch.Scope, c *cache, rows []*celltree.Cell) batch {
	visible := c.arrange(s, rows)
	if len(rows) <= maxSmallRows && c.config.HeadSize%attention.Lanes == 0 {
		return newSmallBatch(c, rows, visible)
	}
	return newTensorBatch(s, c, rows, visible)
}
