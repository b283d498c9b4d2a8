package remote

import (
	"context"
	"iter"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
)

// Generate is [decode.Generate], which takes a server as it does any model.
func Generate(ctx context.Context, server *Server, prompt decode.Prompt, g *grammar.Grammar, opts ...decode.Option) (decode.Result, error) {
	return decode.Generate(ctx, server, prompt, g, opts...)
}

// Stream is [decode.Stream], which takes a server as it does any model.
func Stream(ctx context.Context, server *Server, prompt decode.Prompt, g *grammar.Grammar, opts ...decode.Option) iter.Seq2[decode.Chunk, error] {
	return decode.Stream(ctx, server, prompt, g, opts...)
}

// Batch is [decode.Batch], which takes a server as it does any model.
func Batch(ctx context.Context, server *Server, requests []decode.Request) iter.Seq2[int, decode.Outcome] {
	return decode.Batch(ctx, server, requests)
}

// Into is [decode.Into], which takes a server as it does any model.
func Into[T any](ctx context.Context, server *Server, prompt decode.Prompt, opts ...decode.Option) (T, error) {
	return decode.Into[T](ctx, server, prompt, opts...)
}
