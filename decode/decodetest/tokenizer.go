package decodetest

import (
	"strings"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/request/prompts"
)

// The tokens 0 to 255 of a [Model] are the single bytes. These two follow, and
// then the model's Pieces and Specials.
const (
	// End is the end token.
	End = 256
	// Start is the special token that every encoded prompt ends with.
	Start = 257
)

// A tokenizer always takes the longest piece that fits.
type tokenizer struct {
	vocabulary *constraint.Vocabulary
	ids        map[string]int
	longest    int
	said       string
}

func newTokenizer(extra, specials []string) *tokenizer {
	pieces := make([][]byte, Start+1)
	for b := range 256 {
		pieces[b] = []byte{byte(b)}
	}
	for _, piece := range extra {
		pieces = append(pieces, []byte(piece))
	}
	t := &tokenizer{ids: map[string]int{}}
	for id, piece := range pieces {
		t.ids[string(piece)] = id
		t.longest = max(t.longest, len(piece))
	}
	names := map[string]int{}
	for _, spelling := range specials {
		names[spelling], pieces = len(pieces), append(pieces, nil)
	}
	// The only failure left is over 16 million pieces, and decode reports a nil vocabulary.
	if v, err := constraint.NewVocabulary(pieces, End); err == nil {
		t.vocabulary, _ = v.WithSpecialTokens(names)
	}
	return t
}

func (t *tokenizer) Vocabulary() *constraint.Vocabulary { return t.vocabulary }

// Said returns the text of [Say], if that made the model. Package decode asks, to explain a failure.
func (t *tokenizer) Said() string { return t.said }

func (t *tokenizer) Encode(text string) ([]int, error) {
	var tokens []int
	for text != "" {
		token := t.starts(text)[0]
		tokens = append(tokens, token)
		text = text[len(t.vocabulary.Piece(token)):]
	}
	return append(tokens, Start), nil
}

func (t *tokenizer) EncodeChat(messages []decode.Message) ([]int, error) {
	var text strings.Builder
	for _, m := range messages {
		text.WriteString(string(m.Role) + ": " + m.Content + "\n")
	}
	return t.Encode(text.String())
}

// EncodePrompt passes over a chat's variables, as a template does that has no use for them.
func (t *tokenizer) EncodePrompt(p decode.Prompt) ([]int, error) {
	c := prompts.Of(p).InWords()
	if c.Err != nil {
		return nil, c.Err
	}
	var messages []decode.Message
	for _, m := range c.Messages {
		messages = append(messages, decode.Message{Role: decode.Role(m.Role), Content: m.Content})
	}
	return t.EncodeChat(messages)
}

// starts lists the tokens that text starts with, longest first.
func (t *tokenizer) starts(text string) []int {
	var tokens []int
	for n := min(len(text), t.longest); n > 0; n-- {
		if token, ok := t.ids[text[:n]]; ok {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

func (t *tokenizer) text(tokens []int) string {
	var text []byte
	for _, token := range tokens {
		text = append(append(text, t.vocabulary.Piece(token)...), t.vocabulary.Spelling(token)...)
	}
	return string(text)
}
