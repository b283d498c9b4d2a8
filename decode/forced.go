package decode

import (
	"bytes"
	"unicode/utf8"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode/internal/search"
	"github.com/flangeway/flangeway/internal/request/observe"
)

// force appends the tokens that the grammar leaves no choice about. They reach the
// model together, with the next step.
//
// A model has only ever seen text as its tokenizer cuts it. So the forced bytes are
// tokenised in their context, and those at the end are left to the model if they
// could be the start of a longer token.
func (g *generation) force() {
	before := g.count()
	if g.banned[before] != nil {
		return
	}
	for hasMore := true; hasMore; {
		tokens := g.forcedAfter(g.text, g.limit-g.count())
		for _, token := range tokens {
			_ = g.push(token, observe.Forced) // the matcher has just accepted it
		}
		hasMore = len(tokens) == mostForced
	}
	if g.count() > before && g.lookAhead() != nil {
		g.truncate(before, observe.Limit)
	}
}

// mostForced is how many forced tokens are tried at a time. With a draft they stay within reach.
const mostForced = search.Reach / 2

// forcedAfter returns at most so many forced tokens after the matcher's text, and leaves the matcher as it was.
func (g *generation) forcedAfter(text []byte, most int) (tokens []int) {
	if g.Unforced {
		return nil
	}
	forced := g.matcher.Forced()
	if len(forced) == 0 {
		return nil
	}
	left, mask := len(forced), g.vocabulary.NewMask()
	for _, token := range g.tokeniseAfter(text, wholeCharacters(forced)) {
		if len(tokens) >= min(most, mostForced) || g.allowsLongerThan(left, mask) || g.matcher.Accept(token) != nil {
			break
		}
		tokens, left = append(tokens, token), left-len(g.vocabulary.Piece(token))
	}
	_ = g.matcher.Rollback(len(tokens))
	return tokens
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
func (g *generation) allowsLongerThan(size int, mask constraint.Mask) bool {
	if g.matcher.Fill(mask) != nil {
		return false
	}
	for token := range mask.All {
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
