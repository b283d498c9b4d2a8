package conformance

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/test/corpus"
)

// These tests show that the checks can fail, on cases made for the purpose.

func labelled(name, schema, text string, valid bool) corpus.Case {
	return corpus.Case{Name: name, Schema: schema, Instances: []corpus.Instance{{Text: text, Valid: valid}}}
}

func TestMaskBenchCountsEachKindOfMiss(t *testing.T) {
	r := checkMaskBench([]corpus.Case{
		labelled("passes", `{"type": "array"}`, `[1, 2]`, true),
		labelled("malformed", `{"type": 7}`, `1`, true),
		labelled("refuses", `{"type": "string"}`, `1`, true),
		labelled("accepts", `{}`, `1`, false),
	}, false)
	require.Len(t, r.rows, len(layouts))
	for _, row := range r.rows {
		assert.Equal(t, []int{4, 1, 1, 1, 1}, row.counts, row.name)
	}
	assert.Len(t, r.misses, 3)
	assert.Len(t, r.faults, len(layouts))
}

func TestSuiteSections(t *testing.T) {
	r := checkSuite(&corpus.Suite{
		Cases: []corpus.Case{
			labelled("draft7/a: nothing matches", `false`, `1`, false),
			labelled("draft7/a: an annotation", `{"format": "date"}`, `"x"`, true),
			labelled("draft7/a: a remote", `{"$ref": "urn:here"}`, `1`, false),
			labelled("draft7/a: a meta-schema", `{"$ref": "http://json-schema.org/draft-07/schema#"}`, `1`, false),
			labelled("draft7/a: no such remote", `{"$ref": "urn:gone"}`, `1`, false),
			labelled("draft7/optional/format/a: an assertion", `{"format": "date"}`, `"x"`, false),
			labelled("draft3/a: another draft", `{}`, `1`, false),
		},
		Remotes: map[string][]byte{"urn:here": []byte(`{"type": "string"}`)},
	}, metaSchemas(t), true)
	assert.Equal(t, []row{{"required, draft7", []int{5, 4, 1, 0, 0}}, {"optional/format, draft7", []int{1, 1, 0, 0, 0}}}, r.rows)
	assert.Contains(t, r.faults, "suite, required, draft7: less than 97% right")
}

func TestLedger(t *testing.T) {
	reportOf := func(input string, counts ...int) *report {
		columns := []column{{"all", either}, {"pass", higher}, {"fail", lower}}
		return &report{title: "t", input: input, columns: columns, rows: []row{{"r", counts}}}
	}
	l := ledger{}
	l.record(reportOf("a", 9, 5, 2))
	assert.True(t, l.covers(reportOf("a")))
	assert.False(t, l.covers(reportOf("b")))
	worse, better := l.compare(reportOf("a", 8, 4, 1))
	assert.Equal(t, []string{"t: r, pass: 4, recorded 5"}, worse)
	assert.Equal(t, []string{"t: r, fail: 1, recorded 2"}, better)
}

const order = `{"type": "object", "required": ["id"], "properties": {
	"id": {"type": "integer", "minimum": 1000},
	"notes": {"type": "array", "items": {"$ref": "#/$defs/note"}}
}, "$defs": {"note": {"properties": {"written_on": {"type": "string", "format": "date"}}}}}`

func TestWalksExploreAndFinish(t *testing.T) {
	s := newSurvey(t, 30, 1)
	var texts []string
	s.newValidator = func(c corpus.Case) (validator, error) {
		validate, err := newValidator(c)
		return func(text string) error {
			texts = append(texts, text)
			return validate(text)
		}, err
	}
	r := s.check([]corpus.Case{{Name: "order", Schema: order}}, true)
	assert.Empty(t, r.faults)
	assert.Empty(t, r.misses)
	for _, part := range []string{`"notes"`, `"written_on"`, `\u`} {
		assert.Contains(t, strings.Join(texts, "\n"), part)
	}
}

func TestWalksReportInvalidTexts(t *testing.T) {
	s := newSurvey(t, 1, 1)
	s.newValidator = func(corpus.Case) (validator, error) {
		return func(string) error { return errors.New("never") }, nil
	}
	r := s.check([]corpus.Case{{Name: "null", Schema: `{"type": "null"}`}}, false)
	assert.Contains(t, r.faults, "walks, default options: 1 complete texts are invalid")
}

func TestValidatorStepsAside(t *testing.T) {
	_, err := newValidator(labelled("misjudged", `{}`, `1`, false))
	assert.ErrorContains(t, err, "misjudges")
	_, err = newValidator(corpus.Case{Schema: `{"$ref": "elsewhere.json"}`})
	assert.ErrorContains(t, err, "cannot read")

	validate, err := newValidator(corpus.Case{Schema: `{"pattern": "^(?!a)", "format": "email"}`})
	require.NoError(t, err)
	assert.NoError(t, validate(`"b@example.com"`))
	assert.Error(t, validate(`"a@example.com"`))
	assert.Error(t, validate(`"b"`))
}

func TestCursorNoticesRepeatedKeys(t *testing.T) {
	for text, repeated := range map[string]bool{
		`{"a": {"a": "\"a\\"}, "b": [{"a": 1}]}`: false,
		`{"a": [1], "\u0061": 2}`:                true,
	} {
		c := cursor{guide: &guide{}}
		c.write([]byte(text))
		assert.Equal(t, repeated, c.repeated, text)
	}
}
