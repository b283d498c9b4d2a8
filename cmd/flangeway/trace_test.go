package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/decodetest"
)

func TestTraceWritesWhatRunWould(t *testing.T) {
	var prompt string
	s := newShell(t, &decodetest.Model{
		Script: func(p, _ string) string { prompt = p; return "" },
		Edit:   func(_ string, logits []float32) []float32 { clear(logits); return logits },
	}, nil)
	texts := map[string]bool{}
	for seed, flags := range []string{
		"--schema person.json -n 40",
		"--schema person.json -n 40 --compact --any-order --top-k 200 -s Briefly.",
		"--schema person.json -n 30 --open-objects --hide-grammar --top-p 0.5",
		"--regex [a-z]{12} --no-chat --min-p 0.1",
	} {
		line := fmt.Sprintf("%s -t 1 --seed %d Who?", flags, seed)
		ran := s.run("run " + line)
		ranPrompt := prompt
		require.Contains(t, ranPrompt, "Who?")
		prompt = ""
		traced := s.run("trace " + line)
		require.Equal(t, exitOK, traced.status, traced.stderr)
		assert.Equal(t, ran.stdout, traced.stdout)
		assert.Equal(t, ranPrompt, prompt)
		assert.Equal(t, ran.stderr+"flangeway: wrote trace.html\n", traced.stderr)
		assert.True(t, traced.closed)
		texts[traced.stdout] = true
	}
	assert.Len(t, texts, 4)

	const line = "--regex [a-z]{12} -t 1 Who?"
	traced := s.run("trace " + line)
	seed := regexp.MustCompile(`seed (\d+)`).FindStringSubmatch(contentOf(t, "trace.html"))
	require.NotNil(t, seed)
	assert.Equal(t, traced.stdout, s.run("run "+line, "--seed", seed[1]).stdout, "the page has a random seed")
}

func TestTraceReplacesAPageAndLeavesNothingElse(t *testing.T) {
	s := newShell(t, decodetest.Say(maria), map[string]string{"old.html": "old"})
	require.NoError(t, os.Symlink("old.html", "link.html"))
	require.Equal(t, exitOK, s.run("trace --schema person.json --hide-grammar -o link.html Who?").status)
	page := contentOf(t, "old.html")
	assert.Contains(t, page, "user: Who?")
	assert.Contains(t, page, "&#34;integer&#34;")
	info, err := os.Stat("old.html")
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	assert.Equal(t, page, s.run("trace --schema person.json --hide-grammar -o - Who?").stdout)
	files, err := filepath.Glob("*")
	require.NoError(t, err)
	assert.Equal(t, []string{"link.html", "old.html", "person.json"}, files)
}

func TestTraceWritesThePageOfAFailure(t *testing.T) {
	model := &decodetest.Model{Script: ramble}
	s := newShell(t, model, nil)
	e := s.run("trace --schema person.json -n 12 --no-finish Who?")
	assert.Equal(t, exitFailed, e.status)
	assert.Empty(t, e.stdout)
	assert.Contains(t, e.stderr, "raise --max-tokens")
	assert.Contains(t, contentOf(t, "trace.html"), "12 tokens: ")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s.ctx, model.Edit = ctx, func(written string, logits []float32) []float32 {
		if written == `{"name":"aaaaa` {
			cancel()
		}
		return logits
	}
	assert.Equal(t, exitInterrupted, s.run("trace --schema person.json Who?").status)
	assert.Contains(t, contentOf(t, "trace.html"), "interrupted</p>\n<p>15 tokens: ")
}

func TestTraceFindsWrongUsageBeforeTheModelLoads(t *testing.T) {
	s := newShell(t, nil, map[string]string{"pages/old.html": "old"})
	const trace = "trace --schema person.json hi "
	for line, want := range map[string]string{
		"trace hi":                      "give a grammar",
		"trace --schema person.json":    "the prompt is empty",
		"trace --schema lost.json hi":   "lost.json: no such file",
		trace + "--top-k 0":             "--top-k is 0",
		trace + "-s caf\xe9":            "this is not UTF-8",
		trace + "--server x":            "unknown flag: --server",
		trace + "--output=":             "--output is empty",
		trace + "-o ./person.json":      "--output would replace person.json, which is an input",
		trace + "-o pages":              "pages: cannot write the file: is a directory",
		trace + "-o lost/a.html":        "lost/a.html: cannot write the file: no such file",
		trace + "-o lost/":              "lost/: cannot write the file: no such file",
		trace + "-o person.json/a.html": "person.json/a.html: cannot write the file: not a directory",
	} {
		e := s.run(line)
		assert.Contains(t, e.stderr, want, line)
		assert.Equal(t, exit{status: exitUsage, stderr: e.stderr}, e, line)
	}
	assert.Contains(t, s.run("trace --help").stdout, "Examples:\n  flangeway trace --schema")
}
