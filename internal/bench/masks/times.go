package main

import (
	"math"
	"slices"
)

// A distribution holds sorted times, in nanoseconds.
type distribution []int64

func newDistribution(times ...[]int64) distribution {
	d := slices.Concat(times...)
	slices.Sort(d)
	return d
}

// medians returns the median of each column.
func medians(rows [][]float64) []float64 {
	middle := make([]float64, len(rows[0]))
	for i := range middle {
		var column []float64
		for _, row := range rows {
			column = append(column, row[i])
		}
		slices.Sort(column)
		middle[i] = column[len(column)/2]
	}
	return middle
}

func sum(times []int64) (total int64) {
	for _, t := range times {
		total += t
	}
	return total
}

func (d distribution) mean() float64 { return float64(sum(d)) / float64(len(d)) }

// quantile returns the least time that a share q of the times do not exceed.
func (d distribution) quantile(q float64) float64 {
	if len(d) == 0 {
		return math.NaN()
	}
	return float64(d[max(int(math.Ceil(q*float64(len(d))))-1, 0)])
}

// stepFigures returns the mean, p50 and p99 in µs.
func (d distribution) stepFigures() []float64 {
	return []float64{d.mean() / 1e3, d.quantile(0.5) / 1e3, d.quantile(0.99) / 1e3}
}

// tailFigures returns p99.9 and the worst in µs.
func (d distribution) tailFigures() []float64 {
	return []float64{d.quantile(0.999) / 1e3, d.quantile(1) / 1e3}
}

// divide returns the ratio of each figure to its like.
func divide(figures, by []float64) []float64 {
	ratios := make([]float64, len(figures))
	for i := range ratios {
		ratios[i] = figures[i] / by[i]
	}
	return ratios
}

// A timing is an engine's times over the schemas that all engines of its round pass.
type timing struct {
	engine
	steps, firstMasks distribution
	total             int64
}

func (r *round) timings() []timing {
	timings := make([]timing, len(r.runs))
	for e, engineRun := range r.runs {
		t := &timings[e]
		t.engine = engineRun.engine
		for i, o := range engineRun.outcomes {
			if slices.ContainsFunc(r.runs, func(other *run) bool { return other.outcomes[i].verdict != passed }) {
				continue
			}
			t.total += o.total
			t.firstMasks = append(t.firstMasks, o.firstMask)
			for _, steps := range o.steps {
				t.steps = append(t.steps, steps...)
			}
		}
		slices.Sort(t.steps)
		slices.Sort(t.firstMasks)
	}
	return timings
}
