package vocab

import (
	"bytes"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A StructuralTrie holds what is left of some tokens, from a point outside any string.
//
// It merges the tokens that JSON cannot tell apart: a run of whitespace is one space in it,
// so `",\n\n` and `", ` are judged once. It hands over where a better method exists: what
// follows an opening quote is a [StringTable], and a rest of only digits is kept apart,
// since arithmetic can judge many of those at once.
type StructuralTrie struct {
	Edges  []Edge
	Digits *Trie // the tokens of which only digits are left, or nil
}

// An Edge is a byte that some of a [StructuralTrie]'s tokens go on with.
type Edge struct {
	Label  byte
	Tokens []int32         // those that end with it
	Next   *StructuralTrie // the others, if the label is not a quote; may be nil
	String *StringTable    // the others, if it is; may be nil
}

// LongestGap is the most whitespace that one space in a [StructuralTrie] stands for.
const LongestGap = 16

// newStructuralTrie returns nil for no entries. No key may be empty.
func newStructuralTrie(entries []Entry) *StructuralTrie {
	if len(entries) == 0 {
		return nil
	}
	trie := new(StructuralTrie)
	var digits []Entry
	var byLabel [256][]Entry
	for _, e := range entries {
		switch label := e.Key[0]; {
		case len(bytes.TrimLeft(e.Key, "0123456789")) == 0:
			digits = append(digits, e)
		case jsonvalue.IsSpace(label):
			byLabel[' '] = append(byLabel[' '], Entry{bytes.TrimLeft(e.Key, whitespace), e.Token})
		default:
			byLabel[label] = append(byLabel[label], Entry{e.Key[1:], e.Token})
		}
	}
	if digits != nil {
		trie.Digits = NewTrie(digits)
	}
	for label, rests := range byLabel {
		if rests == nil {
			continue
		}
		edge := Edge{Label: byte(label)}
		edge.Tokens, rests = splitEnded(rests)
		if label != '"' {
			edge.Next = newStructuralTrie(rests)
		} else if rests != nil {
			edge.String = newStringTable(rests, onlyLists)
		}
		trie.Edges = append(trie.Edges, edge)
	}
	return trie
}

// splitEnded sets apart the tokens of which nothing is left, and sorts them.
func splitEnded(entries []Entry) (ended []int32, others []Entry) {
	for _, e := range entries {
		if len(e.Key) == 0 {
			ended = append(ended, e.Token)
		} else {
			others = append(others, e)
		}
	}
	slices.Sort(ended)
	return ended, others
}

const whitespace = jsonvalue.Whitespace

func isBlank(text []byte) bool {
	return jsonvalue.IsSpace(text[0]) && len(bytes.TrimLeft(text, whitespace)) == 0
}

var outsideBytes = machine.SetOf(whitespace + "{}[],:0123456789+-.eE" + "true" + "false" + "null")

// mayStandOutside reports whether the bytes up to the first quote can all occur outside strings.
func mayStandOutside(text []byte) bool {
	for _, b := range text {
		if !outsideBytes.Has(b) {
			return b == '"'
		}
	}
	return true
}

// Where the text that is given to needsSlowPath starts.
const startsInString, startsOutside = true, false

// needsSlowPath reports whether a text is beyond what the tables are made for. Either it has
// more whitespace in a row than one space may stand for, or it would make them deep: each
// opening quote nests another table, and each byte outside strings another trie.
func needsSlowPath(text []byte, inString bool) bool {
	const maxQuotes, maxBytes = 6, 256
	gap, quotes := 0, 0
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '"':
			inString = !inString
			quotes++
			gap = 0
		case inString && b == '\\':
			i++ // An escaped quote does not end the string.
		case !inString && jsonvalue.IsSpace(b):
			gap++
			if gap > LongestGap {
				return true
			}
		default:
			gap = 0
		}
	}
	return quotes > maxQuotes || len(text) > maxBytes
}
