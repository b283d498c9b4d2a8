package decode

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
)

const (
	defaultTopK       = 50
	defaultSpecTokens = 96
	defaultTokens     = 1024
)

// An Option changes how text is generated.
type Option func(*options)

type options struct {
	temperature      float64
	topK             int
	topP, minP       float64
	finish, unforced bool
	seed             uint64
	maxTokens        int
}

// Temperature divides the logits before a token is drawn. At 0, the default, the
// best valid token is always chosen.
func Temperature(t float64) Option { return func(o *options) { o.temperature = t } }

// TopK draws from the k best valid tokens when the temperature is above 0. The
// default, which 0 also asks for, is 50.
func TopK(k int) Option { return func(o *options) { o.topK = k } }

// TopP draws from the fewest best tokens that have at least the share p of the valid
// tokens' probability. It applies after the temperature, and together with top-k.
// The default is 1.
func TopP(p float64) Option { return func(o *options) { o.topP = p } }

// MinP draws only from the tokens that are at least p times as likely as the best
// valid one. It applies after the temperature. The default is 0.
func MinP(p float64) Option { return func(o *options) { o.minP = p } }

// FinishWithinLimit allows a token only if the text can still be completed in the
// tokens left, so that the limit never leaves it unfinished. While the limit is far
// it changes nothing. A text that it shortened has the stop [StopCutShort]. If no
// complete text fits, the error is [ErrNoRoom], before the model runs.
func FinishWithinLimit() Option { return func(o *options) { o.finish = true } }

// NoForcedTokens asks the model for every token, even where the grammar leaves only
// one way on. That is slower, and is for comparisons.
func NoForcedTokens() Option { return func(o *options) { o.unforced = true } }

// Seed makes the draws repeatable. Without it each call draws differently.
func Seed(seed uint64) Option { return func(o *options) { o.seed = seed } }

// MaxTokens limits how many tokens are generated. The default, which 0 also asks
// for, is 96 for a spec and 1,024 otherwise. The model's context may end sooner.
func MaxTokens(n int) Option { return func(o *options) { o.maxTokens = n } }

// newOptions applies and checks opts, and fills in the defaults.
func newOptions(g *grammar.Grammar, opts []Option) (options, error) {
	o := options{seed: rand.Uint64(), topP: 1}
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	switch {
	case o.temperature < 0 || math.IsNaN(o.temperature) || math.IsInf(o.temperature, 0):
		return o, fmt.Errorf("decode: the temperature is %v, and must be finite and not negative", o.temperature)
	case o.topK < 0:
		return o, fmt.Errorf("decode: top-k is %d, and must not be negative", o.topK)
	case !(0 < o.topP && o.topP <= 1):
		return o, fmt.Errorf("decode: top-p is %v, and must be above 0 and at most 1", o.topP)
	case !(0 <= o.minP && o.minP <= 1):
		return o, fmt.Errorf("decode: min-p is %v, and must be from 0 to 1", o.minP)
	case o.maxTokens < 0:
		return o, fmt.Errorf("decode: the token limit is %d, and must not be negative", o.maxTokens)
	}
	if o.temperature == 0 {
		o.topK = 1
	} else if o.topK == 0 {
		o.topK = defaultTopK
	}
	if o.maxTokens == 0 {
		o.maxTokens = defaultTokens
		if (*machine.Grammar)(g).Source().Language == machine.Spec {
			o.maxTokens = defaultSpecTokens
		}
	}
	return o, nil
}
