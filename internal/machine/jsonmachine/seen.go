package jsonmachine

// Each container keeps the keys that the schema does not name, or the items that must
// differ, as the entries of a trie. A node stands for a run of bytes without a branch, so an
// entry costs its own bytes and at most two nodes. Changes to old nodes go through a log.

// A seenNode has its children in a list, which is linked through sibling.
type seenNode struct {
	label          span // in seenText; the last node's ends where that arena does
	child, sibling int32
	entries        int32 // that pass through it
	longest        int32 // none of those has more bytes
	first          byte  // of the label
}

// A seenChange is the old value of a node.
type seenChange struct {
	at   int32
	node seenNode
}

// A seenPoint lies after some of the bytes of a node's label.
type seenPoint struct {
	node int32
	at   int32 // in seenText, of the next byte
}

// none stands for no index.
const none = -1

// terminator ends each entry of a trie. It is not in UTF-8.
const terminator = 0xFF

// seenBytes returns the length of the arena seenText, which the snapshot does not hold.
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

// seenAfter returns the point after one more byte, if some entry goes on with it.
func (s *state) seenAfter(p seenPoint, b byte) (seenPoint, bool) {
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

// seenBranches yields the bytes with which entries go on from a point, and the points after them.
func (s *state) seenBranches(p seenPoint, yield func(byte, seenPoint)) {
	if p.at < s.seen[p.node].label.hi {
		yield(s.seenText[p.at], seenPoint{p.node, p.at + 1})
		return
	}
	for child := s.seen[p.node].child; child != none; child = s.seen[child].sibling {
		yield(s.seen[child].first, seenPoint{child, s.seen[child].label.lo + 1})
	}
}

// findSeen returns the point after key in the top container's trie, if some entry starts with it.
func (s *state) findSeen(key []byte) (p seenPoint, ok bool) {
	root := s.top().seen
	p = seenPoint{root, s.seen[root].label.hi}
	ok = s.seen[root].entries > 0
	for i := 0; ok && i < len(key); i++ {
		p, ok = s.seenAfter(p, key[i])
	}
	return p, ok
}

// seenWith counts the entries that start with key.
func (s *state) seenWith(key []byte) int32 {
	if p, ok := s.findSeen(key); ok {
		return s.seen[p.node].entries
	}
	return 0
}

// hasSeen reports whether key is an entry.
func (s *state) hasSeen(key []byte) bool {
	p, ok := s.findSeen(key)
	if ok {
		_, ok = s.seenAfter(p, terminator)
	}
	return ok
}

// addSeen adds an entry, and reports whether it is new.
func (s *state) addSeen(key []byte) bool {
	if s.hasSeen(key) {
		return false
	}
	end := s.seenBytes()
	s.seenText = append(append(s.seenText[:end], key...), terminator)
	rest := s.seenText[end:]

	// Follow the entry as far as the trie has it, and count it in each node on the way. It is
	// new, so this stops at the terminator at the latest. All those nodes are logged, which
	// covers the changes to the last of them below.
	root := s.top().seen
	p := seenPoint{root, s.seen[root].label.hi}
	s.countSeen(root, key)
	for {
		next, ok := s.seenAfter(p, rest[0])
		if !ok {
			break
		}
		if next.node != p.node {
			s.countSeen(next.node, key)
		}
		p = next
		rest = rest[1:]
	}

	// If it branches off within a label, split the node there.
	if node := &s.seen[p.node]; p.at < node.label.hi {
		lower := *node
		lower.label.lo = p.at
		lower.first = s.seenText[p.at]
		lower.sibling = none
		lower.entries-- // The new entry does not pass through it.
		node.label.hi = p.at
		node.child = s.nSeen
		push(&s.seen, &s.nSeen, lower)
	}

	// Only the bytes after the branch are kept, as the label of a new leaf.
	s.seenText = append(s.seenText[:end], rest...)
	leaf := seenNode{
		label:   span{end, int32(len(s.seenText))},
		child:   none,
		sibling: s.seen[p.node].child,
		entries: 1,
		longest: int32(len(key)),
		first:   s.seenText[end],
	}
	s.seen[p.node].child = s.nSeen
	push(&s.seen, &s.nSeen, leaf)
	return true
}

// countSeen logs a node, and counts a new entry in it.
func (s *state) countSeen(node int32, key []byte) {
	n := &s.seen[node]
	push(&s.seenLog, &s.nSeenLog, seenChange{node, *n})
	n.entries++
	n.longest = max(n.longest, int32(len(key)))
}
