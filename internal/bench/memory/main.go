// Memory watches the resident memory of a long-lived process, and fails unless it is flat.
//
//	memory [-n 100000] schemas     compile a new schema, mask a text under it, and drop it
//	memory [-n 1000000] soak       mix those with requests under grammars that stay, from several goroutines
//	memory [-n 1000] generations   answer a new prompt under a new schema with a real model
//
// It runs on Linux. `make soak` runs the second, and `make memory` the others.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
)

func main() {
	n := flag.Int("n", 0, "how many schemas, requests or generations; 0 for the default")
	flag.Parse()
	if err := run(context.Background(), flag.Arg(0), *n); err != nil {
		fmt.Fprintln(os.Stderr, "memory:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, workload string, n int) error {
	switch workload {
	case "schemas":
		return watchSchemas(cmp.Or(n, 100_000))
	case "soak":
		return soak(cmp.Or(n, 1_000_000))
	case "generations":
		return watchGenerations(ctx, cmp.Or(n, 1000))
	}
	return errors.New("usage: memory [-n COUNT] schemas|soak|generations")
}
