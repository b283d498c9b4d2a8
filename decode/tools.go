package decode

import (
	"context"
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/tool"
)

// CallTools offers the model a set of tools, and returns its calls or its answer in
// words. Running them is up to the caller. With an error the reply is zero, except that
// one which [FinishWithinLimit] has shortened comes with [ErrCutShort]: its calls are
// valid, but may not be what the model meant.
//
// It is [Generate] with [Prompt.WithTools] and the set's grammar, and then [tool.Set.Parse]. So it keeps
// to the set's form, whichever the model's is, and weighs nothing. Prefer [AskTools].
func CallTools(ctx context.Context, model Model, prompt Prompt, tools *tool.Set, opts ...Option) (tool.Reply, error) {
	if tools.Grammar() == nil {
		return tool.Reply{}, errors.New("decode: the set of tools is not from tool.NewSet")
	}
	if s, ok := serverOf(model); ok {
		reply, _, err := s.CallTools(ctx, prompt, tools, opts, nil)
		return reply, err
	}
	result, err := Generate(ctx, model, prompt.WithTools(tools), tools.Grammar(), opts...)
	if err != nil {
		return tool.Reply{}, err
	}
	reply, err := tools.Parse(result.Text)
	if err != nil {
		return tool.Reply{}, fmt.Errorf("decode: %w", err)
	}
	if result.Stop == StopCutShort {
		return reply, ErrCutShort
	}
	return reply, nil
}
