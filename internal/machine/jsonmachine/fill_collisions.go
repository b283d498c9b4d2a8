package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/vocab"
)

// A collisionFinder finds the tokens that would keep the string under way on the path of a
// known key, a seen key or a seen item, and has them rechecked. Only those can be refused,
// or lead elsewhere, for what they spell: a token that leaves all such paths makes the
// string a new one.
//
// It walks a trie of tokens along those strings. If the key "name" was seen and the text
// ends in "na, it visits the nodes m, me and me", and no other.
type collisionFinder struct {
	filler
	trie       *vocab.Trie
	hasRawKeys bool // the trie has the tokens as they are, not in their usual spelling
	shortest   int  // the seen strings with fewer bytes do not matter
}

// recheck adds to Recheck the tokens that may collide after what a cursor has read.
func (cf collisionFinder) recheck(c *cursor) {
	prefix := cf.seenPrefix()
	if cf.hasRawKeys {
		// A plain token is a dead end only if all ways to go on were seen, the longest included.
		cf.shortest = len(prefix) + min(cf.textLeft(c).GrowsTo(), maxText)
	}
	if p, ok := cf.findSeen(prefix); ok {
		cf.followSeen(vocab.Root, p)
	}
	if owner := cf.keyOwner(c); owner != nil {
		names := &owner.object.Names
		if within := namesWith(names, prefix); !within.isEmpty() {
			cf.followNames(vocab.Root, names, within, len(prefix))
		}
	}
}

// followSeen goes down from n along the seen entries that go on from p.
func (cf collisionFinder) followSeen(n vocab.Node, p seenPoint) {
	if int(cf.seen[p.node].longest) < cf.shortest {
		return
	}
	cf.recheckEscapes(n)
	cf.seenBranches(p, func(b byte, next seenPoint) {
		if b == terminator {
			cf.recheckChild(n, '"') // Where an entry ends, a token has the closing quote.
			return
		}
		child, ok := cf.recheckChild(n, b)
		if ok {
			cf.followSeen(child, next)
		}
	})
}

// followNames goes down from n along a range of names that agree before the index at.
func (cf collisionFinder) followNames(n vocab.Node, names *schema.Names, within span, at int) {
	cf.recheckEscapes(n)
	for within.lo < within.hi {
		b := names.Spelled[within.lo][at]
		same := span{within.lo, names.Skip(within.lo, within.hi, at, b)}
		within.lo = same.hi
		child, ok := cf.recheckChild(n, b)
		isClosingQuote := at == len(names.Spelled[same.lo])-1
		if ok && !isClosingQuote {
			cf.followNames(child, names, same, at+1)
		}
	}
}

// recheckChild has the tokens rechecked that end one byte below n, and returns their node.
func (cf collisionFinder) recheckChild(n vocab.Node, label byte) (vocab.Node, bool) {
	child, ok := cf.trie.Child(n, label)
	if ok {
		cf.Recheck = append(cf.Recheck, cf.trie.Tokens(child)...)
	}
	return child, ok
}

// recheckEscapes is for the tokens that seem to leave the path at n, but may only spell it
// in another way: those that go on with \u or \/, and those that stop after the backslash.
func (cf collisionFinder) recheckEscapes(n vocab.Node) {
	if !cf.hasRawKeys {
		return
	}
	backslash, ok := cf.recheckChild(n, '\\')
	if !ok {
		return
	}
	for _, letter := range []byte("u/") {
		if child, ok := cf.trie.Child(backslash, letter); ok {
			cf.Recheck = append(cf.Recheck, cf.trie.Below(child)...)
		}
	}
}
