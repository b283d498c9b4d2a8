package remote

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
)

// A token is one that the model wrote or might have, as a server reports it.
type token struct {
	Token   string
	Bytes   []byte   // a list of numbers, which can hold half a character
	LogProb *float64 // null for one that is impossible
	Rivals  []token  `json:"top_logprobs"`
}

func (t token) text() string {
	if len(t.Bytes) > 0 {
		return string(t.Bytes)
	}
	return t.Token
}

func (t token) probability() float64 {
	if t.LogProb == nil {
		return 0
	}
	return math.Exp(min(*t.LogProb, 0))
}

// readTokens reads an event's "logprobs", which have one shape for a chat and another for a text.
func readTokens(data json.RawMessage) []token {
	var report struct {
		Content  []token
		Tokens   []string
		LogProbs []*float64            `json:"token_logprobs"`
		Rivals   []map[string]*float64 `json:"top_logprobs"`
	}
	if !isGiven(data) || json.Unmarshal(data, &report) != nil {
		return nil
	}
	tokens := report.Content
	for i := range min(len(report.Tokens), len(report.LogProbs), len(report.Rivals)) {
		t := token{Token: report.Tokens[i], LogProb: report.LogProbs[i]}
		for _, text := range slices.Sorted(maps.Keys(report.Rivals[i])) {
			t.Rivals = append(t.Rivals, token{Token: text, LogProb: report.Rivals[i][text]})
		}
		tokens = append(tokens, t)
	}
	return tokens
}
