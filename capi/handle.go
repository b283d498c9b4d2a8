package main

// #include "flangeway.h"
import "C"

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// A table holds the values of one kind for which C has handles. Unlike a cgo.Handle, a handle
// that is not in it is an error, and not a panic.
type table[T any] struct {
	kind   string
	values sync.Map
}

// lastID is shared by all tables, so that a handle is in only one.
var lastID atomic.Uint64

func (t *table[T]) add(value *T) C.uint64_t {
	id := C.uint64_t(lastID.Add(1))
	t.values.Store(id, value)
	return id
}

func (t *table[T]) get(id C.uint64_t) (*T, error) {
	if value, ok := t.values.Load(id); ok {
		return value.(*T), nil
	}
	return nil, t.stale(id)
}

// free drops a handle. Its value lives on while a call or another value uses it.
func (t *table[T]) free(id C.uint64_t) error {
	if _, ok := t.values.LoadAndDelete(id); ok || id == 0 {
		return nil
	}
	return t.stale(id)
}

func (t *table[T]) stale(id C.uint64_t) error {
	return failure{staleHandle, fmt.Errorf("handle %d is no %s, or was freed", uint64(id), t.kind)}
}
