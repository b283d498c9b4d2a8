package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/flangeway/flangeway/internal/test/corpus"
	"github.com/flangeway/flangeway/internal/test/languages"
)

// A trial is what one engine made of one grammar.
type trial struct {
	engine
	outcome                 // of the process that replayed the texts
	firstMasks distribution // one for each process
}

func benchGrammars(engines []engine) error {
	engines = slices.DeleteFunc(slices.Clone(engines), func(e engine) bool { return e.name != ours && e.name != baseline })
	w, err := loadLanguages(languages.All())
	if err != nil || len(w.cases) == 0 || len(engines) == 0 {
		return err
	}
	trials := make([][]trial, len(w.cases))
	var total int64
	for i, c := range w.cases {
		if trials[i], err = tryGrammar(w, c, engines); err != nil {
			return err
		}
		total += trials[i][0].total
	}
	printTrials(os.Stdout, w.cases, trials)
	for i, c := range w.cases {
		trials[i][0].printSlowestSteps(os.Stdout, w, c, *slowest)
	}
	return profileRepeatedly(w, time.Duration(total))
}

// tryGrammar returns a trial for each engine.
func tryGrammar(w *workload, c corpus.Case, engines []engine) ([]trial, error) {
	trials := make([]trial, len(engines))
	for start := range *starts {
		for i, e := range engines {
			o, err := playAlone(w, c, e)
			if err != nil {
				return nil, err
			}
			t := &trials[i]
			if start == 0 {
				t.engine, t.outcome = e, o
			}
			t.firstMasks = newDistribution(t.firstMasks, []int64{o.firstMask})
		}
		c.Instances = nil
	}
	return trials, nil
}

// playAlone gives a case a process of its own. It is an error not to pass.
func playAlone(w *workload, c corpus.Case, e engine) (outcome, error) {
	r, err := play(w.with(c), []engine{e}, "")
	if err != nil {
		return outcome{}, err
	}
	o := r.runs[0].outcomes[0]
	if o.verdict == passed {
		return o, nil
	}
	for test, steps := range o.steps {
		if len(steps) < len(w.tokens[c.Instances[test].Text]) {
			return o, fmt.Errorf("%s stops at %s", e.name, w.describeStep(c, test, len(steps)-1))
		}
	}
	return o, fmt.Errorf("%s, under %s, %v", e.name, c.Name, o.verdict)
}

// printMedians replays each case through the library in several processes, and prints the medians of its figures.
func printMedians(w *workload, columns []string, figuresOf func(outcome) []float64) (err error) {
	rows := [][]string{append([]string{""}, columns...)}
	outcomes := make([]outcome, len(w.cases))
	var total int64
	for i, c := range w.cases {
		var figures [][]float64
		for range *starts {
			if outcomes[i], err = playAlone(w, c, library); err != nil {
				return err
			}
			figures = append(figures, figuresOf(outcomes[i]))
		}
		rows = append(rows, cells(c.Name, medians(figures)...))
		total += outcomes[i].total
	}
	printTable(os.Stdout, rows)
	for i, c := range w.cases {
		outcomes[i].printSlowestSteps(os.Stdout, w, c, *slowest)
	}
	return profileRepeatedly(w, time.Duration(total))
}

// profileRepeatedly writes the profile, if one is wanted, of a workload that takes too little time once.
func profileRepeatedly(w *workload, once time.Duration) error {
	if *cpuProfile == "" {
		return nil
	}
	const enough = 3 * time.Second
	_, err := play(w.with(slices.Repeat(w.cases, 1+int(enough/once))...), []engine{library}, *cpuProfile)
	return err
}

// figures returns the columns of the table of grammars.
func (t trial) figures() []float64 {
	steps := newDistribution(t.steps...)
	return append(append(steps.stepFigures(), steps.tailFigures()...), t.firstMasks.quantile(0.5)/1e3)
}

// printTrials writes the tables of the trials, which are by case and then by engine.
func printTrials(out io.Writer, cases []corpus.Case, trials [][]trial) {
	columns := []string{"Step mean", "p50", "p99", "p99.9", "max", "First mask"}
	times := [][]string{append([]string{"", "Steps"}, columns...)}
	ratios := [][]string{append([]string{"Times as fast as llguidance"}, columns...)}
	for i, c := range cases {
		figures := map[string][]float64{}
		for _, t := range trials[i] {
			figures[t.name] = t.figures()
			row := cells(c.Name+", "+t.title, figures[t.name]...)
			times = append(times, slices.Insert(row, 1, fmt.Sprint(len(slices.Concat(t.steps...)))))
		}
		if figures[ours] != nil && figures[baseline] != nil {
			ratios = append(ratios, cells(c.Name, divide(figures[baseline], figures[ours])...))
		}
	}
	fmt.Fprintf(out, "\n## Grammars\n\nTimes in µs. A first mask is the median of %d processes.\n", len(trials[0][0].firstMasks))
	printTable(out, times)
	printTable(out, ratios)
}
