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

// rests lists the ways from a node to a leaf that pass only live nodes.
func (t trie) rests(at int32, live func(int32) bool) []string {
	var rests []string
	var visit func(at int32, path []byte)
	visit = func(at int32, path []byte) {
		if t.isLeaf(at) {
			rests = append(rests, "`"+string(path)+"`")
		}
		for i, child := range t[at].children {
			if live(child) {
				visit(child, append(path, t[at].labels[i]))
			}
		}
	}
	visit(at, nil)
	return rests
}
