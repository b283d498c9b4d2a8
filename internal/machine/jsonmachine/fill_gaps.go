package jsonmachine

import (
	"bytes"

	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/vocab"
)

var closersWithGaps cache.Map[vocab.TrieID, []int32]

// hasLowCap reports whether the cap on whitespace tells apart gaps that one space stands for
// in a [vocab.StructuralTrie].
func (o Options) hasLowCap() bool { return 0 < o.MaxSpace && o.MaxSpace < vocab.LongestGap }

// recheckGaps has the closers rechecked whose tails a low cap may refuse.
func (f filler) recheckGaps(l *vocab.Lexicon) {
	tokens := closersWithGaps.Get(l.All.ID())
	if tokens == nil {
		tokens = new([]int32)
		for token, piece := range l.Pieces {
			if _, tail, _ := bytes.Cut(piece, []byte(`"`)); hasWideGap(tail) {
				*tokens = append(*tokens, int32(token))
			}
		}
		const bytesPerToken = 4
		closersWithGaps.Put(nil, l.All.ID(), tokens, bytesPerToken*len(*tokens))
	}
	f.Recheck = append(f.Recheck, *tokens...)
}

func hasWideGap(text []byte) bool {
	for i := 1; i < len(text); i++ {
		if jsonvalue.IsSpace(text[i-1]) && jsonvalue.IsSpace(text[i]) {
			return true
		}
	}
	return false
}
