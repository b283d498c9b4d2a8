package jsonmachine

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/schema"
)

func TestSeenEqualsAList(t *testing.T) {
	anything, err := schema.Compile(`{}`, schema.Options{})
	require.NoError(t, err)
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		word := func() []byte {
			word := make([]byte, random.IntN(7))
			for i := range word {
				word[i] = "aaabc"[random.IntN(5)]
			}
			return word
		}
		s := New(anything, Options{}).Start().(*state)
		require.True(t, s.Step('['))
		var entries []string
		var lengths []int // of entries, at each mark
		for range 300 {
			key := word()
			switch random.IntN(10) {
			case 0:
				s.Mark()
				lengths = append(lengths, len(entries))
			case 1:
				if len(lengths) > 0 {
					mark := random.IntN(len(lengths))
					s.Rewind(mark)
					entries = entries[:lengths[mark]]
					lengths = lengths[:mark]
				}
			case 2:
				s = s.Clone().(*state)
			default:
				isNew := !slices.Contains(entries, string(key))
				require.Equal(t, isNew, s.addSeen(key))
				if isNew {
					entries = append(entries, string(key))
				}
			}
			key = word()
			var want, got []byte // the next byte of each entry that starts with key
			for _, entry := range entries {
				if rest, ok := strings.CutPrefix(entry+"\xFF", string(key)); ok {
					want = append(want, rest[0])
				}
			}
			if p, ok := s.findSeen(key); ok {
				s.seenBranches(p, func(b byte, _ seenPoint) { got = append(got, b) })
			}
			require.EqualValues(t, len(want), s.seenWith(key))
			require.Equal(t, slices.Contains(entries, string(key)), s.hasSeen(key))
			slices.Sort(want)
			require.ElementsMatch(t, slices.Compact(want), got)
		}
	}
}
