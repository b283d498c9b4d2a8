// Package decodetest has a scripted model, for testing code that uses package
// decode without weights or cgo.
package decodetest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/flangeway/flangeway/decode"
)

// A Model is a [decode.Model] that wants to write what its script says. The
// grammar still has the last word, as it has over a real model. Set the fields
// before the first use; after that a Model is safe for concurrent use.
type Model struct {
	// Script returns the text that the model wants to write next, or "" for the
	// end token. It is given the prompt, where a chat has a line "role: content"
	// for each message, and what has been written so far. With no script, all
	// tokens are equally likely.
	Script func(prompt, written string) string

	// Edit, if set, may change or replace each row of logits.
	Edit func(written string, logits []float32) []float32

	// Pieces are the tokens of the vocabulary beyond the single bytes.
	Pieces []string

	// Specials are the spellings of special tokens, which follow the Pieces. Where a script
	// has one of them, the model wants that token most.
	Specials []string

	// Context is the context length, or 0 for no limit.
	Context int

	said      string // see Say
	once      sync.Once
	tokenizer *tokenizer
}

// Say returns a model that wants to write text, whatever the prompt. Once the
// grammar has turned it away from that text, it only wants to end. If it
// then runs out of tokens, the error says where the text and the grammar part.
func Say(text string) *Model {
	return &Model{said: text, Script: func(_, written string) string {
		if rest, ok := strings.CutPrefix(text, written); ok {
			return rest
		}
		return ""
	}}
}

// wanted is the least logit of a token that follows the script. All others have
// 0, so even at a high temperature they are not drawn by chance.
const wanted = 100

// Logits implements [decode.Model]. The prompt is what stands before the last
// [Start] token. Of the tokens that follow the script, the longest scores best.
func (m *Model) Logits(ctx context.Context, sequences [][]int) ([][]float32, error) {
	if m == nil {
		return nil, errors.New("decodetest: the model is nil")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	rows := make([][]float32, len(sequences))
	for i, sequence := range sequences {
		if m.Script != nil && !slices.Contains(sequence, Start) {
			return nil, errors.New("decodetest: a prompt of tokens must end with Start, or the script cannot tell where it ends")
		}
		rows[i] = m.score(sequence)
	}
	return rows, nil
}

func (m *Model) score(sequence []int) []float32 {
	t := m.load()
	split := 0
	for i, token := range slices.Backward(sequence) {
		if token == Start {
			split = i
			break
		}
	}
	written := t.text(sequence[split:])
	logits := make([]float32, t.vocabulary.Len())
	if m.Script != nil {
		next := m.Script(t.text(sequence[:split]), written)
		if next == "" {
			logits[End] = wanted
		}
		for _, token := range t.starts(next) {
			logits[token] = wanted + float32(len(t.vocabulary.Piece(token)))
		}
		for _, spelling := range m.Specials {
			if token, _ := t.vocabulary.Special(spelling); strings.HasPrefix(next, spelling) {
				logits[token] = wanted + float32(t.longest+len(spelling))
			}
		}
	}
	if m.Edit != nil {
		return m.Edit(written, logits)
	}
	return logits
}

// ContextLength implements [decode.Model].
func (m *Model) ContextLength() int {
	if m == nil {
		return 0
	}
	return m.Context
}

// Tokenizer implements [decode.Model]. A nil model has none, which decode reports.
func (m *Model) Tokenizer() decode.Tokenizer {
	if m == nil {
		return nil
	}
	return m.load()
}

func (m *Model) load() *tokenizer {
	m.once.Do(func() {
		m.tokenizer = newTokenizer(m.Pieces, m.Specials)
		m.tokenizer.said = m.said
	})
	return m.tokenizer
}
