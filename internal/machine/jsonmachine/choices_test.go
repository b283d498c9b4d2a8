package jsonmachine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/passage"
)

func stateAfter(t *testing.T, document, text string, options Options) machine.State {
	compiled, err := schema.Compile(document, schema.Options{Source: passage.NewSource("a b"), GoSpelling: true})
	require.NoError(t, err)
	s := New(compiled, options).Start()
	require.Equal(t, len(text), machine.Feed(s, text))
	return s
}

func TestNextSlot(t *testing.T) {
	labels := func(list ...string) *Slot { return &Slot{Labels: list} }
	for _, c := range []struct {
		schema, text string
		want         *Slot
	}{
		{`{"enum":["a\n",null,true,2.50]}`, ` `, labels(`"a\n"`, `2.5`, `null`, `true`)},
		{`{"type":"integer","enum":[-1,1e18]}`, ``, labels(`-1`, `1000000000000000000`)},
		{`{"anyOf":[{"const":1},{"type":"integer","minimum":5}]}`, ``, &Slot{}},
		{`{"items":{"type":"boolean"}}`, `[ `, labels(`false`, `true`)},
		{`{"items":{"enum":["a","b",1,12]},"uniqueItems":true}`, `["a",1,`, labels(`"b"`, `12`)},
		{`{"anyOf":[{"properties":{"k":{"const":"a"}}},{"properties":{"k":{"const":"b"}}}]}`, `{"k": `, labels(`"a"`, `"b"`)},
		{`{"type":["string","null"],"x-quote":true}`, ``, &Slot{Quoted: true}},
		{`{"enum":["a","c"],"x-quote":true}`, ``, &Slot{Labels: []string{`"a"`}, Quoted: true}},
		{`{"anyOf":[{"x-quote":true},{"const":"n/a"}]}`, ``, &Slot{}},
		{`{"anyOf":[{"items":{"x-quote":true}},{"items":{"maxLength":1}}]}`, `[`, &Slot{}},
		{`{"maxItems":0}`, `[`, nil},
		{`true`, `{"k"`, nil},
		{`true`, `"`, nil},
	} {
		s := stateAfter(t, c.schema, c.text, Options{})
		before := s.(*state).snapshot
		slot, ok := NextSlot(s)
		require.Equal(t, c.want != nil, ok, c.schema)
		if ok {
			assert.Equal(t, *c.want, slot, c.schema)
		}
		assert.Equal(t, before, s.(*state).snapshot)
	}
}

func TestOpenKeys(t *testing.T) {
	const object = `{"properties":{"z":true,"never":false,"y":true,"x":true},"required":["y"]}`
	z, y, x := Key{`"z"`, false}, Key{`"y"`, true}, Key{`"x"`, false}
	assert.Equal(t, []Key{z, y, x}, OpenKeys(stateAfter(t, object, `{ `, Options{})))
	assert.Equal(t, []Key{z, y}, OpenKeys(stateAfter(t, object, `{`, Options{Ordered: true})))
	assert.Equal(t, []Key{z, x}, OpenKeys(stateAfter(t, object, `{"y":1,`, Options{})))
	assert.Nil(t, OpenKeys(stateAfter(t, object, `{"y":1`, Options{})))
	const either = `{"anyOf":[{"required":["y","z"]},{"required":["y","x"]}]}`
	assert.Equal(t, []Key{y, z, x}, OpenKeys(stateAfter(t, either, `{`, Options{})))
}
