package decode

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/flangeway/flangeway/decode/internal/search"
	"github.com/flangeway/flangeway/internal/request/prompts"
	"github.com/flangeway/flangeway/internal/toolform"
	"github.com/flangeway/flangeway/tool"
)

// A caller writes a reply to an offer of tools. It goes token by token, but for two kinds of fork:
// between words and calls, and among the tools for each call. There it weighs the branches,
// and keeps the model to the best. Only the form's parser knows where those are, so any form will do.
type caller struct {
	*writer // for its way to ask the model; there is no question
	tools   *tool.Set
	form    toolform.Form
	parser  *toolform.Parser
	names   []string

	liking float64              // for calling, in nats
	shares map[int][]float64    // of each fork's branches, by its number
	rows   map[string][]float32 // that were asked for at the present fork
	words  struct{ length, choices int }
	late   float64 // the probability of the calls' first marker, if words came before it
}

// The fork for a call's tool has the call's number, and one branch for each name. This one comes first.
const whetherToCall = -1

// The branches of whetherToCall.
const inWords, byCalling = 0, 1

func newCaller(ctx context.Context, model Model, r ToolRequest, score search.Scorer) (*caller, error) {
	prompt, tools, err := FitTools(model, r.Prompt, r.Tools)
	if err != nil {
		return nil, err
	}
	g := start(ctx, model, Request{prompt, tools.Grammar(), r.Options, r.Context})
	c := &caller{
		writer: newWriter(g, nil, model, score), tools: tools, form: toolform.Of(tools.Form()),
		shares: map[int][]float64{}, rows: map[string][]float32{},
	}
	var callable []toolform.Tool
	for _, t := range offerOf(tools).Tools {
		callable, c.names = append(callable, toolform.Tool{Name: t.Name, Arguments: t.Arguments.Machine}), append(c.names, t.Name)
	}
	c.parser = c.form.Parser(callable)
	return c, g.err
}

// correct finds how much the model likes to call whatever it is asked. A request without content wants
// no call, so the odds of one there should be low, and what they have above that is taken off.
//
// A model with a form of its own was taught when to call, and is left alone. So is the turn after
// results, for which no prompt is blank.
func (c *caller) correct(ctx context.Context, r ToolRequest) {
	const (
		rightOdds = -1 // in nats, of a call for a blank request
		most      = 4  // so that a model which is all but certain, as when it was told always to call, has its way
	)
	blank, ok := prompts.Of(r.Prompt).WithLastQuestion("N/A")
	if !ok || !c.form.Ours || c.form.Required || c.form.Thought.State == toolform.Opened || !c.revises() {
		return
	}
	r.Prompt = newPrompt(blank)
	blind, err := newCaller(ctx, c.model, r, c.score)
	if err != nil || blind.isOver() {
		return // it may be too long where the prompt was not, and then has no say
	}
	branches := blind.weighFork(whetherToCall)
	if c.err = blind.err; branches != nil {
		odds := math.Log(branches[byCalling].Probability / branches[inWords].Probability)
		c.liking = max(0, min(odds-rightOdds, most))
	}
}

func (c *caller) write() (Result, error) {
	for c.advance(); !c.isOver(); c.advance() {
		fork, isFork := c.fork()
		var branches []search.Branch
		if isFork {
			branches = c.weighFork(fork)
		}
		logits := c.logits()
		if c.err != nil {
			break
		}
		if !isFork {
			clear(c.rows)
		} else if branches != nil {
			c.decide(fork, branches, logits)
		}
		c.choose(logits)
	}
	return c.result()
}

// fork returns the one that the text has yet to pass, if there is one.
func (c *caller) fork() (number int, ok bool) {
	switch p := c.parser.Progress(string(c.text)); {
	case p.Thinking:
		return 0, false
	case p.Calling:
		if p.Words > 0 && c.late == 0 {
			c.late = 1
			for _, choice := range c.choices[min(c.words.choices, len(c.choices)):] {
				c.late *= math.Exp(choice.logProb)
			}
		}
		return p.Ended, p.Callee == "" && len(c.names) > 1
	case p.Words > c.words.length:
		c.words.length, c.words.choices = p.Words, len(c.choices)
	}
	return whetherToCall, c.words.length == 0 && !c.form.Required
}

// branchOf says which way at a fork the text would go with some more.
func (c *caller) branchOf(fork int, more string, ends bool) (branch int, ok bool) {
	text := string(c.text) + more
	switch p := c.parser.Progress(text); {
	case p.Thinking:
		return search.Astray, true
	case fork == whetherToCall && p.Words == 0 && p.Calling:
		return byCalling, true
	case fork == whetherToCall:
		return inWords, p.Words > 0 || ends
	case p.Ended > fork: // one token may hold all the rest of a call
		reply, _ := c.parser.ParsePrefix(text)
		return slices.Index(c.names, reply.Calls[fork].Name), true
	default:
		return slices.Index(c.names, p.Callee), p.Callee != ""
	}
}

// weighFork returns nil if the next token does not yet bear on the fork.
func (c *caller) weighFork(fork int) []search.Branch {
	if c.rows[search.Key(c.sequence)] = c.logits(); c.err != nil {
		return nil
	}
	f := search.Fork{
		Start:    search.Start{Sequence: c.sequence, Matcher: c.matcher, Room: c.limit - c.count()},
		Branches: max(len(c.names), 2), Rows: c.rows,
		BranchOf: func(more string, ends bool) (int, bool) { return c.branchOf(fork, more, ends) },
	}
	branches, err := c.search.Weigh(f)
	c.check(err)
	return branches
}

// logits returns a copy of those after the text.
func (c *caller) logits() []float32 {
	row, ok := c.rows[search.Key(c.sequence)]
	if !ok {
		var err error
		row, err = c.nextLogits()
		c.check(err)
	}
	return slices.Clone(row)
}

// decide turns the logits towards the best branch. A fork may be some tokens long, and its
// first weighing stands, since the later ones see only a part of it.
func (c *caller) decide(fork int, branches []search.Branch, logits []float32) {
	if c.shares[fork] == nil {
		scores := make([]float64, len(branches))
		for i, b := range branches {
			scores[i] = math.Log(b.Probability)
		}
		if fork == whetherToCall {
			scores[byCalling] -= c.liking
		}
		c.shares[fork] = search.Softmax(scores)
	}
	best := branches[slices.Index(c.shares[fork], slices.Max(c.shares[fork]))]
	if !c.revises() || best.Probability == 0 {
		return
	}
	for token, logit := range logits {
		if token != best.Token && logit >= logits[best.Token] {
			logits[token] = float32(math.Inf(-1))
		}
	}
}

// confidence returns the shares of the branches that a reply took. A choice that was not the model's has 1.
func (c *caller) confidence(reply tool.Reply) map[string]float64 {
	share := func(fork, branch int) float64 {
		if c.shares[fork] == nil {
			return 1
		}
		return c.shares[fork][branch]
	}
	all := map[string]float64{"/calls": share(whetherToCall, inWords)}
	if c.late > 0 {
		all["/calls"] = c.late
	} else if len(reply.Calls) > 0 {
		all["/calls"] = share(whetherToCall, byCalling)
	}
	for i, call := range reply.Calls {
		all[fmt.Sprintf("/calls/%d/name", i)] = share(i, slices.Index(c.names, call.Name))
	}
	return all
}
