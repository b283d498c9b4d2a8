package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/plumbing/retry"
	"github.com/flangeway/flangeway/internal/request"
)

// A call is one generation, over all its attempts.
type call struct {
	server  *Server
	prompt  prompt
	judge   judge
	options request.Options
	fields  fields // those that every attempt sends
	mistake *mistake
}

func newCall(s *Server, p decode.Prompt, g *grammar.Grammar, opts []decode.Option) (c *call, err error) {
	if s == nil || s.base == nil {
		return nil, errors.New("remote: the server is not from Connect")
	}
	c = &call{server: s, judge: newJudge(cmp.Or(g, typed.AnyText()))}
	if c.options, err = request.NewOptions(g, opts); err != nil {
		return nil, err
	}
	if c.prompt, err = newPrompt(p); err != nil {
		return nil, err
	}
	if c.fields, err = s.dialect.grammarFields(c.judge, c.prompt.isChat()); err != nil {
		return nil, fmt.Errorf("remote: the grammar cannot be sent: %w", err)
	}
	sampling, err := s.dialect.samplingFields(c.options)
	if err != nil {
		return nil, fmt.Errorf("remote: %w", err)
	}
	maps.Copy(c.fields, sampling)
	maps.Copy(c.fields, fields{"model": s.model, "stream": true, "stream_options": fields{"include_usage": true}})
	return c, nil
}

// A watcher is shown an attempt's valid text whenever that may have grown. It reports whether to go on.
type watcher func(text string) bool

func (c *call) run(ctx context.Context, watch watcher) (result decode.Result, err error) {
	began, attempts := time.Now(), 0
	err = c.server.retry(ctx, func() (err error) {
		result, err = c.attempt(ctx, attempts, watch)
		attempts++
		return err
	})
	if _, unfinished := errors.AsType[*decode.UnfinishedError](err); unfinished {
		return decode.Result{}, err
	} else if err != nil {
		return decode.Result{}, fmt.Errorf("remote: %w", err)
	}
	result.Steps, result.Duration = attempts, time.Since(began)
	return result, nil
}

// seeds is how many seeds every server takes. llama.cpp has 32 bits, of which all ones mean "random".
const seeds = 1 << 31

// attempt makes the request for the nth time, counted from 0.
func (c *call) attempt(ctx context.Context, n int, watch watcher) (decode.Result, error) {
	path, body := c.prompt.request(c.mistake)
	maps.Copy(body, c.fields)
	body["seed"] = (c.options.Seed + uint64(n)<<20) % seeds // not the next seed, which a caller may give its next prompt
	data, err := json.Marshal(body)
	if err != nil {
		return decode.Result{}, err
	}
	response, err := c.server.send(ctx, http.MethodPost, path, data)
	if err != nil {
		return decode.Result{}, err
	}
	defer response.close()

	r, text := &reply{server: c.server}, c.judge.start()
	if err := c.follow(response, r, text, watch); err != nil {
		return decode.Result{}, err
	}
	return c.conclude(r, text)
}

// follow reads a response until it ends, or its text goes wrong.
func (c *call) follow(response *response, r *reply, text *candidate, watch watcher) error {
	for e, err := range events(response) {
		switch {
		case err != nil && r.finish != "":
			return nil // all that can be lost after the finish is the count of tokens
		case err != nil:
			return err
		case string(e.data) == "[DONE]":
			response.drain()
			return nil
		}
		part, err := r.take(e)
		if err != nil {
			return err
		}
		if !r.isRefusal() && !text.add(part) {
			return c.reject(text)
		}
		if r.finish != "" {
			response.patience = min(response.patience, c.server.grace)
		}
		wanted := true
		if response.unwatched(func() { wanted = watch(text.valid()) }); !wanted {
			return errAbandoned
		}
		if text.isIdling() {
			r.finish = "stop"
			break
		}
	}
	return nil
}

// conclude judges a response that has ended.
func (c *call) conclude(r *reply, text *candidate) (decode.Result, error) {
	switch {
	case r.isRefusal():
		return decode.Result{}, fmt.Errorf("%w: %s", ErrRefused, cmp.Or(c.server.quotable(r.refusal.String()), "a content filter stopped it"))
	case r.finish == "length" && !text.isDone():
		return decode.Result{}, &decode.UnfinishedError{Text: c.server.withoutKey(text.valid()), Limit: cmp.Or(r.usage.Output, c.options.MaxTokens)}
	case r.finish == "" && !text.isDone():
		return decode.Result{}, transient(errors.New("the stream ended before the model did"))
	case r.finish != "" && r.finish != "stop" && r.finish != "length":
		return decode.Result{}, transient(fmt.Errorf("the server stopped the model, with the reason %q", c.server.quotable(r.finish)))
	case !r.chars.Between():
		return decode.Result{}, errNotText
	}
	final, ok := text.final()
	if !ok {
		return decode.Result{}, c.reject(text)
	}
	result := decode.Result{Text: final, Stop: decode.StopEndToken, PromptTokens: r.usage.Prompt, OutputTokens: r.usage.Output}
	if text.isDone() {
		result.Stop = decode.StopDone
	}
	captures, err := c.judge.exact.Captures(final)
	if err != nil {
		return decode.Result{}, err
	}
	result.Captures = captures
	return result, nil
}

// reject returns the error for a text, and keeps it for the next attempt's prompt.
func (c *call) reject(text *candidate) error {
	c.mistake = text.mistake()
	return retry.Transient{Err: c.server.invalid(c.mistake), NoPause: true}
}
