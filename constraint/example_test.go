package constraint_test

import (
	"fmt"
	"log"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
)

// A greedy loop over any source of logits.
func Example() {
	pieces := [][]byte{[]byte("Sure!"), []byte(`{"sim":"`), []byte("maybe"), []byte("no"), []byte("yes"), []byte(`"}`)}
	model := func() []float32 { return []float32{9, 1, 8, 2, 3, 0} } // it would rather chat

	vocabulary, err := constraint.NewVocabulary(pieces)
	if err != nil {
		log.Fatal(err)
	}
	g, err := grammar.Spec(grammar.Catalog{Meta: []string{"yes", "no"}})
	if err != nil {
		log.Fatal(err)
	}
	c, err := constraint.New(g, vocabulary)
	if err != nil {
		log.Fatal(err)
	}
	for m := c.Start(); !m.Done(); {
		kept, err := m.TopK(model(), 1)
		if err != nil {
			log.Fatal(err)
		}
		if err := m.Accept(kept[0]); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s", vocabulary.Piece(kept[0]))
	}
	// Output: {"sim":"yes"}
}
