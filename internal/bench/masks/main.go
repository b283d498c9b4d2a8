// Masks replays texts, with Llama 3's vocabulary, through this library and its
// peers, and prints their times as Markdown. `make bench-masks` runs all its parts:
//
//   - schemas: MaskBench, through all engines.
//   - grammars: those of package languages, beside llguidance.
//   - counts: prose under counted repeats, beside MaskBench's mean step.
//   - compositions: schemas inside a larger grammar, beside the same schemas alone.
//   - growth: the start of a long text, beside its end.
//
// # Tuning
//
// From the repository's root, this replays the library alone:
//
//	go run ./internal/bench/masks -schemas 2000 -slowest 20 -cpuprofile cpu.prof
//	go run ./internal/bench/masks -match '^Github_hard---o1234$' -slowest 20
//	go run ./internal/bench/masks -parts grammars -match '^(sql|c)$' -slowest 20 -cpuprofile cpu.prof
//	go run ./internal/bench/masks -parts growth -match right -slowest 20 -cpuprofile cpu.prof
//	go run ./internal/bench/masks -parts compositions -slowest 20 -cpuprofile cpu.prof
//
// Profile one part at a time. One replay of a grammar is too short for that, so the
// profile is of a further process, which compiles and replays the chosen grammars
// over and over for some seconds. What grammars share is cold only the first time.
// Of the compositions, it replays the tool call.
//
// The texts are tokenised once and kept in the user's cache. That takes Python, so
// begin with `make bench-masks ENGINES=flangeway SCHEMAS=5`, and run it again after
// a change to package languages.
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
//
// # Grammars
//
// Each grammar has its own processes, so that it gains nothing from another. A first
// mask is then one noisy sample, so the engines take turns at starting several, and
// the median is shown. The first process of each replays the texts, once, and must
// accept them all.
//
// Both engines read the same Lark. llguidance reads GBNF through its own converter,
// and tools as Lark with %json, in the one layout that the texts have. Neither
// translation is on its clock, while reading the list of tools is on the library's.
//
// # Counts
//
// A process replays 400 texts through one constraint, as a server would take 400
// requests. Figures are medians over several processes.
//
// # Compositions
//
// The valid instances of a sample of MaskBench are replayed alone, after a reasoning
// block, and as the arguments in a tagged tool call, whose closing brace and tag
// follow. An instance has the same tokens in all three, and only their steps count,
// for the schemas that pass in all three. Alone, the first step repeats the first
// mask; in a composition it is new, which counts against the composition. Figures
// are medians over several processes.
//
// # Growth
//
// One text is replayed for each grammar, and its tenth thousand of steps is compared
// with its first. The first also pays for cold caches, which could hide growth, so
// the second is shown too. Figures are medians over several processes.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"time"
)

var (
	data       = flag.String("data", "../shared/data", "the `folder` with MaskBench")
	partNames  = flag.String("parts", "schemas", "a `list` of schemas, grammars, counts, compositions and growth")
	names      = flag.String("engines", ours, "a `list` of flangeway, flangeway-python, llguidance, xgrammar, glrmask-masks and glrmask-compile, or all")
	match      = flag.String("match", "", "replay only the schemas or grammars whose names match this `regexp`")
	schemas    = flag.Int("schemas", 0, "replay only this many schemas")
	sample     = flag.Int("sample", 200, "how many schemas the slow engines replay")
	starts     = flag.Int("starts", 3, "how many processes a median is taken over")
	seed       = flag.Uint64("seed", 1, "the seed of the samples and the order")
	limit      = flag.Duration("limit", 5*time.Second, "a peer's time limit for one schema")
	slowest    = flag.Int("slowest", 0, "list this many of the first engine's slowest schemas and steps")
	cpuProfile = flag.String("cpuprofile", "", "write a profile of the library's replay to this `file`")
	svg        = flag.String("svg", "", "draw the last table's latency curves in this `file`")
	python     = flag.String("python", "", "the `interpreter` that has scripts/requirements/masks.txt")
	child      = flag.Bool("child", false, "be the process that replays through the library")
)

var parts = map[string]func([]engine) error{
	"schemas":      benchSchemas,
	"grammars":     benchGrammars,
	"counts":       benchCounts,
	"compositions": benchCompositions,
	"growth":       benchGrowth,
}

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
	var chosen []func([]engine) error
	for name := range strings.SplitSeq(*partNames, ",") {
		if parts[name] == nil {
			return fmt.Errorf("there is no part %q", name)
		}
		chosen = append(chosen, parts[name])
	}
	if *starts < 1 {
		return errors.New("-starts must be at least 1")
	}
	fmt.Printf("%s; one thread; seed %d.\n", describeMachine(), *seed)
	for _, part := range chosen {
		if err := part(engines); err != nil {
			return err
		}
	}
	return nil
}
