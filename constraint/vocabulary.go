package constraint

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/flangeway/flangeway/internal/vocab"
)

// These are far above any real vocabulary. The first keeps one wild id in a file from
// sizing a table, and the second bounds the recursion down the trie of tokens.
const maxTokens, maxPiece = 1 << 22, 1 << 18

// A Vocabulary knows the bytes that each token of a model stands for. Making one
// prepares tables for all grammars, so make it once for a model and share it. It
// is safe for concurrent use.
type Vocabulary struct {
	pieces    [][]byte
	ends      []int // sorted
	names     map[string]int
	spellings map[int]string // the least name of each token that has any
	lexicon   *vocab.Lexicon
}

// NewVocabulary makes a vocabulary in which token i stands for pieces[i], and
// the tokens eos end a text. An empty piece is a special token. Special and end
// tokens are never allowed as text, only where a grammar names them. The pieces are copied.
func NewVocabulary(pieces [][]byte, eos ...int) (*Vocabulary, error) {
	if len(pieces) == 0 {
		return nil, errors.New("constraint: the vocabulary has no tokens")
	}
	if len(pieces) > maxTokens {
		return nil, fmt.Errorf("constraint: the vocabulary has more than %d tokens", maxTokens)
	}
	v := &Vocabulary{pieces: make([][]byte, len(pieces))}
	all := slices.Concat(pieces...)
	for i, piece := range pieces {
		n := len(piece)
		if n > maxPiece {
			return nil, fmt.Errorf("constraint: token %d has more than %d bytes", i, maxPiece)
		}
		v.pieces[i], all = all[:n:n], all[n:]
	}
	v.lexicon = vocab.New(v.pieces)
	return v.WithEndTokens(eos...)
}

// WithEndTokens returns a vocabulary like v that has exactly these end tokens.
// The two share their tables.
func (v *Vocabulary) WithEndTokens(eos ...int) (*Vocabulary, error) {
	for _, token := range eos {
		if !v.has(token) {
			return nil, fmt.Errorf("constraint: end token %d is not among the vocabulary's %d tokens", token, v.Len())
		}
	}
	w := *v
	w.ends = slices.Compact(slices.Sorted(slices.Values(eos)))
	return &w, nil
}

// WithSpecialTokens returns a vocabulary like v that knows its special tokens by
// these spellings. The two share their tables.
func (v *Vocabulary) WithSpecialTokens(names map[string]int) (*Vocabulary, error) {
	for name, token := range names {
		if !v.has(token) || len(v.Piece(token)) > 0 {
			return nil, fmt.Errorf("constraint: %q names token %d, which is not a special token", name, token)
		}
	}
	w := *v
	w.names, w.spellings = maps.Clone(names), make(map[int]string, len(names))
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(names))) {
		w.spellings[names[name]] = name
	}
	return &w, nil
}

// Len returns the number of tokens.
func (v *Vocabulary) Len() int { return len(v.pieces) }

// Piece returns the bytes that a token adds to the text, which the caller must
// not change. They are empty for special, end and unknown tokens.
func (v *Vocabulary) Piece(token int) []byte {
	if !v.has(token) || v.isEnd(token) {
		return nil
	}
	return v.pieces[token]
}

// Special finds a special token by its spelling, such as "<|im_end|>".
func (v *Vocabulary) Special(name string) (token int, ok bool) {
	token, ok = v.names[name]
	return token, ok
}

// Spelling returns the name of a special token, or "" if it has none.
func (v *Vocabulary) Spelling(token int) string { return v.spellings[token] }

// EndTokens returns the tokens that end a text, in ascending order.
func (v *Vocabulary) EndTokens() []int { return slices.Clone(v.ends) }

// NewMask returns an empty mask with room for every token.
func (v *Vocabulary) NewMask() Mask { return make(Mask, v.maskWords()) }

func (v *Vocabulary) maskWords() int       { return (v.Len() + 31) / 32 }
func (v *Vocabulary) has(token int) bool   { return 0 <= token && token < v.Len() }
func (v *Vocabulary) isEnd(token int) bool { return slices.Contains(v.ends, token) }
