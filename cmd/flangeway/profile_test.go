package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/profile"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/decode/local"
	"github.com/flangeway/flangeway/decode/torch"
)

const profilePeople = "\uFEFF" + `{"prompt": "Maria", "expected": {"age": 34.0, "name": "Maria"}}` + "\r\n\r\n" +
	`{"prompt": "Tom", "expected": {"name": "Tom", "age": 61}, "id": 7}`

// profileJSON runs a profile that must succeed, and returns its report.
func profileJSON(t *testing.T, s *shell, line string) (report profile.Report, stderr string) {
	e := s.run("profile --json - " + line)
	require.Equal(t, exitOK, e.status, e.stderr)
	require.NoError(t, json.Unmarshal([]byte(e.stdout), &report))
	return report, e.stderr
}

func TestProfileWritesATableJSONAndAPlot(t *testing.T) {
	s := newShell(t, decodetest.Say(maria+" Anything else?"), map[string]string{"people.jsonl": profilePeople, "plot.svg": "old"})
	e := s.run("profile --schema person.json -m org/tiny people.jsonl --json report.json --svg plot.svg")
	require.Equal(t, exitOK, e.status, e.stderr)
	assert.NotContains(t, e.stderr, "warning")
	assert.Regexp(t, `tiny +[0-9.]+ +1.00x +100.0% +50.0% +baseline
. tiny, forced off .* 100.0% +50.0% +no difference found \(0 changed\)
  tiny, grammar off .* 0.0% +0.0% +different \(2 changed\)`, e.stdout)

	plot, err := os.ReadFile("plot.svg")
	require.NoError(t, err)
	assert.Contains(t, string(plot), ">tiny, grammar off</text>")
	document, err := os.ReadFile("report.json")
	require.NoError(t, err)
	var report profile.Report
	require.NoError(t, json.Unmarshal(document, &report))
	assert.Equal(t, []profile.Output{{Line: 1, Text: maria, Valid: true, Right: true}, {Line: 3, Text: maria, Valid: true}}, report.Rows[0].Outputs)
	assert.Equal(t, maria+" Anything else?", report.Rows[2].Outputs[0].Text)
}

func TestProfileJudgesByTheSchemaAndNotTheStyle(t *testing.T) {
	s := newShell(t, decodetest.Say(`{"age": 34, "name": "Maria"}`+"\n"), map[string]string{"people.jsonl": profilePeople})
	s.stdin = personSchema
	report, _ := profileJSON(t, s, "--schema - --compact people.jsonl -c grammar=off")
	assert.Equal(t, []float64{1, 0.5}, []float64{report.Rows[0].Valid, report.Rows[0].Right})
}

func TestProfileGivesEveryConfigurationTheSamePrompt(t *testing.T) {
	model, heard := listening(`{"sim":"s","op":"o"}`)
	s := newShell(t, model, map[string]string{
		"catalog.json": `{"sims": {"s": {"o": [{"name": "x", "default": 2}]}}}`,
		"specs.jsonl":  `{"system": "Be brief.", "examples": [{"prompt": "One?", "expected": {"sim":"s","op":"o","x":1}}], "prompt": "Two?", "expected": {"sim":"s","op":"o","x":2}}`,
	})
	for _, config := range []string{"grammar=on", "grammar=off"} {
		report, _ := profileJSON(t, s, "--spec catalog.json --hide-grammar specs.jsonl -c "+config)
		assert.Equal(t, "system: Be brief.\nuser: One?\nassistant: {\"sim\":\"s\",\"op\":\"o\",\"x\":1}\nuser: Two?\n", *heard)
		assert.Equal(t, 1.0, report.Rows[0].Right, "x has its default")

		profileJSON(t, s, "--spec catalog.json specs.jsonl -c "+config)
		assert.Contains(t, *heard, "s o(x)")
	}
}

func TestProfileSamplesRepeatablyButIndependently(t *testing.T) {
	s := newShell(t, &decodetest.Model{}, map[string]string{"digits.jsonl": `{"prompt": "A number?", "expected": "12"}`})
	const line = "--regex [0-9]{2} digits.jsonl -t 1 --seed 3 --samples 20 -c name=a -c name=a"
	first, _ := profileJSON(t, s, line)
	again, _ := profileJSON(t, s, line)
	assert.Equal(t, first.Rows[1].Outputs, again.Rows[1].Outputs)
	assert.NotEqual(t, first.Rows[0].Outputs, first.Rows[1].Outputs)
	assert.Len(t, first.Rows[1].Outputs, 20)
	assert.Equal(t, "a #2", first.Rows[1].Name)
	assert.Equal(t, profile.NotFound, first.Rows[1].Difference.Verdict)
}

func TestProfileGoesOnAfterAFailedGeneration(t *testing.T) {
	model := decodetest.Say("1")
	model.Context = 100
	s := newShell(t, model, map[string]string{"long.jsonl": `{"prompt": "` + strings.Repeat("x", 100) + `", "expected": "one"}
{"prompt": "One?", "expected": "1"}`})
	report, stderr := profileJSON(t, s, "--regex [0-9] long.jsonl")
	require.Len(t, report.Rows, 3)
	for _, row := range report.Rows {
		assert.Equal(t, []float64{0.5, 0.5}, []float64{row.Valid, row.Right}, row.Name)
	}
	assert.Contains(t, stderr, "1 of 2 generations failed and count as invalid, first at long.jsonl:1: the prompt is too long")
	assert.Contains(t, stderr, `warning: long.jsonl:1: "expected" does not follow the grammar: found "o"`)
}

func TestProfileWarnsOnceOfAnExampleThatBreaksTheGrammar(t *testing.T) {
	const line = `{"prompt": "Maria", "expected": ` + maria + `, "examples": [{"prompt": "a", "expected": ` + maria + `}, {"prompt": "b", "expected": {"name": 1}}]}` + "\n"
	s := newShell(t, decodetest.Say(maria), map[string]string{"people.jsonl": line + line})
	_, stderr := profileJSON(t, s, "--schema person.json people.jsonl -c name=a")
	assert.Contains(t, stderr, "warning: people.jsonl:1: example 2 does not follow the grammar: /name: found '1', expected a string")
	assert.Equal(t, 1, strings.Count(stderr, "warning"), stderr)
}

func TestProfileHoldsOneModelAndKeepsWhatItMeasured(t *testing.T) {
	newShell(t, nil, map[string]string{"people.jsonl": profilePeople})
	for middle, want := range map[string]struct {
		status int
		rows   string
	}{
		"fine":    {exitOK, `(?s)first .* fine .* last `},
		"missing": {exitFailed, `first .*\n. last `},
		"ctrl-c":  {exitInterrupted, `first .*\n\n`},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		var stdout strings.Builder
		closed := true
		a := &app{console: console{stdout: &stdout, stderr: io.Discard}}
		a.load = func(_ context.Context, f modelFlags, _ io.Writer) (local.Model, error) {
			assert.True(t, closed, "the model before %s", f.name)
			switch f.name {
			case "missing":
				return nil, errors.New("no such model")
			case "ctrl-c":
				cancel()
			}
			closed = false
			return closingModel{decodetest.Say(maria), &closed}, nil
		}
		status := a.execute(ctx, strings.Fields("profile --schema person.json people.jsonl -c model=first -c model="+middle+" -c model=last"))
		cancel()
		assert.Equal(t, want.status, status, middle)
		assert.Regexp(t, want.rows, stdout.String(), middle)
		assert.True(t, closed, middle)
	}
}

func TestProfileConfigurations(t *testing.T) {
	configs, err := parseConfigurations([]string{"precision=float32, forced=off", "model=org/b@v1,device=cuda:0,grammar=off"}, modelFlags{name: "org/a", device: anyDevice})
	require.NoError(t, err)
	assert.Equal(t, []configuration{
		{name: "a, float32, forced off", model: modelFlags{name: "org/a", device: anyDevice, precision: precision(torch.Float32)}, unforced: true},
		{name: "b@v1, cuda:0, grammar off", model: modelFlags{name: "org/b@v1", device: "cuda:0"}, unconstrained: true},
	}, configs)
}

func FuzzConfigurations(f *testing.F) {
	seed := "precision=float32, forced=off;model=org/b@v1,device=cuda:0,grammar=off"
	f.Add(seed)
	f.Add("name=a;name=a;name=a #2;name=a")
	f.Add("precision=int4;forced=on,grammar=off;=,")
	_, err := parseConfigurations(strings.Split(seed, ";"), modelFlags{name: "org/a", device: anyDevice})
	require.NoError(f, err, "the first seed must reach the checks")
	f.Fuzz(func(t *testing.T, flags string) {
		values, model := strings.Split(flags, ";"), modelFlags{name: "org/a", device: anyDevice}
		configs, err := parseConfigurations(values, model)
		if err != nil {
			require.ErrorAs(t, err, new(usageError))
			return
		}
		require.Len(t, configs, len(values))
		onOff, names := map[bool]string{false: "on", true: "off"}, map[string]bool{}
		for _, c := range configs {
			require.False(t, names[c.name], "two rows of the table are called %q", c.name)
			names[c.name] = true

			spelled := fmt.Sprintf("model=%s,device=%s,precision=%v,grammar=%s", c.model.name, c.model.device, c.model.precision, onOff[c.unconstrained])
			if c.unforced {
				spelled += ",forced=off"
			}
			again := configuration{name: c.name}
			require.NoError(t, again.parse(spelled))
			require.Equal(t, c, again)
		}
	})
}

func TestProfileFindsFaultsBeforeAModelLoads(t *testing.T) {
	s := newShell(t, nil, map[string]string{
		"ok.jsonl":       profilePeople,
		"empty.jsonl":    "\n",
		"string.jsonl":   `"Maria"`,
		"faults.jsonl":   profilePeople + "\n" + `{"prompt": "a"}` + "\n" + `{"prompt": "a", "answer": 1}` + "\n" + `{"expected": 1}` + "\n{,}",
		"examples.jsonl": `{"prompt": "a", "expected": 1, "examples": [{"prompt": "b"}]}`,
		"array.json":     "[\n" + `{"prompt": "a", "expected": 1}` + "\n]",
		"kept.json":      "kept",
	})
	const flags, ok = "profile --schema person.json ", "profile --schema person.json ok.jsonl "
	for _, c := range [][2]string{
		{flags, "expected one file of prompts"},
		{"profile ok.jsonl", "give a grammar"},
		{"profile --regex a ok.jsonl", `ok.jsonl:1: "expected" must be a string`},
		{ok + "--regex a", "--schema or --regex, not both"},
		{flags + "lost.jsonl", "lost.jsonl: no such file"},
		{flags + "empty.jsonl", "empty.jsonl: the file has no prompts"},
		{flags + "string.jsonl", "string.jsonl:1: the line has type string"},
		{flags + "array.json", "expected JSON Lines"},
		{flags + "examples.jsonl", "examples.jsonl:1: example 1 must have"},
		{flags + "faults.jsonl", `faults.jsonl:4: "expected" is missing`},
		{flags + "faults.jsonl", `faults.jsonl:5: unknown field "answer"`},
		{flags + "faults.jsonl", "faults.jsonl:6: the prompt is missing"},
		{flags + "faults.jsonl", "faults.jsonl:7:2: "},
		{ok + "-c float32", `--config "float32": found "float32", expected a setting with its value`},
		{ok + "-c modle=a", `unknown setting "modle"`},
		{ok + "-c forced=on -c precision=int4", `precision is "int4", expected one of auto, float32, float16`},
		{ok + "-c forced=on,forced=off", "forced is given twice"},
		{ok + "-c forced=on,grammar=off", "forced=on needs grammar=on"},
		{ok + "-c name=\x1b", "cannot be printed"},
		{ok + "-c forced=on -c model=./lost", "the model ./lost is not a folder"},
		{ok + "--samples 0", "--samples is 0"},
		{ok + "--alpha 5", "--alpha is 5"},
		{ok + "--top-k 0", "--top-k is 0"},
		{ok + "--svg=", "--svg is empty"},
		{ok + "--json kept.json --svg lost/plot.svg", "lost/plot.svg: cannot write the file: no such file"},
		{ok + "--json new.json --svg .", ".: cannot write the file: is a directory"},
		{ok + "--json new.json --svg ./new.json", "--json and --svg would both write to ./new.json"},
		{ok + "--json ./ok.jsonl", "--json would replace ok.jsonl"},
		{ok + "--json person.json", "--json would replace person.json"},
		{ok + "--json - --svg -", "--json and --svg would both write to -"},
	} {
		e := s.run(c[0])
		assert.Contains(t, e.stderr, c[1], c[0])
		assert.Equal(t, exit{status: exitUsage, stderr: e.stderr}, e, c[0])
	}
	assert.NoFileExists(t, "new.json")
	kept, err := os.ReadFile("kept.json")
	require.NoError(t, err)
	assert.Equal(t, "kept", string(kept))
}
