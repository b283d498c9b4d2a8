package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCheckGivesAVerdict(t *testing.T) {
	s := newShell(t, nil, nil)
	for text, want := range map[string]exit{
		`{"age": 34, "pet": 1, "name": "Maria"}` + "\n": {stdout: "complete\n"},
		`{"name": "Maria"` + "\n": {status: exitFailed, stdout: `prefix
<stdin>:1:17: the text ends, expected ',', since "age" is required
	{"name": "Maria"
	                ^
`},
		asUTF16("{\r\n\t\"name\": \"中\", \"age\": \"34\"}\r\n"): {status: exitFailed, stdout: `invalid
<stdin>:2:22: /age: found '"', expected an integer
	    "name": "中", "age": "34"}
	                         ^
`},
	} {
		s.stdin = text
		assert.Equal(t, want, s.run("check --schema person.json"))
	}
}

func TestCheckTakesEveryGrammarFlag(t *testing.T) {
	s := newShell(t, nil, map[string]string{
		"a.gbnf": `root ::= [^\n]+ "\n"`, "a.lark": `start: %json {"type": "object"}`, "catalog.json": `{"meta": ["none"]}`,
		"any.json": `{"type": "object"}`, "text": `{"sim":"none"}` + "\n",
	})
	for _, flags := range []string{"--gbnf a.gbnf", "--lark a.lark", "--spec catalog.json", "--regex .+", "--schema any.json --compact"} {
		assert.Equal(t, exit{stdout: "complete\n"}, s.run("check text "+flags), flags)
		s.stdin = s.run("check --sample 1 " + flags).stdout
		assert.Equal(t, exit{stdout: "complete\n"}, s.run("check "+flags), s.stdin)
	}
	s.stdin = "{ }"
	assert.Equal(t, exitFailed, s.run("check --schema any.json --compact").status)
}

func TestCheckPrintsSamples(t *testing.T) {
	s := newShell(t, nil, nil)
	const line = "check --schema person.json --sample 5"
	e := s.run(line)
	require.Regexp(t, `^({"name": "[a-z ]+", "age": -?\d+}\n){5}$`, e.stdout)
	assert.Equal(t, e, s.run(line))
	assert.NotEqual(t, e, s.run(line+" --seed 1"))
	assert.NotEqual(t, e, s.run(line+" --open-objects"))
	assert.Equal(t, "a\nb\n---\na\nb\n", s.run(`check --regex a\nb\n --sample 2`).stdout)
	assert.Equal(t, `"a\nb"`+"\n", s.run(`check --regex a\nb --sample 1 --quote`).stdout)
}

func TestCheckCannotJudge(t *testing.T) {
	s := newShell(t, nil, map[string]string{"array.json": `{"type": "array"}`, "deep.json": strings.Repeat("[", 3000)})
	for args, want := range map[string]string{
		"":                                "give a grammar",
		"--regex a x y":                   "expected one file",
		"--regex a x":                     "x: no such file",
		"--regex a --seed 1":              "--seed needs --sample",
		"--schema array.json --any-order": "--any-order needs --sample",
		"--schema array.json --open-objects=false": "--open-objects needs --sample",
		"--regex a --sample 0":                     "--sample is 0",
		"--regex a --sample 1 x":                   "not both",
		"--lark=":                                  "--lark is empty",
		"--schema array.json deep.json":            "deep.json:1:2001: cannot judge the text: limit passed",
	} {
		e := s.run("check " + args)
		assert.Contains(t, e.stderr, want)
		assert.Equal(t, exit{status: exitUsage, stderr: e.stderr}, e, args)
	}
}

func TestAnEmptyNameIsNoFile(t *testing.T) {
	s := newShell(t, nil, nil)
	for _, command := range []string{"check", "profile"} {
		e := s.run(command+" --regex a", "")
		assert.Equal(t, exitUsage, e.status)
		assert.Contains(t, e.stderr, "the file's name is empty")
	}
}
