package remote_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/remote"
	"github.com/flangeway/flangeway/grammar"
)

func ExampleInto() {
	type Person struct {
		Name string `json:"name"`
		Age  int    `json:"age" jsonschema:"minimum=0,maximum=150"`
	}
	ctx := context.Background()
	server, err := remote.Connect(ctx, "http://localhost:8000", remote.Key(os.Getenv("FLANGEWAY_API_KEY")))
	if err != nil {
		log.Fatal(err)
	}
	person, err := remote.Into[Person](ctx, server, decode.Chat(decode.Message{Role: decode.User, Content: "Maria Silva is 34."}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(person.Name, person.Age)
}

func ExampleStream() {
	ctx := context.Background()
	server, err := remote.Connect(ctx, "http://localhost:8000")
	if err != nil {
		log.Fatal(err)
	}
	date, err := grammar.Regexp(`[0-9]{4}-[0-9]{2}-[0-9]{2}`)
	if err != nil {
		log.Fatal(err)
	}
	for chunk, err := range remote.Stream(ctx, server, decode.Text("Apollo 11 landed on "), date) {
		switch {
		case errors.Is(err, remote.ErrRestart):
			fmt.Println(" (taken back)")
		case err != nil:
			log.Fatal(err)
		default:
			fmt.Print(chunk.Text)
		}
	}
}
