package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode/internal/chat"
)

// A definition is the part of tokenizer.json that bears on encoding. It leaves
// out truncation and padding, which would change a prompt without a word.
type definition struct {
	added         []addedToken
	normalizer    any
	preTokenizer  any
	model         map[string]json.RawMessage
	postProcessor postProcessor
}

// An addedToken is matched in a text before the model sees it.
type addedToken struct {
	ID         int    `json:"id"`
	Content    string `json:"content"`
	Special    bool   `json:"special"`
	Normalized bool   `json:"normalized"`
	SingleWord bool   `json:"single_word"`
	LStrip     bool   `json:"lstrip"` // it swallows the whitespace before it
	RStrip     bool   `json:"rstrip"` // it swallows the whitespace after it
}

// A postProcessor says which tokens go around a text.
type postProcessor struct {
	Type       string          `json:"type"`
	Processors []postProcessor `json:"processors"`
	Single     []struct {
		SpecialToken *struct {
			ID string `json:"id"`
		}
	} `json:"single"`
	SpecialTokens map[string]struct {
		IDs []int `json:"ids"`
	} `json:"special_tokens"`
}

func parseDefinition(data []byte) (*definition, error) {
	var file struct {
		Added         []addedToken               `json:"added_tokens"`
		Normalizer    any                        `json:"normalizer"`
		PreTokenizer  any                        `json:"pre_tokenizer"`
		Model         map[string]json.RawMessage `json:"model"`
		PostProcessor postProcessor              `json:"post_processor"`
	}
	if err := unmarshal(data, &file); err != nil {
		return nil, err
	}
	if file.Model == nil {
		return nil, errors.New("no model")
	}
	for i, token := range file.Added {
		if token.Content == "" || token.ID < 0 {
			return nil, fmt.Errorf("added_tokens[%d] lacks a content or an id", i)
		}
	}
	return &definition{file.Added, file.Normalizer, file.PreTokenizer, file.Model, file.PostProcessor}, nil
}

func (d *definition) controls() (all []chat.Control) {
	for _, token := range d.added {
		if token.Special {
			all = append(all, chat.Control{ID: token.ID, Content: token.Content, LStrip: token.LStrip, RStrip: token.RStrip})
		}
	}
	return all
}

func (d *definition) addedID(spelling string) (id int, ok bool) {
	i := slices.IndexFunc(d.added, func(token addedToken) bool { return token.Content == spelling })
	if i < 0 {
		return 0, false
	}
	return d.added[i].ID, true
}

// startTokens returns what goes before a plain prompt. What a post-processor
// puts after a text is left out, since a prompt is there to be continued.
func (d *definition) startTokens(cfg config, v *constraint.Vocabulary) ([]int, error) {
	start, err := d.postProcessor.prefix()
	if err != nil {
		return nil, fmt.Errorf("post_processor: %w", err)
	}
	for _, id := range start {
		if id < 0 || id >= v.Len() {
			return nil, fmt.Errorf("post_processor: the start token %d is not in the vocabulary", id)
		}
	}
	if id, ok := d.addedID(cfg.named["bos_token"]); ok && cfg.addBOS && len(start) == 0 {
		return []int{id}, nil
	}
	return start, nil
}

func (p postProcessor) prefix() ([]int, error) {
	var ids []int
	switch p.Type {
	case "", "ByteLevel":
	case "Sequence":
		for _, step := range p.Processors {
			outer, err := step.prefix()
			if err != nil {
				return nil, err
			}
			ids = append(outer, ids...)
		}
	case "TemplateProcessing":
		for _, piece := range p.Single {
			if piece.SpecialToken == nil {
				break
			}
			token, ok := p.SpecialTokens[piece.SpecialToken.ID]
			if !ok {
				return nil, fmt.Errorf("special_tokens lacks %q", piece.SpecialToken.ID)
			}
			ids = append(ids, token.IDs...)
		}
	default:
		return nil, fmt.Errorf("type %q is not supported", p.Type)
	}
	return ids, nil
}
