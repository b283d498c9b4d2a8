package main

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/decodetest"
)

// echo is the script of a model that answers with the last word of its prompt.
func echo(prompt, written string) string {
	words := strings.Fields(prompt)
	return decodetest.Say(`"`+strings.Trim(words[len(words)-1], `"`)+`"`).Script(prompt, written)
}

func newBatchShell(t *testing.T, model *decodetest.Model, lines ...string) *shell {
	return newShell(t, model, map[string]string{
		"string.json": `{"type":"string"}`,
		"in.jsonl":    "\uFEFF" + strings.Join(lines, "\r\n"),
	})
}

const batchLine = "run --schema string.json --batch in.jsonl "

func TestBatchKeepsTheOrderOfItsInput(t *testing.T) {
	e := newBatchShell(t, &decodetest.Model{Script: echo},
		`"slowest-of-all"`,
		` `,
		`{"id": 12345678901234567890, "prompt": "<b>"}`,
		`{"prompt": "x", "schema": {"const": [true]}}`,
		`{"prompt": "overlong-by-a-good-many-tokens"}`,
	).run(batchLine + "--max-tokens 16 --compact")

	assert.Equal(t, exitOK, e.status)
	assert.Equal(t, `{"line":1,"output":"slowest-of-all","tokens":16}
{"line":3,"id":12345678901234567890,"output":"<b>","tokens":5}
{"line":4,"output":[true],"tokens":6}
{"line":5,"output":"overlong-by-a-","tokens":16,"cut_short":true}
`, e.stdout)
	assert.Regexp(t, `^flangeway: warning: in.jsonl:5: .* cut short .*\n$`, e.stderr)
}

func TestALineFailsAlone(t *testing.T) {
	for line, want := range map[string]string{
		`{"prompt": "a",}`:               "in.jsonl:2:15: a trailing comma",
		`{"prompt": "a", "prompt": "b"}`: "in.jsonl:2:",
		`["a"]`:                          "in.jsonl:2: the line has type array",
		"\"caf\xe9\"":                    "in.jsonl:2:5: this is not UTF-8 text",
		`{"promt": "a"}`:                 `in.jsonl:2: unknown field "promt"`,
		`{"prompt": 7}`:                  `in.jsonl:2: "prompt" has type number`,
		`{"id": 7}`:                      "in.jsonl:2: the prompt is missing",
		`{"prompt": "a", "schema": {"type": "no"}}`: `in.jsonl:2: "schema": /type: `,
		`"` + strings.Repeat("long ", 99) + `"`:     "in.jsonl:2: the prompt is too long",
	} {
		e := newBatchShell(t, &decodetest.Model{Script: echo, Context: 200}, `"a"`, line, `"b"`).run(batchLine)
		assert.Equal(t, exitFailed, e.status, line)
		assert.Regexp(t, `^{"line":1,"output":"a".*\n{"line":2,.*"error":.*\n{"line":3,"output":"b".*\n$`, e.stdout, line)
		assert.Contains(t, e.stderr, want)
		assert.Contains(t, e.stderr, "1 of 3 lines failed")
	}
}

func TestALineOverridesTheSystemMessage(t *testing.T) {
	model, heard := listening(`"a"`)
	for line, want := range map[string]string{`"a"`: "flag", `{"prompt": "a", "system": "line"}`: "line"} {
		newBatchShell(t, model, line).run(batchLine + "--hide-grammar --system flag")
		assert.Equal(t, "system: "+want+"\nuser: a\n", *heard)
	}
}

func TestEachLineHasASeedOfItsOwn(t *testing.T) {
	s := newBatchShell(t, &decodetest.Model{}, `"a"`, `"a"`)
	const line = batchLine + "--compact -n 20 -t 1 --seed 7"
	e := s.run(line)
	lines := strings.Split(e.stdout, "\n")
	require.Len(t, lines, 3)
	assert.NotEqual(t, lines[0][len(`{"line":1`):], lines[1][len(`{"line":2`):])
	assert.Equal(t, e, s.run(line))
}

func TestAnEmptyBatchNeedsNoModel(t *testing.T) {
	e := newBatchShell(t, nil, "", "").run(batchLine)
	assert.Equal(t, exit{stderr: "flangeway: warning: in.jsonl has no prompts\n"}, e)
}

func TestAnInterruptedBatchKeepsWhatItFinished(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := newBatchShell(t, &decodetest.Model{Script: func(prompt, written string) string {
		if written == `"slowest` {
			cancel()
		}
		return echo(prompt, written)
	}}, `"slowest-of-all"`, `"a"`)
	s.ctx = ctx

	e := s.run(batchLine)
	assert.Equal(t, exitInterrupted, e.status)
	assert.Equal(t, `{"line":2,"output":"a","tokens":3}`+"\n", e.stdout)
	assert.Contains(t, e.stderr, "wrote 1 of 2 lines")
}
