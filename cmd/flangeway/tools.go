package main

import (
	"context"
	"encoding/json"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/grammarfile"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/question"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/toolform"
	"github.com/flangeway/flangeway/tool"
)

// toolFlags say how the tools of --tools, or of a batch's line, are called.
type toolFlags struct {
	grammarfile.ToolRules
	given func(flag string) bool
}

func (f *toolFlags) register(flags *pflag.FlagSet) {
	f.given = flags.Changed
	flags.StringVar(&f.Choice, "tool-choice", "auto", "the `CHOICE` of tool: auto, required, or a tool's name")
	flags.StringVar(&f.Form, "tool-form", "", "write calls in this `FORM`, such as hermes (default: the model's own)")
}

func (f *toolFlags) check() error {
	if _, err := toolform.Named(f.Form); err != nil && f.given("tool-form") {
		return usagef("--tool-form: %w", err)
	}
	return nil
}

func hasTools(format *grammarfile.Format) bool { return format.Tools != nil }

// checkFormats refuses the flags that bear on none of the formats that a command will use.
func (f *toolFlags) checkFormats(formats ...*grammarfile.Format) error {
	if !slices.ContainsFunc(formats, hasTools) {
		return refuse(f.given, "needs --tools", "tool-choice", "tool-form", "template")
	}
	return refuse(f.given, "does not apply with tools", "plain", "hide-grammar")
}

// toolRequest returns the request for a run's nth question, whose format has tools.
func (r *runner) toolRequest(layout question.Layout, q question.Question, n int) decode.ToolRequest {
	request := decode.ToolRequest{Prompt: layout.Plain(q), Tools: q.Format.Tools, Options: r.sampling.options(n)}
	if r.answers.uncorrected {
		request.Options = append(request.Options, decode.Uncorrected())
	}
	return request
}

// answerOfTurn returns what a turn has in common with any answer. It prints the warnings that came of
// meeting the model, once each; those about the tools' schemas were printed with their lines.
func (r *runner) answerOfTurn(turn decode.Turn, tools *tool.Set) answer {
	for _, warning := range turn.Warnings[:max(len(turn.Warnings)-len(tools.Warnings()), 0)] {
		if text := explain(warning); !slices.Contains(r.warned, text) {
			r.warned = append(r.warned, text)
			r.notef("warning: %s", text)
		}
	}
	return answer{Result: turn.Result, Confidence: turn.Confidence, Err: turn.Err}
}

// streamTurn yields a reply's words as they come, and then a line of JSON for each call.
func (r *runner) streamTurn(ctx context.Context, model decode.Model, request decode.ToolRequest) iter.Seq2[piece, error] {
	return func(yield func(piece, error) bool) {
		sent := 0
		for partial, err := range decode.AskToolsStream(ctx, model, request.Prompt, request.Tools, request.Options...) {
			text := partial.Text
			var p piece
			if partial.Turn != nil {
				got := r.answerOfTurn(*partial.Turn, request.Tools)
				text = printedReply(partial.Reply)
				got.Text, p.answer, err = text, &got, nil // the result says if it was cut short
			}
			// An error has no text, so after a server's restart the count starts again.
			p.text, sent = text[min(sent, len(text)):], len(text)
			if (p != piece{} || err != nil) && !yield(p, err) {
				return
			}
		}
	}
}

func printedReply(reply tool.Reply) string {
	var text strings.Builder
	if reply.Text != "" {
		text.WriteString(reply.Text + "\n")
	}
	for _, call := range reply.Calls {
		_ = newEncoder(&text).Encode(call) // its arguments have been checked
	}
	return strings.TrimSuffix(text.String(), "\n")
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
