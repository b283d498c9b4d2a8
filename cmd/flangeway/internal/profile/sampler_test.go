package profile_test

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/profile"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/request"
	"github.com/flangeway/flangeway/internal/request/prompts"
)

// naive is the sampler as it is defined: ask the grammar about every token, sort those
// that it allows, and draw from the best k. The bias is added to the logit of "7".
func naive(bias float64) profile.Generator {
	return func(ctx context.Context, model decode.Model, prompt decode.Prompt, g *grammar.Grammar, opts ...decode.Option) (decode.Result, error) {
		o, err := request.NewOptions(g, opts)
		if err != nil {
			return decode.Result{}, err
		}
		sequence, random := slices.Clone(prompts.Of(prompt).Tokens), rand.New(rand.NewPCG(o.Seed, 1))
		vocabulary, text := model.Tokenizer().Vocabulary(), ""
		for state := g.Start(); !state.Done(); {
			rows, err := model.Logits(ctx, [][]int{sequence})
			if err != nil {
				return decode.Result{}, err
			}
			logits := rows[0]
			logits['7'] += float32(bias)
			var allowed []int
			for token := range logits {
				piece := string(vocabulary.Piece(token))
				if piece != "" && state.Clone().Feed(piece) == len(piece) {
					allowed = append(allowed, token)
				}
			}
			slices.SortFunc(allowed, func(a, b int) int { return cmp.Compare(logits[b], logits[a]) })
			score := func(token int) float64 { // the best of these follows the softmax
				return float64(logits[token])/o.Temperature - math.Log(random.ExpFloat64())
			}
			token, top := 0, math.Inf(-1)
			for _, candidate := range allowed[:min(o.TopK, len(allowed))] {
				if s := score(candidate); s > top {
					token, top = candidate, s
				}
			}
			sequence, text = append(sequence, token), text+string(vocabulary.Piece(token))
			state.Feed(string(vocabulary.Piece(token)))
		}
		return decode.Result{Text: text}, nil
	}
}

// A fickle model has a random taste, which changes with the prompt and with each token.
type fickle struct{ *decodetest.Model }

func (m fickle) Logits(_ context.Context, sequences [][]int) ([][]float32, error) {
	sequence := sequences[0]
	random := rand.New(rand.NewPCG(uint64(sequence[0]), uint64(sequence[len(sequence)-1])))
	logits := make([]float32, m.Tokenizer().Vocabulary().Len())
	for i := range logits {
		logits[i] = 3 * random.Float32()
	}
	return [][]float32{logits}, nil
}

// sample runs a generator on a few prompts, under a grammar that has forced tokens
// and texts of several lengths.
func sample(t *testing.T, generate profile.Generator, samples int, seed uint64, opts ...decode.Option) profile.Run {
	g, err := grammar.Spec(grammar.Catalog{Meta: []string{"none"}, Sims: []grammar.Sim{{Name: "s", Ops: []grammar.Op{
		{Name: "a", Params: []grammar.Param{{Name: "x"}}}, {Name: "b", Params: []grammar.Param{{Name: "y", Required: true}}},
	}}}})
	require.NoError(t, err)
	work := profile.Workload{
		Samples: samples, Seeds: rand.NewPCG(seed, 0), WarmUp: decode.Tokens(0),
		Options: append([]decode.Option{decode.Temperature(0.9), decode.TopK(6)}, opts...),
	}
	for prompt := range 5 {
		key := profile.Key{Grammar: g, Expected: `{"sim":"none"}`, JSON: true}
		work.Cases = append(work.Cases, profile.Case{Prompt: decode.Tokens(prompt), Grammar: g, Key: key})
	}
	run, err := work.Measure(t.Context(), "run", fickle{&decodetest.Model{Pieces: []string{"12", "0}"}}}, generate)
	require.NoError(t, err)
	return run
}

func differences(t *testing.T, alpha float64, runs ...profile.Run) (found []profile.Difference) {
	report, err := profile.Compare(runs, profile.Method{Sampled: true, Alpha: alpha, Seed: 1})
	require.NoError(t, err)
	for _, row := range report.Rows[1:] {
		found = append(found, *row.Difference)
	}
	return found
}

func TestTheFastSamplerPassesAndBiasedOnesAreCaught(t *testing.T) {
	t.Parallel()
	const samples = 60
	found := differences(t, 0.01,
		sample(t, naive(0), samples, 1),
		sample(t, decode.Generate, samples, 2),
		sample(t, decode.Generate, samples, 3, decode.NoForcedTokens()),
		sample(t, naive(3), samples, 4),
		sample(t, decode.Generate, samples, 5, decode.Temperature(0.5)),
		sample(t, decode.Generate, samples, 6, decode.TopK(2)))
	for i, want := range []profile.Verdict{profile.NotFound, profile.NotFound, profile.Different, profile.Different, profile.Different} {
		assert.Equal(t, want, found[i].Verdict, "run %d: %v", i+1, found[i])
		assert.GreaterOrEqual(t, found[i].Test.Features, 4)
		t.Log(found[i])
	}
}

func TestFalseAlarmsComeAtTheNominalRate(t *testing.T) {
	t.Parallel()
	const trials, alpha = 100, 0.25
	alarms := 0
	for trial := range uint64(trials) {
		if differences(t, alpha, sample(t, decode.Generate, 2, 2*trial), sample(t, decode.Generate, 2, 2*trial+1))[0].Verdict == profile.Different {
			alarms++
		}
	}
	assert.InDelta(t, alpha*trials, alarms, 3*math.Sqrt(alpha*(1-alpha)*trials))
}
