// Package passage knows the passages of a source, and follows a string through them one
// character at a time, together with a pattern and a range of lengths.
//
// # Words
//
//   - The source is the text that a quotation must come from. Its collapsed form has one
//     space for each run of whitespace, and none at either end. Positions are byte offsets
//     in that form.
//   - An edge is a position at which a word may start or end. edges.go has the rules.
//   - A passage runs from one edge to a later one, and has no space at either end. A string
//     quotes it if the two are equal but for the kind and length of their runs of whitespace.
//   - A start is a position at which a passage can start.
//   - A [Place] is where a string stands in the source: the starts from which the source
//     reads as the string does so far. Each of those is an occurrence.
//   - A [Demand] is what else the rest of the string must meet: a pattern and lengths.
//
// # The method
//
// The starts are sorted by the text that follows them, as in a suffix array. The occurrences
// of any string are then neighbours, so a place is a range, and a character narrows it.
//
// A string is no dead end if one of its occurrences can be read on to an edge in a way that
// meets the demand. That is found by reading on from each in turn, until one can. Three
// things keep it short. The starts from which no passage matches the pattern are dropped
// beforehand. An occurrence that fails takes with it the neighbours that read the same as far
// as it was read. And long readings leave notes along the source, at which later ones stop.
//
// # An example
//
// The source "pay 12 or 15 €" has five starts, which sort like this:
//
//	12 or 15 €
//	15 €
//	or 15 €
//	pay 12 or 15 €
//	€
//
// Without a demand, the string "1" has the first two as its place. It cannot end, since
// neither has an edge after the 1. Under the pattern ^\d+ €$ only the second start is kept,
// so a string can begin with "15" and not with "12", although the pattern allows both.
//
// # Files
//
//   - source.go has the source and its index, and suffixes.go sorts the index.
//   - edges.go finds the edges, and find.go the offsets of a quotation.
//   - place.go moves a place over a character.
//   - demand.go decides whether a place can meet a demand, and threads.go runs its pattern.
package passage
