//go:build linux && (amd64 || arm64) && !nollama

// Llama times decode/llama beside llama.cpp's server, on extraction under plain masking.
// `make bench-llama` runs it.
//
// Both sides have the same library, file, prompt tokens and schemas, and decode greedily. They take
// turns, a request or a crowd at a time, so that a machine that drifts treats them alike. Each reads a schema's
// part of the prompt once, and finds it in its cache after that. The server makes its own grammar from a
// schema, so the answers can differ; the rates count each side's own tokens.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/flangeway/flangeway/decode/llama"
)

var (
	serverProgram = flag.String("server", "", "llama.cpp's server `program`")
	python        = flag.String("python", "", "an `interpreter` that has the package gguf")
	data          = flag.String("data", "", "the `folder` with tasks/slots.jsonl.gz and tasks/receipts.jsonl.gz")
	modelName     = flag.String("model", "HuggingFaceTB/SmolLM2-360M-Instruct", "a SmolLM2's hub `name`")
	quantised     = flag.String("quantised", "Q8_0", "Q8_0, Q4_0 or Q4_K_M")
	slotTasks     = flag.Int("slots", 16, "how many tasks of slots each row takes")
	receiptTasks  = flag.Int("receipts", 8, "and how many of receipts")
)

// crowd is how many requests run at once in the rows that have several.
const crowd = 8

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "llama:", err)
		os.Exit(1)
	}
}

// A side answers a task, and says when its tokens came.
type side interface {
	answer(ctx context.Context, t task) (timing, error)
}

type timing struct {
	first, whole time.Duration
	later        int // the tokens that came after the first pass
}

func run(ctx context.Context) error {
	file, err := modelFile(ctx)
	if err != nil {
		return err
	}
	if err := resetPeakMemory(); err != nil {
		return err
	}
	model, err := llama.Load(ctx, file)
	if err != nil {
		return err
	}
	defer model.Close()
	peer, err := startServer(ctx, file)
	if err != nil {
		return err
	}
	defer peer.stop()

	fmt.Printf("%s\n\n", file)
	fmt.Println("| Task | At once | First token, s | Whole answer, s | Tokens a second after the first | All answers, s |")
	fmt.Println("| --- | ---: | ---: | ---: | ---: | ---: |")
	for _, set := range []struct {
		name  string
		count int
	}{{"slots", *slotTasks}, {"receipts", *receiptTasks}} {
		// The two rows get different tasks, so that neither finds a whole prompt in a cache.
		for i, atOnce := range []int{1, crowd} {
			tasks, err := readTasks(model.Tokenizer(), set.name, set.count, i)
			if err != nil {
				return err
			}
			var ours, theirs total
			for turn := range slices.Chunk(tasks, atOnce) {
				if err := errors.Join(ours.add(ctx, inProcess{model}, turn), theirs.add(ctx, peer, turn)); err != nil {
					return err
				}
			}
			report(set.name, atOnce, ours, theirs)
		}
	}
	fmt.Printf("\nEach cell has ours, then the server's. Peak memory: %s, %s.\n", peakMemory(os.Getpid()), peakMemory(peer.process.Process.Pid))
	return nil
}

// A total sums one side's timings.
type total struct {
	timing
	answers int
	elapsed time.Duration
}

// add runs some tasks at once.
func (sum *total) add(ctx context.Context, s side, tasks []task) error {
	timings, errs := make([]timing, len(tasks)), make([]error, len(tasks))
	began := time.Now()
	var running sync.WaitGroup
	for i, t := range tasks {
		running.Go(func() { timings[i], errs[i] = s.answer(ctx, t) })
	}
	running.Wait()
	sum.elapsed, sum.answers = sum.elapsed+time.Since(began), sum.answers+len(tasks)
	for _, t := range timings {
		sum.timing = timing{sum.first + t.first, sum.whole + t.whole, sum.later + t.later}
	}
	return errors.Join(errs...)
}

func report(name string, atOnce int, ours, theirs total) {
	fmt.Printf("| %s | %d |", name, atOnce)
	for _, figure := range []func(total) float64{
		func(t total) float64 { return t.first.Seconds() / float64(t.answers) },
		func(t total) float64 { return t.whole.Seconds() / float64(t.answers) },
		func(t total) float64 { return float64(t.later) / (t.whole - t.first).Seconds() },
		func(t total) float64 { return t.elapsed.Seconds() },
	} {
		fmt.Printf(" %.3g / %.3g |", figure(ours), figure(theirs))
	}
	fmt.Printf(" (%d / %d tokens)\n", ours.later, theirs.later)
}

// resetPeakMemory forgets what quantising took.
func resetPeakMemory() error { return os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) }

func peakMemory(pid int) string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return "unknown"
	}
	return fmt.Sprintf("%d MB", kibibytes*1024/1e6)
}
