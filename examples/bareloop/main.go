// Bareloop is a decoding loop that takes nothing from Flangeway but masks. It needs no
// cgo, and nothing outside the standard library.
package main

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
)

type Planet struct {
	Name  string `json:"planet" jsonschema:"enum=Mars,enum=Neptune"`
	Moons int    `json:"moons" jsonschema:"minimum=1,maximum=16"`
}

func main() {
	c, v, err := prepare()
	if err != nil {
		log.Fatal(err)
	}
	text, err := generate(c, v, noise(v, rand.Uint64()))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(text) // {"planet":"Neptune","moons":7}, or another valid one
}

// prepare makes what all sequences share. For a real model, constraint.ParseVocabulary
// reads the vocabulary from its tokenizer.json.
func prepare() (*constraint.Constraint, *constraint.Vocabulary, error) {
	const endToken = 0
	pieces := [][]byte{endToken: nil}
	for b := range 256 {
		pieces = append(pieces, []byte{byte(b)})
	}
	for word := range strings.FieldsSeq(`{" ":" "," ": planet moons Mars Neptune Pluto 16 42 hello`) {
		pieces = append(pieces, []byte(word))
	}
	v, err := constraint.NewVocabulary(pieces, endToken)
	if err != nil {
		return nil, nil, err
	}
	g, err := grammar.For[Planet](grammar.Compact())
	if err != nil {
		return nil, nil, err
	}
	c, err := constraint.New(g, v)
	return c, v, err
}

// generate takes the model's best valid token until the text is done.
func generate(c *constraint.Constraint, v *constraint.Vocabulary, model func(tokens []int) []float32) (string, error) {
	const limit = 100
	var tokens []int
	var text []byte
	matcher, mask := c.Start(), v.NewMask()
	for !matcher.Done() {
		if len(tokens) == limit {
			return "", errors.New("the text is not done at the token limit")
		}
		if err := matcher.Fill(mask); err != nil {
			return "", err
		}
		logits := model(tokens)
		mask.Apply(logits)
		token := slices.Index(logits, slices.Max(logits))
		if err := matcher.Accept(token); err != nil {
			return "", err
		}
		tokens, text = append(tokens, token), append(text, v.Piece(token)...)
	}
	return string(text), nil
}

// noise stands where your forward pass would.
func noise(v *constraint.Vocabulary, seed uint64) func(tokens []int) []float32 {
	random := rand.New(rand.NewPCG(seed, 0))
	return func([]int) []float32 {
		logits := make([]float32, v.Len())
		for i := range logits {
			logits[i] = random.Float32()
		}
		return logits
	}
}
