package decode_test

import (
	"context"
	"fmt"
	"log"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/grammar"
)

func ExampleGenerate() {
	g, err := grammar.Spec(grammar.Catalog{Meta: []string{"yes", "no"}})
	if err != nil {
		log.Fatal(err)
	}
	model := decodetest.Say(`{"sim":"yes, of course"}`) // or torch.Load
	prompt := decode.Chat(decode.Message{Role: decode.User, Content: "Is Mars a planet?"})

	result, err := decode.Generate(context.Background(), model, prompt, g)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text)
	// Output: {"sim":"yes"}
}
