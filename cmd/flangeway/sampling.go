package main

import (
	"math"
	"math/rand/v2"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/decode"
)

// samplingFlags say how tokens are chosen, and how many.
type samplingFlags struct {
	maxTokens   int
	noFinish    bool
	temperature float64
	topK        int
	topP, minP  float64
	seed        uint64

	given func(flag string) bool
}

func (f *samplingFlags) register(flags *pflag.FlagSet) {
	f.given = flags.Changed
	flags.IntVarP(&f.maxTokens, "max-tokens", "n", 0, "write at most `N` tokens (default 1024, or 96 for a spec)")
	flags.BoolVar(&f.noFinish, "no-finish", false, "fail at the token limit, instead of closing the text in time")
	flags.Float64VarP(&f.temperature, "temperature", "t", 0, "sample at temperature `T` (default 0: take the best token)")
	flags.IntVar(&f.topK, "top-k", 50, "sample from the `K` best valid tokens")
	flags.Float64Var(&f.topP, "top-p", 1, "sample from the best tokens that add up to probability `P`")
	flags.Float64Var(&f.minP, "min-p", 0, "sample from tokens at least `P` times as likely as the best")
	flags.Uint64Var(&f.seed, "seed", 0, "sample repeatably, from seed `N`")
}

// check refuses what package decode would, but by the flag's name and without a model.
func (f *samplingFlags) check() error {
	switch {
	case f.given("max-tokens") && f.maxTokens < 1:
		return usagef("--max-tokens is %d, and must be at least 1", f.maxTokens)
	case !(0 <= f.temperature && f.temperature <= math.MaxFloat64):
		return usagef("--temperature is %v, and must be finite and not negative", f.temperature)
	case f.topK < 1:
		return usagef("--top-k is %d, and must be at least 1", f.topK)
	case !(0 < f.topP && f.topP <= 1):
		return usagef("--top-p is %v, and must be above 0 and at most 1", f.topP)
	case !(0 <= f.minP && f.minP <= 1):
		return usagef("--min-p is %v, and must be from 0 to 1", f.minP)
	case !f.given("temperature"): // an explicit 0 may be one of several that a script tries
		return refuse(f.given, "needs --temperature", "top-k", "top-p", "min-p", "seed")
	}
	return nil
}

// options returns the options of a run's nth prompt, counted from 0. Each has its own
// seed, or all would be lucky and unlucky at the same steps.
func (f *samplingFlags) options(n int) []decode.Option {
	seed := rand.Uint64()
	if f.given("seed") {
		seed = f.seed + uint64(n)
	}
	opts := []decode.Option{
		decode.MaxTokens(f.maxTokens), decode.Temperature(f.temperature),
		decode.TopP(f.topP), decode.MinP(f.minP), decode.Seed(seed),
	}
	if f.given("top-k") { // some servers have no field for it
		opts = append(opts, decode.TopK(f.topK))
	}
	if !f.noFinish && !f.given("server") {
		opts = append(opts, decode.FinishWithinLimit())
	}
	return opts
}
