package earley

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/vocab"
)

// This file runs a local set down the trie of all tokens.

// A walker picks the tokens that a local set takes, and finds where others may leave it. Where
// one of its patterns can read any run of some characters, it takes the subtrees that have no
// others at once.
type walker struct {
	*gatherer
	*vocab.Picker
	path      []byte // that leads to the node, as far as this walk has come along it
	crossings []vocab.Branch
	exits     map[ending][]vocab.Branch // by the rule that has ended before them
}

// noExit is a depth that no token has.
const noExit = -1

// walkPlace goes down each branch of a place.
func (w *walker) walkPlace(s *set, p *place) {
	for _, branch := range p.branches {
		if b := w.Label(branch.Node); s.mayRead.Has(b) && !w.Skips(branch.Node) {
			w.path = slices.Grow(w.path[:0], int(branch.Depth))[:branch.Depth-1]
			w.enter(branch.Node, b, s, w.coverAt(branch.Node, s), noExit)
		}
	}
}

// coverAt returns the cover of s, or nil if it is not worth finding for the tokens below n.
func (w *walker) coverAt(n vocab.Node, s *set) *vocab.Cover {
	const worthFinding = 32 // fewer tokens are quicker to walk than a cover is to find
	cover := s.cover.Load()
	if cover == nil && len(w.Below(n)) >= worthFinding {
		cover = w.coverOf(w.meter, s)
	}
	return cover
}

// enter picks the tokens from n down that s takes, where s is the set before the byte b that
// leads to n. The first exit on the way here was at the depth firstExit.
//
// It returns the greatest depth at which an exit may help a token that s refuses.
func (w *walker) enter(n vocab.Node, b byte, s *set, cover *vocab.Cover, firstExit int) (helpsUpTo int) {
	depth := len(w.path)
	switch {
	case cover != nil && w.Covers(cover, n):
		w.PickBelow(n)
	case depth > 0 && len(s.entries) > 0 && s.startsSubmachine(b):
		// Sets cannot follow a submachine, so Fill tries this branch with the whole state.
		// One that starts at a token's first byte is left to the submachine's own mask.
		w.crossings = append(w.crossings, vocab.Branch{Node: n, Depth: int32(depth + 1)})
	case !s.first.Has(b):
		return w.lastStart(b, firstExit)
	default:
		// Every thread can be finished, so taking a token's last byte is enough, and the
		// next set is needed only for longer tokens.
		w.Pick(n)
		if w.IsLeaf(n) {
			break
		}
		if next := w.next(s, b); next != nil {
			w.path = append(w.path, b)
			helpsUpTo = w.walk(n, next, firstExit)
			w.path = w.path[:depth]
			return helpsUpTo
		}
	}
	return noExit
}

// walk enters the children of n, where s is the set after the key of n.
func (w *walker) walk(n vocab.Node, s *set, firstExit int) (helpsUpTo int) {
	depth := len(w.path)
	if firstExit == noExit && len(s.exits) > 0 {
		firstExit = depth
	}
	helpsUpTo = noExit
	cover := w.coverAt(n, s)
	first, labels := w.Children(n)
	for i, b := range labels {
		child := first + vocab.Node(i)
		if firstExit == noExit && !s.mayRead.Has(b) || w.Skips(child) {
			continue
		}
		helps := w.enter(child, b, s, cover, firstExit)
		if helps >= depth {
			for _, end := range s.exits {
				var barred bool
				if end.guard, barred = end.guard.across(b); !barred {
					w.exits[end] = append(w.exits[end], vocab.Branch{Node: child, Depth: int32(depth + 1)})
				}
			}
		}
		helpsUpTo = max(helpsUpTo, helps)
	}
	return helpsUpTo
}

// lastStart returns the greatest depth, from that of the first exit on, at which a terminal can
// start that goes on to read b after the path. An exit beyond that cannot help. So where only
// strings have accents, a name may end after "ca" or "caf", but that does nothing for "café".
func (w *walker) lastStart(b byte, firstExit int) int {
	if firstExit == noExit {
		return noExit
	}
	starts := &w.startsBefore()[b]
	if starts.Has(b) {
		return len(w.path)
	}
	for depth := len(w.path) - 1; depth >= firstExit; depth-- {
		if starts.Has(w.path[depth]) {
			return depth
		}
	}
	return noExit
}

// findStartsBefore returns, for each byte, the first bytes of the terminals that may read it.
func (p *program) findStartsBefore() *[256]machine.ByteSet {
	starts := new([256]machine.ByteSet)
	add := func(first, all *machine.ByteSet) {
		for b := range all.All {
			starts[b].Union(first)
		}
	}
	for _, in := range p.code {
		if in.op == opByte {
			starts[in.arg].Add(byte(in.arg))
		}
	}
	for _, pattern := range p.patterns {
		var m machine.Meter
		first := pattern.start.First(&m)
		if m.Err() != nil {
			first = &machine.AllBytes
		}
		add(first, new(pattern.source.Bytes()))
	}
	for _, sub := range p.submachines {
		add(sub.first(), &machine.AllBytes)
	}
	return starts
}

// next returns the set after b. Once a limit is passed it builds no more, and may return nil.
func (w *walker) next(s *set, b byte) *set {
	if next := s.successor(b).Load(); next != nil || w.err != nil {
		return next
	}
	return w.pay(w.table.step(w.meter, s, b))
}

// coverOf finds the widest run of a set's patterns, and keeps it in the set.
func (p *program) coverOf(m *machine.Meter, s *set) *vocab.Cover {
	best := new(vocab.Cover)
	for _, th := range s.threads {
		// A run is of whole characters, and a pattern of just one has none worth finding.
		if th.state != nil && th.char == 0 && p.patterns[p.code[th.at].arg].source.Size() != 1 {
			if cover := vocab.CoverOf(th.state.Run(m)); cover.Worth() > best.Worth() {
				*best = cover
			}
		}
	}
	if m.Err() == nil {
		s.cover.Store(best)
	}
	return best
}
