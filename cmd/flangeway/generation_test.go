package main

import (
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
		assert.Equal(t, modelFlags{"org/tiny", "cuda:1", precision(torch.Float32)}, s.asked, command)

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
	assert.Contains(t, e.stderr, "give --server or --precision, not both")
}

func TestSamplesAreCountedByEitherSpelling(t *testing.T) {
	s := newShell(t, decodetest.Say(maria), map[string]string{"people.jsonl": profilePeople})
	for _, flag := range []string{"--sample", "--samples"} {
		assert.Equal(t, exit{stdout: "a\na\n"}, s.run("check --regex a "+flag+" 2"))
		report, _ := profileJSON(t, s, "--schema person.json people.jsonl -c name=a -t 1 "+flag+" 2")
		assert.Equal(t, 2, report.Samples)
	}
}
