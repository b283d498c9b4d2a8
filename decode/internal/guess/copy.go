package guess

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

const (
	// longestMatch bounds the work of a look-up. A longer match says no more.
	longestMatch = 48

	// leastMatch is the fewest bytes that show a copy, unless they are all that a value has so far.
	leastMatch = 4
)

// copyOn guesses that the end of a text is a copy of an earlier passage, and returns what follows
// there, up to the end of a word. The copy began no sooner than at from.
func (g *Guesser) copyOn(text []byte, from int) (string, Reason) {
	written := text[from:]
	rest, matched := after(g.prompt, written)
	if len(text) > 0 {
		if own, n := after(text[:len(text)-1], written); n > matched {
			rest, matched = text[len(text)-1-len(own):], n
		}
	}
	if len(rest) == 0 || matched == 0 || matched < min(leastMatch, len(written)) {
		return "", 0
	}

	first, size := utf8.DecodeRune(rest)
	word := rest[size:]
	if end := bytes.IndexFunc(word, isNoLetter); end >= 0 {
		word = word[:end]
	}
	if isNoLetter(first) && first != ' ' {
		word = nil // a mark is a piece by itself
	}
	piece := string(rest[:size+min(len(word), reach)])
	switch last, _ := utf8.DecodeLastRune(written); {
	case !isNoLetter(first) && !isNoLetter(last) && matched > 1:
		return piece, restOfWord
	case bytes.ContainsFunc(bytes.TrimSpace(written[len(written)-matched:]), isNoLetter):
		return piece, longCopy
	}
	return piece, shortCopy
}

// isCopy lets a space stand for a line break, which a JSON string cannot hold as it is.
func isCopy(written, source byte) bool { return written == source || written == ' ' && source == '\n' }

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// after finds the longest end of written in a source, and returns what follows it and its length.
// Of equal ones it takes the last, since a prompt ends with the text that it asks about.
func after(source, written []byte) (rest []byte, matched int) {
	for end := len(source); end > 0 && matched < min(len(written), longestMatch); end-- {
		n := 0
		for n < min(end, len(written), longestMatch) && isCopy(written[len(written)-1-n], source[end-1-n]) {
			n++
		}
		if n > matched {
			rest, matched = source[end:], n
		}
	}
	return rest, matched
}
