package main

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/flangeway/flangeway/internal/test/languages"
)

func benchCounts(engines []engine) error {
	if !slices.Contains(engines, library) {
		return nil
	}
	w, err := loadLanguages(languages.Counted())
	if err != nil || len(w.cases) == 0 {
		return err
	}
	usual, err := maskBenchMean()
	if err != nil {
		return err
	}
	rows := [][]string{{"", "Step mean", "p50", "p99", "p99.9", "max", "Mean / MaskBench's"}}
	outcomes := make([]outcome, len(w.cases))
	var total int64
	for i, c := range w.cases {
		var figures [][]float64
		for range *starts {
			if outcomes[i], err = playAlone(w, c, library); err != nil {
				return err
			}
			steps := newDistribution(outcomes[i].steps...)
			figures = append(figures, slices.Concat(steps.stepFigures(), steps.tailFigures(), []float64{steps.mean() / usual}))
		}
		rows = append(rows, cells(c.Name, medians(figures)...))
		total += outcomes[i].total
	}
	fmt.Printf("\n## Counted repeats\n\nSteps in µs, each the median of %d processes. MaskBench's mean is %.2f.\n", *starts, usual/1e3)
	printTable(os.Stdout, rows)
	for i, c := range w.cases {
		outcomes[i].printSlowestSteps(os.Stdout, w, c, *slowest)
	}
	return profileRepeatedly(w, time.Duration(total))
}

// maskBenchMean returns the library's mean step, in nanoseconds.
func maskBenchMean() (float64, error) {
	w, _, err := loadMaskBench("", *schemas)
	if err != nil {
		return 0, err
	}
	r, err := play(w, []engine{library}, "")
	if err != nil {
		return 0, err
	}
	return r.timings()[0].steps.mean(), nil
}
