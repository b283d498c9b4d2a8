package regex

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// An expr is a condition on all the rest of a string. Equal ones are one pointer.
//
// Each is kept as an "or" of "and"s, whose members are sorted and distinct. A
// pattern has finitely many of those, so its automaton is finite. Only a product
// of whole patterns is not multiplied out, since it never gains a member.
type expr struct {
	op        exprOp
	id        int32
	minLength int32 // no string that meets it is shorter
	chain           // of a then
	args      []*expr
}

// A chain asks for node to match and for rest to hold after it. A repeat's counts
// are here, since they change as it is used up.
type chain struct {
	node     *node
	min, max int32
	rest     *expr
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
	never  = &expr{id: 0, minLength: Unbounded}
	always = &expr{id: 1}
	atEnd  = &node{kind: isEnd}
)

// What things count for in an automaton's size, in bytes.
const exprBytes, argBytes, factorBytes = 160, 12, 32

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

// A builder makes the exprs of one automaton.
type builder struct {
	chains  map[chain]*expr
	lists   map[string]*expr
	factors map[factorKey]*expr // the derivatives of members of products
	key     []byte
	size    int64 // in bytes, roughly, with the steps that were taken
	maxSize int64 // what the budget leaves for size
}

// add numbers a new expr and accounts for it. The caller puts it in one of the maps.
func (b *builder) add(e *expr) *expr {
	const constants = 2 // never and always have the first ids
	e.id = int32(len(b.chains) + len(b.lists) + constants)
	b.size += exprBytes + argBytes*int64(len(e.args))
	return e
}

// then returns "n, and then rest".
func (b *builder) then(n *node, rest *expr) *expr {
	switch {
	case n.kind == isSequence:
		return b.thenAll(n.parts, rest)
		// Any text up to the end asks for nothing. Seeing that makes all states after a match
		// of an unanchored pattern one, and lets MatchesAll tell.
	case n == anyText && (rest == always || rest.node == atEnd):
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
	minLength := int64(c.node.minLength)
	if c.node.kind == isRepeat {
		if c.max == 0 {
			return c.rest
		}
		minLength = int64(c.min) * int64(c.node.parts[0].minLength)
	}
	if c.rest == never {
		return never
	}
	b.spend(2)
	if b.overBudget() {
		return never
	}
	e := b.chains[c]
	if e == nil {
		e = b.add(&expr{op: then, chain: c, minLength: clamp(minLength + int64(c.rest.minLength))})
		b.chains[c] = e
	}
	return e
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
	return b.list(or, b.joinCounts(flat), never)
}

// joinCounts makes one of the alternatives that differ only in a repeat's counts,
// where those meet: x{0,3} or x{2,5} is x{0,5}. A counted repeat that can start at
// many places would otherwise have a state for each subset of them.
func (b *builder) joinCounts(choices []*expr) []*expr {
	const mostCompared, comparisonsPerStep = 64, 8
	kept := choices[:0]
	for _, e := range choices {
		i := -1
		if e.op == then && e.node.kind == isRepeat && len(kept) <= mostCompared {
			b.spend(len(kept) / comparisonsPerStep)
			// Counts meet if they overlap or are adjacent. Adding 1 to Unbounded would overflow,
			// so it is taken from the other side.
			i = slices.IndexFunc(kept, func(k *expr) bool {
				return k.node == e.node && k.rest == e.rest && k.min-1 <= e.max && e.min-1 <= k.max
			})
		}
		if i < 0 {
			kept = append(kept, e)
		} else {
			kept[i] = b.chain(chain{e.node, min(e.min, kept[i].min), max(e.max, kept[i].max), e.rest})
		}
	}
	return kept
}

// and multiplies out x and y, to keep the form of an "or" of "and"s.
func (b *builder) and(x, y *expr) *expr {
	switch {
	case x == never || y == never || b.overBudget():
		return never
	case x == always || x == y:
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
	slices.SortFunc(args, func(x, y *expr) int { return cmp.Compare(x.id, y.id) })
	args = slices.Compact(args)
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
	b.key = append(b.key[:0], byte(op))
	for _, arg := range args {
		b.key = binary.LittleEndian.AppendUint32(b.key, uint32(arg.id))
	}
	if e := b.lists[string(b.key)]; e != nil {
		return e
	}
	e := b.add(&expr{op: op, args: append([]*expr(nil), args...)})
	byLength := func(x, y *expr) int { return cmp.Compare(x.minLength, y.minLength) }
	// A "not" keeps a minLength of 0, the only bound that is sure for it.
	switch op {
	case and, product:
		e.minLength = slices.MaxFunc(args, byLength).minLength
	case or:
		e.minLength = slices.MinFunc(args, byLength).minLength
	}
	b.lists[string(b.key)] = e
	return e
}

// overBudget reports that the limit is passed. What is built after that is wrong, and
// must be thrown away.
func (b *builder) overBudget() bool { return b.size > b.maxSize }

// stepBytes is what a step of building counts for, so that one limit bounds time too.
const stepBytes = 4

// spend accounts for steps of work, which need not leave anything behind.
func (b *builder) spend(steps int) { b.size += stepBytes * int64(steps) }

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
		if b.overBudget() || slices.Contains(args, e.args[0]) {
			return never
		}
	}
	return b.list(product, slices.DeleteFunc(args, func(e *expr) bool { return e == always }), always)
}
