package lark

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// substrings reads the object after %regex, which allows any run of the chunks of a text.
func (p *parser) substrings() piece {
	const chunkCost = 32
	object, start := p.object("an object in braces")
	if object == nil {
		return literal("")
	}
	if len(object.Items) != 1 {
		p.Failf(start, "expected just one of substring_chunks, substring_words and substring_chars")
		return literal("")
	}
	member := &object.Items[0]
	chunks := p.chunks(member, start+int(member.Offset))
	for _, chunk := range chunks {
		p.Spend(start, chunkCost+len(chunk))
	}
	if p.Err() != nil {
		return literal("")
	}
	return piece{pattern: suffixAutomaton(chunks).Pattern().Named("a substring")}
}

func (p *parser) chunks(member *jsonvalue.Value, offset int) (chunks []string) {
	switch member.Key {
	case "substring_chunks":
		if member.Kind != jsonvalue.Array || slices.ContainsFunc(member.Items, func(v jsonvalue.Value) bool { return v.Kind != jsonvalue.String }) {
			p.Failf(offset, "expected an array of strings")
		}
		for _, item := range member.Items {
			if item.Text != "" {
				chunks = append(chunks, item.Text)
			}
		}
		return chunks
	case "substring_words", "substring_chars":
		if member.Kind != jsonvalue.String {
			p.Failf(offset, "expected a string")
		}
		if p.Spend(offset, len(member.Text)); p.Err() != nil {
			return nil
		}
		if member.Key == "substring_words" {
			return words(member.Text)
		}
		return strings.Split(member.Text, "")
	}
	p.Failf(offset, "found %q, expected substring_chunks, substring_words or substring_chars", member.Key)
	return nil
}

// words cuts a text into runs of space, of the characters of words, and of all others.
func words(text string) (chunks []string) {
	type kind struct{ space, word bool }
	start, last := 0, kind{}
	for i, r := range text {
		next := kind{unicode.IsSpace(r), r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.Other_Alphabetic)}
		if next != last && i > 0 {
			chunks, start = append(chunks, text[start:i]), i
		}
		last = next
	}
	if text != "" {
		chunks = append(chunks, text[start:])
	}
	return chunks
}

// suffixAutomaton returns the graph of all runs of some chunks, by the construction of Blumer and
// others. A vertex stands for the runs that end at the same places, so there are at most two for
// each chunk.
func suffixAutomaton(chunks []string) regex.Graph {
	type class struct {
		longest int // of its runs, in chunks
		shorter int // the class of their longest suffix that ends at more places, or -1
		next    map[string]int
	}
	classes := []class{{shorter: -1, next: map[string]int{}}}
	whole := 0
	for _, chunk := range chunks {
		at := whole
		whole = len(classes)
		classes = append(classes, class{longest: classes[at].longest + 1, next: map[string]int{}})
		for ; at >= 0 && classes[at].next[chunk] == 0; at = classes[at].shorter {
			classes[at].next[chunk] = whole
		}
		if at < 0 {
			continue
		}
		seen := classes[at].next[chunk]
		if classes[seen].longest == classes[at].longest+1 {
			classes[whole].shorter = seen
			continue
		}
		// Only the shorter runs of that class end here too, so they become one of their own.
		split := len(classes)
		classes = append(classes, class{classes[at].longest + 1, classes[seen].shorter, maps.Clone(classes[seen].next)})
		for ; at >= 0 && classes[at].next[chunk] == seen; at = classes[at].shorter {
			classes[at].next[chunk] = split
		}
		classes[seen].shorter, classes[whole].shorter = split, split
	}

	graph, labels := make(regex.Graph, len(classes)), map[string]*regex.Pattern{}
	for i, c := range classes {
		graph[i].Accepts = true
		for _, chunk := range slices.Sorted(maps.Keys(c.next)) {
			if labels[chunk] == nil {
				labels[chunk] = regex.Literal(chunk)
			}
			graph[i].Edges = append(graph[i].Edges, regex.Edge{Label: labels[chunk], To: c.next[chunk]})
		}
	}
	return graph
}
