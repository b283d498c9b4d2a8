package conformance

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// A report is the outcome of one part.
type report struct {
	title   string
	input   string // identifies all that decides the counts, apart from the library
	columns []column
	rows    []row
	misses  []string // what went wrong or was skipped, each with its reason
	faults  []string // the targets that were missed
}

type column struct {
	name   string
	better direction
}

// A direction is the way in which a count may move.
type direction int

const (
	lower  direction = -1
	either direction = 0
	higher direction = 1
)

type row struct {
	name   string
	counts []int
}

func (r *report) missf(format string, args ...any) {
	r.misses = append(r.misses, fmt.Sprintf(format, args...))
}

// require notes a fault unless ok.
func (r *report) require(ok bool, format string, args ...any) {
	if !ok {
		r.faults = append(r.faults, fmt.Sprintf(format, args...))
	}
}

func (r *report) countsAnything() bool {
	return slices.ContainsFunc(r.rows, func(row row) bool { return slices.Max(row.counts) > 0 })
}

func (r *report) printMisses(w io.Writer) {
	for _, miss := range r.misses {
		fmt.Fprintln(w, miss)
	}
}

func (r *report) printTable(w io.Writer) {
	width := len(r.title)
	for _, row := range r.rows {
		width = max(width, len(row.name))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "\n%-*s\t", width, r.title)
	for _, c := range r.columns {
		fmt.Fprintf(table, "%s\t", c.name)
	}
	for _, row := range r.rows {
		fmt.Fprintf(table, "\n%-*s\t", width, row.name)
		for i, count := range row.counts {
			if r.columns[i].better == higher {
				fmt.Fprintf(table, "%d (%.2f%%)\t", count, percent(count, row.counts[0]))
			} else {
				fmt.Fprintf(table, "%d\t", count)
			}
		}
	}
	fmt.Fprintln(table)
	table.Flush()
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

// tally counts a yes as one.
func tally(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// brief fits a message on a line.
func brief(message any) string {
	line := []rune(strings.Join(strings.Fields(fmt.Sprint(message)), " "))
	if len(line) > 400 {
		return string(line[:250]) + " … " + string(line[len(line)-150:])
	}
	return string(line)
}
