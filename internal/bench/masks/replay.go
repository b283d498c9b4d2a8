package main

import (
	"errors"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/test/languages"
)

// A replayer takes a job through the library's public API. It holds one schema at
// a time: a corpus on the heap would make the collector's runs rarer, or longer.
type replayer struct {
	in         *reader
	out        *writer
	vocabulary *constraint.Vocabulary
	mask       constraint.Mask

	syntax, schema []byte
	tokens, steps  []int64
}

var epoch = time.Now()

// now reads the monotonic clock alone, at half the cost of time.Now.
func now() int64 { return int64(time.Since(epoch)) }

func replay(job io.Reader, results io.Writer, profile string) error {
	r := &replayer{in: newReader(job), out: newWriter(results)}
	if err := r.prepare(); err != nil {
		return err
	}
	if profile != "" {
		file, err := os.Create(profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	for range r.in.number() {
		r.replaySchema()
	}
	return errors.Join(r.in.err, r.out.Flush())
}

func (r *replayer) prepare() (err error) {
	before := liveBytes()
	end := int(r.in.number())
	pieces := make([][]byte, r.in.number())
	for i := range pieces {
		pieces[i] = r.in.text(nil)
	}
	start := now()
	if r.vocabulary, err = constraint.NewVocabulary(pieces, end); err != nil {
		return err
	}
	r.mask = r.vocabulary.NewMask()
	if _, err := r.firstMask(languages.Schema, []byte(`{"type": "string"}`)); err != nil {
		return err
	}
	elapsed := now() - start
	r.out.numbers(elapsed, liveBytes()-before, clockCost(), 0)
	return nil
}

func liveBytes() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// clockCost is what the clock adds to each time that it measures.
func clockCost() int64 {
	times := make(distribution, 10_000)
	for i := range times {
		start := now()
		times[i] = now() - start
	}
	slices.Sort(times)
	return int64(times.quantile(0.5))
}

func (r *replayer) firstMask(syntax languages.Syntax, schema []byte) (*constraint.Constraint, error) {
	g, err := syntax.Compile(schema)
	if err != nil {
		return nil, err
	}
	c, err := constraint.New(g, r.vocabulary)
	if err != nil {
		return nil, err
	}
	return c, c.Start().Fill(r.mask)
}

func (r *replayer) replaySchema() {
	r.syntax, r.schema = r.in.text(r.syntax), r.in.text(r.schema)
	syntax := languages.Syntax(r.syntax)
	start := now()
	c, err := r.firstMask(syntax, r.schema)
	elapsed := now() - start
	if err != nil {
		elapsed = notCompiled
	}
	r.out.numbers(elapsed)
	for range r.in.number() {
		if r.tokens = r.in.list(r.tokens); err == nil {
			r.replayInstance(c)
		}
	}
}

func (r *replayer) replayInstance(c *constraint.Constraint) {
	start := now()
	m := c.Start()
	r.out.numbers(now() - start)

	r.steps = r.steps[:0]
	allowed := true
	for i := 0; allowed && i < len(r.tokens); i++ {
		token := int(r.tokens[i])
		start := now()
		allowed = m.Fill(r.mask) == nil && r.mask.Has(token) && m.Accept(token) == nil
		r.steps = append(r.steps, now()-start)
	}
	var complete int64
	if allowed && m.Complete() {
		complete = 1
	}
	r.out.numbers(complete)
	r.out.list(r.steps)
}
