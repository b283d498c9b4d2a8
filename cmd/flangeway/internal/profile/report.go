package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"
	"time"
)

// A Report compares configurations with the first.
type Report struct {
	Prompts int `json:"prompts"`
	Samples int `json:"samples"` // of each prompt
	Method
	Rows []Row `json:"configurations"`
}

// A Row is a configuration's part of a report.
type Row struct {
	Name       string      `json:"name"`
	Seconds    float64     `json:"seconds"` // for one prompt, on average
	SpeedUp    float64     `json:"speed_up"`
	Valid      float64     `json:"valid"` // as a share of the outputs
	Right      float64     `json:"right"`
	Frontier   bool        `json:"frontier"`
	Difference *Difference `json:"difference,omitzero"` // nil for the baseline
	Outputs    []Output    `json:"outputs"`
}

// Compare reports on runs of the same cases. The first is the baseline.
func Compare(runs []Run, m Method) (Report, error) {
	if len(runs) == 0 || len(runs[0].Outputs) == 0 || len(runs[0].Outputs[0]) == 0 {
		return Report{}, errors.New("profile: there is nothing to compare")
	}
	baseline := runs[0]
	r := Report{Prompts: len(baseline.Outputs), Samples: len(baseline.Outputs[0]), Method: m}
	for i, run := range runs {
		if len(run.Outputs) != r.Prompts || slices.ContainsFunc(run.Outputs, func(samples []Output) bool { return len(samples) != r.Samples }) {
			return Report{}, fmt.Errorf("profile: %s lacks %d samples of %d prompts", run.Name, r.Samples, r.Prompts)
		}
		row := Row{Name: run.Name, Seconds: run.seconds(), SpeedUp: baseline.seconds() / run.seconds(), Outputs: slices.Concat(run.Outputs...)}
		row.Valid = row.share(func(o Output) bool { return o.Valid })
		row.Right = row.share(func(o Output) bool { return o.Right })
		if i > 0 {
			d, err := m.difference(baseline.Outputs, run.Outputs)
			if err != nil {
				return Report{}, fmt.Errorf("profile: %s: %w", run.Name, err)
			}
			row.Difference = &d
		}
		r.Rows = append(r.Rows, row)
	}
	for i, row := range r.Rows {
		// To be quick at getting nothing right is no reason to be chosen.
		r.Rows[i].Frontier = row.Right > 0 && !slices.ContainsFunc(r.Rows, row.isBeatenBy)
	}
	return r, nil
}

// seconds is never 0, even on a coarse clock.
func (r Run) seconds() float64 {
	return max(r.Time, time.Nanosecond).Seconds() / float64(len(r.Outputs))
}

func (r Row) share(is func(Output) bool) (count float64) {
	for _, o := range r.Outputs {
		count += indicator(is(o))
	}
	return count / float64(len(r.Outputs))
}

func (r Row) isBeatenBy(other Row) bool {
	return other.SpeedUp >= r.SpeedUp && other.Right >= r.Right && (other.SpeedUp > r.SpeedUp || other.Right > r.Right)
}

// Table returns the report for a terminal.
func (r Report) Table() []byte {
	var text bytes.Buffer
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  configuration\ts/prompt\tspeed-up\t valid\t right\toutputs")
	for _, row := range r.Rows {
		mark, outputs := " ", "baseline"
		if row.Frontier {
			mark = "*"
		}
		if row.Difference != nil {
			outputs = row.Difference.String()
		}
		fmt.Fprintf(table, "%s %s\t%8.3f\t%7.2fx\t%5.1f%%\t%5.1f%%\t%s\n", mark, row.Name, row.Seconds, row.SpeedUp, 100*row.Valid, 100*row.Right, outputs)
	}
	_ = table.Flush() // into memory
	fmt.Fprintf(&text, "\n* On the frontier: no other is as fast and as often right, and better at either.\n%s\n", r.caption())
	return text.Bytes()
}

func (r Report) caption() string {
	if !r.Sampled {
		return fmt.Sprintf("Prompts: %d. Greedy decoding, so outputs are compared as text.", r.Prompts)
	}
	return fmt.Sprintf("Prompts: %d. Samples of each: %d. Seed: %d. Outputs differ if p ≤ %v.", r.Prompts, r.Samples, r.Seed, r.Alpha)
}

// JSON returns the report with every output.
func (r Report) JSON() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(r)
	return text.Bytes(), err
}
