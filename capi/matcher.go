package main

// #include "flangeway.h"
import "C"

import (
	"errors"
	"math"
	"sync"
	"unsafe"

	"github.com/flangeway/flangeway/constraint"
)

// A guarded is a matcher that any thread may use. A race could end the process, where a panic does not.
type guarded struct {
	mutex   sync.Mutex
	matcher *constraint.Matcher // nil during a call, and so for good after one that panicked halfway
}

var matchers = table[guarded]{kind: "matcher"}

func addMatcher(m *constraint.Matcher) C.flangeway_matcher {
	return C.flangeway_matcher{id: matchers.add(&guarded{matcher: m})}
}

// use gives a handle's matcher to f, and to nothing else meanwhile.
func use(h C.flangeway_matcher, f func(*constraint.Matcher) error) error {
	g, err := matchers.get(h.id)
	if err != nil {
		return err
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	m := g.matcher
	if m == nil {
		return failure{internal, errors.New("the matcher was lost to an earlier fault")}
	}
	g.matcher = nil
	err = f(m)
	g.matcher = m
	return err
}

// ask is use for a question that cannot fail.
func ask[T any](h C.flangeway_matcher, f func(*constraint.Matcher) T) (value T, err error) {
	err = use(h, func(m *constraint.Matcher) error {
		value = f(m)
		return nil
	})
	return value, err
}

//export matcherNew
func matcherNew(h C.flangeway_constraint, result *C.flangeway_matcher, message **C.char) C.flangeway_status {
	return answer(result, message, func() (C.flangeway_matcher, error) {
		c, err := constraints.get(h.id)
		if err != nil {
			return C.flangeway_matcher{}, err
		}
		return addMatcher(c.Start()), nil
	})
}

//export matcherClone
func matcherClone(h C.flangeway_matcher, result *C.flangeway_matcher, message **C.char) C.flangeway_status {
	return answer(result, message, func() (C.flangeway_matcher, error) {
		return ask(h, func(m *constraint.Matcher) C.flangeway_matcher { return addMatcher(m.Clone()) })
	})
}

//export matcherFill
func matcherFill(h C.flangeway_matcher, mask *C.uint32_t, words C.size_t, message **C.char) C.flangeway_status {
	return call(message, func() error {
		row, err := array("mask", (*uint32)(unsafe.Pointer(mask)), words)
		if err != nil {
			return err
		}
		return use(h, func(m *constraint.Matcher) error {
			err := m.Fill(row)
			if err != nil && !errors.Is(err, constraint.ErrShortMask) {
				clear(row) // half a mask must not pass for a whole one
			}
			return err
		})
	})
}

//export matcherAccept
func matcherAccept(h C.flangeway_matcher, token C.int32_t, message **C.char) C.flangeway_status {
	return call(message, func() error {
		return use(h, func(m *constraint.Matcher) error { return m.Accept(int(token)) })
	})
}

//export matcherValidate
func matcherValidate(h C.flangeway_matcher, draft *C.int32_t, count C.size_t, result *C.size_t, message **C.char) C.flangeway_status {
	return answer(result, message, func() (valid C.size_t, _ error) {
		tokens, err := tokensAt("draft", draft, count)
		if err != nil {
			return 0, err
		}
		err = use(h, func(m *constraint.Matcher) error {
			n, err := m.Validate(tokens)
			valid = C.size_t(n)
			return err
		})
		return valid, err
	})
}

//export matcherRollback
func matcherRollback(h C.flangeway_matcher, tokens C.size_t, message **C.char) C.flangeway_status {
	return call(message, func() error {
		return use(h, func(m *constraint.Matcher) error { return m.Rollback(int(min(tokens, math.MaxInt))) })
	})
}

//export matcherForced
func matcherForced(h C.flangeway_matcher, buffer *C.char, capacity C.size_t, size *C.size_t, message **C.char) C.flangeway_status {
	return answerBytes(buffer, capacity, size, message, func() ([]byte, error) { return ask(h, (*constraint.Matcher).Forced) })
}

//export matcherIsComplete
func matcherIsComplete(h C.flangeway_matcher, result *C.bool, message **C.char) C.flangeway_status {
	return answer((*bool)(result), message, func() (bool, error) { return ask(h, (*constraint.Matcher).Complete) })
}

//export matcherIsDone
func matcherIsDone(h C.flangeway_matcher, result *C.bool, message **C.char) C.flangeway_status {
	return answer((*bool)(result), message, func() (bool, error) { return ask(h, (*constraint.Matcher).Done) })
}

//export matcherFree
func matcherFree(h C.flangeway_matcher, message **C.char) C.flangeway_status {
	return call(message, func() error { return matchers.free(h.id) })
}
