package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/flangeway/flangeway/internal/test/corpus"
	"github.com/flangeway/flangeway/internal/test/languages"
)

// A setting is a place for a schema in a grammar, and for its instance in a text.
type setting struct {
	title         string
	syntax        languages.Syntax
	format        string // of the source, with a verb for the schema
	before, after string
}

var settings = []setting{
	{"Alone", languages.Schema, "%s", "", ""},
	{"After reasoning", languages.Reasoning, "%s", "The user wants a record.\nI have all that it needs.\n" + languages.EndOfReasoning, ""},
	{"As a tool's arguments", languages.Tools, `[{"name": "save", "parameters": %s}]`, languages.BeforeArguments("save"), languages.AfterArguments},
}

// composedSchemas is the size of the sample, unless -schemas gives one.
const composedSchemas = 400

func benchCompositions(engines []engine) error {
	if !slices.Contains(engines, library) {
		return nil
	}
	plain, _, err := loadMaskBench(*match, cmp.Or(*schemas, composedSchemas))
	if err != nil {
		return err
	}
	var surroundings corpus.Case
	for _, s := range settings {
		surroundings.Instances = append(surroundings.Instances, corpus.Instance{Text: s.before}, corpus.Instance{Text: s.after})
	}
	around, err := newWorkload([]corpus.Case{surroundings})
	if err != nil {
		return err
	}

	var last round
	figures := make([][][]float64, len(settings)) // by setting, then by process
	for range *starts {
		last = round{}
		for _, s := range settings {
			r, err := play(s.surround(plain, around.tokens), []engine{library}, "")
			if err != nil {
				return err
			}
			r.runs[0].trim(len(around.tokens[s.before]), len(around.tokens[s.after]))
			last.runs = append(last.runs, r.runs[0])
		}
		for i, t := range last.timings() {
			figures[i] = append(figures[i], t.steps.stepFigures())
		}
	}
	printCompositions(&last, figures)
	for i, s := range settings[1:] {
		if *slowest > 0 {
			fmt.Printf("\n### %s\n", s.title)
			last.runs[1+i].printSlowest(os.Stdout, settings[0].surround(plain, nil), *slowest)
		}
	}
	// The profile is of the last setting, where the most surrounds a schema.
	n := len(settings) - 1
	return profileRepeatedly(settings[n].surround(plain, around.tokens), last.runs[n].cpu)
}

// surround puts a workload's schemas and their valid instances in the setting.
// The tokens are those of the texts before and after, so an instance keeps its own.
func (s setting) surround(plain *workload, tokens map[string][]int64) *workload {
	w := &workload{vocabulary: plain.vocabulary, syntaxes: map[string]languages.Syntax{}, tokens: map[string][]int64{}}
	for _, c := range plain.cases {
		var texts []string
		for _, instance := range c.Instances {
			if text := s.before + instance.Text + s.after; instance.Valid {
				texts = append(texts, text)
				w.tokens[text] = slices.Concat(tokens[s.before], plain.tokens[instance.Text], tokens[s.after])
			}
		}
		w.cases = append(w.cases, validCase(c.Name, fmt.Sprintf(s.format, c.Schema), texts...))
		w.syntaxes[c.Name] = s.syntax
	}
	return w
}

// trim drops so many steps from both ends of each instance, and all of a case that did not pass.
func (r *run) trim(before, after int) {
	for i, o := range r.outcomes {
		if o.verdict != passed {
			r.outcomes[i].steps = nil
			continue
		}
		for test, steps := range o.steps {
			o.steps[test] = steps[before : len(steps)-after]
		}
	}
}

func printCompositions(r *round, figures [][][]float64) {
	common := r.timings()[0]
	fmt.Printf("\n## Compositions\n\nTimes in µs, over the %d of %d schemas that pass everywhere, with %d steps.\n",
		len(common.firstMasks), len(r.runs[0].outcomes), len(common.steps))
	fmt.Printf("Each is the median of %d processes.\n", len(figures[0]))
	rows := [][]string{{"", "Pass", "Step mean", "p50", "p99", "Times as slow, mean", "p50", "p99"}}
	for i, s := range settings {
		own := medians(figures[i])
		row := cells(s.title, slices.Concat(own, divide(own, medians(figures[0])))...)
		rows = append(rows, slices.Insert(row, 1, fmt.Sprint(r.runs[i].verdicts()[passed])))
	}
	printTable(os.Stdout, rows)
}
