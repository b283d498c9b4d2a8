package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/decodetest"
)

func TestEveryCommandWritesFilesAlike(t *testing.T) {
	for _, line := range []string{
		"trace --schema person.json hi -o",
		"profile --schema person.json people.jsonl --json",
		"profile --schema person.json people.jsonl --svg",
		"schema Pet -o",
	} {
		s := newShell(t, decodetest.Say(maria), map[string]string{"people.jsonl": profilePeople, "pets.go": petSource, "sub/old": "old"})
		require.NoError(t, os.Symlink("new", "sub/link"))
		require.NoError(t, os.Link("sub/old", "sub/reader"))
		for _, path := range []string{"sub/old", "sub/link", os.DevNull} {
			e := s.run(line, path)
			require.Equal(t, exitOK, e.status, e.stderr)
		}
		files, err := filepath.Glob("sub/*")
		require.NoError(t, err)
		assert.Equal(t, []string{"sub/link", "sub/new", "sub/old", "sub/reader"}, files, line)
		assert.NotEqual(t, "old", contentOf(t, "sub/old"), line)
		assert.Equal(t, "old", contentOf(t, "sub/reader"), "%s replaces a file, and does not write into it", line)

		require.NoError(t, os.Symlink("loop", "loop"))
		for _, path := range []string{"sub", "lost/file", "loop"} {
			e := s.run(line, path)
			assert.Contains(t, e.stderr, path+": cannot write the file: ", line)
			assert.Equal(t, exit{status: exitUsage, stderr: e.stderr}, e, line)
		}
	}
}

func TestNoOutputReplacesAFileThatASchemaRefersTo(t *testing.T) {
	const outer = `{"$ref": "person.json"}`
	s := newShell(t, nil, map[string]string{
		"outer.json":   outer,
		"people.jsonl": profilePeople,
		"own.jsonl":    `{"prompt": "Maria", "expected": ` + maria + `, "schema": ` + outer + `}`,
	})
	for _, line := range []string{
		"trace --schema outer.json hi -o",
		"profile --schema outer.json people.jsonl --json",
		"profile own.jsonl --svg",
	} {
		e := s.run(line, "person.json")
		assert.Contains(t, e.stderr, "would replace person.json", line)
		assert.Equal(t, exit{status: exitUsage, stderr: e.stderr}, e, line)
	}
}

func TestTheFileOfStandardOutputIsNotReplaced(t *testing.T) {
	s := newShell(t, nil, map[string]string{"pets.go": petSource, "log": "before\n"})
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	defer log.Close()
	require.NoError(t, os.Symlink("log", "stdout"))
	s.stdout = log
	assert.Equal(t, exit{}, s.run("schema Pet -o stdout"))
	assert.Equal(t, "before\n"+petSchema, contentOf(t, "log"))
}

func contentOf(t *testing.T, name string) string {
	content, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(content)
}
