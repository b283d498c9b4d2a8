package sample

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
)

// A guest is a schema within a context-free grammar. The state does not say where one
// begins, but there it takes the guest's shortest text.
type guest struct {
	*jsonmachine.Machine
	shortest string
}

func guestsOf(m machine.Machine) (guests []guest) {
	host, ok := m.(*earley.Machine)
	if !ok {
		return nil
	}
	for _, g := range host.Guests() {
		if json, ok := g.(*jsonmachine.Machine); ok {
			if w := newWriter(json, nil); w.WriteOut() {
				guests = append(guests, guest{json, string(w.Text)})
			}
		}
	}
	return guests
}

func (g guest) sample(random *rand.Rand) string {
	w := newWriter(g.Machine, random)
	if !w.value(g.Schema.Root, 0) {
		return g.shortest
	}
	return string(w.Text)
}

// visit may write the text of a guest that can begin here, and does if nothing else can.
func (w *writer) visit(groups []group) bool {
	here := slices.DeleteFunc(slices.Clone(w.guests), func(g guest) bool { return !w.takes(g.shortest) })
	if len(here) == 0 {
		return false
	}
	g := pick(w, here)
	first := g.Start().Next()
	hasRival := slices.ContainsFunc(groups, func(x group) bool { return x.class != blank && !first.Has(byte(x.chars[0])) })
	return (!hasRival || w.oneIn(2)) && w.Try(g.sample(w.Random))
}

// visitInstead writes the text of a guest whose shortest one begins a completion.
func (w *writer) visitInstead(completion string) bool {
	i := slices.IndexFunc(w.guests, func(g guest) bool { return strings.HasPrefix(completion, g.shortest) })
	return i >= 0 && w.Try(w.guests[i].sample(w.Random))
}
