package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"
)

// print writes the round's tables. The corpus has size schemas.
func (r *round) print(w io.Writer, size int) {
	timings := r.timings()
	fmt.Fprintf(w, "\n## %d of %d schemas\n\nTimes in µs, over the %d schemas that all pass, with %d steps.\n",
		len(r.runs[0].outcomes), size, len(timings[0].firstMasks), len(timings[0].steps))
	printTimes(w, timings)
	r.printVerdicts(w)
	r.printCosts(w)
}

// figures returns the columns of the table of times.
func (t timing) figures() (figures []float64) {
	figures = append(t.steps.stepFigures(), t.steps.tailFigures()...)
	figures = append(append(figures, t.firstMasks.stepFigures()...), t.firstMasks.quantile(1)/1e3)
	return append(figures, float64(t.total)/1e9)
}

func printTimes(w io.Writer, timings []timing) {
	header := []string{"", "Step mean", "p50", "p99", "p99.9", "max", "First mask mean", "p50", "p99", "max", "Total, s"}
	times, ratios := [][]string{header}, [][]string{slices.Clone(header)}
	ratios[0][0], ratios[0][len(header)-1] = "Times as fast as llguidance", "Total"
	base := slices.IndexFunc(timings, func(t timing) bool { return t.name == baseline })
	for e, t := range timings {
		times = append(times, cells(t.title, t.figures()...))
		if base >= 0 && e != base {
			ratios = append(ratios, cells(t.title, divide(timings[base].figures(), t.figures())...))
		}
	}
	printTable(w, times)
	printTable(w, ratios)
}

func (r *run) verdicts() (counts [verdicts]int) {
	for _, o := range r.outcomes {
		counts[o.verdict]++
	}
	return counts
}

func (r *round) printVerdicts(w io.Writer) {
	rows := [][]string{{"Schemas", "Pass", "Not compiled", "Refuse a valid instance", "Accept an invalid one", "Time limit or crash", "Worst step of those passed, µs"}}
	for _, run := range r.runs {
		row := []string{run.title}
		for _, count := range run.verdicts() {
			row = append(row, fmt.Sprint(count))
		}
		rows = append(rows, append(row, cells("", float64(run.worstStep())/1e3)[1]))
	}
	printTable(w, rows)
}

// worstStep returns the slowest step of all the schemas that the engine passes.
func (r *run) worstStep() (worst int64) {
	for _, o := range r.outcomes {
		if o.verdict == passed {
			worst = slices.Max(append(slices.Concat(o.steps...), worst))
		}
	}
	return worst
}

func (r *round) printCosts(w io.Writer) {
	rows := [][]string{{"", "Vocabulary, ms", "MB", "Clock, ns", "Python call, ns", "All schemas, s", "Process, s", "CPU, s"}}
	for _, run := range r.runs {
		var total int64
		for _, o := range run.outcomes {
			total += o.total
		}
		rows = append(rows, cells(run.title, float64(run.prepare)/1e6, float64(run.memory)/(1<<20),
			float64(run.clockCost), float64(run.callCost), float64(total)/1e9, run.wall.Seconds(), run.cpu.Seconds()))
	}
	printTable(w, rows)
	fmt.Fprintln(w, "\nEvery time includes the clock once, and a peer's step includes two Python calls. Memory is")
	fmt.Fprintln(w, "live heap for Go and resident memory for a peer. llguidance prepares from tokenizer.json.")
}

// cells gives each figure three digits, or all those before the point.
func cells(title string, figures ...float64) []string {
	row := []string{title}
	for _, f := range figures {
		switch {
		case f == 0:
			row = append(row, "-")
		case f >= 100:
			row = append(row, fmt.Sprintf("%.0f", f))
		default:
			row = append(row, strings.TrimSuffix(fmt.Sprintf("%#.3g", f), "."))
		}
	}
	return row
}

// printTable writes Markdown that lines up, if there are rows under the header.
func printTable(w io.Writer, rows [][]string) {
	if len(rows) < 2 {
		return
	}
	rule := make([]string, len(rows[0]))
	for i := range rule {
		width := 3
		for _, row := range rows {
			width = max(width, utf8.RuneCountInString(row[i]))
		}
		rule[i] = strings.Repeat("-", width-1) + ":"
	}
	rule[0] = strings.Repeat("-", len(rule[0]))
	fmt.Fprintln(w)
	for _, row := range slices.Insert(rows, 1, rule) {
		fmt.Fprintf(w, "| %-*s |", len(rule[0]), row[0])
		for i := 1; i < len(row); i++ {
			fmt.Fprintf(w, " %*s |", len(rule[i]), row[i])
		}
		fmt.Fprintln(w)
	}
}

var modelName = regexp.MustCompile(`model name\s*: (.*)`)

func describeMachine() string {
	cpu := "an unknown CPU"
	info, _ := os.ReadFile("/proc/cpuinfo")
	if found := modelName.FindSubmatch(info); found != nil {
		cpu = string(found[1])
	} else if brand, err := exec.Command("sysctl", "-n", "machdep.cpu.brand_string").Output(); err == nil {
		cpu = strings.TrimSpace(string(brand))
	}
	return fmt.Sprintf("%s, %s/%s, %s", cpu, runtime.GOOS, runtime.GOARCH, runtime.Version())
}
