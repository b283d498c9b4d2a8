package decode

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/request"
	"github.com/flangeway/flangeway/tool"
)

// A Turn is a model's reply to an offer of tools, with how sure it was.
type Turn struct {
	tool.Reply
	Result Result

	// Confidence is from 0 to 1 for each choice: under "/calls" for whether to call at all, and under
	// "/calls/0/name" and so on for each call's tool. It is nil on a server, which gives no logits.
	Confidence map[string]float64

	// Warnings are those of [tool.Set.Warnings], for the set in the model's form.
	Warnings []error

	Err error // set only by [AskToolsBatch], which has no other place for it
}

// AskTools offers the model a set of tools, and returns its calls or its answer in words. They are
// written in the model's own form, as [FitTools] finds it, or by a server's own API. [RunTools] also runs them.
//
// Whether to call and which tool are chosen as [Ask] chooses a label: by the probability of all
// that would begin each way. Of Ask's options it takes only [Uncorrected]. docs/tools.md has the details.
//
// With an error the turn is zero, except that one which [FinishWithinLimit] has shortened comes with
// [ErrCutShort]. Its calls are valid, but may not be what the model meant.
func AskTools(ctx context.Context, model Model, prompt Prompt, tools *tool.Set, opts ...Option) (Turn, error) {
	r := ToolRequest{Prompt: prompt, Tools: tools, Options: opts}
	if s, ok := serverOf(model); ok {
		return turnOn(ctx, s, r, nil)
	}
	t := newTurnTask(ctx, model, r)
	defer t.stop()
	t.finish(ctx, model)
	return t.turn, t.err
}

// A ToolRequest is one prompt of [AskToolsBatch], with what [AskTools] takes beside it.
type ToolRequest struct {
	Prompt  Prompt
	Tools   *tool.Set
	Options []Option
	Context context.Context // cancels this request alone; may be nil
}

// AskToolsBatch is [AskTools] for many prompts, which it runs together as [Batch] does. Each turn has its error in Err.
func AskToolsBatch(ctx context.Context, model Model, requests []ToolRequest) iter.Seq2[int, Turn] {
	if s, ok := serverOf(model); ok {
		return concurrently(ctx, requests, func(ctx context.Context, r ToolRequest) Turn {
			turn, err := turnOn(ctx, s, r, nil)
			turn.Err = err
			return turn
		})
	}
	return together(ctx, model, len(requests), func(i int) (*task, func() Turn) {
		t := newTurnTask(ctx, model, requests[i])
		return &t.task, func() Turn {
			t.turn.Err = t.err
			return t.turn
		}
	})
}

// A PartialTurn is a reply as far as it has come. Its texts only grow.
type PartialTurn struct {
	// Reply has the words and thoughts so far. The last of its calls may be under way: it has its
	// name, and the start of its arguments as JSON. Run none before the turn is whole.
	tool.Reply

	Turn *Turn // set on the last one only
}

// AskToolsStream is [AskTools] as an iterator. An error ends the stream, but [ErrCutShort] comes with
// the last partial, and a server's [ErrRestart] between its attempts.
//
// The model runs only while the loop asks for more, so leaving the loop early leaves nothing behind.
func AskToolsStream(ctx context.Context, model Model, prompt Prompt, tools *tool.Set, opts ...Option) iter.Seq2[PartialTurn, error] {
	r := ToolRequest{Prompt: prompt, Tools: tools, Options: opts}
	return func(yield func(PartialTurn, error) bool) {
		wanted := true
		watch := func(reply tool.Reply, err error) bool {
			wanted = yield(PartialTurn{Reply: reply}, err)
			return wanted
		}
		var turn Turn
		var err error
		if s, ok := serverOf(model); ok {
			turn, err = turnOn(ctx, s, r, watch)
		} else {
			turn, err = watchTurn(ctx, model, r, watch)
		}
		switch {
		case !wanted:
		case err != nil && err != ErrCutShort:
			yield(PartialTurn{}, err)
		default:
			yield(PartialTurn{turn.Reply, &turn}, err)
		}
	}
}

// watchTurn runs a turn in this process, and shows its reply whenever that has grown.
func watchTurn(ctx context.Context, model Model, r ToolRequest, watch func(tool.Reply, error) bool) (Turn, error) {
	t := newTurnTask(ctx, model, r)
	defer t.stop()
	for shown := 0; !t.isOver(); serve(ctx, model, []*task{&t.task}) {
		reply, underWay := t.caller.tools.ParsePrefix(string(wholeCharacters(t.caller.settledText())))
		if underWay.Name != "" {
			reply.Calls = append(reply.Calls, underWay)
		}
		size := len(reply.Reasoning) + len(reply.Text)
		for _, call := range reply.Calls {
			size += len(call.Name) + len(call.Arguments)
		}
		if size > shown && !watch(reply, nil) {
			return Turn{}, errLeft
		}
		shown = size
	}
	return t.turn, t.err
}

// turnOn is [AskTools] on a server.
func turnOn(ctx context.Context, s server, r ToolRequest, watch func(tool.Reply, error) bool) (Turn, error) {
	o, err := r.check()
	if err != nil {
		return Turn{}, err
	}
	if err := refuseWeighing(o); err != nil {
		return Turn{}, err
	}
	reply, result, err := s.CallTools(ctx, r.Prompt, r.Tools, r.Options, watch)
	if err != nil {
		return Turn{}, err
	}
	return Turn{Reply: reply, Result: result, Warnings: r.Tools.Warnings()}, nil
}

// check returns the typed options, and leaves the request with options that a generation takes.
func (r *ToolRequest) check() (request.Typed, error) {
	o, err := request.NewTyped(r.Options)
	if err != nil {
		return o, err
	}
	if i := slices.IndexFunc(o.Given, func(name string) bool { return name != "Uncorrected" }); i >= 0 {
		return o, fmt.Errorf("decode: %w: the option %s is for a typed answer, and not for calls or words", errors.ErrUnsupported, o.Given[i])
	}
	if r.Tools.Grammar() == nil {
		return o, errors.New("decode: the set of tools is not from tool.NewSet")
	}
	r.Options = append(slices.Clip(r.Options), request.TypedApplied())
	return o, nil
}

func offerOf(tools *tool.Set) *machine.Offer { return machine.Of(tools.Grammar()).Source.Offer }

// A turnTask is a turn on its way in this process.
type turnTask struct {
	task
	caller *caller
	turn   Turn
	err    error
}

// newTurnTask starts a turn, and runs it until it first needs the model.
func newTurnTask(ctx context.Context, model Model, r ToolRequest) *turnTask {
	t := new(turnTask)
	t.start(r.Context, func() { t.turn, t.err = t.run(ctx, model, r) })
	return t
}

func (t *turnTask) run(ctx context.Context, model Model, r ToolRequest) (Turn, error) {
	o, err := r.check()
	if err != nil {
		return Turn{}, err
	}
	if t.caller, err = newCaller(ctx, model, r, t.score); err != nil {
		return Turn{}, err
	}
	if !o.Uncorrected {
		t.caller.correct(ctx, r)
	}
	result, err := t.caller.write()
	if err != nil {
		return Turn{}, err
	}
	reply, err := t.caller.tools.Parse(result.Text)
	if err != nil {
		return Turn{}, fmt.Errorf("decode: %w", err)
	}
	if result.Stop == StopCutShort {
		err = ErrCutShort
	}
	return Turn{Reply: reply, Result: result, Confidence: t.caller.confidence(reply), Warnings: t.caller.tools.Warnings()}, err
}
