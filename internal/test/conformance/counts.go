package conformance

import (
	"encoding/json"
	"fmt"
	"os"
)

// A ledger holds the counts that may only improve, by the title of their report.
type ledger map[string]entry

type entry struct {
	Input  string         `json:"input"`
	Counts map[string]int `json:"counts"`
}

func readLedger(path string) (ledger, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var l ledger
	return l, json.Unmarshal(data, &l)
}

func (l ledger) write(path string) error {
	data, err := json.MarshalIndent(l, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o644)
}

// covers reports whether the ledger's counts are for the same input as r's.
func (l ledger) covers(r *report) bool { return l[r.title].Input == r.input }

// compare describes the counts of r that differ from the ledger's.
func (l ledger) compare(r *report) (worse, better []string) {
	r.eachCount(func(name string, count int, way direction) {
		recorded, ok := l[r.title].Counts[name]
		change := fmt.Sprintf("%s: %s: %d, recorded %d", r.title, name, count, recorded)
		if gain := (count - recorded) * int(way); !ok || gain > 0 {
			better = append(better, change)
		} else if gain < 0 {
			worse = append(worse, change)
		}
	})
	return worse, better
}

func (l ledger) record(r *report) {
	counts := map[string]int{}
	r.eachCount(func(name string, count int, _ direction) { counts[name] = count })
	l[r.title] = entry{r.input, counts}
}

// eachCount visits the counts that have a direction.
func (r *report) eachCount(visit func(name string, count int, way direction)) {
	for _, row := range r.rows {
		for i, c := range r.columns {
			if c.better != either {
				visit(row.name+", "+c.name, row.counts[i], c.better)
			}
		}
	}
}
