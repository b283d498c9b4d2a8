package decode

import (
	"context"

	"github.com/flangeway/flangeway/constraint"
)

// A Model scores the tokens that could follow a sequence.
//
// It keeps no state that a caller can see: every call carries whole sequences.
// A fast implementation remembers what it has computed and works only on the
// tokens past the longest prefix that it knows, so feeding several tokens at
// once, going back, and sharing a prompt need no methods of their own.
type Model interface {
	// Logits returns, for each sequence, the scores of the next token, indexed
	// by token id. A row may be longer or shorter than the vocabulary. The
	// caller owns the rows, and the model does not keep the sequences' slices.
	Logits(ctx context.Context, sequences [][]int) ([][]float32, error)

	// ContextLength is the most tokens that a sequence may hold, or 0 if there
	// is no limit.
	ContextLength() int

	// Tokenizer returns the tokenizer that the model was trained with.
	Tokenizer() Tokenizer
}

// A PartialModel is a [Model] that is faster if it scores only some tokens. The loop
// uses that where a grammar allows few.
type PartialModel interface {
	Model

	// LogitsOf is Logits, but where tokens[i] is not nil, row i needs to be right
	// only at those tokens. It may have anything but NaN at the others.
	LogitsOf(ctx context.Context, sequences, tokens [][]int) ([][]float32, error)
}

// A CachingModel is a [Model] that remembers only so many tokens. A [Batch] runs no more
// sequences at a time than fit, or each would push the others out at every step.
type CachingModel interface {
	Model

	// CacheLength is how many tokens the cache holds. A shared prefix counts once.
	CacheLength() int
}

// A DraftingModel is a [Model] that scores several tokens of a sequence in one pass for less than
// in several. The loop then guesses what comes next, and has the guess checked with the next token.
// That changes the time, and not the text.
type DraftingModel interface {
	Model

	// PassCost estimates the time of a step that adds so many tokens to a sequence, if that of a step of
	// one is 1. If it is the number of tokens, nothing is guessed.
	PassCost(tokens int) float64
}

// A Tokenizer turns prompts into token ids. The way back needs no method: the
// vocabulary holds each token's bytes.
type Tokenizer interface {
	// Vocabulary returns the same vocabulary on every call.
	Vocabulary() *constraint.Vocabulary

	// Encode tokenises a plain prompt, with the start token if the model wants
	// one. The spelling of a special token in text stays text.
	Encode(text string) ([]int, error)

	// EncodeChat tokenises a conversation in the model's chat format, up to
	// where the assistant's answer begins. The spelling of a special token in
	// a message stays text.
	EncodeChat(messages []Message) ([]int, error)
}

// A Message is one turn of a conversation.
type Message struct {
	Role    Role   `json:"role"`
	Content string `json:"content"`
}

// A Role says who speaks in a [Message].
type Role string

// The roles that chat models have in common.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
)
