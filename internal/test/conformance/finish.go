package conformance

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/corpus"
)

// finishSample is how many schemas are decoded under, and spares are the tokens that
// each generation gets beyond those of a shortest text.
const finishSample = 1000

var spares = []int{0, 3, 25}

// A rambler is a model that never wants to stop: it likes commas and openings, and
// least of all whatever closes something.
type rambler struct {
	*speller
	every  constraint.Mask
	logits []float32
}

func newRambler(s *speller, seed uint64) *rambler {
	r := &rambler{s, s.NewMask(), make([]float32, s.Len())}
	random := rand.New(rand.NewPCG(seed, 0))
	for token := range r.logits {
		r.every[token/32] = ^uint32(0)
		switch piece := s.Piece(token); {
		case len(piece) == 0 || bytes.ContainsAny(piece, "]}"):
			r.logits[token] = -60
		case bytes.ContainsAny(piece, ",[{"):
			r.logits[token] = 30
		case len(bytes.TrimSpace(piece)) == 0:
			r.logits[token] = -30
		}
		r.logits[token] += random.Float32()
	}
	return r
}

func (r *rambler) Logits(_ context.Context, sequences [][]int) (rows [][]float32, _ error) {
	for range sequences {
		rows = append(rows, slices.Clone(r.logits))
	}
	return rows, nil
}

func (r *rambler) ContextLength() int                 { return 0 }
func (r *rambler) Tokenizer() decode.Tokenizer        { return r }
func (r *rambler) Vocabulary() *constraint.Vocabulary { return r.speller.Vocabulary }

func (r *rambler) EncodeChat([]decode.Message) ([]int, error) { return nil, errors.ErrUnsupported }

func (r *rambler) Encode(text string) (tokens []int, _ error) {
	for text != "" {
		token, _ := r.longest(text, r.every)
		tokens, text = append(tokens, token), text[len(r.Piece(token)):]
	}
	return tokens, nil
}

// endings are what the generations under one schema, or under many, came to.
type endings struct {
	generations, valid, cutShort, invalid, overruns, failed int
	misses                                                  []string
}

// checkFinishing decodes with a model that never wants to stop, at tight limits.
func (s *survey) checkFinishing(cases []corpus.Case) *report {
	cases = corpus.Sample(cases, finishSample, s.seed)
	r := &report{
		title: "Finishing within the limit",
		input: fmt.Sprintf("%s, seed %d", corpus.Digest(cases), s.seed),
		columns: []column{
			{"generations", either}, {"valid", higher}, {"cut short", either}, {"invalid", lower}, {"overruns", lower}, {"errors", lower},
		},
	}
	model := newRambler(s.speller, s.seed)
	counts := make([]int, len(r.columns))
	for _, e := range mapCases(cases, func(c corpus.Case) endings { return s.finishCase(c, model) }) {
		for i, n := range []int{e.generations, e.valid, e.cutShort, e.invalid, e.overruns, e.failed} {
			counts[i] += n
		}
		r.misses = append(r.misses, e.misses...)
		r.require(e.invalid+e.overruns == 0, "finishing: %v", e.misses)
	}
	r.rows = []row{{fmt.Sprint(len(cases), " schemas"), counts}}
	return r
}

func (s *survey) finishCase(c corpus.Case, model *rambler) (e endings) {
	g, err := grammar.JSONSchema([]byte(c.Schema))
	if err != nil {
		return e
	}
	validate, err := s.newValidator(c)
	if err != nil {
		validate = g.Check
	}
	shortest := 100 // where none is found, the loop has to find its own way
	if con, err := constraint.New(g, s.speller.Vocabulary); err == nil {
		if tokens, err := con.Start().Completion(100_000); err == nil {
			shortest = len(tokens)
		}
	}
	for _, spare := range spares {
		limit := shortest + spare
		result, err := decode.Generate(context.Background(), model, decode.Tokens(0), g,
			decode.FinishWithinLimit(), decode.MaxTokens(limit), decode.Temperature(1), decode.Seed(s.seed))
		e.generations++
		e.cutShort += tally(result.Stop == decode.StopCutShort)
		if err != nil {
			e.failed++
		} else if len(result.Tokens) > limit {
			e.overruns, err = e.overruns+1, fmt.Errorf("%d tokens", len(result.Tokens))
		} else if err = validate(result.Text); err != nil && !errors.Is(err, errUndecided) {
			e.invalid++
		}
		if e.valid += tally(err == nil); err != nil {
			e.misses = append(e.misses, fmt.Sprintf("finishing: %s, limit %d: %s", c.Name, limit, brief(err)))
		}
	}
	return e
}
