package tokenizer

import (
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/constraint"
)

// mostPadding is far more than any model adds to its tokenizer's ids, and keeps a config from asking for memory.
const mostPadding = 1 << 16

// withEndTokens gives v every end token that the model's files name. They often
// disagree, and a model that writes any of them has finished.
//
// A model with a tokenizer of its own often keeps its family's default id, which transformers
// never meets: the model cannot write it, or generation_config.json overrides it. Such an id is passed over.
func (d *definition) withEndTokens(cfg config, v *constraint.Vocabulary) (*constraint.Vocabulary, error) {
	var ids []int
	if spelling, named := cfg.named["eos_token"]; named {
		id, ok := d.addedID(spelling)
		if !ok {
			id, ok = findPiece(v, spelling)
		}
		if !ok {
			return nil, fmt.Errorf("its tokens do not include %q, the model's eos_token", spelling)
		}
		ids = append(ids, id)
	}
	overridden := slices.ContainsFunc(cfg.endTokens, func(end endToken) bool { return end.file == generationFile })
	var unknown error
	for _, end := range cfg.endTokens {
		isText := len(v.Piece(end.id)) > 0 && !slices.ContainsFunc(d.added, func(token addedToken) bool { return token.ID == end.id })
		switch {
		case isText && overridden && end.file != generationFile:
		case 0 <= end.id && end.id < max(v.Len(), min(cfg.modelTokens, v.Len()+mostPadding)):
			ids = append(ids, end.id)
		default:
			unknown = fmt.Errorf("its %d tokens do not include %d, the eos_token_id of %s", v.Len(), end.id, end.file)
			if cfg.modelTokens <= 0 || end.id < cfg.modelTokens {
				return nil, unknown
			}
		}
	}
	if len(ids) == 0 {
		return v, unknown
	}
	v, err := padded(v, slices.Max(ids)+1)
	if err != nil {
		return nil, err
	}
	return v.WithEndTokens(ids...)
}

// padded returns v with at least n tokens. The new ones have no bytes.
func padded(v *constraint.Vocabulary, n int) (*constraint.Vocabulary, error) {
	if n <= v.Len() {
		return v, nil
	}
	pieces, names := make([][]byte, n), map[string]int{}
	for id := range v.Len() {
		pieces[id] = v.Piece(id)
		if name := v.Spelling(id); name != "" {
			names[name] = id
		}
	}
	wider, err := constraint.NewVocabulary(pieces)
	if err != nil {
		return nil, err
	}
	return wider.WithSpecialTokens(names)
}

func findPiece(v *constraint.Vocabulary, spelling string) (id int, ok bool) {
	for id := range v.Len() {
		if string(v.Piece(id)) == spelling {
			return id, true
		}
	}
	return v.Special(spelling)
}
