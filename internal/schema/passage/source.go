package passage

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Source is a text to quote from. It is safe for concurrent use, and is indexed only
// once, when that is first needed.
type Source struct {
	text  string
	index func() *index
}

// NewSource returns the source of a text. Call [Source.Validate] before using it.
func NewSource(text string) *Source {
	return &Source{text, sync.OnceValue(func() *index { return newIndex(text) })}
}

// Text returns the text as it was given.
func (s *Source) Text() string { return s.text }

// Validate returns an error if the text is not UTF-8.
func (s *Source) Validate() error {
	if utf8.ValidString(s.text) {
		return nil
	}
	at := 0
	for {
		r, size := utf8.DecodeRuneInString(s.text[at:])
		if r == utf8.RuneError && size == 1 {
			return fmt.Errorf("the source to quote from is not valid UTF-8 at byte %d", at)
		}
		at += size
	}
}

// Has reports whether a string quotes a passage.
func (s *Source) Has(value string) bool {
	x := s.index()
	p := (&Set{index: x, starts: x.sorted}).Start()
	for _, r := range value {
		var ok bool
		p, ok = p.Next(r)
		if !ok {
			return false
		}
	}
	return p.Ends()
}

// A collapsed is a source's collapsed form, with its edges.
type collapsed struct {
	text  string
	edges positions
}

func collapse(source string) collapsed {
	text := collapseSpace(source)
	return collapsed{text, findEdges(text)}
}

func collapseSpace(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for word := range strings.FieldsFuncSeq(text, isSpace) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return out.String()
}

// isStart and isEnd report whether a passage can start or end at a position.
func (c *collapsed) isStart(at int) bool {
	return at < len(c.text) && c.edges.has(at) && c.text[at] != ' '
}

func (c *collapsed) isEnd(at int) bool { return c.edges.has(at) && at > 0 && c.text[at-1] != ' ' }

// An index is what all the quotations of one source share. It is immutable.
type index struct {
	collapsed
	sorted  []int32 // the starts, in the order of the text that follows them
	longest int32   // the most bytes from any position to the next end
}

func newIndex(source string) *index {
	x := &index{collapsed: collapse(source)}
	suffixes := sortSuffixes([]byte(x.text), 256)
	// The copy lets go of the room that the other suffixes took.
	x.sorted = slices.Clone(slices.DeleteFunc(suffixes, func(at int32) bool { return !x.isStart(int(at)) }))
	lastEnd := 0
	for at := range len(x.text) + 1 {
		if x.isEnd(at) {
			x.longest = max(x.longest, int32(at-lastEnd))
			lastEnd = at
		}
	}
	return x
}
