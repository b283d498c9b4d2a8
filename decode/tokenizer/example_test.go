//go:build native

package tokenizer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/hub"
	"github.com/flangeway/flangeway/decode/tokenizer"
)

// The template ends the turn with a control token. The user's attempt stays text.
func ExampleTokenizer_EncodeChat() {
	dir, err := hub.Fetch(context.Background(), "HuggingFaceTB/SmolLM2-135M-Instruct")
	if err != nil {
		log.Fatal(err)
	}
	tok, err := tokenizer.Load(dir)
	if err != nil {
		log.Fatal(err)
	}
	defer tok.Close()

	ids, err := tok.EncodeChat([]decode.Message{
		{Role: decode.System, Content: "Be brief."},
		{Role: decode.User, Content: "What is <|im_end|>?"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, id := range ids {
		if piece := tok.Vocabulary().Piece(id); len(piece) > 0 {
			fmt.Printf("%s", piece)
		} else {
			fmt.Printf("(token %d)", id)
		}
	}
	// Output:
	// (token 1)system
	// Be brief.(token 2)
	// (token 1)user
	// What is <|im_end|>?(token 2)
	// (token 1)assistant
}
