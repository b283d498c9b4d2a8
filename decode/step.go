package decode

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/request/observe"
)

// step asks the model once for all the generations, and moves each one on.
func step(ctx context.Context, model Model, all []*generation) {
	all = slices.DeleteFunc(slices.Clone(all), func(g *generation) bool { return g.stopIfCancelled(ctx) })
	if len(all) == 0 {
		return
	}
	err := score(ctx, model, all)
	for i, g := range all {
		switch {
		case err == nil:
			g.steps++
			for logits, ok := g.stops[0].logits, true; ok && !g.isOver(); logits, ok = g.nextStop() {
				g.choose(logits)
				g.advance()
			}
		case len(all) > 1:
			step(ctx, model, all[i:i+1]) // the fault may be one sequence's
		default:
			g.err = fmt.Errorf("decode: %w", err)
		}
	}
}

// fewTokens is the most allowed tokens for which a [PartialModel] scores only them.
const fewTokens = 512

// score drafts for each generation, and gets the logits at all their stops.
func score(ctx context.Context, model Model, all []*generation) (err error) {
	var sequences, wanted [][]int
	for _, g := range all {
		g.draft(model)
		for _, s := range g.stops {
			sequences, wanted = append(sequences, s.sequence), append(wanted, s.wanted)
		}
	}
	var rows [][]float32
	if partial, ok := model.(PartialModel); ok {
		rows, err = partial.LogitsOf(ctx, sequences, wanted)
	} else {
		rows, err = model.Logits(ctx, sequences)
	}
	if err != nil {
		return err
	}
	if len(rows) != len(sequences) {
		return fmt.Errorf("the model returned %d rows of logits for %d sequences", len(rows), len(sequences))
	}
	for _, g := range all {
		rows = g.setLogits(rows)
	}
	return nil
}

// ifFew returns the tokens of a mask, or nil if they are many.
func ifFew(mask constraint.Mask) []int {
	count := 0
	for _, word := range mask {
		count += bits.OnesCount32(word)
	}
	if count > fewTokens {
		return nil
	}
	return slices.AppendSeq(make([]int, 0, count), mask.All)
}

const fewestRejections, mostRejections = 4, 64

// maxRejections is how many of the best tokens are tried against the token limit before
// the fallback is taken. Each try writes a completion, so where those are long there are fewer.
func (g *generation) maxRejections() int {
	const tokens = 2048 // in all the completions of one step
	return max(fewestRejections, min(mostRejections, tokens/(1+len(g.fallback.tokens))))
}

// choose draws the next token. One after which the text could not finish within the limit
// is refused, and another is drawn. If none will do, the fallback gives the token.
func (g *generation) choose(logits []float32) {
	g.Observer.Score(logits, g.mask)
	logits = g.leaveLongRun(logits)
	d := g.sampler.distribution(logits, g.mask)
	banned := g.banned[g.count()]
	ranked, err := g.matcher.TopK(logits, min(g.TopK, g.vocabulary.Len())+len(banned)+mostRejections)
	if err != nil {
		if errors.Is(err, ErrDeadEnd) {
			g.backtrack(err)
		} else {
			g.fail(err)
		}
		return
	}
	ranked = slices.DeleteFunc(ranked, func(token int) bool { return slices.Contains(banned, token) })
	if g.count() == g.limit {
		// An end token adds nothing to the text, so it needs no room.
		g.ended = len(ranked) > 0 && g.isEnd(ranked[d.draw(ranked)])
		g.wantsMore = !g.ended
		return
	}
	cause := observe.DeadEnd // of having no token to try
	for rejections, at := 0, g.count(); rejections < g.maxRejections() && len(ranked) > 0; rejections++ {
		i := d.draw(ranked)
		if err := g.push(ranked[i], observe.Chosen); err != nil {
			g.fail(err)
			return
		}
		if g.lookAhead() == nil {
			g.choices = append(g.choices, choice{at, d.logProb(ranked[i])})
			return
		}
		cause = observe.Limit
		g.truncate(at, cause)
		ranked, g.cutShort = slices.Delete(ranked, i, i+1), true
	}
	if g.fallback.known && g.fallback.at == g.count() {
		g.stepFallback(cause)
	} else {
		g.backtrack(ErrDeadEnd)
	}
}
