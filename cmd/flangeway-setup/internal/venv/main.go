// Venv installs a list of pinned Python packages for the Makefile, and prints the
// path of their interpreter.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/flangeway/flangeway/cmd/flangeway-setup/internal/setup"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: venv REQUIREMENTS")
	}
	python, err := setup.Venv(os.Args[1], os.Stderr)
	if err != nil {
		log.Fatal("setup: ", err)
	}
	fmt.Println(python)
}
