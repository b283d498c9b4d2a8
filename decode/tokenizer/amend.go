package tokenizer

// tokenizer.json does not have the last word. transformers lets the files beside it add tokens,
// change their flags and move SentencePiece's spaces, and a model was tuned on the result.

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// amend applies what the other files say.
func (d *definition) amend(cfg config) {
	// Most configurations repeat tokenizer.json, and so never need its megabytes of pieces.
	pieces := sync.OnceValue(d.pieces)
	for _, token := range cfg.added {
		d.addListed(token, pieces)
	}
	for _, purpose := range slices.Sorted(maps.Keys(cfg.named)) {
		// The model cannot know a start or an end token that is new, so only a piece can become one.
		if spelling := cfg.named[purpose]; d.lacksControl(spelling) {
			if _, isPiece := pieces().ids[spelling]; isPiece {
				d.addListed(addedToken{Content: spelling, Special: true}, pieces)
			}
		}
	}
	for _, spelling := range cfg.extraControls {
		if d.lacksControl(spelling) {
			d.addListed(addedToken{Content: spelling, Special: true}, pieces)
		}
	}
	d.markControls(cfg)
	if cfg.prependScheme != "" && d.isSentencePiece() {
		d.normalizer = nil
		d.preTokenizer = map[string]any{"type": "Metaspace", "replacement": "▁", "prepend_scheme": cfg.prependScheme, "split": false}
	}
}

// lacksControl reports whether a spelling could be a control token, and is no added token yet.
func (d *definition) lacksControl(spelling string) bool {
	_, isAdded := d.addedID(spelling)
	return !isAdded && canControl(spelling)
}

// canControl is false of one character, such as the "!" that some models pad with:
// as a control token, no text could hold it.
func canControl(spelling string) bool { return utf8.RuneCountInString(spelling) > 1 }

// addListed adds a token or changes its flags. As in transformers, its id is
// the one that its spelling has, or else the next, whichever id it was listed under.
func (d *definition) addListed(token addedToken, pieces func() pieceTable) {
	token.Special = token.Special && canControl(token.Content)
	if i := slices.IndexFunc(d.added, func(t addedToken) bool { return t.Content == token.Content }); i >= 0 {
		// A token that either file calls special must not be a user's to write.
		token.ID, token.Special = d.added[i].ID, token.Special || d.added[i].Special
		d.added[i] = token
		return
	}
	next := pieces().count
	for _, other := range d.added {
		next = max(next, other.ID+1)
	}
	token.ID = next
	if id, isPiece := pieces().ids[token.Content]; isPiece {
		token.ID = id
	}
	d.added = append(d.added, token)
}

// A pieceTable has the model's own tokens, without the added ones.
type pieceTable struct {
	ids   map[string]int
	count int
}

// pieces finds none in a malformed vocabulary, which gives its error where it is parsed in earnest.
func (d *definition) pieces() pieceTable {
	ids := map[string]int{}
	var unigram [][1]string
	if json.Unmarshal(d.model["vocab"], &unigram) != nil {
		_ = json.Unmarshal(d.model["vocab"], &ids)
		return pieceTable{ids, len(ids)}
	}
	for id, entry := range unigram {
		ids[entry[0]] = id
	}
	return pieceTable{ids, len(unigram)}
}

// markControls marks the start and end tokens special. Some fine-tuned models
// forget to, which would let a message end its own turn.
func (d *definition) markControls(cfg config) {
	for i, token := range d.added {
		ends := slices.ContainsFunc(cfg.endTokens, func(end endToken) bool { return end.id == token.ID })
		if ends || token.Content == cfg.named["eos_token"] || token.Content == cfg.named["bos_token"] {
			d.added[i].Special = true
		}
	}
}

// isSentencePiece is false of the byte-level tokenizers that are labelled as Llama 2's by mistake.
func (d *definition) isSentencePiece() bool {
	return d.model["merges"] != nil && strings.Contains(fmt.Sprint(d.normalizer, d.preTokenizer), "▁")
}

// withAdded returns the content of a tokenizer.json with other added tokens.
func withAdded(data []byte, added []addedToken) ([]byte, error) {
	var file fields
	err := json.Unmarshal(data, &file)
	if err == nil {
		file["added_tokens"], err = json.Marshal(added)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(file)
}
