// Flangeway-setup installs a runtime's native libraries in the user's cache folder. In any
// module that requires Flangeway, this gets llama.cpp, which a program then finds by itself:
//
//	go run github.com/flangeway/flangeway/cmd/flangeway-setup llama
//
// This gets libtorch and libtokenizers, and prints the variables with which cgo finds them:
//
//	eval "$(go run github.com/flangeway/flangeway/cmd/flangeway-setup)"
//	go build -tags native .
//
// Only the folder or the variables go to standard output. docs/install.md has the details.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/flangeway/flangeway/cmd/flangeway-setup/internal/setup"
)

const usage = `usage: flangeway-setup llama [cpu|vulkan|cuda|source]
       eval "$(flangeway-setup)"

With llama, installs llama.cpp for GGUF models, and prints its folder. The default is the
published build for the CPU, which on Apple's chips has Metal too.

With no argument, installs libtorch and libtokenizers for safetensors models, and prints
the variables for building with -tags native.

It reads these variables:

  FLANGEWAY_CACHE          another folder to install in
  CMAKE_ARGS               more options for building llama.cpp from source
  FLANGEWAY_LIBTORCH       a libtorch 2.1 that you already have
  FLANGEWAY_LIBTOKENIZERS  a libtokenizers.a that you already have
  FLANGEWAY_CUDA           1 to link libtorch's CUDA libraries
  CXX                      the C++ compiler`

func main() {
	log.SetFlags(0)
	var output string
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 0:
		output, err = setup.Env(os.Stderr)
	case args[0] == "llama" && len(args) == 1:
		output, err = setup.Llama("cpu", os.Stderr)
	case args[0] == "llama" && len(args) == 2:
		output, err = setup.Llama(args[1], os.Stderr)
	default:
		log.Fatal(usage)
	}
	if err != nil {
		log.Fatal("setup: ", err)
	}
	fmt.Println(output)
}
