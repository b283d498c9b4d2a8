package main

import (
	"context"
	"errors"
	"math"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode"
)

// Each byte is a token, and one more token ends a text.
const (
	endToken = 256
	tokens   = 257
)

// A bigram is a [decode.Model] that scores a token by how often it followed the last one.
type bigram struct {
	counts    [tokens][tokens]float64
	tokenizer byteTokenizer
}

func train(text string) (*bigram, error) {
	pieces := make([][]byte, tokens)
	for b := range 256 {
		pieces[b] = []byte{byte(b)}
	}
	vocabulary, err := constraint.NewVocabulary(pieces, endToken)
	if err != nil {
		return nil, err
	}
	m := &bigram{tokenizer: byteTokenizer{vocabulary}}
	for i := 1; i < len(text); i++ {
		m.counts[text[i-1]][text[i]]++
	}
	return m, nil
}

// Logits is given whole sequences. A model with a cache would compute only what is new in each.
func (m *bigram) Logits(_ context.Context, sequences [][]int) ([][]float32, error) {
	const unseen = 0.001 // a logit of minus infinity would bar a token that the grammar may need
	rows := make([][]float32, len(sequences))
	for i, sequence := range sequences {
		for _, count := range m.counts[sequence[len(sequence)-1]] {
			rows[i] = append(rows[i], float32(math.Log(count+unseen)))
		}
	}
	return rows, nil
}

func (m *bigram) ContextLength() int          { return 0 }
func (m *bigram) Tokenizer() decode.Tokenizer { return m.tokenizer }

// A byteTokenizer is a [decode.Tokenizer]. For a real model, constraint.ParseVocabulary
// reads the vocabulary from its tokenizer.json.
type byteTokenizer struct{ vocabulary *constraint.Vocabulary }

func (t byteTokenizer) Vocabulary() *constraint.Vocabulary { return t.vocabulary }

func (byteTokenizer) Encode(text string) ([]int, error) {
	ids := make([]int, len(text))
	for i := range ids {
		ids[i] = int(text[i])
	}
	return ids, nil
}

func (byteTokenizer) EncodeChat([]decode.Message) ([]int, error) {
	return nil, errors.New("the bigram model has no chat format")
}
