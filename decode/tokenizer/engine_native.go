//go:build native

package tokenizer

import "github.com/daulet/tokenizers"

const built = true

type rustEngine struct {
	*tokenizers.Tokenizer
}

func openEngine(definition []byte) (engine, error) {
	// The option reads backwards: it encodes the spelling of a special token
	// as ordinary text.
	t, err := tokenizers.FromBytes(definition, tokenizers.WithEncodeSpecialTokens())
	if err != nil {
		return nil, err
	}
	return rustEngine{t}, nil
}

func (e rustEngine) encode(text string) []uint32 {
	// Encode would also ask for the tokens' spellings, and abort on one with a NUL.
	return e.EncodeWithOptions(text, false).IDs
}
