package corpus

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"strings"
)

// A group is how both corpora write a schema with its instances.
type group struct {
	Description string
	Schema      json.RawMessage
	Tests       []struct {
		Description string
		Data        json.RawMessage
		Valid       bool
	}
}

func (g group) toCase(name string, number func(string) string) Case {
	c := Case{Name: name, Schema: respell(string(g.Schema), Spaced, number)}
	for _, test := range g.Tests {
		c.Instances = append(c.Instances, Instance{test.Description, respell(string(test.Data), Spaced, number), test.Valid})
	}
	return c
}

// MaskBench returns the cases of MaskBench whose names match, sorted by name.
// Schemas and instances are spelled as MaskBench's own runner spells them, by
// Python's json.dumps with ensure_ascii=False.
func MaskBench(dir string, match *regexp.Regexp) ([]Case, error) {
	found, err := readFirst(dir, ".", "maskbench.tar.gz", "jsonschemabench/maskbench/data", "maskbench/data", "maskbench")
	if err != nil {
		return nil, fmt.Errorf("MaskBench: %w", err)
	}
	var cases []Case
	for _, file := range found.paths() {
		name := strings.TrimSuffix(path.Base(file), ".json")
		if !match.MatchString(name) {
			continue
		}
		var g group
		if err := json.Unmarshal(found[file], &g); err != nil {
			return nil, fmt.Errorf("MaskBench: %s: %w", file, err)
		}
		cases = append(cases, g.toCase(name, pythonNumber))
	}
	return cases, nil
}
