package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/flangeway/flangeway/engines"
)

// A model wrote the questions and labelled them. Work on the prompt with the set
// "tuning"; the set "held-out" measures it only as long as nobody studies its misses.
//
//go:embed questions.jsonl
var questionsFile []byte

// A question is labelled with the spec that answers it.
type question struct {
	Set  string          `json:"set"`
	Text string          `json:"question"`
	Spec json.RawMessage `json:"spec"`
}

func readQuestions(set string) ([]question, error) {
	var questions []question
	for line := range bytes.Lines(questionsFile) {
		var q question
		if err := json.Unmarshal(line, &q); err != nil {
			return nil, fmt.Errorf("reading the questions: %w", err)
		}
		if q.Set == set {
			questions = append(questions, q)
		}
	}
	if len(questions) == 0 {
		return nil, fmt.Errorf("unknown set %q, expected tuning or held-out", set)
	}
	return questions, nil
}

// A score counts answers.
type score struct {
	asked   int
	rightOp int // with the label's sim and op
	exact   int // and with its numbers

	longestPrompt int // in tokens
}

// add counts an answer and reports whether it is exactly right. Validated specs have
// their defaults, so it does not matter whether an answer spells one out.
func (s *score) add(label, answer engines.Spec) (exact bool) {
	s.asked++
	if answer.Sim != label.Sim || answer.Op != label.Op {
		return false
	}
	s.rightOp++
	if !maps.Equal(answer.Args, label.Args) {
		return false
	}
	s.exact++
	return true
}

func (s score) String() string {
	return fmt.Sprintf("%d of %d exactly right (%.0f%%), %d with the right sim and op; prompts of up to %d tokens",
		s.exact, s.asked, 100*float64(s.exact)/float64(s.asked), s.rightOp, s.longestPrompt)
}
