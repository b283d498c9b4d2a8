package decode

import "github.com/flangeway/flangeway/internal/request"

// An Option changes how text is generated.
type Option func(*options)

type options = request.Options

// Temperature divides the logits before a token is drawn. At 0, the default, the
// best valid token is always chosen.
func Temperature(t float64) Option { return func(o *options) { o.Temperature = t } }

// TopK draws from the k best valid tokens when the temperature is above 0. The
// default, which 0 also asks for, is 50.
func TopK(k int) Option { return func(o *options) { o.TopK = k } }

// TopP draws from the fewest best tokens that have at least the share p of the valid
// tokens' probability. It applies after the temperature, and together with top-k.
// The default is 1.
func TopP(p float64) Option { return func(o *options) { o.TopP = p } }

// MinP draws only from the tokens that are at least p times as likely as the best
// valid one. It applies after the temperature. The default is 0.
func MinP(p float64) Option { return func(o *options) { o.MinP = p } }

// FinishWithinLimit allows a token only if the text can still be completed in the
// tokens left, so that the limit never leaves it unfinished. While the limit is far
// it changes nothing. A text that it shortened has the stop [StopCutShort]. If no
// complete text fits, the error is [ErrNoRoom], before the model runs.
func FinishWithinLimit() Option { return func(o *options) { o.Finish = true } }

// NoForcedTokens asks the model for every token, even where the grammar leaves only
// one way on. That is slower, and is for comparisons.
func NoForcedTokens() Option { return func(o *options) { o.Unforced = true } }

// Seed makes the draws repeatable. Without it each call draws differently.
func Seed(seed uint64) Option { return func(o *options) { o.Seed = seed } }

// MaxTokens limits how many tokens are generated. The default, which 0 also asks
// for, is 96 for a spec and 1,024 otherwise. The model's context may end sooner.
func MaxTokens(n int) Option { return func(o *options) { o.MaxTokens = n } }
