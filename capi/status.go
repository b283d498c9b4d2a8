package main

// #include "flangeway.h"
import "C"

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
)

type status = C.flangeway_status

// These name statuses that the errors of packages grammar and constraint do not tell.
const (
	staleHandle status = C.FLANGEWAY_STALE_HANDLE
	shortBuffer status = C.FLANGEWAY_SHORT_BUFFER
	badGrammar  status = C.FLANGEWAY_BAD_GRAMMAR
	internal    status = C.FLANGEWAY_INTERNAL
)

// A failure is an error with its status.
type failure struct {
	status status
	error
}

func (f failure) Unwrap() error { return f.error }

func statusOf(err error) status {
	switch {
	case err == nil:
		return C.FLANGEWAY_OK
	case errors.Is(err, grammar.ErrLimit): // also while compiling, so it comes before a failure's own status
		return C.FLANGEWAY_LIMIT
	case errors.Is(err, constraint.ErrRefused):
		return C.FLANGEWAY_REFUSED
	case errors.Is(err, constraint.ErrDeadEnd):
		return C.FLANGEWAY_DEAD_END
	case errors.Is(err, constraint.ErrShortMask):
		return shortBuffer
	}
	if f, ok := errors.AsType[failure](err); ok {
		return f.status
	}
	return C.FLANGEWAY_BAD_ARGUMENT
}

// call runs the body of an exported function, and reports its error as the header says.
func call(message **C.char, body func() error) status {
	err := contain(body)
	if message != nil {
		var text *C.char
		if err != nil {
			text = C.CString(strings.ReplaceAll(err.Error(), "\x00", `\x00`))
		}
		// Were it stored as a pointer, the collector would be shown what stood there before, which may be anything.
		*(*uintptr)(unsafe.Pointer(message)) = uintptr(unsafe.Pointer(text))
	}
	return statusOf(err)
}

// contain turns a panic into an error. One that reached C would end the caller's process.
func contain(body func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = failure{internal, fmt.Errorf("a fault in Flangeway: %v", cause)}
		}
	}()
	return body()
}
