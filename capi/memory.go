package main

// #include "flangeway.h"
import "C"

import (
	"fmt"
	"math"
	"unsafe"
)

// array returns the caller's memory as a slice, which must not outlive the call.
func array[T any](name string, first *T, count C.size_t) ([]T, error) {
	switch {
	case first == nil && count > 0:
		return nil, errNull(name)
	case count > math.MaxInt32: // far above any limit, and most likely a negative number
		return nil, fmt.Errorf("the size of %s is %d, which is too large", name, count)
	case uintptr(unsafe.Pointer(first))%unsafe.Alignof(*first) != 0:
		return nil, fmt.Errorf("%s is not aligned", name)
	}
	return unsafe.Slice(first, count), nil
}

func bytesAt(name string, first *C.char, size C.size_t) ([]byte, error) {
	return array(name, (*byte)(unsafe.Pointer(first)), size)
}

func tokensAt(name string, first *C.int32_t, count C.size_t) ([]int, error) {
	given, err := array(name, first, count)
	tokens := make([]int, len(given))
	for i, token := range given {
		tokens[i] = int(token)
	}
	return tokens, err
}

// answer makes a result and stores it for the caller. After an error it is zero, which as a handle can be freed.
func answer[T any](result *T, message **C.char, body func() (T, error)) status {
	return call(message, func() error {
		if result == nil {
			return errNull("the pointer for the result")
		}
		var zero T
		*result = zero
		value, err := body()
		if err == nil {
			*result = value
		}
		return err
	})
}

// answerBytes is answer for a result that goes into the caller's buffer.
func answerBytes(buffer *C.char, capacity C.size_t, size *C.size_t, message **C.char, body func() ([]byte, error)) status {
	return call(message, func() error {
		if size == nil {
			return errNull("size")
		}
		*size = 0
		room, err := bytesAt("buffer", buffer, capacity)
		if err != nil {
			return err
		}
		data, err := body()
		if *size = C.size_t(len(data)); len(data) > len(room) {
			return failure{shortBuffer, fmt.Errorf("the buffer has %d bytes, and needs %d", len(room), len(data))}
		}
		copy(room, data)
		return err
	})
}

func errNull(name string) error { return fmt.Errorf("%s is NULL", name) }
