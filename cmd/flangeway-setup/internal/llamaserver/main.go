// Llamaserver builds llama.cpp's server for the Makefile, and prints its folder.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/flangeway/flangeway/cmd/flangeway-setup/internal/setup"
)

func main() {
	log.SetFlags(0)
	dir, err := setup.LlamaServer(os.Stderr)
	if err != nil {
		log.Fatal("setup: ", err)
	}
	fmt.Println(dir)
}
