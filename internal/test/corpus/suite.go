package corpus

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// remoteBase is the URI by which the suite's schemas name its remotes folder.
// Nothing is served there: the documents are read from the files.
const remoteBase = "http://localhost:1234/"

// A Suite is the JSON Schema Test Suite.
type Suite struct {
	// Cases are named by file and description, as in "draft7/optional/id: id
	// inside an enum". They are spelled like MaskBench's, except that a number
	// keeps its digits where a float would change its value.
	Cases []Case
	// Remotes holds the documents that the cases refer to, by URI.
	Remotes map[string][]byte
}

// ReadSuite returns the suite, with those cases whose names match.
func ReadSuite(dir string, match *regexp.Regexp) (*Suite, error) {
	found, err := readFirst(dir, "remotes", "schema-test-suite.tar.gz", "JSON-Schema-Test-Suite", "suite", ".")
	if err != nil {
		return nil, fmt.Errorf("JSON Schema Test Suite: %w", err)
	}
	s := &Suite{Remotes: map[string][]byte{}}
	for _, file := range found.paths() {
		if name, ok := strings.CutPrefix(file, "remotes/"); ok {
			s.Remotes[remoteBase+name] = found[file]
		}
		name, ok := strings.CutPrefix(file, "tests/")
		if !ok {
			continue
		}
		var groups []group
		if err := json.Unmarshal(found[file], &groups); err != nil {
			return nil, fmt.Errorf("JSON Schema Test Suite: %s: %w", file, err)
		}
		for _, g := range groups {
			if name := strings.TrimSuffix(name, ".json") + ": " + g.Description; match.MatchString(name) {
				s.Cases = append(s.Cases, g.toCase(name, exactNumber))
			}
		}
	}
	return s, nil
}
