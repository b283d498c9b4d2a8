package tool

import (
	"errors"
	"reflect"
	"slices"
	"sync"
)

// With returns a set of the same tools that has some more options. A set remembers the last few
// that were made from it, so each turn of a chat finds the masks of the turns before.
func (s *Set) With(opts ...Option) (*Set, error) {
	if s.Grammar() == nil {
		return nil, errors.New("tool: the set is not from NewSet")
	}
	o := s.options.with(opts)
	if s.has(o) {
		return s, nil
	}
	v := s.variants
	v.mu.Lock()
	defer v.mu.Unlock()
	if i := slices.IndexFunc(v.sets, func(known *Set) bool { return known.has(o) }); i >= 0 {
		return v.sets[i], nil
	}
	variant, err := newSet(s.given, o, v)
	if err == nil {
		v.sets = slices.Insert(v.sets[:min(len(v.sets), mostVariants-1)], 0, variant)
	}
	return variant, err
}

// variants are the sets that were made from one, the latest first.
type variants struct {
	mu   sync.Mutex
	sets []*Set
}

const mostVariants = 8

func (s *Set) has(o options) bool { return reflect.DeepEqual(s.options, o) }
