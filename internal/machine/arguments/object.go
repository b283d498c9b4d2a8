package arguments

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"sort"
	"strings"

	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
)

// A member is a key with its value, or any of some keys that the schema does not name.
type member struct {
	expr     rules.Expr
	required bool
}

// An object is its members, and what bounds their number beyond the required ones.
type object struct {
	once        []member // in the declared order
	repeatable  []member
	least, most int32 // 0 and [schema.Unbounded] where they need no counting
}

// mostTracked is how many keys can come in any order, and still only once. Each set of them takes a rule.
const mostTracked = 10

func (w *writer) objects(form *schema.Form) (choice rules.Choice) {
	for _, o := range form.Objects {
		w.refuseChecks(o.Checks)
		choice = append(choice, w.later(func() rules.Expr {
			if w.orders(o) {
				return container(w, w.nesting().Object, w.object(o).inOrder)
			}
			return container(w, w.nesting().Object, w.object(o).inAnyOrder)
		}))
	}
	return choice
}

func (w *writer) orders(o *schema.Object) bool {
	return w.json.Options().Orders(o) || w.ManyKeys != 0 && o.NumRequired > mostTracked
}

func (w *writer) object(o *schema.Object) *object {
	obj, ordered := &object{most: schema.Unbounded}, w.orders(o)
	keys := slices.Clone(o.Declared)
	if ordered && !w.json.Options().Orders(o) && w.ManyKeys == Sorted {
		sort.SliceStable(keys, func(i, j int) bool { return strings.ToLower(o.Key(keys[i])) < strings.ToLower(o.Key(keys[j])) })
	}
	tracked := w.Tracked
	if o.Min > o.NumRequired+1 {
		tracked = mostTracked // its keys must be counted
	}
	for _, i := range keys {
		m := member{w.knownMember(o.Key(i), o.Members[i].Value), schema.HasBit(o.Required, i)}
		if ordered || m.required || len(o.Declared) <= tracked {
			obj.once = append(obj.once, m)
		} else {
			obj.repeatable = append(obj.repeatable, m)
		}
	}
	if !w.EndsWithKey {
		obj.repeatable = append(obj.repeatable, w.otherMembers(o)...)
	}
	if !ordered && len(obj.once) > mostTracked {
		w.refuse(fmt.Sprintf("more than %d required keys in any order, in an object that is not spelled as JSON", mostTracked))
	}
	if o.Min > o.NumRequired {
		obj.least = o.Min
	}
	if len(obj.repeatable) > 0 && o.Min > o.NumRequired+1 {
		w.refuse("minProperties where a key could be given twice, in an object that is not spelled as JSON")
	}
	if len(obj.repeatable) > 0 || int(o.Max) < len(obj.once) {
		obj.most = o.Max
	}
	return obj
}

// progress is how far an object has come.
type progress struct {
	passed int    // of the keys in order, how many were given or left out
	given  uint16 // of the keys in any order, a bit for each
	count  int32  // of all keys, as far as it matters
}

func (o *object) inOrder(at progress) (moves []move[progress], ends bool) {
	if at.passed == len(o.once) {
		return o.repeats(at), at.count >= o.least
	}
	next := o.once[at.passed]
	at.passed++
	if !next.required {
		moves = append(moves, move[progress]{to: at})
	}
	return o.add(moves, next, at), false
}

func (o *object) inAnyOrder(at progress) (moves []move[progress], ends bool) {
	moves, ends = o.repeats(at), at.count >= o.least
	for left := ^at.given & (1<<len(o.once) - 1); left != 0; left &= left - 1 {
		i, to := bits.TrailingZeros16(left), at
		to.given |= 1 << i
		moves, ends = o.add(moves, o.once[i], to), ends && !o.once[i].required
	}
	return moves, ends
}

func (o *object) repeats(at progress) (moves []move[progress]) {
	for _, m := range o.repeatable {
		moves = o.add(moves, m, at)
	}
	return moves
}

// add counts a member and appends its move, unless the object is full.
func (o *object) add(moves []move[progress], m member, to progress) []move[progress] {
	if to.count == o.most {
		return moves
	}
	if to.count < o.least || o.most != schema.Unbounded {
		to.count++
	}
	return append(moves, move[progress]{m.expr, to})
}

func (w *writer) knownMember(key string, value *schema.Conjunction) rules.Expr {
	key = w.escape(key)
	end := w.markup(w.End)
	if w.EndsWithKey {
		end = rules.Sequence{end, rules.Literal(key), w.markup(w.AfterKey)}
	}
	return w.member(rules.Literal(key), value, end)
}

func (w *writer) otherMembers(o *schema.Object) (members []member) {
	others, err := o.OtherKeys(w.meter)
	if w.fail(err); len(others) == 0 {
		return nil
	}
	known := make([]string, o.Len())
	for i := range o.Len() {
		known[i] = w.escape(o.Key(i))
	}
	unknown := regex.Not(regex.Literals(known))
	for _, other := range others {
		keys := regex.And(other.Keys, cmp.Or(w.PlainKeys, attributeKeys), unknown)
		if other.Keys == regex.Anything {
			keys = regex.And(cmp.Or(w.FreeKeys, identifiers), unknown)
		}
		members = append(members, member{expr: w.member(w.shared(keys.Named("another key")), other.Value, w.markup(w.End))})
	}
	return members
}

func (w *writer) member(key rules.Expr, value *schema.Conjunction, end rules.Expr) rules.Expr {
	return w.later(func() rules.Expr {
		member := rules.Sequence{w.markup(w.BeforeKey), key, w.markup(w.AfterKey)}
		if w.BeforeValue != "" {
			member = append(member, w.space, w.markup(w.BeforeValue))
		}
		return append(member, w.value(value, end))
	})
}
