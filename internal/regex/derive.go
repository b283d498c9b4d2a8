package regex

// This file computes derivatives. The derivative of a condition by a character
// is the condition that is left once the character has been read.
//
// For "node, then rest" there are two ways to read a character. The node takes
// it (consume), or the node matches nothing here (skip) and rest takes it. The
// second way is where assertions live: skipping ^ or \b is allowed or not,
// depending on the characters on both sides, and skipping a lookahead leaves
// that lookahead's own derivative as a further condition. The end of the text
// counts as one more character, which no node can take, so the derivative by it
// is always or never: whether the text matches.

const endOfText rune = -1

// A context is what assertions need to know of the text already read.
type context struct {
	last    lastChar
	history *history // nil unless a lookbehind is left to ask
}

type lastChar int32 // as wide as a rune, so that a factorKey is hashed in one piece

const (
	otherChar lastChar = iota
	wordChar
	noChar
)

// afterOther is the context of the states that ask nothing of it.
var afterOther context

// A deriver takes derivatives by one character, read in one context.
type deriver struct {
	*builder
	before  context
	char    rune
	probing bool // a tracker is asked whether it ends before the character; see lookbehind.go
}

// derive returns the derivative of e.
func (r deriver) derive(e *expr) *expr {
	r.spend(1)
	if r.overBudget() {
		return never
	}
	var room [8]*expr
	ways := room[:0]
	switch e.op {
	case constant:
		return truth(e == always || e == here && r.probing)
	case not:
		return r.not(r.derive(e.args[0]))
	case and:
		all := always
		for i := 0; i < len(e.args) && all != never; i++ {
			all = r.and(all, r.derive(e.args[i]))
		}
		return all
	case product:
		for _, arg := range e.args {
			derived := r.deriveFactor(arg)
			if derived == never {
				return never
			}
			ways = append(ways, derived)
		}
		return r.product(ways)
	case or:
		for _, arg := range e.args {
			ways = append(ways, r.derive(arg))
		}
		return r.or(ways...)
	}
	skipped := always
	// Any node of the chain may take the character, if all before it match nothing. The
	// variable skipped is the condition for that. A chain can be long, so this is a loop.
	for ; e.op == then && skipped != never; e = e.rest {
		if !r.probing || !e.tracks {
			ways = append(ways, r.and(skipped, r.consume(e.chain)))
		}
		skipped = r.and(skipped, r.skip(e.node, e.min))
	}
	if skipped != never {
		ways = append(ways, r.and(skipped, r.derive(e)))
	}
	return r.or(ways...)
}

type factorKey struct {
	expr Key
	char rune
	last lastChar
}

// deriveFactor remembers its results: a factor's state recurs in many products.
func (r deriver) deriveFactor(e *expr) *expr {
	key := factorKey{e.key, r.char, r.before.last}
	if e.looksBehind {
		key.expr = key.expr.with(r.before.history.key)
	}
	derived := r.factors[key]
	r.spend(1)
	if derived == nil {
		derived = r.derive(e)
		r.factors[key] = derived
		r.grow(factorBytes)
	}
	return derived
}

// consume returns what is left if the chain's node takes the character.
func (r deriver) consume(c chain) *expr {
	n := c.node
	r.spend(1)
	if r.overBudget() {
		return never
	}
	// A repeat is tested in its own case, once it is known to have rounds left.
	if n.kind != isRepeat && !r.mayStart(n) {
		return never
	}
	switch n.kind {
	case isChar:
		return c.rest
	case isVertex:
		return r.consumeVertex(n.vertex, c.rest)
	case isChoice:
		var ways []*expr
		for _, part := range n.parts {
			if way := r.consumeNode(part, c.rest); way != never {
				ways = append(ways, way)
			}
		}
		return r.or(ways...)
	case isSequence:
		ways, skipped := never, always
		for i := 0; i < len(n.parts) && skipped != never; i++ {
			rest := r.thenAll(n.parts[i+1:], c.rest)
			ways = r.or(ways, r.and(skipped, r.consumeNode(n.parts[i], rest)))
			skipped = r.and(skipped, r.skip(n.parts[i], n.parts[i].min))
		}
		return ways
	case isRepeat:
		part := n.parts[0]
		if c.max == 0 || !r.mayStart(part) {
			return never
		}
		// The character begins a round, so what follows that round has one fewer.
		if c.max != Unbounded {
			c.max--
		}
		c.min = max(c.min-1, 0)
		way := r.consumeNode(part, r.chain(c))
		// Rounds that are still required may be spent on matching nothing first.
		if c.min == 0 {
			return way
		}
		if skipped := r.skip(part, part.min); skipped != never {
			c.min = 0
			way = r.or(way, r.and(skipped, r.consumeNode(part, r.chain(c))))
		}
		return way
	}
	return never
}

func (r deriver) consumeNode(n *node, rest *expr) *expr {
	return r.consume(chain{n, n.min, n.max, rest})
}

// mayStart is a quick test that spares building the rest of a node in vain. It is false
// only if n cannot take the character, or if the budget is passed.
func (r deriver) mayStart(n *node) bool {
	switch n.kind {
	case isChar:
		return n.chars.has(r.char)
	case isSequence:
		if len(n.parts) == 0 {
			return false
		}
		if n.parts[0].minLength == 0 {
			return true // a later part may take the character
		}
		fallthrough
	case isRepeat:
		r.spend(1)
		if r.overBudget() {
			return false
		}
		return r.mayStart(n.parts[0])
	}
	return n.kind == isChoice || n.kind == isVertex // assertions take nothing
}

// skip returns what is left to check if n matches nothing before the character.
// For a repeat, required is how many rounds it must still make.
func (r deriver) skip(n *node, required int32) *expr {
	r.spend(1)
	switch {
	case r.overBudget():
		return never
	case n.kind == isRepeat && required == 0:
		return always
	case n.kind == isRepeat:
		return r.skip(n.parts[0], n.parts[0].min)
	case !n.asserts || n.minLength > 0:
		return truth(n.minLength == 0)
	}
	switch n.kind {
	case isVertex:
		return truth(n.vertex.accepts)
	case isStart:
		return truth(r.before.last == noChar)
	case isEnd:
		return truth(r.char == endOfText)
	case isBoundary, isNotBoundary:
		atBoundary := (r.before.last == wordChar) != wordChars.has(r.char)
		return truth(atBoundary == (n.kind == isBoundary))
	case isLookahead:
		return r.derive(r.then(n.parts[0], always))
	case isNegativeLookahead:
		return r.not(r.derive(r.then(n.parts[0], always)))
	case isLookbehind:
		return r.lookBehind(n.parts[0])
	case isNegativeLookbehind:
		return r.not(r.lookBehind(n.parts[0]))
	}
	// A choice matches nothing if any part does, and a sequence if all do.
	e := truth(n.kind != isChoice)
	for _, part := range n.parts {
		if n.kind == isChoice {
			e = r.or(e, r.skip(part, part.min))
		} else {
			e = r.and(e, r.skip(part, part.min))
		}
	}
	return e
}
