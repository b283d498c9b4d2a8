// Maskbench replays MaskBench, with Llama 3's vocabulary, through this library and
// its peers, and prints their times as Markdown. `make bench-masks` runs it whole.
//
// # Tuning
//
// From the repository's root, this replays the library alone:
//
//	go run ./internal/maskbench -schemas 2000 -slowest 20 -cpuprofile cpu.prof
//	go run ./internal/maskbench -match '^Github_hard---o1234$' -slowest 20
//
// The instances are tokenised once and kept in the user's cache. That takes
// Python, so begin with `make bench-masks ENGINES=flangeway`.
//
// # Method
//
// Each engine gets a new process with one thread, and replays the schemas once,
// in a shuffled order that is the same for all. Before the clock starts, it
// prepares the vocabulary and takes the first mask of {"type": "string"}, which
// brings out any preparation that it had put off.
//
//   - The first mask is the time from a schema's text to its first mask.
//   - A step is one mask, a look at the next token's bit, and taking that token.
//     An instance is replayed until a token is not allowed.
//   - The total is both of those, and returning to the start for each instance.
//   - A schema passes if it compiles and exactly its valid instances are complete.
//
// The fast engines replay the whole corpus. Then all engines replay a sample, the
// fast ones again from cold. A peer that crashes or passes the time limit loses
// that schema, and a new process takes up the rest.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/flangeway/flangeway/internal/corpus"
)

var (
	data       = flag.String("data", "../shared/data", "the `folder` with MaskBench")
	names      = flag.String("engines", ours, "a `list` of flangeway, llguidance, xgrammar, glrmask-masks and glrmask-compile, or all")
	match      = flag.String("match", "", "replay only the schemas whose names match this `regexp`")
	schemas    = flag.Int("schemas", 0, "replay only this many schemas")
	sample     = flag.Int("sample", 200, "how many schemas the slow engines replay")
	seed       = flag.Uint64("seed", 1, "the seed of the samples and the order")
	limit      = flag.Duration("limit", 5*time.Second, "a peer's time limit for one schema")
	slowest    = flag.Int("slowest", 0, "list this many of the first engine's slowest schemas and steps")
	cpuProfile = flag.String("cpuprofile", "", "write a profile of the library's first replay to this `file`")
	svg        = flag.String("svg", "", "draw the last table's latency curves in this `file`")
	python     = flag.String("python", "", "the `interpreter` that has scripts/requirements/masks.txt")
	child      = flag.Bool("child", false, "be the process that replays through the library")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("maskbench: ")
	flag.Parse()
	run := benchmark
	if *child {
		run = func() error { return replay(os.Stdin, os.Stdout, *cpuProfile) }
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func benchmark() error {
	engines, err := chooseEngines(*names)
	if err != nil {
		return err
	}
	pattern, err := regexp.Compile(*match)
	if err != nil {
		return err
	}
	w, err := loadWorkload(*data)
	if err != nil {
		return err
	}
	size := len(w.cases)
	w.cases = slices.DeleteFunc(w.cases, func(c corpus.Case) bool { return !pattern.MatchString(c.Name) })
	if len(w.cases) == 0 {
		return errors.New("there is no schema to replay")
	}
	w.cases = corpus.Sample(w.cases, *schemas, *seed)
	rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(w.cases), func(i, j int) { w.cases[i], w.cases[j] = w.cases[j], w.cases[i] })

	fmt.Printf("%s; one thread; seed %d; a peer has %v for a schema.\n", describeMachine(), *seed, *limit)
	var last *round
	fast := slices.DeleteFunc(slices.Clone(engines), func(e engine) bool { return e.slow })
	if len(fast) > 0 {
		if last, err = play(w, fast, *cpuProfile); err != nil {
			return err
		}
		last.print(os.Stdout, size)
		last.runs[0].printSlowest(os.Stdout, w, *slowest)
	}
	if len(fast) < len(engines) {
		w.cases = corpus.Sample(w.cases, *sample, *seed)
		if last, err = play(w, engines, ""); err != nil {
			return err
		}
		last.print(os.Stdout, size)
	}
	if *svg == "" {
		return nil
	}
	return os.WriteFile(*svg, last.draw(), 0o644)
}
