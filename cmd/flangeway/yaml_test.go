package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const personInYAML = `# A tool, as its author keeps it.
name: add_person
parameters:
  type: OBJECT
  properties:
    name: {$ref: name.yml}
    age:
      type: int
      maximun: 150
  required: [name, age]
`

func TestASchemaMayBeYAML(t *testing.T) {
	model, heard := listening(maria)
	s := newShell(t, model, map[string]string{
		"person.yaml": personInYAML,
		"name.yml":    "type: str",
		"bad.yaml":    "type: object\nproperties:\n  age:\n    minimum: low\n",
		"broken.yaml": "type: object\n\tproperties: {}",
		"yaml.json":   "type: object",
	})
	e := s.run("run Who? --schema person.yaml --plain")
	assert.Equal(t, maria+"\n", e.stdout)
	assert.Equal(t, `flangeway: warning: person.yaml:9: /parameters/properties/age/maximun: ignored, because it is no keyword; did you mean "maximum"?`+"\n", e.stderr)
	assert.Contains(t, *heard, `{"type":"object","properties":{"name":{"$ref":"name.yml"},"age":{"type":"integer"`)
	assert.Contains(t, *heard, `name.yml is {"type":"string"}`)

	s.stdin = personInYAML
	assert.Regexp(t, `^{"name": ".*", "age": -?\d+}\n$`, s.run("check --schema - --sample 1").stdout)
	for name, want := range map[string]string{
		"bad.yaml":    "bad.yaml:4: /properties/age/minimum: found a string, expected a number",
		"broken.yaml": "broken.yaml:2: malformed YAML",
		"yaml.json":   "yaml.json:1:1: found 't'",
	} {
		e := s.run("check --sample 1 --schema " + name)
		assert.Contains(t, e.stderr, want)
		assert.Equal(t, exitUsage, e.status)
	}
}
