package tool_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/tool"
)

func FuzzParseTakesApartWhatTheGrammarAllows(f *testing.F) {
	var sets []*tool.Set
	for _, m := range []mode{{}, {parallel: true}, {tagged: true}, {tagged: true, parallel: true}} {
		set := newSet(f, m.options()...)
		sets = append(sets, set, newSet(f, append(m.options(), tool.Reasoning("</think>", 9))...))
		reply, err := set.Parse(m.write(addNote))
		require.NoError(f, err)
		require.Len(f, reply.Calls, 1)
		f.Add(m.write(addNote))
		f.Add("<think>Hm.</think>\n" + m.write(add, ping))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, set := range sets {
			reply, err := set.Parse(text)
			if set.Grammar().IsComplete(text) {
				require.NoError(t, err)
			}
			for _, call := range reply.Calls {
				again, err := json.Marshal(call)
				require.NoError(t, err)
				require.NoError(t, sets[0].Grammar().Check(string(again)))
			}
		}
	})
}
