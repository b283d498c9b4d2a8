package profile_test

import (
	"encoding/xml"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/profile"
)

// wrote returns a run with a sample for each of some prompts: "y" is right, and "n" is only valid.
func wrote(name string, took time.Duration, texts string) profile.Run {
	run := profile.Run{Name: name, Time: took}
	for _, r := range texts {
		run.Outputs = append(run.Outputs, []profile.Output{{Text: string(r), Valid: r == 'y' || r == 'n', Right: r == 'y'}})
	}
	return run
}

func TestTable(t *testing.T) {
	report, err := profile.Compare([]profile.Run{
		wrote("large", 8*time.Second, "yyyn"),
		wrote("slow", 16*time.Second, "yyyn"),
		wrote("small", 2*time.Second, "nyn?"),
		wrote("broken", time.Second, "????"),
	}, profile.Method{})
	require.NoError(t, err)
	assert.Equal(t, `  configuration  s/prompt  speed-up   valid   right  outputs
* large             2.000     1.00x  100.0%   75.0%  baseline
  slow              4.000     0.50x  100.0%   75.0%  no difference found (0 changed)
* small             0.500     4.00x   75.0%   25.0%  different (3 changed)
  broken            0.250     8.00x    0.0%    0.0%  different (4 changed)

* On the frontier: no other is as fast and as often right, and better at either.
Prompts: 4. Greedy decoding, so outputs are compared as text.
`, string(report.Table()))
}

func TestVerdictsWhereNothingVariesWithinAConfiguration(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{"y", "n", "too few samples"},
		{"yyyyyyy", "nnnnnnn", "too few samples"}, // p could not be below 1/64
		{"yyyyyyyyyyyyyyyyyyyyyyyy", "nnnnnnnnnnnnnnnnnnnnnnnn", "different (T² ∞, p 0.0001)"},
		{"yyyynnnn", "yyyynnnn", "no difference found (T² 0.0, p 1)"},
	} {
		report, err := profile.Compare([]profile.Run{wrote("a", 0, c.a), wrote("b", 0, c.b)}, profile.Method{Sampled: true, Alpha: 0.01})
		require.NoError(t, err)
		assert.Equal(t, c.want, report.Rows[1].Difference.String())
		_, err = report.JSON()
		assert.NoError(t, err, "JSON has no infinity")
	}
}

func TestRunsMustMatch(t *testing.T) {
	_, err := profile.Compare(nil, profile.Method{})
	assert.ErrorContains(t, err, "nothing to compare")
	_, err = profile.Compare([]profile.Run{wrote("a", 1, "yy"), wrote("b", 1, "y")}, profile.Method{})
	assert.ErrorContains(t, err, "b lacks 1 samples of 2 prompts")
}

func TestThePlotMarksTheFrontierAndKeepsLabelsApart(t *testing.T) {
	names := []string{"a", "<b> & c", "d", "e", "f"}
	var runs []profile.Run
	for _, name := range names {
		runs = append(runs, wrote(name, 2*time.Second, "yn"))
	}
	report, err := profile.Compare(append(runs, wrote("best", time.Second, "yy")), profile.Method{})
	require.NoError(t, err)

	type element struct {
		X    string `xml:"x,attr"`
		Y    string `xml:"y,attr"`
		Fill string `xml:"fill,attr"`
		Text string `xml:",chardata"`
	}
	var plot struct {
		Texts  []element `xml:"g>text"`
		Points []element `xml:"g>circle"`
	}
	require.NoError(t, xml.Unmarshal(report.SVG(), &plot))
	require.Len(t, plot.Points, 6)
	assert.Len(t, slices.DeleteFunc(plot.Points, func(e element) bool { return e.Fill == "#fff" }), 1)

	labels := map[[2]string]string{}
	for _, e := range plot.Texts {
		labels[[2]string{e.X, e.Y}] = e.Text
	}
	assert.Subset(t, slices.Collect(maps.Values(labels)), append(names[1:], "a (baseline)", "best"))
}
