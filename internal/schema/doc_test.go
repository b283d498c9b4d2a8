package schema

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/decimal"
)

// TestWorkedExample keeps the example in the package's comment true.
func TestWorkedExample(t *testing.T) {
	s, err := Compile(`{"type": "object", "allOf": [
	  {"properties": {"level": {"anyOf": [
	    {"type": "integer", "minimum": 0},
	    {"enum": ["low", "high", "off"]}]}}},
	  {"properties": {"level": {"not": {"enum": [0, "off"]}}}}]}`, Options{})
	require.NoError(t, err)

	require.Len(t, s.Root.nodes, 1)
	r := s.Root.nodes[0]
	require.Len(t, r.all, 2)
	assert.Len(t, r.all[0].own, 7)
	require.Len(t, s.Root.final, 1)
	rules := s.Root.final[0].objects
	require.Len(t, rules, 2)
	a, b := rules[0].property("level"), rules[1].property("level")
	assert.Len(t, a.any, 2)
	assert.Len(t, b.not.own, 2)

	objects := s.Root.Form(new(machine.Meter)).Objects
	require.Len(t, objects, 1)
	require.Equal(t, []string{`level"`}, objects[0].Spelled)
	level := objects[0].Members[0].Value
	require.NotNil(t, level)
	assert.True(t, level.has(a) && level.has(b))
	assert.Len(t, level.nodes, 2)

	require.Len(t, level.final, 2)
	for text, want := range map[string]bool{"-1": false, "0": false, "1": true, "1.5": false, "70": true} {
		assert.Equal(t, want, level.final[0].numbers.Has(decimal.Parse(text)), text)
	}
	assert.Equal(t, []string{"high", "low"}, level.final[1].strings.values)

	assert.Nil(t, level.form.Load(), "the form waits for a text")
	form := level.Form(new(machine.Meter))
	assert.Len(t, form.Numbers, 1)
	assert.Equal(t, &Names{Spelled: []string{`high"`, `low"`}}, form.Names)
	assert.Empty(t, form.Texts)
	assert.False(t, s.MayDeadEnd())
}
