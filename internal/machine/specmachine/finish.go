package specmachine

import (
	"math"

	"github.com/flangeway/flangeway/internal/machine"
)

// Finish implements [machine.State].
func (s *state) Finish(w *machine.Writer) bool {
	switch s.phase {
	case inHead:
		return w.Try(s.m.heads.cheapest(s.node, func(int32) bool { return true }, func(op int32) int { return s.m.ops[op].shortest }))
	case inKey:
		return w.Try(s.cheapestKey(s.node))
	case inNumber:
		switch allowed := s.param().Numbers; {
		case s.number.ends(allowed):
		case allowed == nil:
			return w.Try("0")
		default:
			return w.Try(allowed.Shortest(s.number.text[:s.number.length], nil))
		}
	}
	return w.Try("}") || w.Try(s.cheapestKey(0))
}

// cheapestKey prefers a parameter that has to be given anyway.
func (s *state) cheapestKey(from int32) string {
	o := &s.m.ops[s.op]
	return o.keys.cheapest(from, s.live, func(param int32) int {
		if o.params[param].isNeeded() {
			return 0
		}
		return math.MaxInt16
	})
}

// cheapest returns the way from a node to a leaf whose length and cost are least.
func (t trie) cheapest(at int32, live func(int32) bool, cost func(value int32) int) (best string) {
	least := math.MaxInt
	t.each(at, nil, live, func(rest []byte, value int32) {
		if total := len(rest) + cost(value); total < least {
			best, least = string(rest), total
		}
	})
	return best
}

// shortestParams returns about how many bytes the needed parameters take.
func shortestParams(params []Param) (total int) {
	groups := map[string]int{}
	for _, p := range params {
		size := len(`,"":0`) + len(p.Name)
		if least, ok := groups[p.Group]; p.Group != "" && (!ok || size < least) {
			groups[p.Group], total = size, total+size-least
		} else if p.Required {
			total += size
		}
	}
	return total
}
