// Package hotelling tests whether two groups of samples have the same mean, by
// Hotelling's T².
//
// Samples come in blocks, such as the answers to one prompt, and differences between
// blocks count neither for nor against the groups. With one block this is the
// textbook two-sample test, and with one sample of each group in every block it is
// the paired test.
//
// The textbook inverts the covariance within the groups, which is singular if a
// feature is constant, repeats others, or separates the groups perfectly. So we
// start from the other side. Let z mark the group of each sample, centre z and the
// features within each block, and let V be the share of z's variance that the
// features explain by least squares (Pillai's trace). Then T² = ν·V/(1−V), for ν
// degrees of freedom within the groups. V needs only an orthonormal basis of the
// features, in which constant and collinear ones vanish, and a perfect separation
// is simply V = 1. The basis does not depend on the groups, so a permutation test is
// cheap as well.
package hotelling

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// ErrTooFew means that the samples cannot tell a difference from chance.
var ErrTooFew = errors.New("hotelling: too few samples")

// A Block holds samples of both groups that were drawn under the same conditions.
// A sample is a row of features.
type Block struct{ A, B [][]float64 }

// A Result is the outcome of [Test].
type Result struct {
	T2 float64 // +Inf if some mix of the features separates the groups perfectly

	// F is T² scaled to the F distribution with DF1 and DF2 degrees of freedom. DF1 is
	// how many features are left without the constant and the collinear ones.
	F        float64
	DF1, DF2 int

	// NormalP is the p-value if the features are normal, with one covariance everywhere.
	NormalP float64

	design design
}

// rounding is the difference below which two values of V are taken as equal.
const rounding = 1e-10

// Test compares the groups. It returns [ErrTooFew] if the features would separate
// any two groups of this size.
func Test(blocks ...Block) (Result, error) {
	d, err := newDesign(blocks)
	if err != nil {
		return Result{}, err
	}
	within := len(d.groups) - len(d.blocks) - 1
	r := Result{DF1: len(d.basis), DF2: within - len(d.basis) + 1, NormalP: 1, design: d}
	switch v := d.explained(d.groups); {
	case within < 1 || r.DF2 < 1:
		return Result{}, ErrTooFew
	case v > 1-rounding:
		r.T2, r.F, r.NormalP = math.Inf(1), math.Inf(1), 0
	case r.DF1 > 0:
		df1, df2 := float64(r.DF1), float64(r.DF2)
		r.T2 = float64(within) * v / (1 - v)
		r.F = df2 / df1 * v / (1 - v)
		r.NormalP = mathext.RegIncBeta(df2/2, df1/2, 1-v)
	}
	return r, nil
}

// ShuffledP is the p-value of a permutation test: how often T² is at least as large
// when each block's samples are dealt to the groups at random. It holds for features
// of any distribution, and is never below 1/(shuffles+1).
func (r Result) ShuffledP(shuffles int, seed uint64) float64 {
	if r.DF1 == 0 || shuffles < 1 {
		return 1
	}
	random := rand.New(rand.NewPCG(seed, 0))
	groups := slices.Clone(r.design.groups)
	observed, reached := r.design.explained(groups), 0
	for range shuffles {
		for _, b := range r.design.blocks {
			z := groups[b.from:b.to]
			random.Shuffle(len(z), func(i, j int) { z[i], z[j] = z[j], z[i] })
		}
		if r.design.explained(groups) >= observed-rounding {
			reached++
		}
	}
	return float64(reached+1) / float64(shuffles+1)
}

// LeastP is the smallest p-value that a permutation test of so many samples can give,
// however much the groups differ.
func (r Result) LeastP() float64 {
	p, mirrored := 1.0, true
	for _, b := range r.design.blocks {
		size := b.to - b.from
		for i := range b.first {
			p *= float64(i+1) / float64(size-i)
		}
		mirrored = mirrored && 2*b.first == size
	}
	if mirrored { // swapping the groups gives the same T²
		p *= 2
	}
	return min(p, 1)
}

// explained returns V for an assignment of the samples to the groups.
func (d design) explained(groups []float64) (v float64) {
	for _, direction := range d.basis {
		along := floats.Dot(direction, groups)
		v += along * along
	}
	return v
}
