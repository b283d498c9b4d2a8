package jsonmachine

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/decimal"
)

// costs estimates how many bytes the shortest value of a conjunction has. The search for that
// has a cost of its own, which is called effort here, and which is bounded.
//
// A shortest value never holds a value of its own conjunction, so the search takes one that it
// meets again for infinite. That can leave an inner conjunction infinite that is not, so only
// finite costs are kept, and the others are tried again in another round. Each cost that is
// kept stands for a real value whose parts cost less, and so writing the cheapest choice at
// every point comes to an end.
type costs struct {
	mu        sync.Mutex
	known     map[*schema.Conjunction]int
	tried     map[*schema.Conjunction]bool // in this round
	depth     int
	estimator estimator // of the search under way
	room      int       // for the effort of the search under way
}

// infinite is the cost of what cannot be written. Two of them can be added without overflow.
const infinite = math.MaxInt32 / 2

// of returns the cost of a conjunction, and the effort to find it. Where that is more
// than there is room for, the cost is infinite.
func (c *costs) of(m *machine.Meter, t *schema.Conjunction, room int) (cost, effort int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.room = room
	c.estimator = estimator{m, c.search, c.pay}
	defer func() { c.estimator = estimator{} }()
	for {
		before := len(c.known)
		cost = c.search(t)
		c.tried = nil
		// Another round can only do better if this one has learned something.
		if cost < infinite || len(c.known) == before {
			return cost, room - c.room
		}
	}
}

// pay reports whether there was room for some effort.
func (c *costs) pay(effort int) bool {
	c.room = max(c.room-effort, -1)
	return c.room >= 0
}

func (c *costs) search(t *schema.Conjunction) int {
	if cost, ok := c.known[t]; ok {
		return cost
	}
	if c.tried[t] || c.depth > machine.MaxDepth || c.room < 0 {
		return infinite
	}
	if c.known == nil {
		c.known = map[*schema.Conjunction]int{}
	}
	if c.tried == nil {
		c.tried = map[*schema.Conjunction]bool{}
	}
	const conjunctionEffort = 32
	form := t.Form(c.estimator.meter)
	c.pay(conjunctionEffort + startsEffort(form))
	c.tried[t] = true
	c.depth++
	defer func() { c.depth-- }()
	cost := infinite
	for _, start := range c.estimator.starts(form, nil) {
		cost = min(cost, start.cost)
	}
	if c.room < 0 || c.estimator.meter.Err() != nil {
		return infinite // The search was cut short, so its result must not be kept.
	}
	if cost < infinite {
		c.known[t] = cost
	}
	return cost
}

// A move is a way to go on, with about what it costs to finish after it.
type move struct {
	text string
	cost int
	uses int32 // how many seen strings go this way, which breaks a tie
}

// add adds two costs, and stops at infinite.
func add(a, b int) int { return min(a+b, infinite) }

// startsEffort estimates the work of [estimator.starts], but for that on numbers.
func startsEffort(f *schema.Form) int {
	const containerEffort, namesPerStep, keysPerStep = 4, 32, 8
	effort := len(f.Numbers) + len(f.Texts) + containerEffort*len(f.Arrays)
	if f.Names != nil {
		effort += int(f.Names.Len()) / namesPerStep
	}
	for _, o := range f.Objects {
		effort += containerEffort + len(o.Declared)/keysPerStep
	}
	return effort
}

// An estimator works out the cost of a form or a container from those of its parts.
type estimator struct {
	meter *machine.Meter
	cost  func(*schema.Conjunction) int
	pay   func(effort int) bool
}

// starts lists the ways to start a value.
func (e estimator) starts(f *schema.Form, seen decimal.Taken) (moves []move) {
	if f == schema.Unbuilt {
		return nil
	}
	for _, word := range [...]string{"null", "true", "false"} {
		if f.First.Has(word[0]) {
			moves = append(moves, move{text: word, cost: len(word)})
		}
	}
	for _, number := range f.Numbers {
		if !e.pay(0) {
			return nil
		}
		if text := number.ShortestWithin(nil, seen, e.pay); text != "" {
			moves = append(moves, move{text: text, cost: len(text)})
		}
	}
	if f.Names != nil {
		shortest := infinite
		for _, name := range f.Names.Spelled {
			shortest = min(shortest, len(name))
		}
		moves = append(moves, move{text: `"`, cost: 1 + shortest})
	}
	for _, text := range f.Texts {
		moves = append(moves, move{text: `"`, cost: add(len(`""`), e.textCost(text))})
	}
	for _, a := range f.Arrays {
		moves = append(moves, move{text: "[", cost: add(1, e.arrayCost(a, 0, 0))})
	}
	for _, o := range f.Objects {
		moves = append(moves, move{text: "{", cost: add(1, e.objectCost(o, 0, func(int32) bool { return true }))})
	}
	return moves
}

// textCost is about the fewest characters that finish a text.
func (e estimator) textCost(t schema.Text) int { return min(t.Distance(e.meter), infinite) }

// times multiplies a cost, and stops at infinite.
func times(cost int, count int32) int { return int(min(int64(cost)*int64(count), infinite)) }

// arrayCost is that of the items still needed, and of the bracket.
func (e estimator) arrayCost(a *schema.Array, items, matches int32) int {
	const maxCounted = 1000 // enough to tell that this is a dear way
	total := 1
	for n := 0; !a.Ends(items, matches) && total < infinite && n < maxCounted; n++ {
		// An item that counts for "contains" is the surer way to an end.
		moves := a.Moves(items, matches)
		uncounted, counted := moves[0], moves[1]
		next := counted
		if counted.Item == nil || uncounted.Item != nil && a.HasEnough(matches) {
			next = uncounted
		}
		count := max(a.Alike(items, matches), 1)
		total = add(total, times(add(len(","), e.cost(next.Item)), count))
		items += count
		matches = next.Matches
	}
	return total
}

// objectCost is that of the members still needed, and of the brace.
func (e estimator) objectCost(o *schema.Object, count int32, isOpen func(key int32) bool) int {
	total := 1
	for _, key := range o.Declared {
		if schema.HasBit(o.Required, key) && isOpen(key) {
			total = add(total, e.memberCost(o, key))
			count++
		}
	}
	if count >= o.Min {
		return total
	}
	// More members are needed. The cheapest will do, but a key can be given only once.
	type offer struct {
		cost  int
		count int32
	}
	var offers []offer
	for _, key := range o.Declared {
		if !schema.HasBit(o.Required, key) && isOpen(key) {
			offers = append(offers, offer{e.memberCost(o, key), 1})
		}
	}
	if o.Others != nil {
		for _, kind := range o.KeyKinds(e.meter) {
			offers = append(offers, offer{add(e.textCost(kind.Keys), e.otherCost(kind.Value)), kind.Count})
		}
	}
	e.pay(len(offers))
	slices.SortFunc(offers, func(a, b offer) int { return cmp.Compare(a.cost, b.cost) })
	for _, offer := range offers {
		taken := min(offer.count, o.Min-count)
		total = add(total, times(offer.cost, taken))
		count += taken
	}
	if count < o.Min {
		return infinite
	}
	return total
}

func (e estimator) memberCost(o *schema.Object, key int32) int {
	return add(len(`,":`)+len(o.Spelled[key]), e.cost(o.Members[key].Value))
}

// otherCost is that of a member with an other key, without the key's characters.
func (e estimator) otherCost(value *schema.Conjunction) int { return add(len(`,"":`), e.cost(value)) }
