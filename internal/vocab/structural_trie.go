package vocab

import (
	"bytes"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// StructuralTrie is a trie of what is left of some tokens, from a point outside any
// string. A run of whitespace is one space in it, so `",\n\n` and `", ` are judged
// once, and what follows an opening quote is an [StringTable].
type StructuralTrie struct {
	Edges  []Edge
	Digits *Trie // the tokens of which only digits are left, or nil
}

// An Edge is a byte that some of an [StructuralTrie]'s tokens go on with.
type Edge struct {
	Label  byte
	Tokens []int32         // those that end with it
	Next   *StructuralTrie // the others, if the label is not a quote; may be nil
	String *StringTable    // the others, if it is; may be nil
}

// LongestGap is the most whitespace that one space in an [StructuralTrie] stands for.
const LongestGap = 16

// newOutside returns nil for no entries. None may be empty.
func newOutside(entries []Entry) *StructuralTrie {
	if len(entries) == 0 {
		return nil
	}
	o := new(StructuralTrie)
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
		o.Digits = NewTrie(digits)
	}
	for label, rests := range byLabel {
		if rests == nil {
			continue
		}
		edge := Edge{Label: byte(label)}
		if edge.Tokens, rests = splitEnded(rests); label != '"' {
			edge.Next = newOutside(rests)
		} else if rests != nil {
			edge.String = newInside(rests, 0)
		}
		o.Edges = append(o.Edges, edge)
	}
	return o
}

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

// mayStandOutside looks at the bytes up to the first quote.
func mayStandOutside(text []byte) bool {
	for _, b := range text {
		if !outsideBytes.Has(b) {
			return b == '"'
		}
	}
	return true
}

// isOdd reports whether a text is beyond what the tables are made for: it has a
// long gap outside strings, or is long enough to make them deep.
func isOdd(text []byte, inString bool) bool {
	const mostQuotes, mostBytes = 6, 256
	gap, quotes := 0, 0
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '"':
			inString, quotes, gap = !inString, quotes+1, 0
		case inString && b == '\\':
			i++
		case !inString && jsonvalue.IsSpace(b):
			if gap++; gap > LongestGap {
				return true
			}
		default:
			gap = 0
		}
	}
	return quotes > mostQuotes || len(text) > mostBytes
}
