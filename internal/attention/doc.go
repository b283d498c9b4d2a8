// Package attention computes attention for a handful of queries on the CPU. It
// is empty without the build tag "native".
//
// While a model generates, there are a few queries and many keys and values,
// which the weights have pushed out of the CPU's cache. BLAS walks them in an
// order that defeats prefetching; this package reads them once, front to back.
package attention
