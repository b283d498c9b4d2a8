package arguments

import (
	"sync"
	"sync/atomic"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/schema"
)

// A part is the machine of one of the values that are spelled as JSON.
type part struct {
	*parts
	index int
}

// Start implements [machine.Machine].
func (p part) Start() machine.State {
	e := p.current()
	return e.json.StartAt(e.roots[p.index])
}

// parts are those of one schema. They share its machine, and so its caches.
type parts struct {
	style    *Style
	latest   atomic.Pointer[edition]
	renewing sync.Mutex
}

// An edition is one compilation of a schema, with the conjunction of each part.
type edition struct {
	json  *jsonmachine.Machine
	roots []*schema.Conjunction
}

// current returns the edition for a new value. Some schemas have more forms than fit in memory,
// so one that has built many is compiled again. Writing its rules again finds the same parts in
// the same order.
func (p *parts) current() *edition {
	old := p.latest.Load()
	if !old.json.Schema.IsOvergrown() || !p.renewing.TryLock() {
		return old
	}
	defer p.renewing.Unlock()
	if s, err := old.json.Schema.Renew(); err == nil {
		w := NewSpeller(p.style).newWriter(jsonmachine.New(s, old.json.Options()), p)
		if _, err := w.write(); err == nil && len(w.roots) == len(old.roots) {
			p.latest.Store(new(w.edition))
		}
	}
	return p.latest.Load()
}
