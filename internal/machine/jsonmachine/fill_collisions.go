package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/vocab"
)

// A doubter doubts the tokens of a trie that follow a known key, a key so far or
// an item so far. Only those can be refused, or lead elsewhere, for what they spell.
type doubter struct {
	filler
	trie *vocab.Trie
	raw  bool // the trie has tokens as they are, not in their usual spelling
}

func (d doubter) doubtTaken(c *cursor) {
	key := d.keySoFar()
	if p, ok := d.find(key); ok {
		d.followSeen(vocab.Root, p)
	}
	if owner := d.keyOwner(c); owner != nil {
		names := &owner.object.Names
		if within := namesWith(names, key); !within.isEmpty() {
			d.followNames(vocab.Root, names, within, len(key))
		}
	}
}

func (d doubter) followSeen(n vocab.Node, p seenPoint) {
	d.doubtEscapes(n)
	d.branches(p, func(b byte, next seenPoint) {
		if b == terminator {
			d.follow(n, '"')
		} else if child, ok := d.follow(n, b); ok {
			d.followSeen(child, next)
		}
	})
}

func (d doubter) followNames(n vocab.Node, names *schema.Names, within span, at int) {
	d.doubtEscapes(n)
	for within.lo < within.hi {
		b := names.Spelled[within.lo][at]
		same := span{within.lo, names.Skip(within.lo, within.hi, at, b)}
		within.lo = same.hi
		if child, ok := d.follow(n, b); ok && at < len(names.Spelled[same.lo])-1 {
			d.followNames(child, names, same, at+1)
		}
	}
}

func (d doubter) follow(n vocab.Node, label byte) (vocab.Node, bool) {
	child, ok := d.trie.Child(n, label)
	if ok {
		d.Recheck = append(d.Recheck, d.trie.Tokens(child)...)
	}
	return child, ok
}

// doubtEscapes doubts the tokens that go on with \u or \/, which are other ways
// to spell something, and those that stop after the backslash.
func (d doubter) doubtEscapes(n vocab.Node) {
	if !d.raw {
		return
	}
	if backslash, ok := d.follow(n, '\\'); ok {
		for _, letter := range []byte("u/") {
			if child, ok := d.trie.Child(backslash, letter); ok {
				d.Recheck = append(d.Recheck, d.trie.Below(child)...)
			}
		}
	}
}
