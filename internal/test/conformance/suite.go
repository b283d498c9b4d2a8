package conformance

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/corpus"
)

// suiteTarget is the percentage of each draft's required tests that must be right.
const suiteTarget = 97

var drafts = []struct {
	folder string
	draft  grammar.Draft
}{
	{"draft4", grammar.Draft4},
	{"draft6", grammar.Draft6},
	{"draft7", grammar.Draft7},
	{"draft2019-09", grammar.Draft2019},
	{"draft2020-12", grammar.Draft2020},
}

// The sections of a draft's tests. Only formatTests expect formats to be asserted.
const (
	requiredTests = "required"
	formatTests   = "optional/format"
	optionalTests = "other optional"
)

func placeOf(c corpus.Case) (folder, section string) {
	folder, rest, _ := strings.Cut(c.Name, "/")
	switch {
	case strings.HasPrefix(rest, "optional/format/"):
		return folder, formatTests
	case strings.HasPrefix(rest, "optional/"):
		return folder, optionalTests
	}
	return folder, requiredTests
}

// checkSuite counts tests. The rate that must be right applies to a whole suite only.
func checkSuite(suite *corpus.Suite, metaSchemas fs.FS, whole bool) *report {
	r := &report{
		title: "JSON Schema Test Suite",
		columns: []column{
			{"tests", either}, {"right", higher}, {"not compiled", lower}, {"valid refused", lower}, {"invalid accepted", lower},
		},
	}
	loader := grammar.Loader(func(uri string) ([]byte, error) {
		if document, ok := suite.Remotes[uri]; ok {
			return document, nil
		}
		if _, path, ok := strings.Cut(uri, "://json-schema.org/"); ok {
			return fs.ReadFile(metaSchemas, path)
		}
		return nil, errors.New("not among the suite's remotes")
	})
	var checked []corpus.Case
	for _, section := range []string{requiredTests, formatTests, optionalTests} {
		for _, d := range drafts {
			cases := slices.DeleteFunc(slices.Clone(suite.Cases), func(c corpus.Case) bool {
				f, s := placeOf(c)
				return f != d.folder || s != section
			})
			opts := []grammar.Option{loader, grammar.DefaultDraft(d.draft)}
			if section != formatTests {
				opts = append(opts, grammar.FormatsAsAnnotations())
			}
			name := fmt.Sprintf("%s, %s", section, d.folder)
			tests, right, accepted := r.addSuiteRow(name, cases, opts)
			if section == requiredTests {
				r.require(accepted == 0, "suite, %s: %d invalid instances accepted", name, accepted)
				r.require(!whole || percent(right, tests) >= suiteTarget, "suite, %s: less than %v%% right", name, suiteTarget)
			}
			checked = append(checked, cases...)
		}
	}
	r.input = corpus.Digest(checked)
	return r
}

func (r *report) addSuiteRow(name string, cases []corpus.Case, opts []grammar.Option) (tests, right, accepted int) {
	var uncompiled, refused int
	for i, s := range mapCases(cases, func(c corpus.Case) score { return scoreSuiteCase(c, opts) }) {
		tests += len(cases[i].Instances)
		uncompiled += len(cases[i].Instances) * tally(s.uncompiled)
		right += s.right
		refused += s.validRefused
		accepted += s.invalidAccepted
		for _, miss := range s.misses {
			r.missf("suite: %s", miss)
		}
	}
	if tests > 0 {
		r.rows = append(r.rows, row{name, []int{tests, right, uncompiled, refused, accepted}})
	}
	return tests, right, accepted
}

func scoreSuiteCase(c corpus.Case, opts []grammar.Option) score {
	g, err := grammar.JSONSchema([]byte(c.Schema), opts...)
	if errors.Is(err, grammar.ErrUnsatisfiable) {
		g = new(grammar.Grammar) // allows nothing
	} else if err != nil {
		return scoreUncompiled(c, err)
	}
	return scoreInstances(g, c, corpus.Spaced)
}
