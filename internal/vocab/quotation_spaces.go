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
			run, end, ok := spaceRun{last: r, before: before}, n, true
			for _, b := range utf8.AppendRune(nil, r) {
				if end, ok = t.Child(end, b); !ok {
					break
				}
				run.tokens = append(run.tokens, t.Tokens(end)...)
			}
			if !ok && run.tokens != nil {
				runs = append(runs, run)
			} else if ok {
				_, labels := t.Children(end)
				if slices.ContainsFunc(labels, func(b byte) bool { return b > ' ' }) {
					run.onward = end
				}
				runs = append(runs, run)
				extend(end, len(runs)-1)
			}
		}
	}
	extend(Root, -1)
	return runs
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
	for i, run := range runs {
		d := demand
		if run.before >= 0 {
			d = left[run.before]
		}
		if d.State == nil {
			continue
		}
		if d, ok = d.Next(run.last); !ok {
			continue
		}
		if d.State != met.State || d.Min > met.Min || d.Max < distance {
			nearest := place.Distance(d)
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
