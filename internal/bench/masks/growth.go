package main

import (
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/test/languages"
)

// A long text is measured in windows of steps.
const window, windows = 1000, 10

func benchGrowth(engines []engine) error {
	if !slices.Contains(engines, library) {
		return nil
	}
	w, err := loadLanguages(languages.Long())
	if err != nil || len(w.cases) == 0 {
		return err
	}
	for _, c := range w.cases {
		if tokens := len(w.tokens[c.Instances[0].Text]); tokens < window*windows {
			return fmt.Errorf("%s has only %d tokens", c.Name, tokens)
		}
	}
	fmt.Printf("\n## Growth\n\nSteps in µs, and the ratios of their means. Each is the median of %d processes.\n", *starts)
	columns := []string{"First thousand, mean", "p50", "Second, mean", "p50", "Tenth, mean", "p50", "Tenth / first", "Tenth / second"}
	return printMedians(w, columns, func(o outcome) []float64 { return growthFigures(o.steps[0]) })
}

// growthFigures returns the columns of the table of growth.
func growthFigures(steps []int64) (figures []float64) {
	nth := func(n int) distribution { return newDistribution(steps[(n-1)*window : n*window]) }
	first, second, last := nth(1), nth(2), nth(windows)
	for _, d := range []distribution{first, second, last} {
		figures = append(figures, d.mean()/1e3, d.quantile(0.5)/1e3)
	}
	return append(figures, last.mean()/first.mean(), last.mean()/second.mean())
}
