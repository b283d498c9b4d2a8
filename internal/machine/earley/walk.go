package earley

import (
	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/vocab"
)

// This file finds a set's own part of a mask, by running the set down the trie of all
// tokens. The result depends only on the set and the vocabulary, and so is cached.

// setTokens are the tokens whose first byte a set's own threads read.
type setTokens struct {
	allowed   vocab.Set
	crossings []vocab.Branch // where a submachine may start within them, so that they must be tried
}

type tokensKey struct {
	lexicon vocab.TrieID
	set     uint64
}

var tokensOfSets = cache.New[tokensKey, *setTokens]()

func (m *Machine) tokensOf(s *set, l *vocab.Lexicon) (*setTokens, error) {
	key := tokensKey{l.All.ID(), s.id}
	if found, ok := tokensOfSets.Get(key); ok {
		return found, nil
	}
	w := walker{Machine: m, Picker: l.StringTable.NewPicker(), workLeft: m.budget.Work}
	defer w.Release()
	w.walk(vocab.Root, 0, s)
	if w.err != nil {
		return nil, w.err
	}
	found := &setTokens{w.Set(), w.crossings}
	const branchBytes = 8
	tokensOfSets.Put(key, found, found.allowed.OwnSize()+branchBytes*len(found.crossings))
	return found, nil
}

// A walker runs a set down the trie of all tokens. Where one of its patterns can read
// any run of some characters, it takes the subtrees that have no others at once.
type walker struct {
	*Machine
	*vocab.Picker
	crossings []vocab.Branch
	workLeft  int
	err       error
}

// walk picks the tokens below n that s takes, where s is the set after the key of n.
func (w *walker) walk(n vocab.Node, depth int32, s *set) {
	const worthFinding = 32 // fewer tokens are quicker to walk than a cover is to find
	cover := s.cover.Load()
	if cover == nil && len(w.Below(n)) >= worthFinding {
		cover = w.coverOf(s)
	}
	first, labels := w.Children(n)
	for i, b := range labels {
		child := first + vocab.Node(i)
		switch {
		case cover != nil && w.Covers(cover, child):
			w.PickBelow(child)
		case depth > 0 && len(s.entries) > 0 && s.startsSubmachine(b):
			// Sets cannot follow a submachine, so Fill tries this branch with the whole state.
			// One that starts at a token's first byte is left to the submachine's own mask.
			w.crossings = append(w.crossings, vocab.Branch{Node: child, Depth: depth + 1})
		case s.first.Has(b):
			// Every thread can be finished, so taking a token's last byte is enough, and the
			// next set is needed only for longer tokens.
			w.Pick(child)
			if !w.IsLeaf(child) {
				if next := w.next(s, b); next != nil {
					w.walk(child, depth+1, next)
				}
			}
		}
	}
}

// next returns the set after b. Once a limit is passed it builds no more, and may return nil.
func (w *walker) next(s *set, b byte) *set {
	if next := s.successor(b).Load(); next != nil || w.err != nil {
		return next
	}
	next, work, err := w.table.step(s, b)
	w.workLeft -= work
	if w.workLeft < 0 {
		err = w.tooSlow()
	}
	w.err = err
	return next
}

// coverOf finds the widest run of a set's patterns, and keeps it in the set.
func (p *program) coverOf(s *set) *vocab.Cover {
	best := new(vocab.Cover)
	for _, th := range s.threads {
		// A run is of whole characters, and a pattern of just one has none worth finding.
		if th.state != nil && th.char == 0 && p.patterns[p.code[th.at].arg].multiChar {
			if cover := vocab.CoverOf(th.state.Run()); cover.Worth() > best.Worth() {
				*best = cover
			}
		}
	}
	s.cover.Store(best)
	return best
}
