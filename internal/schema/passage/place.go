package passage

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/regex"
)

// isSpace reports whether a character is whitespace. Unicode also counts U+0085, but a pattern's
// \s does not, so with it a string under ^\S+$ could quote several words.
func isSpace(r rune) bool { return unicode.IsSpace(r) && r != '\u0085' }

// Whitespace lists, in order, the characters that can stand for a space of the source.
var Whitespace = func() (all []rune) {
	for _, chars := range unicode.White_Space.R16 {
		for r := rune(chars.Lo); r <= rune(chars.Hi); r += rune(chars.Stride) {
			if isSpace(r) {
				all = append(all, r)
			}
		}
	}
	return all
}()

// A Place is where a string stands in a source. Equal places have the same ways on.
type Place struct {
	set    *Set
	lo, hi int32 // the occurrences, as a range of the set's starts
	depth  int32 // the bytes of the source that each has read
}

// Occurrences returns how many the place has.
func (p Place) Occurrences() int { return int(p.hi - p.lo) }

// at returns the position that an occurrence has come to.
func (p Place) at(i int32) int { return int(p.set.starts[i] + p.depth) }

// rest returns the text that follows an occurrence.
func (p Place) rest(i int32) string { return p.set.text[p.at(i):] }

// char returns the character that follows an occurrence, or -1 at the end of the text.
// UTF-8 sorts as its code points do, so these rise along the range.
func (p Place) char(i int32) rune {
	rest := p.rest(i)
	if rest == "" {
		return -1
	}
	r, _ := utf8.DecodeRuneInString(rest)
	return r
}

// inSpace reports whether the string ends in whitespace, of which more may then follow.
func (p Place) inSpace() bool { return p.depth > 0 && p.set.text[p.at(p.lo)-1] == ' ' }

// seek returns the first occurrence that goes on with r or a greater character.
func (p Place) seek(r rune) int32 {
	lo, hi := p.lo, p.hi
	for lo < hi {
		if mid := lo + (hi-lo)/2; p.char(mid) < r {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// skip returns the first occurrence after i that differs from it within so many bytes.
func (p Place) skip(i int32, bytes int) int32 {
	shared := p.rest(i)[:bytes]
	agrees := func(j int32) bool {
		rest := p.rest(j)
		return len(rest) >= bytes && rest[0] == shared[0] && (bytes == 1 || rest[:bytes] == shared)
	}
	// Most often all the rest agree, or only a few do.
	hi := p.hi - 1
	if i == hi || agrees(hi) {
		return p.hi
	}
	for stride := int32(1); i+stride < hi; stride *= 2 {
		if !agrees(i + stride) {
			hi = i + stride
			break
		}
		i += stride
	}
	for i+1 < hi {
		if mid := i + (hi-i)/2; agrees(mid) {
			i = mid
		} else {
			hi = mid
		}
	}
	return hi
}

// skipAlike returns the first occurrence after i that may have other text or other edges
// than i has, up to the position that i was read to.
func (p Place) skipAlike(i int32, readTo int) int32 {
	const longest = 256 // bytes that are worth comparing
	if i+1 == p.hi {
		return p.hi
	}
	end := horizon(p.set.text, readTo)
	// Where the text has ended, a neighbour can agree with all of it and still go on.
	if end == len(p.set.text) || end-p.at(i) > longest {
		return i + 1
	}
	return p.skip(i, end-p.at(i))
}

// after returns the place of the occurrences from i on that go on with r, as i does.
func (p Place) after(i int32, r rune) Place {
	size := utf8.RuneLen(r)
	return Place{p.set, i, p.skip(i, size), p.depth + int32(size)}
}

// Next returns the place after r, or false if the source does not go on so.
func (p Place) Next(r rune) (Place, bool) {
	if isSpace(r) {
		if p.inSpace() {
			return p, true
		}
		r = ' '
	}
	i := p.seek(r)
	if i == p.hi || p.char(i) != r {
		return p, false
	}
	return p.after(i, r), true
}

// Branches yields the characters that the source goes on with, each with the place after
// it. A space stands for all of [Whitespace].
func (p Place) Branches(yield func(rune, Place) bool) {
	if p.inSpace() && !yield(' ', p) {
		return
	}
	p.branchesFrom(p.lo, unicode.MaxRune, yield)
}

// branchesFrom yields the branches of the occurrences from i on, up to a last character.
func (p Place) branchesFrom(i int32, last rune, yield func(rune, Place) bool) {
	for i < p.hi {
		r := p.char(i)
		if r > last {
			return
		}
		if r < 0 {
			i++
			continue
		}
		next := p.after(i, r)
		if !yield(r, next) {
			return
		}
		i = next.hi
	}
}

// Chars yields the characters within span that [Place.Next] takes, each with its result.
func (p Place) Chars(span regex.Range) iter.Seq2[rune, Place] {
	return func(yield func(rune, Place) bool) {
		more := true
		p.branchesFrom(p.seek(span.Lo), span.Hi, func(r rune, next Place) bool {
			more = r == ' ' || yield(r, next)
			return more
		})
		if !more {
			return
		}
		next, ok := p.Next(' ')
		if !ok {
			return
		}
		// The plain space comes first, so that it wins a tie.
		if span.Lo <= ' ' && ' ' <= span.Hi && !yield(' ', next) {
			return
		}
		for _, r := range Whitespace {
			if r != ' ' && span.Lo <= r && r <= span.Hi && !yield(r, next) {
				return
			}
		}
	}
}

// Ends reports whether the string so far quotes a passage.
func (p Place) Ends() bool {
	if p.depth == 0 || p.inSpace() {
		return false
	}
	for i := p.lo; i < p.hi; i = p.skipAlike(i, p.at(i)) {
		if p.set.isEnd(p.at(i)) {
			return true
		}
	}
	return false
}
