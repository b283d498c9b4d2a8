package sample

import (
	"encoding/json"
	"slices"

	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/portable"
)

// A schema's value is written top-down: pick one of the form's alternatives, write its
// parts in the same way, and take it all back if the machine refuses any. The forms do
// not show checks such as uniqueItems, so after a few misses the machine writes the value.

const (
	roomy      = 1000 // bytes, after which only what is needed is written
	deep       = 12   // levels, likewise
	mostMisses = 1000 // values taken back, after which the machine's own completion takes over
)

// value writes a value of a term, such that the text can go on.
func (w *writer) value(t *schema.Conjunction, depth int) bool {
	for try := 0; try < 3 && depth < deep && !w.givesUp(); try++ {
		ways := w.ways(t.Form(&w.meter), depth)
		if len(ways) == 0 {
			break
		}
		chosen := weighted(w, ways, func(x way) float64 { return x.weight })
		if w.attempt(func() bool { return chosen.write() && w.isAfterValue() }) {
			return true
		}
		w.misses++
	}
	return !w.givesUp() && w.attempt(w.shortestValue)
}

func (w *writer) givesUp() bool { return w.misses > mostMisses || w.IsFull() }

// isCrowded reports whether the usual words and numbers may be used up, where none may repeat.
func (w *writer) isCrowded() bool { return w.misses > 20 || len(w.Text) > 2*roomy }

// isAfterValue also finds a number that is refused only when it ends, as a repeated item is.
func (w *writer) isAfterValue() bool {
	return w.Complete() || w.takes(",") || w.takes("]") || w.takes("}")
}

// shortestValue lets the machine write a value, if that is short.
func (w *writer) shortestValue() bool {
	for start := len(w.Text); len(w.Text)-start < roomy && !w.IsOutOfWork() && w.Finish(&w.Writer); {
		if json.Valid(w.Text[start:]) && w.isAfterValue() {
			return true
		}
	}
	return false
}

// A way writes one alternative of a form.
type way struct {
	weight float64
	write  func() bool
}

func (w *writer) ways(f *schema.Form, depth int) (ways []way) {
	add := func(weight float64, write func() bool) { ways = append(ways, way{weight, write}) }
	word := func(allowed bool, text string) {
		if allowed {
			add(0.5, func() bool { return w.Try(text) })
		}
	}
	word(f.Null, "null")
	word(f.True, "true")
	word(f.False, "false")
	if f.Names != nil && f.Names.Len() > 0 {
		add(float64(min(f.Names.Len(), 3)), func() bool { return w.Try(`"` + pick(w, f.Names.Spelled)) })
	}
	for _, text := range f.Texts {
		add(1, func() bool { return w.string(text) })
	}
	for _, numbers := range f.Numbers {
		add(1, func() bool { return w.Try(w.number(numbers)) })
	}
	// Containers grow rarer with depth, so that recursion dies out. One with declared keys
	// is what an author meant who left out "type".
	nesting := 2 / float64(1+depth*depth)
	if w.isSpent(depth) {
		nesting = 1e-6
	}
	for _, a := range f.Arrays {
		add(nesting, func() bool { return w.array(a, depth) })
	}
	for _, o := range f.Objects {
		add(nesting*float64(1+4*min(len(o.Declared), 2)), func() bool { return w.object(o, depth) })
	}
	return ways
}

func (w *writer) isSpent(depth int) bool { return len(w.Text) > roomy || depth > deep/2 }

// separate writes what comes before an item or a member, if there are some already.
func (w *writer) separate(count int32) bool {
	return count == 0 || w.Try(", ") || w.Try(",")
}

func (w *writer) array(a *schema.Array, depth int) bool {
	if !w.Try("[") {
		return false
	}
	wanted := pick(w, []int32{0, 1, 1, 2, 2, 3, 4}) - int32(depth/4)
	for count, matches := int32(0), int32(0); ; count++ {
		if (count >= wanted || w.isSpent(depth)) && w.Try("]") {
			return true
		}
		all := a.Moves(count, matches)
		moves := slices.DeleteFunc(all[:], func(m schema.Move) bool { return m.Item == nil })
		if len(moves) == 0 || count > wanted+16 && a.Ends(count, matches) { // only a check objects, and may for ever
			return w.Try("]")
		}
		move := pick(w, moves)
		if !w.attempt(func() bool { return w.separate(count) && w.value(move.Item, depth+1) }) {
			return w.Try("]")
		}
		matches = move.Matches
	}
}

func (w *writer) object(o *schema.Object, depth int) bool {
	if !w.Try("{") {
		return false
	}
	var count int32
	member := func(key func() (value *schema.Conjunction)) bool {
		ok := w.attempt(func() bool {
			if !w.separate(count) {
				return false
			}
			value := key()
			return value != nil && (w.Try(": ") || w.Try(":")) && w.value(value, depth+1)
		})
		if ok {
			count++
		}
		return ok
	}

	// Of very many optional keys a few are taken, from all over the list.
	share := min(0.65, 12/float64(1+len(o.Declared))) / float64(1+depth/3)
	for rank, i := range o.Declared {
		required := schema.HasBit(o.Required, i)
		needed := required || count+int32(len(o.Declared)-rank) <= o.Min
		if !needed && (w.isSpent(depth) || w.Random.Float64() > share) {
			continue
		}
		if !member(func() *schema.Conjunction { return w.knownKey(o, i) }) && required {
			return false
		}
	}

	wanted := count
	if !w.isSpent(depth) && (len(o.Declared) == 0 || w.oneIn(3)) {
		wanted += 1 + w.Random.Int32N(2)
	}
	for misses := 0; len(o.Others) > 0 && misses < 8 && (count < wanted || !w.takes("}")); {
		if member(func() *schema.Conjunction { return w.otherKey(o) }) && count <= max(wanted, o.Min) {
			misses = 0
		} else {
			misses++
			w.misses++
		}
	}
	return w.Try("}")
}

// knownKey and otherKey write a key, and return the term of its value or nil.
func (w *writer) knownKey(o *schema.Object, i int32) *schema.Conjunction {
	if !w.Try(`"` + o.Spelled[i]) {
		return nil
	}
	return o.Members[i].Value
}

func (w *writer) otherKey(o *schema.Object) *schema.Conjunction {
	start, text := len(w.Text), pick(w, o.Others)
	switch {
	case o.Checks.Exist() && len(w.mentioned) > 0 && w.oneIn(2) && w.Try(jsonvalue.Quote(pick(w, w.mentioned))):
	case text.State == nil && w.Try(jsonvalue.Quote(w.word())):
	case !w.string(text):
		return nil
	}
	if w.IsFull() {
		return nil // The key may be cut off.
	}
	return o.OtherValue(&w.meter, w.Text[start+1:len(w.Text)-1]) // after a limit, another key is tried
}

// stringsIn returns the strings that a schema lists as values or requires as keys.
func stringsIn(source []byte) (all []string) {
	root, err := jsonvalue.Parse(string(source))
	if err != nil {
		return nil // the grammar has no schema
	}
	portable.Walk(root, func(s *jsonvalue.Value) {
		for _, m := range s.Items {
			if m.Key == "const" || m.Key == "enum" || m.Key == "required" {
				for _, v := range append([]jsonvalue.Value{m}, m.Items...) {
					if v.Kind == jsonvalue.String {
						all = append(all, v.Text)
					}
				}
			}
		}
	})
	return all
}
