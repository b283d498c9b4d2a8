package tokenizer

// A Rust panic while libtokenizers loads a definition aborts the process, and Go
// cannot recover from it. So the engine never sees the user's file, only one that
// is written here from vetted parts. In tokenizers 0.22 these can panic:
//
//   - a malformed decoder, which encoding does not need and is left out;
//   - a malformed Precompiled normalizer;
//   - a continuing_subword_prefix that is longer than half of some merge;
//   - any error whose message holds a NUL, as it is turned into a C string;
//   - a normalizer that fails on an added token.

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// open loads the definition into an engine, with one more added token.
func (d *definition) open(boundary string) (engine, error) {
	if err := vetStep(d.normalizer); err != nil {
		return nil, fmt.Errorf("normalizer: %w", err)
	}
	if err := vetStep(d.preTokenizer); err != nil {
		return nil, fmt.Errorf("pre_tokenizer: %w", err)
	}
	model, err := vetModel(d.model)
	if err != nil {
		return nil, fmt.Errorf("model: %w", err)
	}
	added := append(slices.Clone(d.added), addedToken{Content: boundary})
	for i, token := range added {
		added[i].Normalized = token.Normalized && !token.Special
	}
	if err := tryNormalizer(d.normalizer, added); err != nil {
		return nil, fmt.Errorf("normalizer: %w", err)
	}
	return openParts(map[string]any{
		"added_tokens":  added,
		"normalizer":    d.normalizer,
		"pre_tokenizer": d.preTokenizer,
		"model":         model,
	})
}

// rustPosition is a place in the file that we wrote, of no use to the reader.
var rustPosition = regexp.MustCompile(` at line \d+ column \d+$`)

func openParts(parts map[string]any) (engine, error) {
	data, err := json.Marshal(parts)
	if err != nil {
		return nil, err
	}
	e, err := openEngine(data)
	if err != nil {
		cause := strings.TrimPrefix(err.Error(), "Failed to create tokenizer from bytes: ")
		return nil, fmt.Errorf("libtokenizers refuses it: %s", rustPosition.ReplaceAllString(cause, ""))
	}
	return e, nil
}

// vetStep checks a normalizer or a pre-tokenizer, and all that is nested in it.
func vetStep(step any) error {
	var nested []any
	switch step := step.(type) {
	case string:
		// Rust's JSON reader takes a type's name as a value or as a key.
		if step == "Precompiled" || step == "precompiled_charsmap" {
			return errors.New("type Precompiled is not supported")
		}
		if strings.Contains(step, "\x00") {
			return fmt.Errorf("%q holds a NUL", step)
		}
	case []any:
		nested = step
	case map[string]any:
		switch {
		case step["prepend"] == "", step["String"] == "", step["Regex"] == "":
			return errors.New("a pattern or a prefix is empty")
		case step["length"] == 0.0:
			return errors.New("length is 0")
		}
		for _, key := range slices.Sorted(maps.Keys(step)) {
			nested = append(nested, key, step[key])
		}
	}
	for _, inner := range nested {
		if err := vetStep(inner); err != nil {
			return err
		}
	}
	return nil
}

var jsonEscape = regexp.MustCompile(`\\(u0000|.)`)

// vetModel returns a copy of the model that is safe to load.
func vetModel(model map[string]json.RawMessage) (map[string]json.RawMessage, error) {
	// No text with a NUL is ever encoded, so tokens that hold one may as well
	// hold something else that no text has.
	nul, standIn := []byte(`\u0000`), []byte(rand.Text())
	vetted := map[string]json.RawMessage{}
	for key, value := range model {
		switch key {
		case "continuing_subword_prefix", "end_of_word_suffix":
			if s := string(value); s != "null" && s != `""` {
				return nil, fmt.Errorf("%s is not supported", key)
			}
		case "dropout": // It is for training, and makes the ids random.
		default:
			if bytes.Contains(value, nul) {
				value = jsonEscape.ReplaceAllFunc(value, func(escape []byte) []byte {
					if bytes.Equal(escape, nul) {
						return standIn
					}
					return escape
				})
			}
			vetted[key] = value
		}
	}
	return vetted, nil
}

// tryNormalizer runs the normalizer over the added tokens that loading would,
// but as an encoding, where the library catches a panic. The trial model has
// one token, which stands for any text that is not empty.
func tryNormalizer(normalizer any, added []addedToken) error {
	if normalizer == nil {
		return nil
	}
	trial, err := openParts(map[string]any{
		"normalizer": normalizer,
		"model":      map[string]any{"type": "WordLevel", "vocab": map[string]int{"?": 0}, "unk_token": "?"},
	})
	if err != nil {
		return err
	}
	defer trial.Close()
	for _, token := range added {
		if token.Normalized && (strings.Contains(token.Content, "\x00") || len(trial.encode(token.Content)) == 0) {
			return fmt.Errorf("it erases or fails on the added token %q", token.Content)
		}
	}
	return nil
}
