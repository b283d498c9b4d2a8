package profile

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/request"
	"github.com/flangeway/flangeway/internal/request/prompts"
)

// Unconstrained is [decode.Generate] with the grammar off: the model may write any
// token, and goes on until it writes an end token. The grammar sets only the default
// token limit. The result has just the text.
//
// It has a loop of its own because no grammar allows everything, and since even one
// that came close would be timed with its masks.
func Unconstrained(ctx context.Context, model decode.Model, prompt decode.Prompt, g *grammar.Grammar, opts ...decode.Option) (decode.Result, error) {
	o, err := request.NewOptions(g, opts)
	if err != nil {
		return decode.Result{}, err
	}
	sequence, err := encode(prompt, model.Tokenizer())
	if err != nil {
		return decode.Result{}, fmt.Errorf("encoding the prompt: %w", err)
	}
	limit := o.MaxTokens
	if size := model.ContextLength(); size > 0 {
		if limit = min(limit, size-len(sequence)); limit < 1 {
			return decode.Result{}, decode.ErrPromptTooLong
		}
	}
	vocabulary, random := model.Tokenizer().Vocabulary(), rand.New(rand.NewPCG(o.Seed, 0))
	ends := vocabulary.EndTokens()
	var text []byte
	for count := 0; ; count++ {
		rows, err := model.Logits(ctx, [][]int{sequence})
		if err != nil {
			return decode.Result{}, err
		} else if len(rows) != 1 {
			return decode.Result{}, fmt.Errorf("the model gave %d rows of logits for one sequence", len(rows))
		}
		token, err := draw(rows[0][:min(len(rows[0]), vocabulary.Len())], o, random)
		switch {
		case err != nil:
			return decode.Result{}, err
		case slices.Contains(ends, token): // it needs no room, as in decode.Generate
			return decode.Result{Text: string(text)}, nil
		case count == limit:
			return decode.Result{}, &decode.UnfinishedError{Text: string(text), Limit: limit}
		}
		sequence = append(sequence, token)
		text = append(append(text, vocabulary.Piece(token)...), vocabulary.Spelling(token)...)
	}
}

func encode(prompt decode.Prompt, t decode.Tokenizer) ([]int, error) {
	switch c := prompts.Of(prompt); {
	case c.Err != nil:
		return nil, c.Err
	case c.Form == prompts.Text:
		return t.Encode(c.Text)
	case c.Form == prompts.Chat:
		var messages []decode.Message
		for _, m := range c.Messages {
			messages = append(messages, decode.Message{Role: decode.Role(m.Role), Content: m.Content})
		}
		return t.EncodeChat(messages)
	default:
		return slices.Clone(c.Tokens), nil
	}
}

// draw chooses a token by the rules of package decode's options.
func draw(logits []float32, o request.Options, random *rand.Rand) (int, error) {
	ranked := best(logits, o.TopK)
	switch len(ranked) {
	case 0:
		return 0, errors.New("the model gave no token a chance")
	case 1:
		return ranked[0], nil
	}
	top := logits[ranked[0]]
	weight := func(logit float32) float64 {
		if logit == top {
			return 1 // also where both are infinite
		}
		return math.Exp(float64(logit-top) / o.Temperature)
	}
	enough := math.Inf(1)
	if o.TopP < 1 {
		enough = 0
		for _, logit := range logits {
			enough += o.TopP * weight(logit)
		}
	}
	chosen, total := ranked[0], 0.0
	for _, token := range ranked {
		w := weight(logits[token])
		if w < o.MinP || total >= enough {
			break
		}
		if total += w; random.Float64()*total < w { // each so far is now held with its share of the total
			chosen = token
		}
	}
	return chosen, nil
}

// best returns up to k tokens from best to worst, without sorting the vocabulary.
func best(logits []float32, k int) (ranked []int) {
	worst := float32(math.Inf(-1))
	for token, logit := range logits {
		if !(logit > worst) {
			continue
		}
		at := len(ranked)
		for at > 0 && logits[ranked[at-1]] < logit {
			at--
		}
		if ranked = slices.Insert(ranked, at, token); len(ranked) >= k {
			ranked, worst = ranked[:k], logits[ranked[k-1]]
		}
	}
	return ranked
}
