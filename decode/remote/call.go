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
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/request"
	"github.com/flangeway/flangeway/internal/request/prompts"
)

// A call is what a [generation] and a [turn] have in common: a prompt with its options, put to a server until the answer is valid.
type call struct {
	server  *Server
	prompt  prompt
	options request.Options
}

// newCall refuses all that the server cannot take of a prompt and its options.
func newCall(s *Server, p decode.Prompt, g *grammar.Grammar, opts []decode.Option) (c call, err error) {
	if s == nil || s.base == nil {
		return c, errors.New("remote: the server is not from Connect")
	}
	c.server = s
	if c.options, err = request.NewOptions(g, opts); err != nil {
		return c, err
	}
	if c.prompt, err = newPrompt(p); err != nil {
		return c, err
	}
	if _, err = c.body(0, c.prompt, nil); err != nil {
		return c, fmt.Errorf("remote: %w", err)
	}
	return c, nil
}

// run makes attempts, which it counts from 0, until one has a result.
func (c call) run(ctx context.Context, attempt func(n int) (decode.Result, error)) (result decode.Result, err error) {
	began, attempts := time.Now(), 0
	err = c.server.retry(ctx, func() (err error) {
		result, err = attempt(attempts)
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

// body returns the request of the nth attempt, with the fields that constrain it.
func (c call) body(n int, p prompt, constraint fields) (fields, error) {
	if c.server.known.refuses("tools") { // its template would drop earlier calls
		p = prompt(prompts.Content(p).InWords())
	}
	body, err := p.fields(c.server.dialect)
	if err != nil {
		return nil, err
	}
	sampling, err := c.server.samplingFields(c.options)
	if err != nil {
		return nil, err
	}
	maps.Copy(body, sampling)
	maps.Copy(body, constraint)
	maps.Copy(body, fields{"model": c.server.model, "stream": true, "stream_options": fields{"include_usage": true}})
	body["seed"] = (c.options.Seed + uint64(n)<<20) % seeds // not the next seed, which a caller may give its next prompt
	return body, c.server.suitModel(body)
}

// post sends the nth attempt's request. To learn that the model does not take some field costs no attempt.
func (c call) post(ctx context.Context, n int, p prompt, constraint fields) (*response, error) {
	for {
		body, err := c.body(n, p, constraint)
		if err != nil {
			return nil, err
		}
		path := p.path()
		if c.server.ollamaAPI {
			path, body = forOllama(body)
		}
		data, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		response, err := c.server.send(ctx, http.MethodPost, path, data)
		if !c.server.learnFrom(err, body) {
			return response, err
		}
	}
}

// A reader follows one attempt's answer.
type reader interface {
	// add takes what an event adds. An error ends the attempt.
	add(delta) error
	// show passes on what is valid so far, and reports whether the rest is wanted.
	show() bool
	// isIdling reports whether the answer is whole, and the model writes on to no purpose.
	isIdling() bool
}

// exchange makes the nth attempt's request, and reads the response until it ends or goes wrong.
func (c call) exchange(ctx context.Context, n int, p prompt, constraint fields, to reader) (*reply, error) {
	response, err := c.post(ctx, n, p, constraint)
	if err != nil {
		return nil, err
	}
	defer response.close()
	r := &reply{server: c.server}
	return r, r.follow(response, to)
}

// ending returns the error for an answer that did not end as the model meant. text is what is
// valid of it, and isDone says that nothing could be added to that.
func (c call) ending(r *reply, text string, isDone bool) error {
	switch {
	case r.isRefusal():
		return fmt.Errorf("%w: %s", ErrRefused, cmp.Or(c.server.quotable(r.refusal.String()), "a content filter stopped it"))
	case r.finish == "length" && !isDone:
		return &decode.UnfinishedError{Text: c.server.withoutKey(text), Limit: cmp.Or(r.usage.Output, c.options.MaxTokens)}
	case r.finish == "" && !isDone:
		return transient(errors.New("the stream ended before the model did"))
	case r.finish != "" && r.finish != "stop" && r.finish != "length":
		return transient(fmt.Errorf("the server stopped the model, with the reason %q", c.server.quotable(r.finish)))
	case !r.content.Between():
		return errNotText
	}
	return nil
}
