package regex

import (
	"cmp"
	"slices"
)

// An expr is a condition on all the rest of a string. Equal ones have the same key.
//
// Each is kept as an "or" of "and"s, whose members are sorted and distinct. A
// pattern has finitely many of those, so its automaton is finite. Only a product
// of whole patterns is not multiplied out, since it never gains a member.
type expr struct {
	op          exprOp
	simple      bool // it has no "and", no "not", and no assertion but a last $; so its lengths are exact
	counted     bool // a chain has a count that *, + and ? cannot write, or comes to a far one
	looksBehind bool // it has a lookbehind, so its state needs a history
	tracks      bool // it is a chain that ends in [here]
	lengths
	key   Key
	shape uint64 // a hash that leaves out the counts of chains
	chain        // of a then
	args  []*expr
}

// A chain asks for node to match and for rest to hold after it. A repeat's counts
// are here, since they change as it is used up.
type chain struct {
	node     *node
	min, max int32
	rest     *expr
}

// unit returns the key of a chain's node, without the counts if it is a repeat.
func (c chain) unit() Key {
	if c.node.kind != isRepeat {
		return c.node.key
	}
	part := c.node.parts[0].key
	return Key{^part.hi, part.lo}
}

type exprOp byte

const (
	constant exprOp = iota
	then
	and
	or
	not
	product // an "and" of whole patterns
)

var (
	never  = &expr{key: Key{lo: 1}, lengths: noMatch}
	always = &expr{key: Key{lo: 2}, lengths: anyLength, simple: true}
)

// What things count for in a pool's size, in bytes.
const exprBytes, argBytes, factorBytes = 160, 8, 64

func truth(b bool) *expr {
	if b {
		return always
	}
	return never
}

// startsWithRun reports whether e starts with a repeated class.
func (e *expr) startsWithRun() bool {
	return e.op == then && e.node.kind == isRepeat && e.node.parts[0].kind == isChar
}

// A builder makes the exprs of one pool.
type builder struct {
	exprs   map[Key]*expr
	factors map[factorKey]*expr // the derivatives of members of products
	relaxed map[*node]*node
	size    int64 // of all that the pool holds, in bytes and roughly
	left    int64 // of the budget, in bytes, for what is made and for the steps that are taken
}

func newBuilder() builder {
	return builder{exprs: map[Key]*expr{}, factors: map[factorKey]*expr{}, relaxed: map[*node]*node{}}
}

// add interns a new expr.
func (b *builder) add(e *expr) *expr {
	b.grow(exprBytes + argBytes*len(e.args))
	b.exprs[e.key] = e
	return e
}

// then returns "n, and then rest".
func (b *builder) then(n *node, rest *expr) *expr {
	switch {
	case n.kind == isSequence:
		return b.thenAll(n.parts, rest)
		// Any text up to the end asks for nothing. Seeing that makes all states after a match
		// of an unanchored pattern one, and lets MatchesAll tell.
	case n == anyText && (rest == always || rest.node == atEnd && rest.rest == always):
		return always
	}
	return b.chain(chain{n, n.min, n.max, rest})
}

func (b *builder) thenAll(parts []*node, rest *expr) *expr {
	for _, part := range slices.Backward(parts) {
		rest = b.then(part, rest)
		if rest == never {
			break
		}
	}
	return rest
}

// chain interns a chain. A repeat with no rounds left is just its rest.
func (b *builder) chain(c chain) *expr {
	n, own := c.node, c.node.lengths
	hasFar := n.hasFar
	if n.kind == isRepeat {
		if c.max == 0 {
			return c.rest
		}
		own, hasFar = n.parts[0].times(c.min, c.max), n.parts[0].hasFar
	}
	all := own.followedBy(c.rest.lengths)
	b.spend(2)
	if all == noMatch || b.overBudget() {
		return never
	}
	key := newKey(exprKey+uint64(then), c.min, c.max, c.unit(), c.rest.key)
	if e := b.exprs[key]; e != nil {
		return e
	}
	e := &expr{op: then, chain: c, key: key, lengths: all, shape: c.unit().hi + 3*c.rest.shape, simple: !n.asserts && c.rest.simple}
	e.looksBehind, e.tracks = n.looksBehind || c.rest.looksBehind, c.rest.tracks
	e.counted = c.rest.counted || hasFar || c.min > 1 || 1 < c.max && c.max < Unbounded
	if n.kind == isEnd && c.rest == always {
		e.simple, e.lengths = true, lengths{}
	}
	return b.add(e)
}

// members returns the operands of e if it is an op, and otherwise e itself.
func members(e *expr, op exprOp, into []*expr) []*expr {
	if e.op == op {
		return append(into, e.args...)
	}
	return append(into, e)
}

func (b *builder) or(args ...*expr) *expr {
	var room [16]*expr
	flat := room[:0]
	for _, e := range args {
		if e == always {
			return always
		}
		if e != never {
			flat = members(e, or, flat)
		}
	}
	b.spend(len(flat))
	if b.overBudget() {
		return never
	}
	slices.SortFunc(flat, compareExprs)
	return b.list(or, b.joinCounts(flat), never)
}

func (e *expr) equals(other *expr) bool { return e.key == other.key }

// compareExprs puts side by side the exprs that differ only in counts.
func compareExprs(x, y *expr) int {
	if x.shape != y.shape {
		return cmp.Compare(x.shape, y.shape)
	}
	return cmp.Or(cmp.Compare(x.minLength, y.minLength), cmp.Compare(x.maxLength, y.maxLength), x.key.Compare(y.key))
}

// and multiplies out x and y, to keep the form of an "or" of "and"s.
func (b *builder) and(x, y *expr) *expr {
	switch {
	case x == never || y == never || b.overBudget():
		return never
	case x == always || x.equals(y):
		return y
	case y == always:
		return x
	}
	var terms []*expr
	for _, p := range members(x, or, nil) {
		for _, q := range members(y, or, nil) {
			b.spend(2 + len(p.args) + len(q.args))
			if b.overBudget() {
				return never
			}
			terms = append(terms, b.list(and, members(q, and, members(p, and, nil)), always))
		}
	}
	return b.or(terms...)
}

func (b *builder) not(e *expr) *expr {
	switch e.op {
	case constant:
		return truth(e == never)
	case not:
		return e.args[0]
	}
	return b.intern(not, []*expr{e})
}

// list joins args, which it reorders, or returns none if there are none.
func (b *builder) list(op exprOp, args []*expr, none *expr) *expr {
	b.spend(len(args))
	slices.SortFunc(args, compareExprs)
	args = slices.CompactFunc(args, (*expr).equals)
	switch len(args) {
	case 0:
		return none
	case 1:
		return args[0]
	}
	return b.intern(op, args)
}

// intern returns the one expr for an op and its args, and does not keep the slice.
func (b *builder) intern(op exprOp, args []*expr) *expr {
	key := Key{lo: exprKey + uint64(op)}
	for _, arg := range args {
		key = key.with(arg.key)
	}
	if e := b.exprs[key]; e != nil {
		return e
	}
	// A "not" keeps any length, the only bounds that are sure for it.
	e := &expr{op: op, args: append([]*expr(nil), args...), key: key, shape: key.hi, lengths: anyLength}
	e.looksBehind = slices.ContainsFunc(args, func(arg *expr) bool { return arg.looksBehind })
	switch op {
	case and, product:
		for _, arg := range args {
			e.minLength = max(e.minLength, arg.minLength)
		}
	case or:
		e.lengths, e.simple = noMatch, true
		for _, arg := range args {
			e.lengths = e.lengths.or(arg.lengths)
			e.simple = e.simple && arg.simple
			e.counted = e.counted || arg.counted
		}
	}
	return b.add(e)
}

// overBudget reports that the limit is passed. What is built after that is wrong, and
// must be thrown away.
func (b *builder) overBudget() bool { return b.left < 0 }

// grow accounts for bytes that are kept.
func (b *builder) grow(bytes int) {
	b.size += int64(bytes)
	b.left -= int64(bytes)
}

// stepBytes is what a step of building counts for, so that one limit bounds time too.
const stepBytes = 6

// spend accounts for steps of work, which need not leave anything behind.
func (b *builder) spend(steps int) { b.left -= stepBytes * int64(steps) }

// pattern returns the condition that all the text is in p.
func (b *builder) pattern(p *Pattern) *expr {
	switch p.op {
	case tree:
		return b.then(p.root, b.then(atEnd, always))
	case complement:
		return b.not(b.pattern(p.args[0]))
	}
	args := make([]*expr, len(p.args))
	for i, arg := range p.args {
		args[i] = b.pattern(arg)
	}
	if p.op == intersection {
		return b.product(args)
	}
	return b.or(args...)
}

// product joins args, which it changes.
func (b *builder) product(args []*expr) *expr {
	const comparisonsPerStep = 16
	for _, e := range args {
		if e == never {
			return never
		}
		if e.op != not {
			continue
		}
		// Nothing meets both x and not x. Seeing that here spares a search of all their states.
		b.spend(len(args) / comparisonsPerStep)
		if b.overBudget() || slices.ContainsFunc(args, e.args[0].equals) {
			return never
		}
	}
	return b.list(product, slices.DeleteFunc(args, func(e *expr) bool { return e == always }), always)
}
