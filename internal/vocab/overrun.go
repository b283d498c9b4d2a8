package vocab

import (
	"bytes"

	"github.com/flangeway/flangeway/internal/cache"
)

// This file finds the tokens in which a JSON text ends and something else goes on. The
// tables for JSON know nothing of those, and they matter once a schema is part of a
// larger grammar.

// Nesting is what decides where a JSON text ends.
type Nesting struct {
	Depth    int32 // of the containers that are open
	InString bool
	Escaped  bool // right after a backslash
}

// A Nested is the state of a JSON text.
type Nested interface {
	Filler

	// Nesting reports false in the middle of a true, false or null that is the whole text.
	Nesting() (Nesting, bool)
}

// An Overrun is a token with an offset, short of its end, at which a JSON text might end.
type Overrun struct {
	Token, End int32
	Next       byte // the one at End
}

type overrunsKey struct {
	lexicon TrieID
	nesting Nesting
}

var overruns cache.Map[overrunsKey, []Overrun]

// Overruns returns all that can follow a text with some nesting, and perhaps others.
func (l *Lexicon) Overruns(n Nesting) []Overrun {
	// No token closes more containers than it has bytes, so all greater depths share one entry.
	n.Depth = min(n.Depth, int32(l.All.height))
	key := overrunsKey{l.All.id, n}
	if known := overruns.Get(key); known != nil {
		return *known
	}
	var found []Overrun
	for _, token := range l.mayOverrun {
		piece := l.Pieces[token]
		// A text that ends with the last byte is not overrun.
		n.ends(piece[:len(piece)-1], func(end int) { found = append(found, Overrun{token, int32(end), piece[end]}) })
	}
	const overrunSize = 12 // bytes
	overruns.Put(nil, key, &found, overrunSize*len(found))
	return found
}

// mayOverrun reports whether a token is an overrun at some nesting.
func mayOverrun(piece []byte) (ok bool) {
	body := piece[:len(piece)-1]
	scalarEnds(body, func(int) { ok = true })
	return ok || bytes.ContainsAny(body, `"]}`)
}

// ends finds the offsets in what follows a text at which it might end.
func (n Nesting) ends(text []byte, found func(end int)) {
	if n == (Nesting{}) {
		// With nothing open, the whole text may be a value that has no closing byte.
		scalarEnds(text, found)
	}
	for i, b := range text {
		switch {
		case n.Escaped:
			n.Escaped = false
		case b == '"':
			n.InString = !n.InString
		case n.InString:
			n.Escaped = b == '\\'
		case b == '[' || b == '{':
			n.Depth++
		case b == ']' || b == '}':
			n.Depth--
		case !outsideBytes.Has(b):
			return // This is not JSON.
		default:
			continue
		}
		// The text ends with the byte that closes the last thing open.
		if n == (Nesting{}) {
			found(i + 1)
			return
		}
	}
}

// scalarEnds is ends for a text that is true, false or null, or a number which may have begun.
// A number might end after any of its digits.
func scalarEnds(text []byte, found func(end int)) {
	rest := bytes.TrimLeft(text, whitespace)
	start := len(text) - len(rest)
	for _, word := range []string{"true", "false", "null"} {
		if bytes.HasPrefix(rest, []byte(word)) {
			found(start + len(word))
		}
	}
	for i, b := range rest {
		if '0' <= b && b <= '9' {
			found(start + i + 1)
		} else if bytes.IndexByte([]byte("+-.eE"), b) < 0 {
			return
		}
	}
}
