package machine

import (
	"cmp"

	"github.com/flangeway/flangeway/internal/cache"
)

// A Meter counts what one text makes a grammar build lazily. The grammar itself keeps no
// count, so what is built for one text can only spare the next some work.
//
// Once a limit is passed, nothing more is built, and answers that need it may be wrongly
// "no". Whoever gets such an answer must look at [Meter.Err], and cache nothing if it is set.
type Meter struct {
	Owner    *cache.Owner // of what goes into the shared caches
	Automata int64        // the bytes built for the step under way, against AutomatonBytes
	Logic    int64        // the steps of building subschemas for the whole text, against Work
	err      error
}

// Fail notes a passed limit.
func (m *Meter) Fail(limit error) { m.err = cmp.Or(m.err, limit) }

// Err returns the limit that the step under way has passed, if any.
func (m *Meter) Err() error { return m.err }

// EndStep returns [Meter.Err], and starts the next step afresh.
func (m *Meter) EndStep() error {
	err := m.err
	m.Automata, m.err = 0, nil
	return err
}

// A Metered gives a state its meter, and its method Limit. It must not be copied.
type Metered struct {
	Refusal
	Meter *Meter
	own   Meter
	share int64 // see AllowByte
}

// Init gives the state a meter of its own.
func (m *Metered) Init(b *Budget) {
	const sharesPerLimit = 8192
	m.share = int64(b.AutomatonBytes / sharesPerLimit)
	m.own.Owner = b.Owner
	m.Meter = &m.own
}

// InitLike is Init for a clone of a state.
func (m *Metered) InitLike(original *Metered) {
	m.share = original.share
	m.own = Meter{Owner: original.Meter.Owner, Logic: original.Meter.Logic}
	m.Meter = &m.own
}

// ShareMeter makes the state count on the meter of the state that it is a part of.
func (m *Metered) ShareMeter(whole *Meter) { m.Meter = whole }

// AllowByte gives a byte of the text its share of the limit on automata, so that a text which is
// merely long passes none. Nothing is saved up. A shared meter gets it from the whole state.
func (m *Metered) AllowByte() { m.own.Automata = max(m.own.Automata-m.share, 0) }

// HasBuilt reports whether the text has used any of what a whole text may build.
func (m *Metered) HasBuilt() bool { return m.Meter.Logic > 0 }

// HasLimit implements [State].
func (m *Metered) HasLimit() bool { return m.Refusal.HasLimit() || m.Meter.err != nil }

// Limit implements [State]. It ends the step, unless the meter is shared.
func (m *Metered) Limit() error {
	built, refused := m.own.EndStep(), m.Refusal.Limit()
	if built != nil {
		return built
	}
	return refused
}
