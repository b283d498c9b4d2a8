package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/flangeway/flangeway/internal/test/corpus"
)

// A finding is a time that a list of the slowest may show.
type finding struct {
	time int64
	what string
}

// printSlowest lists where the time went, in all schemas that the engine compiled.
func (r *run) printSlowest(out io.Writer, w *workload, n int) {
	if n <= 0 {
		return
	}
	var firstMasks, totals, steps []finding
	var all []int64
	for i, o := range r.outcomes {
		c, own := w.cases[i], slices.Concat(o.steps...)
		all = append(all, own...)
		firstMasks = append(firstMasks, finding{o.firstMask, fmt.Sprintf("%s, %d bytes", c.Name, len(c.Schema))})
		if len(own) == 0 {
			continue
		}
		totals = append(totals, finding{sum(own), fmt.Sprintf("%s, %d steps of %.1f µs", c.Name, len(own), distribution(own).mean()/1e3)})

		worst := slices.Max(own)
		test := slices.IndexFunc(o.steps, func(times []int64) bool { return slices.Contains(times, worst) })
		steps = append(steps, finding{worst, w.describeStep(c, test, slices.Index(o.steps[test], worst))})
	}
	printTop(out, "first masks", firstMasks, n)
	printTop(out, "schemas, by all their steps", totals, n)
	printTop(out, "steps, one for each schema", steps, n)
	printShares(out, all)
}

// printSlowestSteps lists where the time of one case went.
func (o outcome) printSlowestSteps(out io.Writer, w *workload, c corpus.Case, n int) {
	if n <= 0 {
		return
	}
	var steps []finding
	for test, times := range o.steps {
		for step, time := range times {
			steps = append(steps, finding{time, w.describeStep(c, test, step)})
		}
	}
	printTop(out, "steps of "+c.Name, steps, n)
	printShares(out, slices.Concat(o.steps...))
}

func (w *workload) describeStep(c corpus.Case, test, step int) string {
	tokens := w.tokens[c.Instances[test].Text]
	return fmt.Sprintf("%s, test %d, step %d: %#q then %#q",
		c.Name, test, step, w.spell(tokens[max(0, step-10):step]), w.spell(tokens[step:step+1]))
}

func printTop(out io.Writer, title string, findings []finding, n int) {
	slices.SortFunc(findings, func(a, b finding) int { return cmp.Compare(b.time, a.time) })
	fmt.Fprintf(out, "\nThe slowest %s:\n\n", title)
	for _, f := range findings[:min(n, len(findings))] {
		fmt.Fprintf(out, "%12.1f µs  %s\n", float64(f.time)/1e3, f.what)
	}
}

// printShares shows whether the many quick steps or the few slow ones make the mean.
func printShares(out io.Writer, steps []int64) {
	slices.Sort(steps)
	rows := [][]string{{"Steps under", "% of steps", "% of their time"}}
	for bound, rest := int64(1000), steps; len(rest) > 0; bound *= 4 {
		n, _ := slices.BinarySearch(rest, bound)
		rows = append(rows, cells(fmt.Sprintf("%d µs", bound/1000),
			100*float64(n)/float64(len(steps)), 100*float64(sum(rest[:n]))/float64(sum(steps))))
		rest = rest[n:]
	}
	printTable(out, rows)
}
