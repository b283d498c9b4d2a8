package guess

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
)

func TestGuesses(t *testing.T) {
	const schema = `{"properties": {"name": {"type": "string"}, "nick": {"type": "string"},
		"pets": {"type": "array", "items": {"properties": {"age": {"type": "integer"}}, "type": "object",
		"required": ["age"], "additionalProperties": false}}}, "type": "object", "additionalProperties": false}`
	g, err := grammar.JSONSchema([]byte(schema))
	require.NoError(t, err)
	guesser := New(machine.Of(g).Machine, []byte("Her name is Maria da Silva.\nShe is 341 days old,\nor so"))
	for _, c := range [][2]string{
		{``, "{\n  \"name\": \""},
		{`{"n`, `ame": "`},
		{`{"ni`, `ck": "`},
		{`{"name": "`, ``},
		{`{"name": "Zo`, ``},
		{`{"name": "Mar`, `ia da Silva", "nick"`},
		{`{"name": "days`, ` old, or so`},
		{`{"name":"a\"b"`, `,"nick":"`},
		{"{\n\t\"nick\": \"x\"", ",\n\t\"name\": \""},
		{"{\n\t\"pets\": [", "\n\t\t{\n\t\t\t\"age\": "},
		{"{\n \"pets\": [\n  {\n   \"age\": 1\n", "  },\n  {\n   \"age\""},
		{`{"pets": [{"age": 3`, `41}, {"age": `},
		{`{"name": "", "nick": "", "pets": []`, `}`},
		{`{}`, ``},
	} {
		assert.Equal(t, c[1], string(guesser.Next([]byte(c[0])).Text), c[0])
	}
}

func TestOtherGrammarsGetCopies(t *testing.T) {
	guesser := New(nil, []byte("SELECT name FROM people WHERE age > 3"))
	assert.Equal(t, "ople WHERE age >", string(guesser.Next([]byte("DELETE FROM pe")).Text))
	assert.Empty(t, guesser.Next([]byte("DELETE F")).Text, "two bytes show no copy")
	assert.Equal(t, "wo one two one two", string(guesser.Next([]byte("one two one t")).Text))
}

func TestWrongGuessesLowerTheChance(t *testing.T) {
	guesser := New(nil, []byte("one two three"))
	guess := guesser.Next([]byte("one two"))
	reason, first := guesser.Weakest(guess, 6)
	for range trust {
		guesser.Learn(reason, false)
	}
	_, later := guesser.Weakest(guess, 6)
	assert.InDelta(t, first/2, later, 1e-9)
}

func FuzzAnyText(f *testing.F) {
	f.Add("a\xffb", `{"a": ["a`)
	f.Add("", `}],:"\`)
	g, err := grammar.JSONSchema([]byte(`{}`))
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, prompt, text string) {
		for _, m := range []machine.Machine{nil, machine.Of(g).Machine} {
			guess := New(m, []byte(prompt)).Next([]byte(text))
			assert.Len(t, guess.reasons, len(guess.Text))
		}
	})
}
