// Setup installs what the native packages and the Python scripts need, in the
// user's cache folder. The Makefile runs it from the root of the checkout.
//
//	setup env                 install libtorch and libtokenizers; print the variables for cgo
//	setup venv REQUIREMENTS   install Python packages; print the path of their interpreter
//
// Only the answer goes to standard output. Setup imports nothing but the
// standard library, so it names a missing tool before anything is downloaded.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// The environment variables with which a user overrides the defaults.
const (
	cacheVar         = "FLANGEWAY_CACHE"
	cudaVar          = "FLANGEWAY_CUDA"
	libtorchVar      = "FLANGEWAY_LIBTORCH"
	libtokenizersVar = "FLANGEWAY_LIBTOKENIZERS"
)

func main() {
	if err := run(os.Args[1:], os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "setup:", err)
		os.Exit(1)
	}
}

func run(args []string, stdout, progress io.Writer) error {
	c, err := openCache(progress)
	if err != nil {
		return err
	}
	var answer string
	switch {
	case len(args) == 1 && args[0] == "env":
		answer, err = nativeEnv(c)
	case len(args) == 2 && args[0] == "venv":
		answer, err = installVenv(c, args[1])
	default:
		err = errors.New("usage: setup env | setup venv REQUIREMENTS")
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(stdout, answer)
	return err
}
