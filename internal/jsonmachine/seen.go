package jsonmachine

import "github.com/flangeway/flangeway/internal/decimal"

// Each container keeps the keys that the schema does not name, or the items that
// must differ, in a trie. A new node is linked in front of its siblings, so
// removing the latest nodes undoes an insertion.

type seenNode struct {
	parent, child, sibling int32
	entries                int32 // that end at or below it
	label                  byte
}

const none = -1

// terminator ends each entry of a trie. It is not in UTF-8.
const terminator = 0xFF

func (s *state) childOf(node int32, label byte) int32 {
	child := s.seen[node].child
	for child != none && s.seen[child].label != label {
		child = s.seen[child].sibling
	}
	return child
}

// find returns the node below which the top container's entries start with key.
func (s *state) find(key []byte) int32 {
	node := s.top().seen
	for i := 0; i < len(key) && node != none; i++ {
		node = s.childOf(node, key[i])
	}
	return node
}

func (s *state) endsAt(node int32) bool { return node != none && s.childOf(node, terminator) != none }

func (s *state) hasSeen(key []byte) bool { return s.endsAt(s.find(key)) }

// see adds an entry, and reports whether it is new.
func (s *state) see(key []byte) bool {
	before, node := s.nSeen, s.top().seen
	for i := 0; i <= len(key); i++ {
		label := byte(terminator)
		if i < len(key) {
			label = key[i]
		}
		child := s.childOf(node, label)
		if child == none {
			child = s.nSeen
			push(&s.seen, &s.nSeen, seenNode{parent: node, child: none, sibling: s.seen[node].child, label: label})
			s.seen[node].child = child
		}
		node = child
	}
	if s.nSeen > before {
		s.countEntry(s.seen[node].parent, 1)
	}
	return s.nSeen > before
}

// countEntry tells a node and those above it of an entry that comes or goes.
func (s *state) countEntry(node, change int32) {
	for ; node != none; node = s.seen[node].parent {
		s.seen[node].entries += change
	}
}

func (s *state) takenNumbers(wary bool) decimal.Taken {
	if wary {
		return (*seenNumbers)(s)
	}
	return nil
}

type seenNumbers state

// Has ends a search that passes the limit on work, whose byte is refused all the same.
func (s *seenNumbers) Has(key []byte) bool { return (*state)(s).spend(4) && (*state)(s).hasSeen(key) }

func (s *seenNumbers) Scratch() []byte { return s.buffer[:0] }
