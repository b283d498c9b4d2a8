package earley

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/vocab"
)

// This file finds what tokens do within one call, whatever lies around it.
//
// A text that nests comes to a new set at every other step, but its threads stand where others
// stood before, in other calls. So the threads of a call are put in a hole instead: a call
// that returns nowhere, and only notes that a rule has ended. That makes a local set. Its
// outcome is the tokens that it takes, and its exits: the branches of the trie at which a rule
// ends, and that the callers may go on with. Outcomes serve every call, and are cached.

// A place is the branches of the trie that a local set is to go down.
type place struct {
	id       uint64
	branches []vocab.Branch
	first    machine.ByteSet // the bytes that lead to them
}

// An outcome is what a local set makes of a place.
type outcome struct {
	tokens    vocab.CachedSet
	crossings []vocab.Branch // where a submachine may start, so that they must be tried
	exits     []exit
}

// An exit is where a rule may end, after at least one byte.
type exit struct {
	ending
	place *place
}

type outcomeKey struct{ set, place uint64 }

type placeKey struct {
	trie     vocab.TrieID
	branches string
}

var (
	outcomes cache.Map[outcomeKey, outcome]
	places   cache.Map[placeKey, place] // so that equal ones share their outcomes
)

const branchBytes = 8

// hole returns the call that stands for any call of a rule's group. The table must be locked.
func (t *table) hole(rule int32) *call {
	group := t.rules[rule].group
	if t.holes[group] == nil {
		c := &call{id: ids.Add(1)}
		for _, id := range t.groups[group] {
			c.returns = append(c.returns, returnAddr{id, t.rules[id].end, outermost})
		}
		slices.SortFunc(c.returns, compareReturnAddrs)
		t.holes[group] = c
	}
	return t.holes[group]
}

// localSet returns that of some threads of one call.
func (t *table) localSet(m *machine.Meter, threads ...thread) (*set, int, error) {
	t.begin(m, nothing)
	defer t.end()
	hole := t.hole(t.ruleAt(threads[0].at))
	for _, th := range threads {
		th.call = hole
		t.kernel = append(t.kernel, th)
	}
	return t.internSet(t.kernel, false), len(threads), m.Err()
}

// localSetAt returns that of a rule which goes on at a return address.
func (t *table) localSetAt(m *machine.Meter, at pc, g *guard) (*set, int, error) {
	if s := t.locals[at].Load(); s != nil && g == nil {
		return s, 0, nil
	}
	t.begin(m, nothing)
	defer t.end()
	t.kernel = append(t.kernel, thread{at: at, call: t.hole(t.ruleAt(at)), guard: g})
	s, err := t.close()
	if g == nil {
		t.locals[at].Store(s)
	}
	return s, t.work, err
}

// placeOf interns a place.
func (g *gatherer) placeOf(branches []vocab.Branch) *place {
	key := make([]byte, 0, 4*len(branches))
	for _, branch := range branches {
		key = binary.LittleEndian.AppendUint32(key, uint32(branch.Node))
	}
	return g.internPlace(string(key), func() []vocab.Branch { return branches })
}

// wholeTrie returns the place at which all tokens start.
func (g *gatherer) wholeTrie() *place {
	return g.internPlace("", func() (branches []vocab.Branch) {
		first, labels := g.lexicon.All.Children(vocab.Root)
		for i := range labels {
			branches = append(branches, vocab.Branch{Node: first + vocab.Node(i), Depth: 1})
		}
		return branches
	})
}

func (g *gatherer) internPlace(name string, branches func() []vocab.Branch) *place {
	key := placeKey{g.lexicon.All.ID(), name}
	p := places.Get(key)
	if p == nil {
		p = &place{id: ids.Add(1), branches: branches()}
		for _, branch := range p.branches {
			p.first.Add(g.lexicon.All.Label(branch.Node))
		}
		places.Put(g.meter.Owner, key, p, len(name)+branchBytes*len(p.branches))
	}
	return p
}

// outcomeOf returns an outcome with its tokens. If s counts, relaxed returns its relaxed set or nil.
func (g *gatherer) outcomeOf(s *set, p *place, relaxed func() *set) (*outcome, vocab.Set) {
	key := outcomeKey{s.id, p.id}
	if o := outcomes.Get(key); o != nil {
		if tokens, ok := o.tokens.Load(); ok {
			return o, tokens
		}
	}
	w := walker{gatherer: g, Picker: g.lexicon.StringTable.NewPicker(), exits: map[ending][]vocab.Branch{}}
	defer w.Release()
	var tokens vocab.Set
	if loose := relaxed(); loose != nil {
		tokens = w.walkFromRelaxed(s, loose, p)
	} else {
		w.walkPlace(s, p)
		tokens = w.Set()
	}
	o := &outcome{tokens: tokens.Cache(g.meter.Owner), crossings: w.crossings}
	size := o.tokens.Size() + branchBytes*len(o.crossings)
	for _, end := range slices.SortedFunc(maps.Keys(w.exits), compareEndings) {
		branches := w.exits[end]
		slices.SortFunc(branches, compareBranches)
		branches = slices.Compact(branches)
		o.exits = append(o.exits, exit{end, g.placeOf(branches)})
		size += branchBytes * len(branches)
	}
	const branchesPerStep = 16
	if g.spend(outcomeCost + size/branchBytes/branchesPerStep) {
		outcomes.Put(g.meter.Owner, key, o, size)
	}
	return o, tokens
}

func compareEndings(a, b ending) int {
	return cmp.Or(int(a.rule-b.rule), cmp.Compare(a.guard.number(), b.guard.number()))
}

func compareBranches(a, b vocab.Branch) int { return int(a.Node - b.Node) }

// outcomeCost is the work of a walk, apart from the sets that it makes.
const outcomeCost = 32

func notRelaxed() *set { return nil }

// walkFromRelaxed is walkPlace for a set that agrees with a relaxed one on all but long tokens.
func (w *walker) walkFromRelaxed(s, relaxed *set, p *place) vocab.Set {
	o, tokens := w.outcomeOf(relaxed, p, notRelaxed)
	w.crossings = slices.Clone(o.crossings)
	for _, e := range o.exits {
		for _, branch := range e.place.branches {
			if !w.IsLong(branch.Node) {
				w.exits[e.ending] = append(w.exits[e.ending], branch)
			}
		}
	}
	w.OnlyLong = true
	w.walkPlace(s, p)
	return w.Tighten(tokens)
}
