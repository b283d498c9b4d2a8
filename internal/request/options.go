// Package request holds what the options of package decode set, so that a server and the
// command line can read the same ones without decode exporting their workings.
package request

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/request/observe"
)

const (
	defaultTopK       = 50
	defaultSpecTokens = 96
	defaultTokens     = 1024
)

// Options are what package decode's options of the same names set.
type Options struct {
	Temperature      float64
	TopK             int
	TopP, MinP       float64
	Finish, Unforced bool
	Seed             uint64
	MaxTokens        int

	AskedTopK bool // TopK is the caller's, and not a default

	Observer observe.Observer

	Typed    Typed
	MaxTurns *int // until [TakeTurns] has seen to it
}

// TakeTurns returns the limit of turns, and options that a single generation will take.
func TakeTurns[O ~func(*Options)](opts []O, byDefault int) (int, []O) {
	o := Options{MaxTurns: &byDefault}
	apply(&o, opts)
	return *o.MaxTurns, append(slices.Clip(opts), func(o *Options) { o.MaxTurns = nil })
}

func apply[O ~func(*Options)](o *Options, opts []O) {
	for _, opt := range opts {
		if opt != nil {
			opt(o)
		}
	}
}

// Observe is the option that reports a local generation's steps. Only this module can give it.
func Observe(observer observe.Observer) func(*Options) {
	return func(o *Options) { o.Observer = observer }
}

// NewOptions applies and checks opts, and fills in the defaults.
func NewOptions[O ~func(*Options)](g *grammar.Grammar, opts []O) (Options, error) {
	o := Options{Seed: rand.Uint64(), TopP: 1, Observer: observe.Nobody{}}
	apply(&o, opts)
	switch {
	case o.MaxTurns != nil:
		return o, fmt.Errorf("decode: %w: the option MaxTurns is for RunTools", errors.ErrUnsupported)
	case len(o.Typed.Given) > 0:
		return o, fmt.Errorf("decode: %w: the option %s is for Ask and its kin", errors.ErrUnsupported, o.Typed.Given[0])
	case o.Temperature < 0 || math.IsNaN(o.Temperature) || math.IsInf(o.Temperature, 0):
		return o, fmt.Errorf("decode: the temperature is %v, and must be finite and not negative", o.Temperature)
	case o.TopK < 0:
		return o, fmt.Errorf("decode: top-k is %d, and must not be negative", o.TopK)
	case !(0 < o.TopP && o.TopP <= 1):
		return o, fmt.Errorf("decode: top-p is %v, and must be above 0 and at most 1", o.TopP)
	case !(0 <= o.MinP && o.MinP <= 1):
		return o, fmt.Errorf("decode: min-p is %v, and must be from 0 to 1", o.MinP)
	case o.MaxTokens < 0:
		return o, fmt.Errorf("decode: the token limit is %d, and must not be negative", o.MaxTokens)
	}
	switch {
	case o.Temperature == 0:
		o.TopK = 1
	case o.TopK == 0:
		o.TopK = defaultTopK
	default:
		o.AskedTopK = true
	}
	if o.MaxTokens == 0 {
		o.MaxTokens = defaultTokens
		if machine.Of(g).Source.Language == machine.Spec {
			o.MaxTokens = defaultSpecTokens
		}
	}
	return o, nil
}
