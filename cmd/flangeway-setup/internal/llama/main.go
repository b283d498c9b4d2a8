// Llama builds llama.cpp for the Makefile, and prints the folders of its source and of the build.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/flangeway/flangeway/cmd/flangeway-setup/internal/setup"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || os.Args[1] != "library" && os.Args[1] != "server" {
		log.Fatal("usage: llama library|server")
	}
	source, built, err := setup.BuildLlama(os.Args[1] == "server", os.Stderr)
	if err != nil {
		log.Fatal("setup: ", err)
	}
	fmt.Printf("%s\n%s\n", source, built)
}
