package vocab

import (
	"slices"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/passage"
)

// Any whitespace can follow a word of a quotation, and hundreds of tokens are nothing else. They
// all lead to one place of the source, so they are listed once for a table, and not walked.

// A spaceRun is whitespace with which some token starts, without escapes.
type spaceRun struct {
	last   rune    // its last character
	before int     // the index of the run without that, or -1
	tokens []int32 // those that end in or with that character
	onward Node    // its node if a token goes on from there with something else, and otherwise Root
}

// findSpaceRuns lists those of a trie, each after the one that it extends.
func findSpaceRuns(t *Trie) (runs []spaceRun) {
	var extend func(n Node, before int)
	extend = func(n Node, before int) {
		for _, r := range passage.Whitespace {
			if r < ' ' {
				continue
			}
			run := spaceRun{last: r, before: before}
			end, isWhole := n, true
			for _, b := range utf8.AppendRune(nil, r) {
				end, isWhole = t.Child(end, b)
				if !isWhole {
					break
				}
				run.tokens = append(run.tokens, t.Tokens(end)...)
			}
			if isWhole && leavesSpaces(t, end, nil) {
				run.onward = end
			}
			if isWhole || run.tokens != nil {
				runs = append(runs, run)
			}
			if isWhole {
				extend(end, len(runs)-1)
			}
		}
	}
	extend(Root, -1)
	return runs
}

// leavesSpaces reports whether a token below n has, after the first bytes of a character, one that
// may be something else than whitespace or a control character.
func leavesSpaces(t *Trie, n Node, begun []byte) bool {
	first, labels := t.Children(n)
	for i, b := range labels {
		child, char := first+Node(i), append(begun, b)
		r, _ := utf8.DecodeRune(char)
		if utf8.FullRune(char) && r > ' ' && !slices.Contains(passage.Whitespace, r) {
			return true
		}
		if !utf8.FullRune(char) && (len(t.Tokens(child)) > 0 || leavesSpaces(t, child, char)) {
			return true
		}
	}
	return false
}

// followSpaces finds the tokens that start with one of some runs.
func (w *quotationWalk) followSpaces(runs []spaceRun, place passage.Place, demand passage.Demand) {
	place, ok := place.Next(' ')
	if !ok {
		return
	}
	// What is left after each run; zero if it is refused. Most runs leave the pattern in the same
	// state, where the way to an end that was found for one serves the next.
	left := make([]passage.Demand, len(runs))
	var met passage.Demand
	var distance int32
	for i := range runs {
		run, d := &runs[i], demand
		if run.before >= 0 {
			d = left[run.before]
		}
		if d.State == nil {
			continue
		}
		d, ok = d.Next(w.Meter, run.last)
		if !ok {
			continue
		}
		if d.State != met.State || d.Min > met.Min || d.Max < distance {
			nearest := place.Distance(w.Meter, d)
			if nearest == regex.Unbounded {
				continue
			}
			met, distance = d, nearest
		}
		left[i] = d
		w.List = append(w.List, run.tokens...)
		if run.onward != Root {
			w.walk(run.onward, place, d, false)
		}
	}
	w.Walked += len(runs)
}
