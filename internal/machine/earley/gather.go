package earley

import (
	"cmp"
	"slices"
	"sync"

	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/vocab"
)

// This file finds a set's own part of a mask: the tokens whose first byte its threads read. It
// takes the outcome of each call's threads, and follows the exits to the callers until no
// branch is left. The result depends only on the set and the vocabulary, and so is cached.

type setTokens struct {
	allowed   vocab.CachedSet
	crossings []vocab.Branch
}

type tokensKey struct {
	lexicon vocab.TrieID
	set     uint64
}

var tokensOfSets cache.Map[tokensKey, setTokens]

// addTokensOf adds the tokens that s takes, and returns the crossings that must be tried too.
func (m *Machine) addTokensOf(s *set, l *vocab.Lexicon, tokens *vocab.Tokens) (crossings []vocab.Branch, err error) {
	if s.isCounted {
		return m.gather(s, l, tokens) // Texts seldom come to such a set twice.
	}
	key := tokensKey{l.All.ID(), s.id}
	if known := tokensOfSets.Get(key); known != nil {
		if allowed, ok := known.allowed.Load(); ok {
			tokens.Add(allowed)
			return known.crossings, nil
		}
	}
	allowed := tokens.Apart(func(own *vocab.Tokens) { crossings, err = m.gather(s, l, own) })
	if err != nil {
		return nil, err
	}
	found := &setTokens{allowed.Cache(tokens.Meter.Owner), crossings}
	tokensOfSets.Put(tokens.Meter.Owner, key, found, found.allowed.Size()+branchBytes*len(crossings))
	tokens.Add(allowed)
	return crossings, nil
}

// A gatherer puts the outcomes for one set together.
type gatherer struct {
	*Machine
	lexicon   *vocab.Lexicon
	meter     *machine.Meter
	tokens    *vocab.Tokens
	crossings []vocab.Branch
	workLeft  int
	err       error

	threads []thread
	open    []arrival
	seen    map[arrivalKey]bool
	added   map[*outcome]bool
}

// An arrival is some branches that come to a return address.
type arrival struct {
	position
	guard *guard
	place *place
}

type arrivalKey struct{ at, call, guard, place uint64 }

var gatherers = sync.Pool{New: func() any { return &gatherer{seen: map[arrivalKey]bool{}, added: map[*outcome]bool{}} }}

func (m *Machine) gather(s *set, l *vocab.Lexicon, tokens *vocab.Tokens) (crossings []vocab.Branch, err error) {
	g := gatherers.Get().(*gatherer)
	defer g.release()
	const firstTryOneIn = 8
	g.Machine, g.lexicon, g.meter, g.tokens, g.workLeft = m, l, tokens.Meter, tokens, m.budget.Work/firstTryOneIn
	g.start(s)
	for len(g.open) > 0 && g.spend(1) {
		a := g.open[len(g.open)-1]
		g.open = g.open[:len(g.open)-1]
		g.arrive(a)
	}
	if g.err != nil {
		// In an ambiguous grammar many calls read the same tokens, which is less work all at once.
		// A set that has no hole is its own local set.
		g.err, g.workLeft = nil, m.budget.Work
		g.send(s, outermost, g.wholeTrie(), notRelaxed)
	}
	slices.SortFunc(g.crossings, compareBranches)
	return slices.Compact(g.crossings), cmp.Or(g.meter.Err(), g.err)
}

func (g *gatherer) release() {
	const mostKept = 1 << 10 // a larger map is slow to clear
	if len(g.seen) > mostKept || cap(g.threads) > mostKept {
		return
	}
	clear(g.seen)
	clear(g.added)
	clear(g.threads[:cap(g.threads)])
	clear(g.open[:cap(g.open)])
	*g = gatherer{threads: g.threads[:0], open: g.open[:0], seen: g.seen, added: g.added}
	gatherers.Put(g)
}

// spend reports whether no limit is passed after some more work.
func (g *gatherer) spend(work int) bool {
	g.workLeft -= work
	if g.workLeft < 0 && g.err == nil {
		g.err = g.tooSlow()
	}
	return g.err == nil && g.meter.Err() == nil
}

// pay accounts for a set that the table was asked for. It returns nil if a limit is passed.
func (g *gatherer) pay(s *set, work int, err error) *set {
	g.err = cmp.Or(g.err, err)
	if !g.spend(work) {
		return nil
	}
	return s
}

// start sends all tokens to the threads of s, a call at a time. A pattern that counts goes by
// itself, an alternative at a time, since together they would seldom make the same local set.
func (g *gatherer) start(s *set) {
	all := g.wholeTrie()
	for _, th := range s.threads {
		if !th.isCounted() {
			g.threads = append(g.threads, th)
			continue
		}
		parts := slices.Values([]*regex.State{th.state})
		if g.patternAt(th.at).word == nil { // A guard depends on the whole state.
			parts = th.state.Split(g.meter)
		}
		for th.state = range parts {
			g.send(g.pay(g.table.localSet(g.meter, th)), th.call, all, func() *set { return g.relaxedSet(th) })
		}
	}
	slices.SortFunc(g.threads, func(a, b thread) int { return cmp.Compare(a.call.id, b.call.id) })
	for rest := g.threads; len(rest) > 0 && g.err == nil; {
		c, n := rest[0].call, 1
		for n < len(rest) && rest[n].call == c {
			n++
		}
		g.send(g.pay(g.table.localSet(g.meter, rest[:n]...)), c, all, notRelaxed)
		rest = rest[n:]
	}
}

// relaxedSet returns the local set of a thread's relaxed state, or nil if it has none.
func (g *gatherer) relaxedSet(th thread) *set {
	exact := th.state
	if th.state = exact.Relaxed(g.meter); th.state == exact {
		return nil
	}
	return g.pay(g.table.localSet(g.meter, th))
}

// arrive goes on with a caller's rule.
func (g *gatherer) arrive(a arrival) {
	s := g.pay(g.table.localSetAt(g.meter, a.at, a.guard))
	if s == nil {
		return
	}
	// Where the rule can end at once, its callers get all the branches too.
	for _, end := range s.exits {
		g.leave(end, a.call, a.place)
	}
	g.send(s, a.call, a.place, notRelaxed)
}

// send adds what a local set, which may be nil, makes of a place within a call.
func (g *gatherer) send(s *set, c *call, p *place, relaxed func() *set) {
	if s == nil || !s.mayRead.Meets(&p.first) {
		return
	}
	o, tokens := g.outcomeOf(s, p, relaxed)
	if !g.added[o] {
		g.added[o] = true
		g.tokens.Add(tokens)
		g.crossings = append(g.crossings, o.crossings...)
	}
	for _, e := range o.exits {
		g.leave(e.ending, c, e.place)
	}
}

// leave passes a place on to where a call's rule returns to. The returns within its group were
// a part of the local set.
func (g *gatherer) leave(end ending, c *call, p *place) {
	g.spend(len(c.returns) / scansPerStep)
	for _, e := range c.returns {
		if e.rule != end.rule || e.at == acceptPC {
			continue
		}
		g.spend(returnAddrCost)
		if key := (arrivalKey{uint64(e.at), e.call.id, end.guard.number(), p.id}); !g.seen[key] {
			g.seen[key] = true
			g.open = append(g.open, arrival{position{e.at, e.call}, end.guard, p})
		}
	}
}
