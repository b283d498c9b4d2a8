package specmachine

import (
	"bytes"

	"github.com/flangeway/flangeway/internal/machine"
)

// A trie holds texts of which none is a prefix of another. Node 0 is the root.
type trie []node

type node struct {
	labels   []byte
	children []int32
	next     machine.ByteSet // the labels again
	parent   int32
	leaves   int32 // how many texts pass through here
	value    int32 // of the text that ends here, if the node is a leaf
}

func newTrie() trie { return trie{{parent: -1}} }

// add inserts text and returns its leaf.
func (t *trie) add(text string, value int) int32 {
	at := int32(0)
	for _, b := range []byte(text) {
		child, ok := t.child(at, b)
		if !ok {
			child = int32(len(*t))
			*t = append(*t, node{parent: at})
			n := &(*t)[at]
			n.labels, n.children = append(n.labels, b), append(n.children, child)
			n.next.Add(b)
		}
		at = child
	}
	(*t)[at].value = int32(value)
	for n := at; n >= 0; n = (*t)[n].parent {
		(*t)[n].leaves++
	}
	return at
}

func (t trie) child(at int32, b byte) (int32, bool) {
	if i := bytes.IndexByte(t[at].labels, b); i >= 0 {
		return t[at].children[i], true
	}
	return 0, false
}

func (t trie) isLeaf(at int32) bool { return len(t[at].labels) == 0 }

// each visits the ways from a node to a leaf that pass only live nodes.
func (t trie) each(at int32, path []byte, live func(int32) bool, visit func(rest []byte, value int32)) {
	for len(t[at].children) == 1 && live(t[at].children[0]) { // so that a long name needs no deep recursion
		at, path = t[at].children[0], append(path, t[at].labels[0])
	}
	if t.isLeaf(at) {
		visit(path, t[at].value)
	}
	for i, child := range t[at].children {
		if live(child) {
			t.each(child, append(path, t[at].labels[i]), live, visit)
		}
	}
}

// rests lists those ways for an error message.
func (t trie) rests(at int32, live func(int32) bool) (rests []string) {
	t.each(at, nil, live, func(rest []byte, _ int32) { rests = append(rests, "`"+string(rest)+"`") })
	return rests
}
