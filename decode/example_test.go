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

func ExampleStream() {
	g, err := grammar.JSONSchema([]byte(`{"type":"array","items":{"type":"string"}}`))
	if err != nil {
		log.Fatal(err)
	}
	model := decodetest.Say(`["Mercury","Venus","Earth","Mars"]`)

	for chunk, err := range decode.Stream(context.Background(), model, decode.Text("The planets:"), g,
		decode.MaxTokens(17), decode.FinishWithinLimit()) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Print(chunk.Text)
		if chunk.Result != nil {
			fmt.Printf(" (%v)\n", chunk.Result.Stop)
		}
	}
	// Output: ["Mercury","Ven"] (cut short)
}
