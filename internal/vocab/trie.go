package vocab

import (
	"bytes"
	"slices"
	"sync/atomic"

	"github.com/flangeway/flangeway/internal/machine"
)

// An Entry is a token under the bytes by which a [Trie] should find it.
type Entry struct {
	Key   []byte
	Token int32
}

// A Trie finds tokens by their bytes. It is flat and free of pointers: a node's
// children are neighbours, and so are the tokens below it.
type Trie struct {
	id     TrieID
	nodes  []trieNode
	labels []byte  // the byte that leads to each node
	tokens []int32 // in the order of their keys
	height int
}

// A TrieID stands for a trie in the key of a cache, where a pointer would keep its vocabulary alive.
type TrieID uint64

var trieIDs atomic.Uint64

// ID returns a number that no other trie has.
func (t *Trie) ID() TrieID { return t.id }

// A Node is a place in a [Trie]: the start of at least one key.
type Node int32

// Root is the node of the empty key.
const Root Node = 0

type trieNode struct {
	child, childEnd Node  // the children
	token, tokenEnd int32 // the tokens whose key ends here
	belowEnd        int32 // the end of those whose key starts here
}

// NewTrie builds a trie. It sorts entries and keeps none of their keys.
func NewTrie(entries []Entry) *Trie {
	slices.SortFunc(entries, func(a, b Entry) int {
		if order := bytes.Compare(a.Key, b.Key); order != 0 {
			return order
		}
		return int(a.Token - b.Token)
	})
	size := 1 // in nodes: the root, and one for each byte that a key does not share with the one before
	var previous []byte
	t := &Trie{id: TrieID(trieIDs.Add(1)), tokens: make([]int32, len(entries))}
	for i, e := range entries {
		t.tokens[i] = e.Token
		size += len(e.Key) - commonPrefix(previous, e.Key)
		t.height = max(t.height, len(e.Key))
		previous = e.Key
	}
	t.nodes = make([]trieNode, 1, size)
	t.labels = make([]byte, 1, size)
	t.build(Root, entries, 0, len(entries), 0)
	return t
}

// build fills in node n, below which lie entries[lo:hi].
func (t *Trie) build(n Node, entries []Entry, lo, hi, depth int) {
	node := trieNode{child: Node(len(t.nodes)), token: int32(lo), belowEnd: int32(hi)}
	for lo < hi && len(entries[lo].Key) == depth {
		lo++
	}
	node.tokenEnd = int32(lo)
	// All the children are added before any is built, so that they are neighbours. Until then
	// a child holds only where its entries start.
	for i := lo; i < hi; i++ {
		if b := entries[i].Key[depth]; i == lo || b != entries[i-1].Key[depth] {
			t.nodes = append(t.nodes, trieNode{token: int32(i)})
			t.labels = append(t.labels, b)
		}
	}
	node.childEnd = Node(len(t.nodes))
	t.nodes[n] = node
	for c := node.child; c < node.childEnd; c++ {
		end := hi
		if c+1 < node.childEnd {
			end = int(t.nodes[c+1].token)
		}
		t.build(c, entries, int(t.nodes[c].token), end, depth+1)
	}
}

func commonPrefix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// Children returns the first child of n and the labels of all of them: the
// child first+i is reached by labels[i].
func (t *Trie) Children(n Node) (first Node, labels []byte) {
	node := &t.nodes[n]
	return node.child, t.labels[node.child:node.childEnd]
}

// Label returns the byte that leads to n.
func (t *Trie) Label(n Node) byte { return t.labels[n] }

// IsLeaf reports whether n has no children.
func (t *Trie) IsLeaf(n Node) bool { return t.nodes[n].child == t.nodes[n].childEnd }

// Tokens returns the tokens whose key ends at n.
func (t *Trie) Tokens(n Node) []int32 {
	node := &t.nodes[n]
	return t.tokens[node.token:node.tokenEnd]
}

// Below returns the tokens whose key starts with that of n.
func (t *Trie) Below(n Node) []int32 {
	node := &t.nodes[n]
	return t.tokens[node.token:node.belowEnd]
}

// Height returns the length of the longest key.
func (t *Trie) Height() int { return t.height }

// AppendUpTo appends the tokens whose key is that of n and 1 to depth more bytes.
func (t *Trie) AppendUpTo(tokens []int32, n Node, depth int) []int32 {
	for child := t.nodes[n].child; depth > 0 && child < t.nodes[n].childEnd; child++ {
		tokens = t.AppendUpTo(append(tokens, t.Tokens(child)...), child, depth-1)
	}
	return tokens
}

// Child returns the child of n that has a label.
func (t *Trie) Child(n Node, label byte) (Node, bool) {
	first, labels := t.Children(n)
	const fewLabels = 8 // for which a loop is quicker than a call
	if len(labels) > fewLabels {
		i := bytes.IndexByte(labels, label)
		return first + Node(i), i >= 0
	}
	for i, b := range labels {
		if b == label {
			return first + Node(i), true
		}
	}
	return 0, false
}

// Walk appends the tokens below n that s would take. Tokens that start alike are
// judged together, and one refusal rules out a whole subtree.
func (t *Trie) Walk(n Node, s machine.State, found []int32) []int32 {
	first, labels := t.Children(n)
	if len(labels) == 0 {
		return found
	}
	next := s.Next()
	for i, b := range labels {
		if !next.Has(b) {
			continue
		}
		mark := s.Mark()
		if s.Step(b) {
			child := first + Node(i)
			found = t.Walk(child, s, append(found, t.Tokens(child)...))
		}
		s.Rewind(mark)
	}
	return found
}
