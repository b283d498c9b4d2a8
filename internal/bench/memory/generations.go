package main

import (
	"context"
	"fmt"
	"os"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/torch"
	"github.com/flangeway/flangeway/grammar"
)

const (
	modelName = "HuggingFaceTB/SmolLM2-135M-Instruct"

	// cacheBytes is small enough for the key-value cache to fill during the warm-up.
	cacheBytes = 64 << 20

	answerSchema = `{"properties":{"n%[1]d":{"type":"integer","minimum":1,"maximum":%[1]d}},
		"type":"object","required":["n%[1]d"],"additionalProperties":false}`
)

func watchGenerations(ctx context.Context, n int) error {
	model, err := torch.Load(ctx, modelName, torch.CacheBytes(cacheBytes), torch.Progress(os.Stderr))
	if err != nil {
		return err
	}
	defer model.Close()
	return watch("generations", n, 1, func(i int) error {
		limit := 10 + i
		g, err := grammar.JSONSchema(fmt.Appendf(nil, answerSchema, limit), grammar.Compact())
		if err != nil {
			return err
		}
		prompt := decode.Chat(decode.Message{Role: decode.User, Content: fmt.Sprintf("Halve %d.", limit)})
		result, err := decode.Generate(ctx, model, prompt, g, decode.Temperature(0.7), decode.Seed(uint64(i)),
			decode.MaxTokens(20), decode.FinishWithinLimit())
		if err != nil {
			return err
		}
		return g.Check(result.Text)
	})
}
