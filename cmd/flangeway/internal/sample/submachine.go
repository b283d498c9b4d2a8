package sample

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
)

// A submachine is a schema within a context-free grammar. The state does not say where one
// begins, but there it takes the submachine's shortest text.
type submachine struct {
	*jsonmachine.Machine
	shortest string
}

func submachinesOf(m machine.Machine) (submachines []submachine) {
	host, ok := m.(*earley.Machine)
	if !ok {
		return nil
	}
	for _, g := range host.Submachines() {
		if json, ok := g.(*jsonmachine.Machine); ok {
			if w := newWriter(json, nil); w.WriteOut() {
				submachines = append(submachines, submachine{json, string(w.Text)})
			}
		}
	}
	return submachines
}

func (g submachine) sample(random *rand.Rand) string {
	w := newWriter(g.Machine, random)
	if !w.value(g.Schema.Root, 0) {
		return g.shortest
	}
	return string(w.Text)
}

// enter may write the text of a submachine that can begin here, and does if nothing else can.
func (w *writer) enter(groups []group) bool {
	here := slices.DeleteFunc(slices.Clone(w.submachines), func(g submachine) bool { return !w.takes(g.shortest) })
	if len(here) == 0 {
		return false
	}
	g := pick(w, here)
	first := g.Start().Next()
	hasRival := slices.ContainsFunc(groups, func(x group) bool { return x.class != blank && !first.Has(byte(x.chars[0])) })
	return (!hasRival || w.oneIn(2)) && w.Try(g.sample(w.Random))
}

// enterInstead writes the text of a submachine whose shortest one begins a completion.
func (w *writer) enterInstead(completion string) bool {
	i := slices.IndexFunc(w.submachines, func(g submachine) bool { return strings.HasPrefix(completion, g.shortest) })
	return i >= 0 && w.Try(w.submachines[i].sample(w.Random))
}
