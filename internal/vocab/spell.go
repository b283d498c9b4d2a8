package vocab

import "slices"

// A Spelling has the fewest tokens that spell a text, and each of its ends. The zero value is that
// of the empty text.
type Spelling struct {
	text []byte
	best []spelt // for each offset
}

// A spelt is the first token of a spelling, and how many it has. A count of 0 means that there is none.
type spelt struct{ token, count int32 }

// Spell returns the spelling of a text and then the rest, using no token that is barred.
func (l *Lexicon) Spell(text []byte, rest Spelling, barred func(token int) bool) Spelling {
	s := Spelling{slices.Concat(text, rest.text), make([]spelt, len(text)+len(rest.text))}
	copy(s.best[len(text):], rest.best)
	for start := len(text) - 1; start >= 0; start-- {
		n, here := Root, &s.best[start]
		for end := start + 1; end <= len(s.text); end++ {
			var ok bool
			if n, ok = l.All.Child(n, s.text[end-1]); !ok {
				break
			}
			count := int32(1)
			if end < len(s.text) {
				if count += s.best[end].count; count == 1 {
					continue
				}
			}
			for _, token := range l.All.Tokens(n) {
				// A tie goes to the later token. Of two with the same piece, that is the ordinary
				// one, and the earlier a byte's fallback.
				if isNoWorse := here.count == 0 || count <= here.count; isNoWorse && !barred(int(token)) {
					*here = spelt{token, count}
				}
			}
		}
	}
	return s
}

// From returns the spelling of the text from an offset on.
func (s Spelling) From(offset int) Spelling { return Spelling{s.text[offset:], s.best[offset:]} }

// AppendTokens appends a spelling's tokens. It reports false if the text cannot be spelt.
func (l *Lexicon) AppendTokens(tokens []int, s Spelling) ([]int, bool) {
	if len(s.best) == 0 || s.best[0].count == 0 {
		return tokens, len(s.best) == 0
	}
	tokens = slices.Grow(tokens, int(s.best[0].count))
	for at := 0; at < len(s.best); at += len(l.Pieces[s.best[at].token]) {
		tokens = append(tokens, int(s.best[at].token))
	}
	return tokens, true
}
