package decode

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/request"
	"github.com/flangeway/flangeway/internal/request/prompts"
	"github.com/flangeway/flangeway/tool"
)

// A Run is what came of [RunTools].
type Run[T any] struct {
	// Answer ends the run. If that is in words, its confidence is that of making no further call.
	Answer[T]

	Calls []Execution // all that were run, in order
	Chat  Prompt      // the prompt with all that followed it, to go on from
}

// An Execution is a call that was run.
type Execution struct {
	Call   tool.Call
	Output string // what the model was shown: the function's result, or its error
	Err    error  // the function's error, or a [*tool.PanicError]
}

// An Event is a step of [RunToolsStream]. Just one of its fields is set.
type Event[T any] struct {
	Partial *PartialTurn // the model's reply has grown, or is whole and yet to be acted on
	Ran     *Execution   // a call has been run
	Run     *Run[T]      // the run is over
}

// ErrTooManyTurns means that the model still wanted to call tools after [MaxTurns] turns of calls.
var ErrTooManyTurns = errors.New("decode: too many turns of tool calls")

const defaultTurns = 8

// MaxTurns limits how often [RunTools] runs a reply's calls. The default is 8.
func MaxTurns(n int) Option { return func(o *options) { o.MaxTurns = &n } }

// RunTools lets the model use a set's functions until it has an answer. In each turn it runs the
// calls of [AskTools], one after another, and shows the model their results. A function's error
// or panic is shown too, and does not end the run. A call that is required is so in the first turn only.
//
// For a string, the answer is the model's words. For any other T, or under [WithGrammar] or [Schema],
// the model is then asked as by [Ask], whose options this takes. The prompt must be a [Chat].
//
// With an error, the run still has its calls and its chat. Calls that were cut short are not run.
func RunTools[T any](ctx context.Context, model Model, prompt Prompt, tools *tool.Set, opts ...Option) (Run[T], error) {
	a := agent[T]{model: model, tools: tools, run: Run[T]{Chat: prompt}}
	err := a.work(ctx, opts)
	return a.run, err
}

// RunToolsStream is [RunTools] as an iterator. The last event has the run, and comes with its error if
// there is one. The only other error is a server's [ErrRestart], which takes back the reply under way.
//
// Nothing happens unless the loop asks for more. So to leave it at a whole reply keeps that reply's calls from running.
func RunToolsStream[T any](ctx context.Context, model Model, prompt Prompt, tools *tool.Set, opts ...Option) iter.Seq2[Event[T], error] {
	return func(yield func(Event[T], error) bool) {
		a := agent[T]{model: model, tools: tools, run: Run[T]{Chat: prompt}, yield: yield}
		if err := a.work(ctx, opts); err != errLeft {
			yield(Event[T]{Run: &a.run}, err)
		}
	}
}

// An agent is a run on its way.
type agent[T any] struct {
	model Model
	tools *tool.Set
	run   Run[T]
	yield func(Event[T], error) bool // nil unless the run is streamed

	turns                      int
	turnOptions, answerOptions []Option // the latter are nil for an answer in words
}

func (a *agent[T]) work(ctx context.Context, opts []Option) error {
	if err := a.prepare(opts); err != nil {
		return err
	}
	for turns := 0; ; turns++ {
		turn, err := a.ask(ctx)
		switch {
		case err != nil && (err != ErrCutShort || len(turn.Calls) > 0):
			return err
		case len(turn.Calls) == 0:
			return a.answer(ctx, turn)
		case turns == a.turns:
			return fmt.Errorf("%w: after %d, the model calls %q", ErrTooManyTurns, turns, turn.Calls[0].Name)
		}
		if err := a.execute(ctx, turn.Reply); err != nil {
			return err
		}
		if a.tools, err = a.tools.With(tool.Auto()); err != nil {
			return err
		}
	}
}

// checkFunctions looks at the tools that [tool.Named] hides too, since later turns offer them.
func checkFunctions(tools *tool.Set) error {
	all, err := tools.With(tool.Auto())
	if err != nil {
		return fmt.Errorf("decode: %w", err)
	}
	for _, t := range offerOf(all).Tools {
		if !t.HasFunction {
			return fmt.Errorf("decode: the tool %q: %w", t.Name, tool.ErrNoFunction)
		}
	}
	return nil
}

// prepare finds all that is wrong with the call, since a function may do what cannot be undone.
func (a *agent[T]) prepare(opts []Option) error {
	if c := prompts.Of(a.run.Chat); c.Err != nil {
		return c.Err
	} else if c.Form != prompts.Chat {
		return errors.New("decode: RunTools needs a Chat, to which it can add calls and results")
	}
	if err := checkFunctions(a.tools); err != nil {
		return err
	}
	if a.turns, opts = request.TakeTurns(opts, defaultTurns); a.turns < 1 {
		return fmt.Errorf("decode: the limit of turns is %d, and must be at least 1", a.turns)
	}
	o, err := request.NewTyped(opts)
	if err != nil {
		return err
	}
	a.turnOptions = opts
	// A type that is only based on string may be an enum, to which words would not keep.
	if _, isString := any(&a.run.Value).(*string); isString && !o.Has("WithGrammar") && !o.Has("Schema") {
		return nil
	}
	a.turnOptions, a.answerOptions = append(slices.Clip(opts), request.TypedApplied()), opts
	q, err := newQuestion[T](&Request{Prompt: a.run.Chat, Options: opts})
	if _, isServer := serverOf(a.model); err == nil && isServer {
		return refuseWeighing(q.Typed)
	}
	return err
}

func (a *agent[T]) ask(ctx context.Context) (Turn, error) {
	if a.yield == nil {
		return AskTools(ctx, a.model, a.run.Chat, a.tools, a.turnOptions...)
	}
	for partial, err := range AskToolsStream(ctx, a.model, a.run.Chat, a.tools, a.turnOptions...) {
		switch {
		case err == ErrRestart:
			if !a.yield(Event[T]{}, err) {
				return Turn{}, errLeft
			}
		case err != nil && partial.Turn == nil:
			return Turn{}, err
		case !a.yield(Event[T]{Partial: &partial}, nil):
			return Turn{}, errLeft
		case partial.Turn != nil:
			return *partial.Turn, err
		}
	}
	return Turn{}, errLeft
}

// execute runs a reply's calls. The chat gains the reply only once each has its result.
func (a *agent[T]) execute(ctx context.Context, reply tool.Reply) error {
	var outputs []string
	for _, call := range reply.Calls {
		if err := ctx.Err(); err != nil {
			return fmt.Errorf("decode: %w", err)
		}
		e := Execution{Call: call}
		if e.Output, e.Err = a.tools.Run(ctx, call); e.Err != nil {
			e.Output = fmt.Sprint("Error: ", e.Err) // which survives an Error method that panics
		}
		e.Output = strings.ToValidUTF8(e.Output, "\uFFFD") // a tokenizer would refuse the whole chat
		a.run.Calls, outputs = append(a.run.Calls, e), append(outputs, e.Output)
		if a.yield != nil && !a.yield(Event[T]{Ran: &e}, nil) {
			return errLeft
		}
	}
	a.run.Chat = a.run.Chat.WithReply(reply, outputs...)
	return nil
}

// answer ends the run after a turn in words.
func (a *agent[T]) answer(ctx context.Context, turn Turn) (err error) {
	a.run.Chat = a.run.Chat.WithReply(turn.Reply)
	if a.answerOptions != nil {
		a.run.Answer, err = Ask[T](ctx, a.model, a.run.Chat, a.answerOptions...)
		return err
	}
	a.run.Answer = Answer[T]{Result: turn.Result, Confidence: turn.Confidence}
	a.run.Value = any(turn.Text).(T)
	if turn.Result.Stop == StopCutShort {
		return ErrCutShort
	}
	return nil
}
