package main

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	petSource = `package pets

// A Pet lives with people.
type Pet struct {
	Cat bool ` + "`json:\"cat\"`" + ` // true for <cats>
}

type Stray struct {
	Home shelter.Cage
}
`
	petSchema = `{
  "type": "object",
  "properties": {
    "cat": {
      "type": "boolean",
      "description": "true for <cats>"
    }
  },
  "required": [
    "cat"
  ],
  "additionalProperties": false,
  "description": "A Pet lives with people."
}
`
)

func TestSchemaWritesToStandardOutput(t *testing.T) {
	s := newShell(t, nil, map[string]string{
		"pets.go":         petSource,
		"sub/pet_test.go": "//go:build a && b\n\n" + petSource,
	})
	for _, line := range []string{"schema Pet", "schema -o - Pet", "schema --dir sub --tests --tags a,b Pet"} {
		assert.Equal(t, exit{stdout: petSchema}, s.run(line), line)
	}
}

func TestSchemaReplacesAFileOnlyWithAWholeSchema(t *testing.T) {
	s := newShell(t, nil, map[string]string{"pets.go": petSource, "pet.json": "old"})
	require.NoError(t, os.Symlink("pet.json", "link.json"))
	state := func() (string, os.FileInfo) {
		content, err := os.ReadFile("pet.json")
		require.NoError(t, err)
		info, err := os.Stat("pet.json")
		require.NoError(t, err)
		return string(content), info
	}

	assert.Equal(t, exitUsage, s.run("schema -o pet.json Stray").status)
	content, before := state()
	assert.Equal(t, "old", content)

	assert.Equal(t, exit{}, s.run("schema -o link.json Pet"))
	content, after := state()
	assert.Equal(t, petSchema, content)
	assert.Equal(t, before.Mode(), after.Mode())

	past := time.Unix(1e9, 0)
	require.NoError(t, os.Chtimes("pet.json", past, past))
	assert.Equal(t, exit{}, s.run("schema -o pet.json Pet"))
	_, after = state()
	assert.WithinDuration(t, past, after.ModTime(), 0, "the same schema is not written again")

	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, entries, 4, "no draft is left")
}

func TestSchemaErrors(t *testing.T) {
	s := newShell(t, nil, map[string]string{"pets.go": petSource, "food.go": "package pets\nimport \"example.com/lost\""})
	for _, c := range []struct {
		line   string
		status int
		want   string
	}{
		{"schema", exitUsage, "name one Go type"},
		{"schema . Pet", exitUsage, "--dir names"},
		{"schema --output= Pet", exitUsage, "--output is empty"},
		{"schema Stray", exitUsage, "flangeway: pets.go:9: Stray.Home: undefined: shelter\n"},
		{"schema Dog", exitUsage, "flangeway: Dog: package pets in .: undefined: Dog\n"},
		{"schema []pets.Pet", exitUsage, "pets is the package itself; write Pet without it"},
		{"schema -C nowhere Pet", exitUsage, "Pet: nowhere: no such file"},
		{"schema -o nowhere/pet.json Pet", exitUsage, "nowhere/pet.json: cannot write the file: no such file"},
		{"schema -o pets.go Pet", exitUsage, "a schema is JSON and not Go"},
	} {
		e := s.run(c.line)
		assert.Equal(t, c.status, e.status, c.line)
		assert.Contains(t, e.stderr, c.want, c.line)
		assert.Empty(t, e.stdout, c.line)
	}
}

func TestSchemaWarnsAndTakesSchemasForTypes(t *testing.T) {
	s := newShell(t, nil, map[string]string{"a.go": "package a\n\nimport \"regexp\"\n\ntype Rule struct {\n" +
		"\tMatch regexp.Regexp\n\tTo int8 `validate:\"gtfield=From\"`\n}\n"})
	got := s.run(`schema --type-schema regexp.Regexp={"format":"regex"} Rule`)
	assert.Contains(t, got.stdout, `"format": "regex"`)
	assert.Contains(t, got.stderr, "warning: a.go:7: Rule.To: gtfield=From is not enforced")

	for line, want := range map[string]string{
		"schema Rule": "Rule.Match: regexp.Regexp has its own UnmarshalText",
		"schema --type-schema regexp.Regexp Rule":    "write TYPE=JSON",
		"schema --type-schema regexp.Regex={} Rule":  "the schema for regexp.Regex: 0 of the types",
		"schema --type-schema regexp.Regexp=[] Rule": "expected an object",
	} {
		got := s.run(line)
		assert.Empty(t, got.stdout, line)
		assert.Contains(t, got.stderr, want, line)
	}
}
