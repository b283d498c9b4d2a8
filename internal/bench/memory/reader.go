package main

import (
	"fmt"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
)

// A reader feeds texts to matchers, with a mask before each token.
type reader struct {
	vocabulary *constraint.Vocabulary
	tokens     map[string]int
}

func newReader(v *constraint.Vocabulary) reader {
	r := reader{v, map[string]int{}}
	for token := range v.Len() {
		r.tokens[string(v.Piece(token))] = token
	}
	return r
}

// read takes a text that must be complete.
func (r reader) read(g *grammar.Grammar, text string) error {
	c, err := constraint.New(g, r.vocabulary)
	if err != nil {
		return err
	}
	m := c.Start()
	if _, err := r.follow(m, r.split(text)); err != nil {
		return fmt.Errorf("%s: %w", text, err)
	}
	if !m.Complete() {
		return fmt.Errorf("%s is not complete", text)
	}
	return nil
}

// follow takes tokens, and returns the mask before the last.
func (r reader) follow(m *constraint.Matcher, tokens []int) (constraint.Mask, error) {
	mask := r.vocabulary.NewMask()
	for i, token := range tokens {
		if err := m.Fill(mask); err != nil {
			return nil, err
		}
		if !mask.Has(token) {
			return nil, fmt.Errorf("token %d is masked", i)
		}
		if err := m.Accept(token); err != nil {
			return nil, err
		}
	}
	return mask, nil
}

// split takes the longest token each time. It needs a vocabulary that has every byte.
func (r reader) split(text string) (tokens []int) {
	const longest = 32
	for text != "" {
		n := min(len(text), longest)
		for ; n > 1; n-- {
			if _, ok := r.tokens[text[:n]]; ok {
				break
			}
		}
		tokens, text = append(tokens, r.tokens[text[:n]]), text[n:]
	}
	return tokens
}
