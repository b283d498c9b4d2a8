package constraint_test

import (
	"errors"
	"runtime"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
)

func byteVocabulary(t testing.TB, more ...string) *constraint.Vocabulary {
	pieces := make([]string, 256)
	for b := range pieces {
		pieces[b] = string([]byte{byte(b)})
	}
	return vocabulary(t, append(pieces, more...))
}

func TestNoCacheKeepsAVocabularyAlive(t *testing.T) {
	object := schemaGrammar(t, `{"properties":{"a":{"pattern":"^a+$"},"b":{"maximum":5}}}`)
	grammars := []*grammar.Grammar{object, composed(t, object, grammar.Literal("!"))}
	pieces := func() weak.Pointer[byte] {
		v := byteVocabulary(t, `a"`, `}!`)
		for _, g := range grammars {
			m := start(t, g, v)
			for _, b := range []byte(`{"a":"a","b":1}`) {
				require.NoError(t, m.Fill(v.NewMask()))
				require.NoError(t, m.Accept(int(b)))
			}
		}
		return weak.Make(&v.Piece(0)[0])
	}()
	runtime.GC()
	assert.Nil(t, pieces.Value())
	runtime.KeepAlive(grammars)
}

func TestWhatIsKeptForRollbackIsBounded(t *testing.T) {
	limits := grammar.Limits{Alternatives: 2000}
	wideRule := `root ::= "(" (root | ` + list(1000, `"w§"`, "|") + `) ")"`
	for name, c := range map[string]struct {
		compile compiler
		text    string
		passes  bool
	}{
		"a new set for each token":       {ofGBNF(wideRule), times("(", 200), true},
		"one set again and again":        {ofGBNF(`root ::= (`, list(1000, `"w§;"`, "|"), `)*`), times("w1;", 500), false},
		"new submachines for each token": {ofLark(`start: ((`, list(6, `%json {"type":"array"}`, "|"), `) ";")*`), times("[];", 200), true},
		"one submachine for a long text": {ofLark(`start: %json {"type":"array"} ";"`), "[" + times("1,", 20_000), false},
		"objects of many keys":           {ofSchema(`{"items":{"properties":{`, list(30_000, `"k§":{}`, ","), `}}}`), "[" + times("{},", 1000), true},
		"items of many kinds":            {ofSchema(`{"items":{"anyOf":[`, list(1000, `{"type":"array","maxItems":¶}`, ","), `]}}`), "[" + times("[],", 200), true},
	} {
		g, err := c.compile(grammar.WithLimits(limits), limits)
		require.NoError(t, err)
		assert.True(t, g.IsPrefix(c.text), "%s: a text on its own keeps nothing", name)
		v := byteVocabulary(t)
		m := start(t, g, v)
		for i := 0; i < len(c.text) && err == nil; i++ {
			err = m.Accept(int(c.text[i]))
		}
		passed, ok := errors.AsType[*grammar.LimitError](err)
		if assert.Equal(t, c.passes, ok, "%s: %v", name, err); ok {
			assert.Equal(t, "Alternatives", passed.Limit, name)
			assert.ErrorIs(t, m.Fill(v.NewMask()), grammar.ErrLimit, name)
			require.NoError(t, m.Rollback(5))
			assert.NoError(t, m.Fill(v.NewMask()), name)
		}
	}
}

func TestAPassedLimitSpoilsNoSharedMask(t *testing.T) {
	const schema = `{"type":"integer","minimum":3,"maximum":77123}`
	v := awkwardVocabulary(t)
	tight, err := grammar.JSONSchema([]byte(schema), grammar.WithLimits(grammar.Limits{Work: 30}))
	require.NoError(t, err)
	require.ErrorIs(t, start(t, tight, v).Fill(v.NewMask()), grammar.ErrLimit)
	checkText(t, schemaGrammar(t, schema), v, "")
}

func TestAskingSpendsNothing(t *testing.T) {
	g, err := grammar.JSONSchema([]byte(`{"type":"integer"}`), grammar.WithLimits(grammar.Limits{Work: 1000}))
	require.NoError(t, err)
	m := start(t, g, byteVocabulary(t))
	require.NoError(t, m.Accept('1'))
	for range 1000 {
		require.True(t, m.Complete())
	}
	assert.NoError(t, m.Accept('1'))
}
