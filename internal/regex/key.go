package regex

import (
	"cmp"
	"encoding/binary"
	"hash/maphash"
)

// A Key stands for the structure of a node, an expr or a state. Equal structures have equal
// keys, whichever grammar built them and whenever, and a key keeps nothing alive.
//
// It is a hash of 128 bits with secret seeds, so neither chance nor malice finds two alike.
type Key struct{ hi, lo uint64 }

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// newKey returns the key of a structure: its kind and counts, and the keys of up to two parts.
func newKey(kind uint64, min, max int32, a, b Key) Key {
	words := [...]uint64{kind, uint64(min)<<32 | uint64(max), a.hi, a.lo, b.hi, b.lo}
	return Key{maphash.Comparable(seeds[0], words), maphash.Comparable(seeds[1], words)}
}

// The kinds of structure. Each leaves room to add a kind of node, an op or a context.
const (
	nodeKey = (iota + 1) << 8
	exprKey
	stateKey
	listKey
)

// with returns the key of a list that goes on with one more part.
func (k Key) with(part Key) Key { return newKey(listKey, 0, 0, k, part) }

// Compare orders keys, in a way that differs from one process to the next.
func (k Key) Compare(other Key) int {
	if k.hi != other.hi {
		return cmp.Compare(k.hi, other.hi)
	}
	return cmp.Compare(k.lo, other.lo)
}

// Append appends the key's bytes.
func (k Key) Append(to []byte) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(to, k.hi), k.lo)
}
