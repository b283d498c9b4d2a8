// Extract has a language model fill in a struct from a sentence.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/torch"
)

type Review struct {
	Product   string  `json:"product" jsonschema:"quote"`
	Price     float64 `json:"price" jsonschema:"minimum=0"`
	Sentiment string  `json:"sentiment" jsonschema:"enum=positive,enum=negative"`
}

func main() {
	ctx := context.Background()
	model, err := torch.Load(ctx, "HuggingFaceTB/SmolLM2-360M-Instruct", torch.Progress(log.Writer()))
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()

	const text = "I paid $24.50 for this kettle and it broke on the first day."
	review, err := decode.Ask[Review](ctx, model, decode.Chat(decode.Message{Role: decode.User, Content: text}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", review.Value) // {Product:kettle Price:24.5 Sentiment:negative}
	fmt.Printf("the product is at %+v, with confidence %.2f\n", review.Quotes["/product"], review.Confidence["/product"])
}
