// Package remote runs a model on a server under a grammar: vLLM, SGLang, llama.cpp's
// server, or another with OpenAI's API.
//
// The calls are those of package decode, with its prompts, options and results. The
// grammar goes to the server in a form that it takes. Servers drop what they cannot
// enforce and do not say so, so the answer is checked as it arrives. At the first invalid
// byte the request is cancelled, and made again with the reason. docs/servers.md has the
// details.
package remote

import (
	"context"
	"iter"
	"strings"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
)

// Generate is [decode.Generate] on a server. The result's text is complete under g. Its
// Tokens, ForcedTokens and LogProb are zero, and Steps counts the requests.
//
// If the server's model keeps to no valid text, the error is [ErrInvalid]. A grammar or an
// option that cannot be sent is [errors.ErrUnsupported], as [decode.FinishWithinLimit]
// always is.
func Generate(ctx context.Context, server *Server, prompt decode.Prompt, g *grammar.Grammar, opts ...decode.Option) (decode.Result, error) {
	c, err := newCall(server, prompt, g, opts)
	if err != nil {
		return decode.Result{}, err
	}
	return c.run(ctx, func(string) bool { return true })
}

// Stream is [Generate] as an iterator. Only a start of a valid text is ever yielded, in
// whole characters. Leaving the loop cancels the request.
//
// If a later attempt does not begin with what has been yielded, the stream yields
// [ErrRestart]. Drop the text so far and go on, or stop as for any other error. The chunks
// since the last restart add up to the result's text. Every other error ends the stream.
func Stream(ctx context.Context, server *Server, prompt decode.Prompt, g *grammar.Grammar, opts ...decode.Option) iter.Seq2[decode.Chunk, error] {
	return func(yield func(decode.Chunk, error) bool) {
		c, err := newCall(server, prompt, g, opts)
		if err != nil {
			yield(decode.Chunk{}, err)
			return
		}
		var sent string
		restart := func() bool {
			sent = ""
			return yield(decode.Chunk{}, ErrRestart)
		}
		result, err := c.run(ctx, func(text string) bool {
			if strings.HasPrefix(sent, text) {
				return true
			}
			if !strings.HasPrefix(text, sent) && !restart() {
				return false
			}
			fresh := text[len(sent):]
			sent = text
			return yield(decode.Chunk{Text: fresh}, nil)
		})
		switch {
		case err == errAbandoned:
		case err != nil:
			yield(decode.Chunk{}, err)
		case strings.HasPrefix(result.Text, sent) || restart():
			yield(decode.Chunk{Text: result.Text[len(sent):], Result: &result}, nil)
		}
	}
}
