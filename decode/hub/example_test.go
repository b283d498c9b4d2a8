package hub_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/flangeway/flangeway/decode/hub"
)

// A commit after the name pins the model: every machine gets the same files.
func ExampleFetch() {
	const name = "HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac"
	dir, err := hub.Fetch(context.Background(), name, hub.Progress(os.Stderr))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the model is in", dir)
}

func ExampleFetch_mistypedFolder() {
	_, err := hub.Fetch(context.Background(), "./modles/tiny")
	fmt.Println(err)
	// Output: hub: model "./modles/tiny": not found: no such folder, and not a hub name like org/name or org/name@revision
}
