package machine

import "math/bits"

// A ByteSet is a set of bytes. The zero value is empty.
type ByteSet [4]uint64

// AllBytes holds every byte.
var AllBytes = ByteSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

// SetOf returns the set of the bytes in s.
func SetOf(s string) ByteSet {
	var set ByteSet
	for i := range len(s) {
		set.Add(s[i])
	}
	return set
}

// Add puts b in the set.
func (s *ByteSet) Add(b byte) { s[b/64] |= 1 << (b % 64) }

// Has reports whether b is in the set.
func (s *ByteSet) Has(b byte) bool { return s[b/64]&(1<<(b%64)) != 0 }

// IsEmpty reports whether the set has no byte.
func (s *ByteSet) IsEmpty() bool { return s[0]|s[1]|s[2]|s[3] == 0 }

// Union adds all of t to the set.
func (s *ByteSet) Union(t *ByteSet) {
	s[0] |= t[0]
	s[1] |= t[1]
	s[2] |= t[2]
	s[3] |= t[3]
}

// All yields the bytes of the set in ascending order.
func (s ByteSet) All(yield func(byte) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(byte(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// Meets reports whether the sets have a byte in common.
func (s *ByteSet) Meets(t *ByteSet) bool { return s[0]&t[0]|s[1]&t[1]|s[2]&t[2]|s[3]&t[3] != 0 }
