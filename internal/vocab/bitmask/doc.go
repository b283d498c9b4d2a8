// Package bitmask works on masks, in which token t is bit t%32 of word t/32. The mask of
// tokens 0, 3 and 33 is {0b1001, 0b10}, and [Apply] with it leaves those three logits as
// they are and sets all others to minus infinity.
//
// The loops that run over a whole vocabulary have two parts. A vector loop, in
// vector_amd64.s, does as many words as it can and says how many. A plain loop, in
// bitmask.go, does the rest, which is everything on a CPU without AVX2 or with the build
// tag purego.
package bitmask
