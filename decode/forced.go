package decode

import (
	"bytes"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/request/observe"
)

// force appends the tokens that the grammar leaves no choice about. They reach the
// model together, with the next step.
//
// A model has only ever seen text as its tokenizer cuts it. So the forced bytes are
// tokenised in their context, and those at the end are left to the model if they
// could be the start of a longer token.
func (g *generation) force() {
	forced := g.matcher.Forced()
	if len(forced) == 0 || g.banned[g.count()] != nil {
		return
	}
	before, left := g.count(), len(forced)
	for _, token := range g.tokeniseAfter(g.text, wholeCharacters(forced)) {
		if g.count() == g.limit || g.allowsLongerThan(left) || g.push(token, observe.Forced) != nil {
			break
		}
		left -= len(g.vocabulary.Piece(token))
	}
	if g.count() > before && g.lookAhead() != nil {
		g.truncate(before, observe.Limit)
	}
}

// forceSpecial appends a special token if the mask has no other token.
func (g *generation) forceSpecial() bool {
	only, before := -1, g.count()
	for token := range g.mask.All {
		if only >= 0 || len(g.vocabulary.Piece(token)) > 0 {
			return false
		}
		only = token
	}
	if before == g.limit || g.banned[before] != nil || g.isEnd(only) || g.push(only, observe.Forced) != nil {
		return false
	}
	if g.lookAhead() != nil {
		g.truncate(before, observe.Limit)
	}
	return g.count() > before
}

// tokeniseAfter returns the tokens of what follows a text. It returns none if the
// tokenizer would not cut at the end of that text.
func (g *generation) tokeniseAfter(text, next []byte) []int {
	const context = 32 // bytes, more than a tokenizer's rules look back
	from := max(len(text)-context, 0)
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	tokens, err := g.tokenizer.Encode(string(text[from:]) + string(next))
	if err != nil {
		return nil
	}
	end := len(tokens)
	for end > 0 && len(g.vocabulary.Piece(tokens[end-1])) == 0 {
		end--
	}
	start := end
	for ok := true; len(next) > 0; start-- {
		if start == 0 {
			return nil
		}
		if next, ok = bytes.CutSuffix(next, g.vocabulary.Piece(tokens[start-1])); !ok {
			return nil
		}
	}
	return tokens[start:end]
}

// allowsLongerThan reports whether some token of more than so many bytes may come next.
func (g *generation) allowsLongerThan(size int) bool {
	if g.matcher.Fill(g.mask) != nil {
		return false
	}
	for token := range g.mask.All {
		if len(g.vocabulary.Piece(token)) > size {
			return true
		}
	}
	return false
}

// wholeCharacters drops a character that is only begun from the end of text.
func wholeCharacters(text []byte) []byte {
	for start := len(text) - 1; start >= max(len(text)-utf8.UTFMax, 0); start-- {
		if utf8.RuneStart(text[start]) {
			if !utf8.FullRune(text[start:]) {
				return text[:start]
			}
			break
		}
	}
	return text
}
