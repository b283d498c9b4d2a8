package arguments

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/schema"
)

func TestPartsOfAnOvergrownSchemaAreRenewed(t *testing.T) {
	// Each set of letters in a key of "a" makes a subschema of its own.
	const letters = "abcdefghi"
	var patterns []string
	for i, letter := range letters {
		patterns = append(patterns, fmt.Sprintf(`"%c": {"properties": {"%c": {"minimum": %d}}}`, letter, letter, i))
	}
	budget, err := machine.NewBudget(machine.Limits{Work: 30_000})
	require.NoError(t, err)
	s, err := schema.Compile(`{"properties": {"a": {"type": "object", "patternProperties": {`+strings.Join(patterns, ",")+`}},
		"n": {"type": "integer", "maximum": 5}}}`, schema.Options{Budget: budget, Closed: true})
	require.NoError(t, err)
	root, err := NewSpeller(Styles["qwen_xml"]).Rules(jsonmachine.New(s, jsonmachine.Options{}))
	require.NoError(t, err)
	m, err := earley.Compile(root, budget)
	require.NoError(t, err)

	for set := range 1 << len(letters) {
		key := ""
		for i, letter := range letters {
			key += strings.Repeat(string(letter), set>>i&1)
		}
		text := `<parameter=a>{"` + key + `": {}}</parameter><parameter=n>`
		require.True(t, machine.Takes(m.Start(), text+"5</parameter>"), text)
		require.False(t, machine.Takes(m.Start(), text+"6</parameter>"), text)
	}
	for _, sub := range m.Submachines() {
		if p, ok := sub.(part); ok {
			assert.NotSame(t, s, p.latest.Load().json.Schema)
		}
	}
}
