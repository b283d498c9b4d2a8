// Package regex turns regular expressions into lazy automata over code points.
//
// A matcher that is given a whole text only has to say yes or no at its end. A text that
// is being generated must never come to a dead end, so a [State] is only ever handed out
// if some string leads from it to a match. It knows how short that string can be, and can
// tell whether one of a given length exists. Patterns can be joined with and, or and not,
// as schemas are, and may hold lookarounds.
//
// # Method
//
// The method is Brzozowski's derivatives, under which "and" and "not" are as easy as
// "or". A pattern is parsed to a tree of nodes. A state is an expr: what the rest of the
// string must meet. Its successor is the expr's derivative by one character of a class
// that the pattern cannot tell apart. Equal exprs are one state, and a state is built
// only when a text, or the search for a match, comes to it. A counted repeat is a number in an
// expr, and is never written out. Some patterns have exponentially many states, so each step
// of a text pays for what it builds, and a pool that has grown large forgets its states.
//
// # Words
//
//   - A class is the code points that a pattern cannot tell apart. It is made of intervals,
//     and its representative stands for it in derivatives. The alphabet is all classes.
//   - An expr is a condition on all the rest of the string. The constants are never and
//     always. A chain is the expr "this node, and then that expr".
//   - A product is an "and" of whole patterns, which are its factors.
//   - A context is what assertions such as ^ and \b need to know of the text already read.
//     For lookbehinds it has a history, with a tracker for each. A state is an expr and a context.
//   - A state's distance is the fewest characters that lead from it to a match. It is live
//     if it has one, and otherwise dead.
//   - A simple state has no "and", "not" or assertion left, so its distance is mere arithmetic.
//     That of any other takes a search.
//   - A state's key is a hash of its expr. It outlives the state, and so serves the caches.
//   - A run is a set of characters that a state can read many of, in any order.
//   - A plain pattern has no assertions, and is not made with [And], [Or] or [Not].
//   - A dialect settles the few spellings on which ECMAScript, Go and Python disagree.
//   - A pool holds the automata of one grammar. The library's own patterns, which are called
//     trusted, have one that all grammars share.
//
// # Example
//
// Take ^[a-c]*b\d{2}$. Its sets of characters are [a-c], b and \d, and the surrogates are
// always added. Their ends cut the code points into nine intervals, in five classes:
//
//	class  members          representative
//	0      all the others   U+0000
//	1      0 to 9           0
//	2      a and c          a
//	3      b                b
//	4      the surrogates   U+D800
//
// The parser drops the leading ^, since a state's expr always holds from where the text is.
// That leaves E0 below. To derive it by "b", there are two ways. The star can take the "b",
// which leaves E0. Or the star matches nothing and the literal takes it, which leaves
// \d{2}$. The derivative is the "or" of both. A repeat is not written out: a digit turns
// \d{2} into \d{1}.
//
//	expr                 a, c    b       digit   distance
//	E0 = [a-c]*b\d{2}$   E0      E1      never   3
//	E1 = E0 or \d{2}$    E0      E1      E2      2
//	E2 = \d{1}$          never   never   E3      1
//	E3 = $               never   never   never   0
//
// Classes 0 and 4 lead nowhere. The end of the text counts as one more character, and only
// E3 derives to always by it, so only E3 matches.
//
// All four are simple, so each knows its distance when it is made, and only E0 is made before
// a text comes. "ab12" goes through the distances 3, 3, 2, 1 and 0, and "ab1c" is refused at
// the "c". With a lookahead in the pattern, A* would search from each new state for a match,
// with the lower bound on an expr's length as its estimate.
//
// # Files
//
//   - Patterns: pattern.go has the type with and, or and not, and build.go makes them
//     from parts. node.go has their trees, and charset.go the sets of characters.
//   - Parsing: parse.go and the other parse files are the one parser, on top of scan.go.
//     dialect.go has its variations, and property.go the Unicode properties. tree.go has its result,
//     of which search.go makes the patterns of schemas and of Regexp, and ways.go those of a terminal,
//     with view.go and lockstep.go.
//   - For Lark: graph.go has patterns that are given as automata, lazy.go ends lazy repeats, confine.go
//     keeps assertions within a terminal, and narrow.go takes strings away from a state.
//   - For servers: widen.go leaves out what their engines cannot read.
//   - Automata: alphabet.go finds the classes, expr.go interns exprs, derive.go takes
//     derivatives, lookbehind.go keeps histories, and automaton.go makes states of them.
//     distance.go has the search for a
//     match, counts.go keeps counted repeats cheap, key.go hashes exprs, and pool.go bounds
//     work and memory.
//   - Questions about a state: first.go finds its next bytes, run.go its run, reach.go the
//     lengths of its matches, and disjoint.go whether it has any in common with another.
package regex
