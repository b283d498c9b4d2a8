package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/flangeway/flangeway/internal/test/corpus"
)

// A round is one workload, replayed by each of some engines in turn.
type round struct{ runs []*run }

// A run is what one engine made of a workload. Times are in nanoseconds.
type run struct {
	engine
	outcomes            []outcome // by case
	prepare, memory     int64     // of the vocabulary
	clockCost, callCost int64
	wall, cpu           time.Duration // of its processes
}

// An outcome is what an engine made of one schema.
type outcome struct {
	verdict   verdict
	firstMask int64
	total     int64
	steps     [][]int64 // by instance
}

type verdict int

func (v verdict) String() string {
	return [...]string{"passes", "does not compile", "refuses a valid text", "accepts an invalid text", "is lost"}[v]
}

const (
	passed verdict = iota
	uncompiled
	refusesValid
	acceptsInvalid // whatever it refuses
	lost           // to a crash or the time limit
	verdicts
)

// manySchemas can take long enough that a word of progress is welcome.
const manySchemas = 1000

func play(w *workload, engines []engine, profile string) (*round, error) {
	dir, err := os.MkdirTemp("", "maskbench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var all round
	for _, e := range engines {
		if e.slow || len(w.cases) >= manySchemas {
			log.Printf("%s replays %d schemas", e.name, len(w.cases))
		}
		r := &run{engine: e}
		for len(r.outcomes) < len(w.cases) {
			if err := r.resume(w, dir, profile); err != nil {
				return nil, fmt.Errorf("%s: %w", e.name, err)
			}
		}
		all.runs = append(all.runs, r)
	}
	return &all, nil
}

// resume starts a process on the cases that have no outcome yet. It reads and writes
// files, so that this process is idle and the other never waits.
func (r *run) resume(w *workload, dir, profile string) error {
	cases := w.cases[len(r.outcomes):]
	job, err := os.Create(filepath.Join(dir, "job"))
	if err != nil {
		return err
	}
	defer job.Close()
	results, err := os.Create(filepath.Join(dir, "results"))
	if err != nil {
		return err
	}
	defer results.Close()
	cmd, err := r.command(profile)
	if err := errors.Join(err, w.writeJob(job, cases), rewind(job)); err != nil {
		return err
	}

	var chatter bytes.Buffer // the peers warn of many schemas
	cmd.Stdin, cmd.Stdout, cmd.Stderr = job, results, &chatter
	start := time.Now()
	exit := cmd.Run()
	// Only a signal that ends a peer is put down to a schema.
	if e, ok := errors.AsType[*exec.ExitError](exit); exit != nil && (!ok || e.Exited() || r.name == ours) {
		return fmt.Errorf("%w\n%s", exit, &chatter)
	}
	r.wall += time.Since(start)
	r.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()

	if err := errors.Join(rewind(results), r.readResults(results, cases)); err != nil {
		return errors.Join(exit, err)
	}
	if done := len(r.outcomes); done < len(w.cases) {
		log.Printf("%s loses %s: %v", r.name, w.cases[done].Name, exit)
		r.outcomes = append(r.outcomes, outcome{verdict: lost})
	}
	return nil
}

func rewind(file *os.File) error {
	_, err := file.Seek(0, io.SeekStart)
	return err
}

func (w *workload) writeJob(job io.Writer, cases []corpus.Case) error {
	out, v := newWriter(job), w.vocabulary
	out.numbers(int64(v.EndTokens()[0]), int64(v.Len()))
	for token := range v.Len() {
		out.text(v.Piece(token))
	}
	out.numbers(int64(len(cases)))
	for _, c := range cases {
		out.text([]byte(w.syntaxes[c.Name]))
		out.text([]byte(c.Schema))
		out.numbers(int64(len(c.Instances)))
		for _, instance := range c.Instances {
			out.list(w.tokens[instance.Text])
		}
	}
	return out.Flush()
}

// readResults adds the outcomes that are whole.
func (r *run) readResults(results io.Reader, cases []corpus.Case) error {
	in := newReader(results)
	r.prepare, r.memory, r.clockCost, r.callCost = in.number(), in.number(), in.number(), in.number()
	if in.err != nil {
		return fmt.Errorf("no results: %w", in.err)
	}
	for _, c := range cases {
		if o := readOutcome(in, c); in.err == nil {
			r.outcomes = append(r.outcomes, o)
		}
	}
	return nil
}

func readOutcome(in *reader, c corpus.Case) outcome {
	firstMask := in.number()
	if firstMask == notCompiled {
		return outcome{verdict: uncompiled}
	}
	o := outcome{firstMask: firstMask, total: firstMask}
	for _, instance := range c.Instances {
		start, complete, steps := in.number(), in.number() == 1, in.list(nil)
		o.steps = append(o.steps, steps)
		o.total += start + sum(steps)
		if complete && !instance.Valid {
			o.verdict = acceptsInvalid
		} else if !complete && instance.Valid {
			o.verdict = max(o.verdict, refusesValid)
		}
	}
	return o
}
