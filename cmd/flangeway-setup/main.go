// Flangeway-setup installs libtorch and libtokenizers in the user's cache folder, and
// prints the variables with which cgo finds them. In any module that requires Flangeway:
//
//	eval "$(go run github.com/flangeway/flangeway/cmd/flangeway-setup)"
//	go build -tags native .
//
// Only the variables go to standard output. docs/install.md has the details.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/flangeway/flangeway/cmd/flangeway-setup/internal/setup"
)

const usage = `usage: eval "$(flangeway-setup)"

Installs libtorch and libtokenizers, and prints the variables for building with -tags native.
It takes no arguments, and reads these variables:

  FLANGEWAY_CACHE          another folder to install in
  FLANGEWAY_LIBTORCH       a libtorch 2.1 that you already have
  FLANGEWAY_LIBTOKENIZERS  a libtokenizers.a that you already have
  FLANGEWAY_CUDA           1 to link the CUDA libraries
  CXX                      the C++ compiler`

func main() {
	log.SetFlags(0)
	if len(os.Args) > 1 {
		log.Fatal(usage)
	}
	variables, err := setup.Env(os.Stderr)
	if err != nil {
		log.Fatal("setup: ", err)
	}
	fmt.Println(variables)
}
