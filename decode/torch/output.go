//go:build native

package torch

import (
	"math"
	"slices"

	"github.com/flangeway/flangeway/decode/torch/internal/libtorch"
)

// An output is the last layer, which has a row of weights for each token of the
// vocabulary. It holds them twice, since no row can be taken from a packed matrix.
type output struct {
	norm       *norm
	matrix     linear
	stored     libtorch.Tensor // as in the file; the embedding itself if they are tied
	vocabulary int
}

// pickCost is about how many rows the whole product covers in the time that it
// takes to pick out and convert one.
const pickCost = 8

// score returns the logits that follow each row of x. Where wanted[i] is not nil,
// only those tokens are sure to be scored.
func (o output) score(s *libtorch.Scope, x libtorch.Tensor, wanted [][]int) [][]float32 {
	x = o.norm.apply(s, x)
	logits := make([][]float32, len(wanted))
	var whole []int
	for i, tokens := range wanted {
		if tokens == nil || len(tokens)*pickCost > o.vocabulary {
			whole = append(whole, i)
		} else {
			s.Step(func() { logits[i] = o.scoreFew(s, s.At(x, i), tokens) })
		}
	}
	if len(whole) > 0 {
		scores := o.matrix.apply(s, s.Gather(x, 0, s.Indices(whole)))
		for row, i := range whole {
			logits[i] = s.Values(s.At(scores, row))
		}
	}
	return logits
}

func (o output) scoreFew(s *libtorch.Scope, x libtorch.Tensor, tokens []int) []float32 {
	logits := slices.Repeat([]float32{float32(math.Inf(-1))}, o.vocabulary)
	tokens = slices.DeleteFunc(slices.Clone(tokens), func(token int) bool { return token >= o.vocabulary })
	if len(tokens) == 0 {
		return logits
	}
	weights := s.Gather(o.stored, 0, s.Indices(tokens))
	if o.matrix.isPacked() {
		weights = s.Float16(weights) // rounded alike, a token scores the same both ways
	}
	for i, score := range s.Memory(s.MatVec(s.Float32(weights), x)) {
		logits[tokens[i]] = score
	}
	return logits
}
