package vocab

// Spell returns the fewest tokens that spell text, using none that are barred.
func (l *Lexicon) Spell(text []byte, barred func(token int) bool) (tokens []int, ok bool) {
	// best[i] is how to spell text[i:]. A count of 0 before the end means no way.
	best := make([]struct{ token, count int32 }, len(text)+1)
	for start := len(text) - 1; start >= 0; start-- {
		n, here := Root, &best[start]
		for end := start + 1; end <= len(text); end++ {
			n, ok = l.All.Child(n, text[end-1])
			if !ok {
				break
			}
			rest := best[end].count
			if rest == 0 && end < len(text) {
				continue
			}
			for _, token := range l.All.Tokens(n) {
				// A tie goes to the later token. Of two with the same piece, that is the ordinary
				// one, and the earlier a byte's fallback.
				isNoWorse := here.count == 0 || rest+1 <= here.count
				if !barred(int(token)) && isNoWorse {
					here.token, here.count = token, rest+1
				}
			}
		}
	}
	for at := 0; at < len(text); at += len(l.Pieces[best[at].token]) {
		if best[at].count == 0 {
			return nil, false
		}
		tokens = append(tokens, int(best[at].token))
	}
	return tokens, true
}
