// Package attention computes attention on the CPU. It is empty without the build
// tag "native".
//
// While a model generates, there are a few queries and many keys and values,
// which the weights have pushed out of the CPU's cache. BLAS walks them in an
// order that defeats prefetching; this package reads them front to back.
//
// Each query has a lane of the CPU's vectors to itself. No sum then crosses lanes,
// and a [Block] of eight queries, or sixteen with AVX-512, costs what one does.
package attention
