package jsonmachine

// Each container keeps the keys that the schema does not name, or the items that must
// differ, as the entries of a trie. A node stands for a run of bytes without a branch, so an
// entry costs its own bytes and at most two nodes. Changes to old nodes go through a log.

type seenNode struct {
	label          span // in seenText; the last node's ends where that arena does
	child, sibling int32
	entries        int32 // that pass through it
	first          byte  // of the label
}

// A seenChange is the old value of a node.
type seenChange struct {
	at   int32
	node seenNode
}

// A seenPoint lies after some of the bytes of a node's label.
type seenPoint struct{ node, at int32 }

const none = -1

// terminator ends each entry of a trie. It is not in UTF-8.
const terminator = 0xFF

func (s *state) seenBytes() int32 {
	if s.nSeen == 0 {
		return 0
	}
	return s.seen[s.nSeen-1].label.hi
}

// newSeen starts the trie of a container.
func (s *state) newSeen() {
	end := s.seenBytes()
	push(&s.seen, &s.nSeen, seenNode{label: span{end, end}, child: none})
}

// along returns the point after one more byte, if some entry goes on with it.
func (s *state) along(p seenPoint, b byte) (seenPoint, bool) {
	n := &s.seen[p.node]
	if p.at < n.label.hi {
		return seenPoint{p.node, p.at + 1}, s.seenText[p.at] == b
	}
	for child := n.child; child != none; child = s.seen[child].sibling {
		if n := &s.seen[child]; n.first == b {
			return seenPoint{child, n.label.lo + 1}, true
		}
	}
	return p, false
}

// branches yields the bytes with which entries go on from a point, and the points after them.
func (s *state) branches(p seenPoint, yield func(byte, seenPoint)) {
	if p.at < s.seen[p.node].label.hi {
		yield(s.seenText[p.at], seenPoint{p.node, p.at + 1})
		return
	}
	for child := s.seen[p.node].child; child != none; child = s.seen[child].sibling {
		yield(s.seen[child].first, seenPoint{child, s.seen[child].label.lo + 1})
	}
}

// find returns the point after key in the top container's trie, if some entry starts with it.
func (s *state) find(key []byte) (p seenPoint, ok bool) {
	root := s.top().seen
	p, ok = seenPoint{root, s.seen[root].label.hi}, s.seen[root].entries > 0
	for i := 0; ok && i < len(key); i++ {
		p, ok = s.along(p, key[i])
	}
	return p, ok
}

// seenWith counts the entries that start with key.
func (s *state) seenWith(key []byte) int32 {
	if p, ok := s.find(key); ok {
		return s.seen[p.node].entries
	}
	return 0
}

func (s *state) hasSeen(key []byte) bool {
	p, ok := s.find(key)
	if ok {
		_, ok = s.along(p, terminator)
	}
	return ok
}

// see adds an entry, and reports whether it is new.
func (s *state) see(key []byte) bool {
	if s.hasSeen(key) {
		return false
	}
	end, root := s.seenBytes(), s.top().seen
	s.seenText = append(append(s.seenText[:end], key...), terminator)
	rest, p := s.seenText[end:], seenPoint{root, s.seen[root].label.hi}
	s.changeSeen(root).entries++
	for next, ok := s.along(p, rest[0]); ok; next, ok = s.along(p, rest[0]) {
		if next.node != p.node {
			s.changeSeen(next.node).entries++
		}
		p, rest = next, rest[1:]
	}
	if tail := s.seen[p.node]; p.at < tail.label.hi {
		s.seen[p.node].label.hi, s.seen[p.node].child = p.at, s.nSeen
		tail.label.lo, tail.first, tail.sibling, tail.entries = p.at, s.seenText[p.at], none, tail.entries-1
		push(&s.seen, &s.nSeen, tail)
	}
	s.seenText = append(s.seenText[:end], rest...)
	leaf := seenNode{label: span{end, int32(len(s.seenText))}, child: none, sibling: s.seen[p.node].child, entries: 1, first: s.seenText[end]}
	s.seen[p.node].child = s.nSeen
	push(&s.seen, &s.nSeen, leaf)
	return true
}

// changeSeen returns a node that may be changed.
func (s *state) changeSeen(node int32) *seenNode {
	push(&s.seenLog, &s.nSeenLog, seenChange{node, s.seen[node]})
	return &s.seen[node]
}
