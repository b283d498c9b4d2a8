package schema

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file lays out an object disjunct as a table of its known keys, so that a machine
// allows a key only if some value can follow it. otherkeys.go does that for the rest.

// An Object is one alternative for an object. Its known keys are those that the
// schema names; all the rest are its other keys.
type Object struct {
	Names             // the known keys
	Members  []Member // in the order of Names
	Declared []int32  // the usable known keys, in the schema's order
	Usable   []uint64 // a bit for each known key
	Required []uint64 // likewise
	Others   []Text   // the other keys that can be used, and perhaps known ones
	Ordered  bool     // the schema itself asks for the known keys in their order, and before all others
	Inexact  bool     // Others may hold keys that no value fits

	NumRequired int32
	NumOthers   int32 // counted no further than Min needs
	Min, Max    int32
	Checks

	schema   *Schema
	disjunct disjunct
	hints    []*Conjunction
	patterns []*regex.State // of all rules, in order; nil if empty
	other    *Conjunction   // the value of other keys, if it is the same for all
	keyRules []*stringRule  // of which an other key meets one
	kinds    atomic.Pointer[[]KeyKind]
	mu       sync.RWMutex
	regions  map[string]*Conjunction // the value of other keys, by the patterns that they match
}

// A Member is what an object knows of one key.
type Member struct {
	Value *Conjunction // nil if the key cannot be used
	Rank  int32        // its index in Declared
}

func setBit(bits []uint64, i int32) { bits[i/64] |= 1 << (i % 64) }

// HasBit reports whether bit i is set.
func HasBit(bits []uint64, i int32) bool { return bits[i/64]&(1<<(i%64)) != 0 }

// object lays out a disjunct, or returns nil if it is empty.
func (s *Schema) object(d disjunct) *Object {
	lo, hi := objectBounds(d.objects)
	o := &Object{Min: int32(lo), Max: int32(hi), Checks: Checks{d.checks}, schema: s, disjunct: d}
	keys, keyRules := s.keysOf(d.objects)
	keys, o.Ordered = s.inOrder(keys, d.objects)
	s.spend(4 + len(keys))
	o.Names = s.newNames(keys)
	words := (len(o.Spelled) + 63) / 64
	bits := make([]uint64, 2*words)
	o.Usable, o.Required = bits[:words], bits[words:]
	o.Members = make([]Member, len(o.Spelled))
	o.Declared = make([]int32, 0, len(o.Spelled))
	for _, key := range keys {
		i, _ := o.findText(key)
		if HasBit(o.Usable, i) {
			// Several rules name the key, and the first gives it its rank.
			continue
		}
		value := s.valueOf(d.objects, key)
		if value != nil {
			o.Members[i] = Member{Value: value, Rank: int32(len(o.Declared))}
			o.Declared = append(o.Declared, i)
			setBit(o.Usable, i)
		}
	}
	var wanted []*node
	for _, r := range d.objects {
		for _, key := range r.required {
			i, _ := o.findText(key)
			if !HasBit(o.Usable, i) {
				return nil
			}
			if !HasBit(o.Required, i) {
				setBit(o.Required, i)
				o.NumRequired++
			}
		}
		if r.witness != nil {
			// The table cannot say "some member", so a witness that is left becomes a check.
			o.list = o.list.with(s.newNode(derivedObject(*r)))
			wanted = append(wanted, r.witness.value)
		}
	}
	s.findOthers(o, keyRules)
	o.hints = s.hints(o.other, wanted)
	tooFewKeys := int(o.NumOthers)+len(o.Declared) < lo
	if o.Min > o.Max || o.NumRequired > o.Max || tooFewKeys {
		return nil
	}
	return o
}

// keysOf lists the known keys in the schema's order, with repeats, and the rules
// of which each other key must satisfy one.
func (s *Schema) keysOf(rules []*objectRule) (keys []string, keyRules []*stringRule) {
	// The keys that the schema describes come before those that it only tests.
	for _, testOnly := range [2]bool{false, true} {
		for _, r := range rules {
			if r.testOnly == testOnly {
				keys = slices.Grow(keys, len(r.properties))
				for _, p := range r.properties {
					keys = append(keys, p.name)
				}
			}
		}
	}
	for _, r := range rules {
		for _, key := range r.required {
			if r.property(key) == nil {
				keys = append(keys, key)
			}
		}
	}
	names := appendNames(nil, rules)
	if names == nil {
		return keys, []*stringRule{nil} // the one rule that allows every string
	}
	for _, d := range s.disjuncts(s.conjunction(names...)) {
		if d.strings != nil && d.strings.finite {
			// The keys that propertyNames lists are as good as named.
			keys = append(keys, d.strings.values...)
		} else if d.kind == jsonvalue.String {
			keyRules = append(keyRules, d.strings)
		}
	}
	return keys, keyRules
}

// inOrder brings forward the keys to which a rule gives an order, and reports whether one does.
func (s *Schema) inOrder(keys []string, rules []*objectRule) (_ []string, isOrdered bool) {
	var listed []string
	for _, r := range rules {
		listed = append(listed, r.order...)
	}
	if listed == nil {
		return keys, false
	}
	s.spend(len(listed))
	isKnown := map[string]bool{}
	for _, key := range keys {
		isKnown[key] = true
	}
	return append(slices.DeleteFunc(listed, func(key string) bool { return !isKnown[key] }), keys...), true
}

// appendNames appends the rules' propertyNames.
func appendNames(nodes []*node, rules []*objectRule) []*node {
	for _, r := range rules {
		if r.names != nil {
			nodes = append(nodes, r.names)
		}
	}
	return nodes
}

// OtherValue returns the conjunction of an other key's value, or nil if it is empty or a limit is passed.
func (o *Object) OtherValue(m *machine.Meter, spelled []byte) *Conjunction {
	if o.other != nil || o.patterns == nil {
		return o.other
	}
	var buf [32]byte
	r := buf[:0] // a region, in a type that can be a map's key
	for _, start := range o.patterns {
		state := start
		for char := range jsonvalue.Chars(spelled) {
			if state == nil || state.MatchesAll() {
				break
			}
			state = state.Next(m, char)
		}
		r = append(r, byte(verdictOf(state != nil && state.Matches())))
	}
	if m.Err() != nil {
		return nil // An automaton may have refused a key that matches.
	}
	o.mu.RLock()
	value, ok := o.regions[string(r)]
	o.mu.RUnlock()
	if ok {
		return value
	}
	return o.buildRegion(m, string(r))
}

// Hints returns the conjunction of other keys' values, and parts of it that the checks look for.
func (o *Object) Hints() (value *Conjunction, hints []*Conjunction) { return o.other, o.hints }

// Uniform returns the conjunction of all other keys' values, or nil if it depends on the key.
func (o *Object) Uniform() *Conjunction { return o.other }

// buildRegion works out the value of the keys in a region, and keeps it if there is room.
func (o *Object) buildRegion(m *machine.Meter, r string) (value *Conjunction) {
	verdicts := make(region, len(r))
	for i := range verdicts {
		verdicts[i] = verdict(r[i])
	}
	err := o.schema.build(m, func() { value = o.schema.usable(verdicts.nodes(o.disjunct.objects, yes)...) })
	if err == nil {
		o.mu.Lock()
		defer o.mu.Unlock()
		if len(o.regions) < maxRegions {
			put(&o.regions, r, value)
		}
	}
	return value
}
