package constraint_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func FuzzParsedVocabulariesGiveExactMasks(f *testing.F) {
	for _, seed := range []string{
		`{"model":{"type":"BPE","vocab":{"\"":0,"Ġa\"":1,"Ã":2,"\\":3}},"decoder":{"type":"ByteLevel"},"added_tokens":[{"id":4,"content":"<e>","special":true}]}`,
		`{"model":{"type":"Unigram","byte_fallback":true,"vocab":[["<0x22>",0],["▁\"a",-1]]},"decoder":{"type":"Metaspace","replacement":"▁"}}`,
	} {
		_, err := constraint.ParseVocabulary([]byte(seed))
		require.NoError(f, err)
		f.Add(seed)
	}
	g := schemaGrammar(f, `{"maxLength":3}`)
	f.Fuzz(func(t *testing.T, file string) {
		v, err := constraint.ParseVocabulary([]byte(file))
		if err != nil {
			return
		}
		m, mask, text := start(t, g, v), v.NewMask(), ""
		for step := range 4 {
			want := fixture.NaiveMask(g, v, text)
			if err := m.Fill(mask); len(want) == 0 {
				require.Empty(t, slices.Collect(mask.All), err)
				return
			}
			require.Equal(t, want, slices.Collect(mask.All), "after %q", text)
			token := want[step%len(want)]
			require.NoError(t, m.Accept(token))
			text += string(v.Piece(token))
		}
	})
}
