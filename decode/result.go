package decode

import (
	"fmt"
	"time"
)

// A Result is a finished generation.
type Result struct {
	Text   string // complete under the grammar; a special token that it names stands as its spelling
	Tokens []int  // as generated, with the end token if the model wrote one within the limit
	Stop   Stop   // why the text ended

	PromptTokens int           // with those of the chat template
	OutputTokens int           // the length of Tokens, or the count of a server, which does not name them
	ForcedTokens int           // those of Tokens that the model was not asked for
	Steps        int           // how often the model was asked
	Duration     time.Duration // from the start of the request to its end

	// LogProb is the natural logarithm of the probability of the model's choices,
	// each among the tokens that the grammar allowed, at temperature 1.
	LogProb float64

	// Captures is what [grammar.Grammar.Captures] finds in Text. It is nil unless the grammar has some.
	Captures map[string][]string `json:",omitempty"`
}

// A Stop says why a text ended.
type Stop int

// The reasons to stop.
const (
	StopDone     Stop = iota + 1 // nothing could be added to the text
	StopEndToken                 // the model ended a text that could have gone on
	StopCutShort                 // the text is valid, but the limit or dead ends made the loop end it
)

// String returns "done", "end token" or "cut short".
func (s Stop) String() string {
	if StopDone <= s && s <= StopCutShort {
		return [...]string{"done", "end token", "cut short"}[s-StopDone]
	}
	return fmt.Sprintf("Stop(%d)", int(s))
}

// MarshalText is [Stop.String].
func (s Stop) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what [Stop.MarshalText] writes, also for the zero Stop of a failed request.
func (s *Stop) UnmarshalText(text []byte) error {
	for known := range StopCutShort + 1 {
		if string(text) == known.String() {
			*s = known
			return nil
		}
	}
	return fmt.Errorf("decode: %q is no reason to stop", text)
}
