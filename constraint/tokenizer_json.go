package constraint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// ParseVocabulary reads the vocabulary from a Hugging Face tokenizer.json. It
// knows byte-level BPE, as in GPT-2, Llama 3 and Qwen, and SentencePiece with or
// without byte fallback, as in Llama 2 and Mistral. Added tokens that are marked
// special become special tokens, known by name; the others are ordinary text.
//
// The file does not say which tokens end a text. Pass their ids as eos, or look
// them up with [Vocabulary.Special] and call [Vocabulary.WithEndTokens].
func ParseVocabulary(tokenizerJSON []byte, eos ...int) (*Vocabulary, error) {
	pieces, names, err := readTokenizer(tokenizerJSON)
	if err != nil {
		return nil, fmt.Errorf("constraint: tokenizer.json: %w", err)
	}
	v, err := NewVocabulary(pieces, eos...)
	if err != nil {
		return nil, err
	}
	return v.WithSpecialTokens(names)
}

type tokenizerFile struct {
	AddedTokens []struct {
		ID      int    `json:"id"`
		Content string `json:"content"`
		Special bool   `json:"special"`
	} `json:"added_tokens"`
	PreTokenizer *stage         `json:"pre_tokenizer"`
	Decoder      *stage         `json:"decoder"`
	Model        tokenizerModel `json:"model"`
}

type tokenizerModel struct {
	Type         string          `json:"type"`
	Vocab        json.RawMessage `json:"vocab"`
	UnknownToken string          `json:"unk_token"`
	UnknownID    *int            `json:"unk_id"`
	ByteFallback bool            `json:"byte_fallback"`
	WordPrefix   string          `json:"continuing_subword_prefix"`
	WordSuffix   string          `json:"end_of_word_suffix"`
}

func readTokenizer(data []byte) (pieces [][]byte, names map[string]int, err error) {
	var file tokenizerFile
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &file); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("byte %d: %w", syntax.Offset, err)
		}
		return nil, nil, err
	}
	spellings, err := file.Model.spellings()
	if err != nil {
		return nil, nil, err
	}
	alphabet, err := file.alphabet()
	if err != nil {
		return nil, nil, err
	}
	pieces = make([][]byte, len(spellings))
	names = map[string]int{}
	for id, spelling := range spellings {
		if spelling != "" && file.Model.isUnknown(id, spelling) {
			names[spelling] = id
		} else {
			pieces[id] = alphabet.bytes(spelling)
		}
	}
	for _, added := range file.AddedTokens {
		if pieces, err = withRoomFor(pieces, added.ID, added.Content); err != nil {
			return nil, nil, err
		}
		if added.Special {
			pieces[added.ID], names[added.Content] = nil, added.ID
		} else if id, unknown := names[added.Content]; !unknown || id != added.ID {
			pieces[added.ID] = alphabet.addedBytes(added.Content)
		}
	}
	return pieces, names, nil
}

func (m *tokenizerModel) isUnknown(id int, spelling string) bool {
	return spelling == m.UnknownToken || m.UnknownID != nil && id == *m.UnknownID
}

// spellings lists the model's tokens by id, as the file spells them.
func (m *tokenizerModel) spellings() (spellings []string, err error) {
	switch {
	case m.Type != "" && m.Type != "BPE" && m.Type != "Unigram":
		return nil, fmt.Errorf("model type %q is not supported, only BPE and Unigram", m.Type)
	case m.WordPrefix != "" || m.WordSuffix != "":
		return nil, errors.New("continuing_subword_prefix and end_of_word_suffix are not supported")
	case bytes.HasPrefix(m.Vocab, []byte("{")):
		spellings, err = spellingsOfMap(m.Vocab)
	case bytes.HasPrefix(m.Vocab, []byte("[")):
		spellings, err = spellingsOfList(m.Vocab)
	}
	if err != nil {
		return nil, fmt.Errorf("model.vocab: %w", err)
	}
	if len(spellings) == 0 {
		return nil, errors.New("model.vocab is missing or empty")
	}
	return spellings, nil
}

// spellingsOfMap reads BPE's {"spelling": id}.
func spellingsOfMap(vocab []byte) (spellings []string, err error) {
	var ids map[string]int
	if err := json.Unmarshal(vocab, &ids); err != nil {
		return nil, err
	}
	for spelling, id := range ids {
		if spellings, err = withRoomFor(spellings, id, spelling); err != nil {
			return nil, err
		}
		if other := spellings[id]; other != "" {
			return nil, fmt.Errorf("%q and %q both have id %d", min(other, spelling), max(other, spelling), id)
		}
		spellings[id] = spelling
	}
	return spellings, nil
}

// spellingsOfList reads Unigram's [["spelling", score]].
func spellingsOfList(vocab []byte) ([]string, error) {
	var entries [][1]string // encoding/json drops what does not fit: the score
	if err := json.Unmarshal(vocab, &entries); err != nil {
		return nil, err
	}
	spellings := make([]string, len(entries))
	for id, entry := range entries {
		spellings[id] = entry[0]
	}
	return spellings, nil
}

func withRoomFor[T any](table []T, id int, spelling string) ([]T, error) {
	if id < 0 || id >= maxTokens {
		return nil, fmt.Errorf("token %q has id %d, which is out of range", spelling, id)
	}
	return append(table, make([]T, max(0, id+1-len(table)))...), nil
}
