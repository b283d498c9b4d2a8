package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/decode/local"
)

const (
	personSchema = `{"type":"object","properties":{"name":{"type":"string"},"age":{"type":"integer"}},"required":["name","age"]}`
	maria        = `{"name":"Maria","age":34}`
)

// A shell runs command lines in a folder of their own, with a scripted model.
type shell struct {
	ctx    context.Context
	model  decode.Model
	stdin  string
	stdout io.Writer  // replaces the one that is recorded
	asked  modelFlags // of the last model that was loaded
}

// An exit is what a command line left behind.
type exit struct {
	status         int
	stdout, stderr string
	loaded, closed bool
}

// newShell makes a folder with person.json and the files given, and enters it.
func newShell(t *testing.T, model decode.Model, files map[string]string) *shell {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("person.json", []byte(personSchema), 0o600))
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	return &shell{ctx: t.Context(), model: model}
}

type closingModel struct {
	decode.Model
	closed *bool
}

func (m closingModel) Close() error {
	*m.closed = true
	return nil
}

// run splits line at its spaces, and adds args as they are.
func (s *shell) run(line string, args ...string) (e exit) {
	var stdout, stderr strings.Builder
	a := &app{
		console: console{stdin: strings.NewReader(s.stdin), stdout: &stdout, stderr: &stderr},
		load: func(_ context.Context, f modelFlags, _ io.Writer) (local.Model, error) {
			e.loaded, s.asked = true, f
			return closingModel{s.model, &e.closed}, nil
		},
	}
	if s.stdout != nil {
		a.stdout = s.stdout
	}
	e.status = a.execute(s.ctx, append(strings.Fields(line), args...))
	e.stdout, e.stderr = stdout.String(), stderr.String()
	return e
}

// listening returns a model that says text, and where it keeps its last prompt.
func listening(text string) (*decodetest.Model, *string) {
	heard, say := new(string), decodetest.Say(text).Script
	return &decodetest.Model{Script: func(prompt, written string) string {
		*heard = prompt
		return say(prompt, written)
	}}, heard
}

// ramble is the script of a model that never ends a person's name.
func ramble(_, written string) string {
	if rest, ok := strings.CutPrefix(`{"name":"`, written); ok && rest != "" {
		return rest
	}
	return "a"
}

func TestHelpHasExamples(t *testing.T) {
	s := newShell(t, nil, nil)
	for _, line := range []string{"--help", "run --help", "help run"} {
		e := s.run(line)
		assert.Equal(t, exitOK, e.status)
		assert.Contains(t, e.stdout, "Examples:\n  flangeway run --schema")
	}
}

func TestTheRootHelpListsEveryCommand(t *testing.T) {
	s := newShell(t, nil, nil)
	help := s.run("--help").stdout
	names := []string{"help", "completion"}
	for _, command := range new(app).commands() {
		name := command.Name()
		names = append(names, name)
		assert.Regexp(t, `(?s)Examples:.*flangeway `+name+`\b.*Available Commands`, help)
	}
	require.Contains(t, names, "run")
	for _, name := range names {
		assert.Contains(t, help, "\n  "+name+" ")
		assert.Regexp(t, `Examples:\n.*flangeway `+name, s.run(name+" --help").stdout)
	}
}

func TestWrongUsageIsFoundBeforeTheModelLoads(t *testing.T) {
	s := newShell(t, nil, map[string]string{
		"comma.json":   "{\r\n\"type\": \"string\",\r\n}",
		"bound.json":   "{\"anyOf\": [true,\n{\"properties\": {\"a/b\":\n{\"minimum\": \"3\"}}}]}",
		"empty.json":   "{\"type\": \"integer\",\n\"minimum\": 3,\n\"maximum\": 2}",
		"false.json":   "false",
		"utf16.json":   "\xff\xfe{\x00}",
		"url.json":     `{"$ref": "https://example.invalid/a.json"}`,
		"fileurl.json": `{"$ref": "file:///person.json"}`,
		"lost.json":    `{"$ref": "nowhere.json"}`,
		"folder.json":  `{"$ref": "parts"}`,
		"outer.json":   `{"$ref": "parts/a.json"}`,
		"parts/a.json": "\n{\"type\": \"text\"}",
		"catalog.json": "{\n\"simz\": {}}",
		"plain.txt":    "Who is Maria?\nWho is Ann?\n",
		"jq.jsonl":     "\n{\n\"prompt\":\n\"a\"\n}\n{\n\"prompt\": \"b\"\n}\n",
		"ok.jsonl":     `"Who is Maria?"`,
	})
	const run = "run --schema person.json "
	for line, want := range map[string]string{
		"":                                 "name a command",
		"rnu":                              `unknown command "rnu"`,
		"run --shema x":                    "unknown flag: --shema\nSee 'flangeway run --help'.",
		"run hi":                           "give a grammar, with one of --schema, --spec, --regex, --gbnf, --lark",
		run + "--spec catalog.json hi":     "--schema or --spec, not both",
		run:                                "the prompt is empty",
		run + "who is Maria":               "put it in quotes",
		run + "caf\xe9":                    "the prompt:1:4: this is not UTF-8",
		run + "- -":                        "standard input can supply only one",
		run + "--model= hi":                "--model is empty",
		run + "--batch= hi":                "--batch is empty",
		run + "-s caf\xe9 hi":              "--system:1:4: this is not UTF-8",
		`run hi --schema {"type":"null"}`:  "not the JSON itself",
		run + "--max-tokens 0 hi":          "--max-tokens is 0",
		run + "--temperature NaN hi":       "--temperature is NaN",
		run + "--top-k 0 hi":               "--top-k is 0",
		run + "--top-p 1.5 hi":             "--top-p is 1.5",
		run + "--min-p -1 hi":              "--min-p is -1",
		run + "--seed x hi":                `--seed is "x", expected a whole number that is not negative`,
		run + "-t 0,7 hi":                  `--temperature is "0,7", expected a number`,
		run + "-n 99999999999999999999 hi": "which is out of range",
		run + "--compact=yes hi":           `--compact is "yes", expected true or false`,
		run + "--batch jq.jsonl":           "jq.jsonl:2: found a JSON object over several lines",
		"help rnu":                         `unknown command "rnu"`,
		run + "--batch ok.jsonl hi":        "a prompt or --batch, not both",
		run + "--batch plain.txt":          "plain.txt:1:1: found 'W'",
		"run --batch ok.jsonl":             `ok.jsonl:1: the line has no "schema"; give a grammar`,
		"run hi --schema missing.json":     "missing.json: no such file",
		"run hi --schema comma.json":       "comma.json:2:17: a trailing comma",
		"run hi --schema bound.json":       "bound.json:3: /anyOf/1/properties/a~1b/minimum: ",
		"run hi --schema empty.json":       "empty.json:3: /maximum: ",
		"run hi --schema false.json":       "false.json: ",
		"run hi --schema utf16.json":       "utf16.json:1:2: found '\uFFFD'",
		"run hi --schema url.json":         "url.json:1: /$ref: https://example.invalid/a.json: a URL is never fetched",
		"run hi --schema fileurl.json":     "a URL is never fetched",
		"run hi --schema lost.json":        "lost.json:1: /$ref: nowhere.json: no such file",
		"run hi --schema folder.json":      "parts: not a regular file",
		"run hi --schema outer.json":       "parts/a.json:2: /type: ",
		"run hi --spec catalog.json":       `catalog.json:2: unknown field "simz"`,
		"run hi --spec comma.json":         "comma.json:2:17: a trailing comma",
	} {
		e := s.run(line)
		assert.Contains(t, e.stderr, want, line)
		assert.Equal(t, exit{status: exitUsage, stderr: e.stderr}, e, line)
	}
}

func TestVersion(t *testing.T) {
	assert.Regexp(t, `^flangeway version \S+\n$`, newShell(t, nil, nil).run("--version").stdout)
}
