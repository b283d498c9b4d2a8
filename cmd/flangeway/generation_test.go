package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/decode/torch"
)

func TestEveryCommandTakesTheModelFlagsAlike(t *testing.T) {
	s := newShell(t, decodetest.Say(maria), map[string]string{"people.jsonl": profilePeople})
	for _, command := range []string{"run hi", "trace hi", "profile people.jsonl"} {
		line := command + " --schema person.json "
		e := s.run(line + "-m org/tiny --device cuda:1 --precision float32 --system=")
		require.Equal(t, exitOK, e.status, e.stderr)
		assert.Equal(t, modelFlags{"org/tiny", "cuda:1", precision(torch.Float32), 0, 0}, s.asked, command)

		for flags, want := range map[string]string{
			"--precision int4": "expected one of auto, float32, float16",
			"--device gpu":     `the device is "gpu"`,
			"--device=":        "--device is empty",
			"-m ./lost":        "the model ./lost is not a folder",
		} {
			e := s.run(line + flags)
			assert.Contains(t, e.stderr, want, command)
			assert.Equal(t, exit{status: exitUsage, stderr: e.stderr}, e, line+flags)
		}
	}
}

func TestAServerChoosesItsOwnPrecision(t *testing.T) {
	e := newShell(t, nil, nil).run("run hi --schema person.json --server http://example.invalid --precision float16")
	assert.Equal(t, exitUsage, e.status)
	assert.Contains(t, e.stderr, "--precision does not apply with --server")
}

func TestAFlagThatWouldHaveNoEffectIsRefused(t *testing.T) {
	s := newShell(t, nil, map[string]string{
		"a.gbnf": `root ::= "a"`, "a.lark": `start: "a"`, "catalog.json": `{"meta": ["none"]}`,
		"batch.jsonl": `"a"`, "exam.jsonl": `{"prompt": "a", "expected": "a"}`,
	})
	refused := func(line, want string) {
		e := s.run(line)
		assert.Contains(t, e.stderr, want, line)
		assert.Equal(t, exit{status: exitUsage, stderr: e.stderr}, e, line)
	}
	generating := []string{"run hi", "run --batch batch.jsonl", "trace hi", "profile exam.jsonl"}
	for _, command := range append(generating, "check --sample 1") {
		for _, grammar := range []string{"--regex a", "--gbnf a.gbnf", "--lark a.lark", "--spec catalog.json"} {
			for _, flag := range []string{"--any-order", "--open-objects", "--compact"} {
				refused(command+" "+grammar+" "+flag, flag+" applies only to a JSON Schema")
			}
			name, _, _ := strings.Cut(grammar, " ")
			refused(command+" "+grammar+" "+grammar, "give "+name+" only once")
		}
	}
	for _, command := range generating {
		for _, flag := range []string{"--top-k", "--top-p", "--min-p", "--seed"} {
			refused(command+" --regex a "+flag+" 1", flag+" needs --temperature")
		}
	}
	refused("check --regex a --compact", "--compact applies only to a JSON Schema")
	refused("profile exam.jsonl --regex a --samples 2", "--samples needs a --temperature above 0")
	refused("profile exam.jsonl --regex a -t 0 --alpha 0.1", "--alpha needs a --temperature above 0")
}

func TestSamplesAreCountedByEitherSpelling(t *testing.T) {
	s := newShell(t, decodetest.Say(maria), map[string]string{"people.jsonl": profilePeople})
	for _, flag := range []string{"--sample", "--samples"} {
		assert.Equal(t, exit{stdout: "a\na\n"}, s.run("check --regex a "+flag+" 2"))
		report, _ := profileJSON(t, s, "--schema person.json people.jsonl -c name=a -t 1 "+flag+" 2")
		assert.Equal(t, 2, report.Samples)
	}
}
