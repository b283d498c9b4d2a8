package hotelling

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A design is the samples without the blocks' means. Each vector has an entry for
// every sample.
type design struct {
	blocks []span
	groups []float64   // z, of length 1
	basis  [][]float64 // orthonormal, and spans the features
}

// A span is where a block's samples are. The first few are those of group A.
type span struct{ from, to, first int }

func newDesign(blocks []Block) (d design, err error) {
	var samples [][]float64
	for i, b := range blocks {
		if len(b.A) == 0 || len(b.B) == 0 {
			return d, fmt.Errorf("%w: block %d lacks a group", ErrTooFew, i)
		}
		from := len(samples)
		samples = append(append(samples, b.A...), b.B...)
		d.blocks = append(d.blocks, span{from, len(samples), len(b.A)})
		d.groups = append(d.groups, slices.Repeat([]float64{1}, len(b.A))...)
		d.groups = append(d.groups, make([]float64, len(b.B))...)
	}
	if len(samples) == 0 {
		return d, ErrTooFew
	}
	d.standardise(d.groups)

	width := len(samples[0])
	if i := slices.IndexFunc(samples, func(s []float64) bool { return len(s) != width }); i >= 0 {
		return d, fmt.Errorf("hotelling: sample %d has %d features, and the first has %d", i, len(samples[i]), width)
	}
	var features []float64 // one after the other
	for j := range width {
		feature := make([]float64, len(samples))
		for i, s := range samples {
			feature[i] = s[j]
		}
		if length := d.standardise(feature); math.IsNaN(length) || math.IsInf(length, 0) {
			return d, fmt.Errorf("hotelling: feature %d is not finite", j)
		} else if length > 0 {
			features = append(features, feature...)
		}
	}
	if len(features) > 0 {
		d.basis, err = orthonormal(mat.NewDense(len(features)/len(samples), len(samples), features))
	}
	return d, err
}

// standardise centres x within each block and scales it to length 1, so that units
// do not decide what is collinear. It returns the length before scaling.
func (d design) standardise(x []float64) (length float64) {
	for _, b := range d.blocks {
		part := x[b.from:b.to]
		floats.AddConst(-part[0], part) // a constant becomes exactly 0, which its rounded mean may not make it
		floats.AddConst(-floats.Sum(part)/float64(len(part)), part)
	}
	length = floats.Norm(x, 2)
	for i := 0; i < len(x) && length > 0; i++ {
		x[i] /= length
	}
	return length
}

// orthonormal returns a basis of the span of some rows of length 1.
func orthonormal(rows mat.Matrix) (basis [][]float64, err error) {
	const collinear = 1e-8 // a direction this short is made of rounding errors
	var svd mat.SVD
	if !svd.Factorize(rows, mat.SVDThinV) {
		return nil, errors.New("hotelling: the singular value decomposition failed")
	}
	var directions mat.Dense
	svd.VTo(&directions)
	for j := range svd.Rank(collinear) {
		basis = append(basis, mat.Col(nil, j, &directions))
	}
	return basis, nil
}
