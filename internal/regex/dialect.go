package regex

import (
	"slices"
	"sync"
	"unicode"
)

// A Dialect settles the few spellings that mean one thing in one language and another in the
// next. All other syntax is common to the dialects.
type Dialect struct {
	shorthands func() *shorthands
	dot        charSet // what is no line break

	emptyClass     bool // a class may end where it starts: [] is nothing, and [^] anything
	looseNames     bool // [:name:] in a class is just so many characters, unless POSIX has that name
	shortOctal     bool // \12 is a character, and no backreference
	bareOperators  bool // &&, -- and ~~ in a class are operators, whatever follows them
	seesNeighbours bool // the pattern is matched inside a longer text; see [Pattern.Ways]
}

var (
	// ECMAScript is the dialect of a schema's patterns.
	ECMAScript = &Dialect{shorthands: ascii(spaces), dot: lineEnds.negate(), emptyClass: true, looseNames: true}

	// Go is the dialect of package regexp.
	Go = &Dialect{shorthands: ascii(anyOf("\t\n\f\r ")), dot: anyOf("\n").negate(), shortOctal: true}

	// Python is the dialect of Lark's terminals, where llguidance brings Rust's spellings too.
	Python = &Dialect{shorthands: unicodeShorthands, dot: anyOf("\n").negate(), bareOperators: true, seesNeighbours: true}
)

// shorthands are the characters of \d, \s and \w.
type shorthands struct{ digit, space, word charSet }

func ascii(space charSet) func() *shorthands {
	all := &shorthands{digits, space, wordChars}
	return func() *shorthands { return all }
}

// The shorthands under the flags a and u, which are Python's.
var (
	asciiShorthands   = ascii(posixClasses["space"])
	unicodeShorthands = sync.OnceValue(func() *shorthands {
		return &shorthands{
			digit: tableChars(unicode.Nd),
			space: tableChars(unicode.Z).with(anyOf("\t\n\v\f\r\x1C\x1D\x1E\x1F\u0085")),
			word:  tableChars(unicode.L, unicode.N).with(anyOf("_")),
		}
	})
)

// posixClasses have the characters of [:name:], which are ASCII in every dialect.
var posixClasses = map[string]charSet{
	"alnum":  spans("09AZaz"),
	"alpha":  spans("AZaz"),
	"ascii":  spans("\x00\x7F"),
	"blank":  anyOf("\t "),
	"cntrl":  spans("\x00\x1F\x7F\x7F"),
	"digit":  digits,
	"graph":  spans("!~"),
	"lower":  spans("az"),
	"print":  spans(" ~"),
	"punct":  spans("!/:@[`{~"),
	"space":  spans("\t\r  "),
	"upper":  spans("AZ"),
	"word":   wordChars,
	"xdigit": spans("09AFaf"),
}

// spans takes the first and the last character of each range.
func spans(ends string) (chars charSet) {
	for pair := range slices.Chunk([]rune(ends), 2) {
		chars = append(chars, Range{pair[0], pair[1]})
	}
	return chars
}

func anyOf(members string) charSet {
	var ranges []Range
	for _, r := range members {
		ranges = append(ranges, Range{r, r})
	}
	return normalize(ranges)
}
