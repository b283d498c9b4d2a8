//go:build cgo

// Capi is packages grammar and constraint as a C library. flangeway.h is its interface, and
// docs/c.md its manual.
//
//	entry.c        the header's functions, which guard against a fork and call those below
//	vocabulary.go, constraint.go, matcher.go, batch.go    one for each part of the header
//	options.go     what a constraint's JSON may say
//	handle.go      numbers that stand for Go's values
//	status.go      errors and panics as statuses
//	memory.go      the caller's pointers as slices
package main

func main() {}
